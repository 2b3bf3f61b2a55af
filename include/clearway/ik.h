/* Inverse kinematics: states of an arm that put a link at a pose. Link clearway_planners.
 *
 * It is numerical, and serves any tree of joints. Finding no solution does not prove that there is
 * none. Calls fail with CW_ERROR_ARGUMENT (a rigid robot, or a bad state, pose or tolerance),
 * CW_ERROR_NOT_FOUND (no such link), CW_ERROR_LIMIT or CW_ERROR_MEMORY. Any thread may call them,
 * so long as a checker serves one at a time. The Jacobian is cw_robot_jacobian. */
#ifndef CLEARWAY_IK_H
#define CLEARWAY_IK_H

#include <clearway/checker.h>
#include <clearway/pose_goal.h>

CW_BEGIN_DECLS

#define CW_IK_MOST_SOLUTIONS 4096

typedef struct cw_ik_request {
    size_t struct_size;
    const cw_pose_goal *goals;
    size_t goal_count; /* at least 1; default 1 */
    /* A state, which need not be free. The search begins there, and joints that move none of the
     * goals' links stay there. */
    const double *near;
    size_t most_solutions; /* from 1 to CW_IK_MOST_SOLUTIONS; default 1 */
    /* With a solution in hand, it looks for more until it has made so many attempts, each from
     * another state; default 256. Without one, it makes some thousands. */
    uint32_t attempts;
    uint64_t seed; /* default 1 */
} cw_ik_request;

#define CW_IK_REQUEST_INIT CW_SIZED(cw_ik_request, NULL, 1, NULL, 1, 256, 1)

typedef enum cw_ik_outcome {
    CW_IK_OUT_OF_REACH = 0, /* no state within the limits was found to meet a goal */
    CW_IK_SOLVED,
    CW_IK_NOT_FREE /* some were, but none of them is free */
} cw_ik_outcome;

typedef struct cw_ik_result {
    size_t struct_size;
    cw_ik_outcome outcome;
    size_t count;      /* of solutions */
    uint64_t attempts; /* that were made */
    /* Out of reach: the distance and the angle by which the nearest attempt missed the
     * tolerances. */
    double position_error, orientation_error;
    /* Not free: the checker's result for the pair that blocked the most states.
     * cw_checker_object_name can name its object until the checker's next query. */
    cw_result obstruction;
} cw_ik_result;

#define CW_IK_RESULT_INIT CW_SIZED(cw_ik_result, CW_IK_OUT_OF_REACH, 0, 0, 0.0, 0.0, CW_RESULT_INIT)

/* Finds states that meet a goal, are within the joint limits, and are proved free by `checker`.
 * `states` has room for `most_solutions` packed states. `goals_met`, unless it is NULL, gets for
 * each the index of its goal, or of the first of those that are joined.
 *
 * Different postures come first, the nearest to `near` at their head; any two differ by over 0.1
 * radians. If there is room, the same postures follow with joints whole turns away, where their
 * limits allow that. A continuous joint stays within half a turn of `near`. The same request gives
 * the same states. Finding none is not a failure. It also fails as the checker's queries do. */
CW_API cw_status cw_ik_solve(cw_checker *checker, const cw_ik_request *request, double *states,
                             size_t *goals_met, cw_ik_result *result, cw_error *error);

/* Moves `state` by small steps, within the joint limits, until it meets all of `count` goals at
 * once or comes no nearer, and sets *met. It keeps its posture, and takes no notice of collisions:
 * use it to follow a pose that moves a little at a time. */
CW_API cw_status cw_ik_follow(const cw_robot *robot, const cw_pose_goal *goals, size_t count,
                              double *state, bool *met, cw_error *error);

CW_END_DECLS

#endif
