/* What inverse kinematics knows of an arm's joints: their limits, sizes and whole turns. */
#ifndef CW_PLANNERS_IK_JOINTS_H
#define CW_PLANNERS_IK_JOINTS_H

#include "planners/ik/target.h"

typedef struct cw_ik_joint {
    double lower, upper; /* infinite for a continuous joint */
    double unit;         /* the change that counts as much as a radian */
    double span;         /* how far from the first state an attempt may begin */
    bool slides;
    bool
        wraps; /* its limits span about a whole turn or more, and that leaves all links as they were
                */
} cw_ik_joint;

typedef struct cw_ik_joints {
    const cw_robot *robot;
    size_t dof;
    double length; /* about the distance from the joints to the tools */
    cw_ik_joint items[CW_MAX_JOINTS];
} cw_ik_joints;

/* Sizes the joints for a search from `near`. None of them wraps yet. */
void cw_ik_joints_init(cw_ik_joints *joints, const cw_robot *robot, const cw_ik_target *targets,
                       size_t count, const double *near);

/* Finds the joints that wrap. False if memory runs out. */
bool cw_ik_find_wraps(cw_ik_joints *joints, const double *state);

/* Sets `moves` for each joint that moves a target's link, and leaves the others. */
void cw_ik_mark_moving(const cw_ik_joints *joints, const cw_ik_target *target, const double *state,
                       bool *moves);

/* Brings a value within the limits: by whole turns if it can, and otherwise to the nearer. */
double cw_ik_within_limits(const cw_ik_joint *joint, double value);

/* Of the values within the limits that are whole turns from `value`, the nearest to `near`. */
double cw_ik_nearest_turn(const cw_ik_joint *joint, double value, double near);

#endif
