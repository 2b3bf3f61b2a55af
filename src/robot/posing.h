/* Poses as quaternions, on the host. Doubles only. */
#ifndef CW_ROBOT_POSING_H
#define CW_ROBOT_POSING_H

#include "kernel/course.h"
#include "robot/robot.h"

typedef struct pose {
    vec position;
    quat turn; /* of unit length */
} pose;

static inline pose pose_from_doubles(const double *numbers)
{
    return (pose){vec_from_doubles(numbers), state_attitude(CW_MOTION_SLERP, numbers)};
}

/* `inner`, and then `outer`. */
static inline pose pose_compose(pose outer, pose inner)
{
    const placement at = placement_of(outer.turn, outer.position);
    return (pose){place_point(&at, inner.position),
                  quat_direction(quat_multiply(outer.turn, inner.turn))};
}

static inline vec link_axis(const cw_link_def *link)
{
    const vec axis = vec_from_doubles(link->axis);
    return vec_scale(axis, 1 / vec_length(axis));
}

/* A link's frame in its parent's, with its joint at `value`. */
static inline pose link_pose(const cw_link_def *link, double value)
{
    pose moved = {{0, 0, 0}, {{0, 0, 0}, 1}};
    if (link->kind == CW_JOINT_PRISMATIC)
        moved.position = vec_scale(link_axis(link), value);
    else if (link->kind != CW_JOINT_FIXED)
        moved.turn = quat_of(vec_scale(link_axis(link), sin(value / 2)), cos(value / 2));
    return pose_compose(pose_from_doubles(link->origin), moved);
}

#endif
