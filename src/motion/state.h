/* Which states are valid, and what a rigid one means. */
#ifndef CW_MOTION_STATE_H
#define CW_MOTION_STATE_H

#include "math/valid.h"
#include "math/vector.h"
#include "motion/frame_tree.h"

/* Whether the robot has joints beyond its base's. */
CW_INLINE bool is_articulated(const cw_frame_tree *frames)
{
    return frames->kind == CW_MOTION_JOINTS;
}

/* Whether a state is a pose, rather than a list of lengths and angles. */
CW_INLINE bool state_is_pose(cw_motion kind)
{
    return kind == CW_MOTION_SLERP || kind == CW_MOTION_RATIONAL;
}

CW_INLINE bool turns_about_z_only(cw_motion kind)
{
    return kind == CW_MOTION_PLANAR;
}

CW_INLINE bool state_is_valid(cw_motion kind, uint32_t dof, const double *state)
{
    if (state_is_pose(kind))
        return is_pose(state);
    bool valid = true;
    for (uint32_t i = 0; i < dof; i++)
        valid &= is_coordinate(state[i]);
    return valid;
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
