/* Timing: from any planner's path for an arm to a smooth, proved trajectory. Link
 * clearway_planners. */
#ifndef CLEARWAY_TIMING_H
#define CLEARWAY_TIMING_H

#include <clearway/planner.h>

CW_BEGIN_DECLS

typedef struct cw_timing_request {
    size_t struct_size;
    const double *states; /* the path: packed states */
    size_t state_count;   /* at least 1 */
    /* The share of full speed, above 0 and at most 1; default 1. Velocities keep within this share
     * of their limits, accelerations within its square and jerks within its cube. */
    double speed;
    /* The most room to keep beyond the margin, as in cw_plan_request. The default, which is
     * negative, picks 0.5% of the arm's reach. */
    double clearance;
    /* Leave the path wherever that saves time, so that only its ends are sure to be visited;
     * default true. If false, the trajectory follows the path and only rounds its corners. So it
     * does if the path returns to within 1e-3 of its start in every joint. */
    bool shorten;
    /* If above 0, the share of their limits that accelerations keep within, in place of the speed's
     * square; at most 1. Jerks then keep within this share to the power 1.5. */
    double acceleration;
    size_t *left_out; /* NULL, or the place for the count of states that shortcuts leave out */
    /* The path must keep to these, and then so does the trajectory, at every instant. Along a line
     * it takes no shortcuts, and makes one smooth run. */
    const cw_constraint *constraints;
    size_t constraint_count;
    /* NULL, or a trajectory from this function that ends where the path begins. The new one then
     * has all of its points, unchanged, stands still for `pause` seconds, and goes on along the
     * path. Only what is added is proved, so the robot may have picked something up meanwhile. */
    const cw_trajectory *after;
    double pause;
    /* If not NULL, it gives the path and the constraints, in place of those above. One that has no
     * path is CW_ERROR_ARGUMENT, whose message names its outcome. */
    const cw_plan *plan;
} cw_timing_request;

#define CW_TIMING_REQUEST_INIT                                                                     \
    CW_SIZED(cw_timing_request, NULL, 0, 1.0, -1.0, true, 0.0, NULL, NULL, 0, NULL, 0.0, NULL)

/* CW_OK if the robot is an arm, and each joint has limits on its velocity and acceleration: see
 * cw_robot_with_limits. Otherwise it fails with CW_ERROR_ARGUMENT, which names a joint. */
CW_API cw_status cw_timing_validate_robot(const cw_robot *robot, cw_error *error);

/* Times a path for the robot of `checker`, which it uses on the calling thread.
 *
 * The trajectory runs from rest at the first state, at time 0, to rest at the last; a continuous
 * joint takes each step the short way, so it may end whole turns from there. Its points give
 * velocities and accelerations, at whole nanoseconds. cw_check_trajectory has proved these very
 * numbers free and within the limits, with a finer tolerance if the path passes within the
 * checker's. Where it leaves the path, it keeps as much of `clearance` as the stretch that it
 * replaces did: all of it, or else a half, a quarter, and so on to a 32nd. The same request gives
 * the same trajectory.
 *
 * If `result` is `free`, the caller destroys *out. Otherwise *out is NULL, and `result` is that of
 * cw_check_path for the path, or `undecided` if the path is free but no trajectory was proved.
 * Fails as cw_timing_validate_robot and the checker's queries do, with CW_ERROR_ARGUMENT (a bad
 * speed, acceleration, clearance or `after`, or a path that breaks a constraint), as
 * cw_check_path_constraints does, or with CW_ERROR_LIMIT (it would last over a million seconds).
 */
CW_API cw_status cw_time_path(cw_checker *checker, const cw_timing_request *request,
                              cw_trajectory **out, cw_result *result, cw_error *error);

CW_END_DECLS

#endif
