/* The one model of motion: a tree of frames.
 *
 * Its root is the scene's frame. The robot's base hangs from the root on a free joint, and the
 * robot's other frames from the base on revolute and prismatic joints. Each joint follows a curve
 * in time (segment.h). Parts of the robot are attached to those frames, and obstacles to the root.
 *
 * A rigid body is a base with no further joints, and an arm's base stands still. relative.h has a
 * fast form for each. Nothing here depends on a kernel's number type, and arrays are linked by
 * index, so they are copied to a device unchanged. */
#ifndef CW_MOTION_FRAME_TREE_H
#define CW_MOTION_FRAME_TREE_H

#include <clearway/robot.h>

#include <stdalign.h>

/* A transform that never changes: three axes and an origin, in both number types. */
typedef struct cw_fixed_transform {
    double exact[4][3];
    alignas(16) float narrow[4][3];
} cw_fixed_transform;

/* A frame that turns about, or slides along, its own z axis. Fixed joints are folded away. */
typedef struct cw_joint {
    cw_fixed_transform origin; /* in the parent's frame, at value 0 */
    uint32_t parent;           /* an earlier joint, or CW_NO_INDEX for the base */
    float length;              /* from the parent's origin, rounded up, as are all such lengths */
    float across;              /* the same, from the parent's z axis */
    float tracking;            /* how far its value may be from its curve */
    bool slides;
    bool leads;          /* it mimics no other */
    bool wraps;          /* its coordinate goes the short way round */
    uint32_t coordinate; /* its value is multiplier times this one of the state, plus offset */
    double multiplier, offset;
} cw_joint;

enum {
    CW_LIMITED_DERIVATIVES = 3 /* velocity, acceleration and jerk */
};

/* Of one coordinate. Where there is no limit, it is infinite. */
typedef struct cw_joint_limits {
    double lower, upper;
    double rates[CW_LIMITED_DERIVATIVES];
    uint32_t link; /* that its joint carries */
} cw_joint_limits;

/* Something that is fixed in one of the robot's frames. */
typedef struct cw_attachment {
    cw_fixed_transform origin; /* in that frame */
    uint32_t joint;            /* whose frame it is; CW_NO_INDEX for the base */
    float reach;               /* no point of it is farther from the frame's origin */
    float across;              /* nor from its z axis */
} cw_attachment;

/* The frame of something that is fixed in the root, as an obstacle is. */
typedef struct cw_fixed_pose {
    double turn[4]; /* a unit quaternion */
    double position[3];
    bool turned; /* false if `turn` is exactly the identity */
} cw_fixed_pose;

typedef struct cw_frame_tree {
    cw_motion kind;
    uint32_t dof, joint_count;
    bool has_tracking; /* some joint has a tracking error */
    const cw_joint *joints;
    const cw_joint_limits *limits; /* an arm's, one for each coordinate */
    double held_excess;            /* the most that a held joint is past its limits, */
    uint32_t held_link;            /* and the link that it carries */
    double reach;     /* no point of the robot is farther from its base, with every slide at 0 */
    double offset[3]; /* of a rigid body: where it is attached to the base */
    double base[3];   /* of an arm: where the base stands in the world, unturned */
    double rounding;  /* bounds the error of the fixed transforms, as a share of a length */
} cw_frame_tree;

#endif
