/* A pose goal as equations: how far a state is from it, and how that changes with each joint. */
#ifndef CW_PLANNERS_IK_TARGET_H
#define CW_PLANNERS_IK_TARGET_H

#include <clearway/arm.h>
#include <clearway/pose_goal.h>

typedef struct cw_ik_target {
    cw_pose_goal goal; /* with unit quaternions, and INFINITY for each free axis */
    uint32_t link;
} cw_ik_target;

/* Up to six for each target. The solver seeks a step with `slopes` times it equal to -`errors`. */
typedef struct cw_ik_equations {
    size_t count;
    double errors[6 * CW_MAX_JOINED_GOALS];
    double *slopes;  /* a row of cw_robot_dof() for each */
    double length;   /* that counts as much as a radian */
    double position; /* the squared errors of each kind, in their own units */
    double orientation;
} cw_ik_equations;

/* Validates an array of goals. `targets` gets one for each, unless it is NULL. */
cw_status cw_ik_read_goals(const cw_robot *robot, const cw_pose_goal *goals, size_t count,
                           cw_ik_target *targets, cw_error *error);

/* Adds an equation for each axis on which `state` is beyond `slack`, from 0 to 1, times the
 * tolerance. A slack of 0 aims at the pose itself. */
void cw_ik_add_equations(const cw_robot *robot, const cw_ik_target *target, const double *state,
                         double slack, cw_ik_equations *equations);

#endif
