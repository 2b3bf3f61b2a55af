/* Which states are valid, and what a rigid one means. */
#ifndef CW_MOTION_STATE_H
#define CW_MOTION_STATE_H

#include "collide/query.h"
#include "math/vector.h"

CW_INLINE bool is_coordinate(double value)
{
    return fabs(value) <= CW_MAX_COORDINATE;
}

CW_INLINE bool is_attitude(const double *q)
{
    const double squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    return squared >= 0.99 * 0.99 - 0x1p-50 && squared <= 1.01 * 1.01 + 0x1p-50;
}

/* Of a rigid robot. */
CW_INLINE bool is_state(cw_motion motion, const double *state)
{
    return is_coordinate(state[0]) && is_coordinate(state[1]) && is_coordinate(state[2]) &&
           (motion == CW_MOTION_PLANAR || is_attitude(state + 3));
}

CW_INLINE bool query_accepts(const cw_query *query, const double *state)
{
    if (query->robot.motion != CW_MOTION_JOINTS)
        return is_state(query->robot.motion, state);
    bool valid = true;
    for (uint32_t i = 0; i < query->arm.dof; i++)
        valid &= is_coordinate(state[i]);
    return valid;
}

/* `q` at unit length, or zero if it is too short to have a direction. */
CW_INLINE quat quat_direction(quat q)
{
    const real squared = quat_dot(q, q);
    return quat_scale(q, squared > CW_TINY ? 1 / real_sqrt(squared) : 0);
}

CW_INLINE quat state_attitude(cw_motion motion, const double *state)
{
    if (motion == CW_MOTION_PLANAR)
        return quat_of(vec_of(0, 0, sin(state[2] / 2)), cos(state[2] / 2));
    return quat_direction(quat_from_doubles(state + 3));
}

CW_INLINE vec state_position(cw_motion motion, const double *state)
{
    return vec_of(state[0], state[1], motion == CW_MOTION_PLANAR ? 0 : state[2]);
}

#endif
