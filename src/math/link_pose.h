/* The poses of an arm's links, on the host. Doubles only. */
#ifndef CW_MATH_LINK_POSE_H
#define CW_MATH_LINK_POSE_H

#include "math/pose.h"

#include <clearway/arm.h>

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
