/* A motion segment: the curve of every joint of a tree of frames, over the times from 0 to 1. */
#ifndef CW_MOTION_SEGMENT_H
#define CW_MOTION_SEGMENT_H

#include "motion/curve.h"
#include "motion/frame_tree.h"

/* The free joint's curve is in the scene's frame. At time s the base is at start + s shift, plus
 * any bulges of x, y and z, and its attitude is the direction of the quaternion cos(x) base +
 * sin(x) swing, where x = (2s - 1) rate / 4    for a constant-rate turn base + s swing for a
 * rational one. An arm's base stands still. */
typedef struct cw_segment {
    alignas(16) double base[4];
    double swing[4];
    double start[3];
    double shift[3];
    double axis[3];     /* of the turn, in the scene's frame */
    double own_axis[3]; /* the same in the robot's */
    double rate;        /* the whole turn; or gamma, if rational */
    double drift;       /* bounds the base's speed across the axis */
    double scale;       /* bounds every length that a traversal computes, but for the margin */
    double error;       /* bounds how far this segment is from the motion that was asked for */
    bool rational;
    uint32_t half_turns; /* each has two ways round, and every combination must be proved */
    bool culled;         /* the broad phase has filled in `slices` */
    /* The caller gives these arrays their room. */
    cw_curves curves; /* one for each joint of an arm; only bulges, for a rigid body's position */
    uint8_t *slices;  /* for each pair, a bit for each slice of time that is not proved */
} cw_segment;

#endif
