/* Building a tree of frames from links, and working with its states, on the host. Doubles only. */
#ifndef CW_MOTION_BUILD_H
#define CW_MOTION_BUILD_H

#include "math/link_pose.h"
#include "motion/frame_tree.h"

/* What drives a link's joint: its value is multiplier times this coordinate of the state, plus
 * offset. With CW_NO_INDEX for the coordinate, it is just the offset. */
typedef struct cw_drive {
    uint32_t coordinate;
    double multiplier, offset;
    double tracking; /* the coordinate's */
} cw_drive;

/* A rigid body of this kind, attached at `offset`. */
cw_frame_tree cw_frames_of_body(cw_motion kind, vec offset, double reach);

/* One number of a rigid body's state. */
cw_coordinate cw_body_coordinate(const cw_frame_tree *frames, size_t index);

/* The number of the state that a link's joint is, if that moves by itself. Its lever is 0. */
cw_coordinate cw_joint_coordinate(const cw_link_def *link);

/* The limits of the same, given the link's number. */
cw_joint_limits cw_joint_limits_of(const cw_link_def *link, uint32_t number);

/* Adds the joint of a link that is at `at` in the frame of joint `parent`, with its axis turned to
 * be z. `joints` must have room. Returns the link's pose in the new joint's frame. */
pose cw_frames_add_joint(cw_frame_tree *frames, const cw_link_def *link, cw_drive drive,
                         const cw_coordinate *driver, uint32_t parent, pose at);

/* Something of this radius, at a pose in the frame of a joint. */
cw_attachment cw_attachment_of(uint32_t joint, pose at, double radius);

/* Raises the coordinates' levers, and *size, to what one attachment makes them: how far a joint
 * moves it for each unit, and how far from a joint it gets. Returns its reach from the base, with
 * every slide at 0. */
double cw_frames_measure(const cw_frame_tree *frames, const cw_attachment *attached,
                         cw_coordinate *coordinates, double *size);

/* The state at a time strictly between two valid ones. */
void cw_frames_interpolate(const cw_frame_tree *frames, const cw_coordinate *coordinates,
                           const double *from, const double *to, double time, double *out);

/* A float that is no less than a length that was computed in a few roundings. */
static inline float float_above(double length)
{
    return nextafterf((float)(length * (1 + 8 * CW_DOUBLE_ROUNDOFF)), INFINITY);
}

#endif
