/* Rotation vectors: an axis times an angle. Define CW_DOUBLE first. */
#ifndef CW_PLANNERS_TOOL_TURN_H
#define CW_PLANNERS_TOOL_TURN_H

#include "math/pose.h"

/* Of the short way. */
static inline vec turn_of_quat(quat q)
{
    const double sine = vec_length(q.v);
    return vec_scale(q.v, sine > 0 ? copysign(2 * atan2(sine, fabs(q.w)) / sine, q.w) : 0);
}

static inline quat quat_of_turn(vec turn)
{
    const double angle = vec_length(turn);
    return quat_of(vec_scale(turn, angle > 0 ? sin(angle / 2) / angle : 0), cos(angle / 2));
}

/* In the world's frame. */
static inline vec turn_between(quat from, quat to)
{
    return turn_of_quat(quat_multiply(to, quat_conjugate(from)));
}

static inline vec quat_rotate(quat q, vec a)
{
    const transform turned = transform_of(q, vec_of(0, 0, 0));
    return place_direction(&turned, a);
}

#endif
