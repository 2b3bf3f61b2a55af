/* What the kernels read and write. Nothing here depends on the kernel's number type, and arrays
 * are linked by index, so they are copied to a device unchanged. */
#ifndef CW_COLLIDE_QUERY_H
#define CW_COLLIDE_QUERY_H

#include "shape/map_cells.h"
#include "shape/solid/set.h"

#include <clearway/checker.h>

#include <stdalign.h>

enum {
    CW_TREE_WIDTH = 8,  /* children of a box, at most */
    CW_TREE_DEPTH = 32, /* levels of a tree, at most */
    CW_COUNT_BITS = 4,
    CW_CUTS = 2,
    CW_SLICES = 7, /* of time, in the broad phase */
    CW_ALL_SLICES = (1 << CW_SLICES) - 1,
    CW_BROAD_PHASE_JOINTS = 32, /* a larger arm goes without */
    CW_BROAD_PHASE_PARTS = 96
};

/* An oriented box, one cache line long. Its axes are orthonormal only to float precision, and its
 * half sizes are padded so that what it holds is inside in both senses: between each pair of faces,
 * and within the hull of its corners. */
typedef struct cw_box {
    alignas(16) float centre[3];
    uint32_t below; /* first child << CW_COUNT_BITS | their count; a leaf has its item and 0 */
    struct {
        float axis[3];
        float half;
    } side[3];
} cw_box;

/* A further pair of faces round a piece. Half of a triangle's box is empty, and two of these cut
 * that half off. The normal, of unit length, is `mix[0]` and `mix[1]` times the box's first axes.
 */
typedef struct cw_cut {
    alignas(16) float mix[2];
    float middle; /* from the box's centre */
    float half;
} cw_cut;

typedef enum cw_piece_kind {
    CW_PIECE_TRIANGLE,
    CW_PIECE_ROUND, /* a sphere or a capsule: all within `radius` of a segment */
    CW_PIECE_CYLINDER,
    CW_PIECE_BOX,
    CW_PIECE_OCCUPIED, /* a box of a map's cells */
    CW_PIECE_UNKNOWN
} cw_piece_kind;

/* A convex piece, in its shape's frame. A triangle has the numbers that the user gave. All other
 * kinds are solid. */
typedef struct cw_piece {
    union {
        cw_cut cut[CW_CUTS]; /* of a triangle */
        double radius;       /* of a round piece */
        double centre[3];    /* of the others */
    };
    double vertex[3][3]; /* or the half axes of one with a centre */
    uint32_t source;     /* the user's index of it */
    uint32_t kind;
} cw_piece;

/* A shape. Its boxes are relative to `centre`, which keeps them accurate far from the origin. */
typedef struct cw_tree {
    const cw_box *boxes; /* the root first, and CW_TREE_WIDTH - 1 readable ones after the last */
    const cw_piece *pieces;
    const cw_solid_set *solids; /* of a mesh */
    const cw_cells *cells; /* of a map whose unknown space blocks; its pieces wall in the free */
    uint32_t solid_count;  /* with the shells that are solids only under some tolerances */
    double centre[3];
    double radius;      /* no corner of a box is farther from the centre */
    double uncertainty; /* a length that proofs keep clear on top of the margin */
} cw_tree;

/* A shape placed in the scene's frame, which is the world's moved to `cw_layout.origin`. */
typedef struct cw_object {
    cw_tree tree;
    double turn[4];     /* a unit quaternion */
    double position[3]; /* of the tree's centre */
    bool turned;        /* false if `turn` is exactly the identity */
} cw_object;

/* A world at one moment. */
typedef struct cw_layout {
    const cw_object *objects;
    const cw_box *boxes; /* a tree whose items are the objects */
    uint32_t object_count;
    uint32_t map_count; /* the first objects: those with cells, which fill all space outside them */
    bool has_solids;
    double origin[3];
    double radius;      /* bounds every box, and each object's position plus its radius */
    double magnitude;   /* bounds the lengths that went into placing an object */
    double uncertainty; /* the largest of any object */
} cw_layout;

/* A rigid robot. An arm has one too, which stands for its base: its tree has no arrays, but has the
 * largest uncertainty and solid count of any part, and its radius is the arm's reach. */
typedef struct cw_body {
    cw_tree tree;
    double offset[3]; /* from the robot's origin to the tree's centre */
    double reach;     /* no point of the robot is farther from its origin */
    cw_motion motion;
} cw_body;

/* A transform that never changes: three axes and an origin, in both number types. */
typedef struct cw_fixed_transform {
    double exact[4][3];
    alignas(16) float narrow[4][3];
} cw_fixed_transform;

/* A frame that turns about, or slides along, its own z axis. Fixed joints are folded away. */
typedef struct cw_joint {
    cw_fixed_transform rest; /* in the parent's frame, at value 0 */
    uint32_t parent;         /* an earlier joint, or CW_NO_INDEX for the base */
    float length;            /* of the rest's origin, rounded up, as are all such lengths */
    float across;            /* the same, from the parent's z axis */
    bool slides;
    bool leads;          /* it mimics no other */
    bool wraps;          /* its coordinate goes the short way round */
    uint32_t coordinate; /* its value is multiplier times this one of the state, plus offset */
    double multiplier, offset;
} cw_joint;

typedef struct cw_arm_part {
    cw_tree tree;
    cw_fixed_transform rest; /* of the tree's centre, in the joint's frame */
    uint32_t joint;          /* or CW_NO_INDEX */
    float radius;            /* no point of it is farther from the tree's centre */
    float reach;             /* nor from the joint's origin */
    float across;            /* nor from its axis */
    double margin;           /* its link's own */
    double padding;          /* and what that adds against the world */
} cw_arm_part;

/* A part that must stay clear of another, or of the world. */
typedef struct cw_pair {
    uint32_t part;
    uint32_t other_part; /* CW_NO_INDEX for the world, and then so are the other two */
    uint32_t common;     /* the nearest joint that carries both */
    uint32_t link, other_link;
} cw_pair;

typedef struct cw_arm {
    const cw_joint *joints;
    const cw_arm_part *parts;
    const cw_pair *pairs;
    uint32_t joint_count, part_count, pair_count;
    uint32_t own_pair_count;  /* the first pairs: those of two parts */
    uint32_t held_pair_count; /* the first of those: with only held joints between the two */
    uint32_t dof;
    bool has_broad_phase;
    bool as_written;    /* continuous joints go from value to value, and not the short way */
    double base[3];     /* the origin of the base's frame, which is not turned */
    double rounding;    /* bounds the error of the rests, as a share of a length */
    double most_margin; /* of any link, with its padding */
} cw_arm;

/* A link that may touch an object. */
typedef struct cw_touch {
    uint32_t link, object;
} cw_touch;

/* All that a query needs besides its states. */
typedef struct cw_query {
    cw_body robot;
    cw_arm arm;
    cw_layout scene;
    const cw_touch *touches;
    uint32_t touch_count;
    double margin;
    double tolerance; /* the widest crack that leaves a solid closed */
    double slack;     /* pieces within this of the distance to keep are a witness */
    uint64_t work_limit;
} cw_query;

/* A joint's value at time s is start + s change. */
typedef struct cw_curve {
    double start, change;
} cw_curve;

/* A motion in the scene's frame. At time s the robot's origin is at start + s shift, and its
 * attitude is the direction of the quaternion
 *     cos(x) base + sin(x) swing, where x = (2s - 1) rate / 4    for a constant-rate turn
 *     base + s swing                                             for a rational one.
 * For an arm those are of its base, which stands still. */
typedef struct cw_segment {
    alignas(16) double base[4];
    double swing[4];
    double start[3];
    double shift[3];
    double axis[3];     /* of the turn, in the scene's frame */
    double own_axis[3]; /* the same in the robot's */
    double rate;        /* the whole turn; or gamma, if rational */
    double drift;       /* bounds |shift| across the axis */
    double scale;       /* bounds every length that a traversal computes, but for the margin */
    double error;       /* bounds how far this segment is from the motion that was asked for */
    bool rational;
    uint32_t half_turns; /* each has two ways round, and every combination must be proved */
    bool culled;
    cw_curve *curves; /* an arm's, one for each joint; the caller gives both arrays their room */
    uint8_t *slices;  /* if sieved: for each pair, a bit for each slice that is not proved */
} cw_segment;

/* What a traversal is looking for. */
typedef enum cw_goal {
    CW_GOAL_ANY,    /* any contact */
    CW_GOAL_FIRST,  /* the earliest one */
    CW_GOAL_NEAREST /* the least clearance: each contact lowers the margin */
} cw_goal;

/* Two pieces that seem to be in contact. */
typedef struct cw_hit {
    double time;
    uint32_t object; /* CW_NO_INDEX if there is no hit */
    uint32_t robot_piece;
    uint32_t other_piece;
    uint32_t pair;
} cw_hit;

/* What a traversal found. Of the times that it was given, those outside [open_from, open_to] are
 * proved clear; all are if open_from > open_to. */
typedef struct cw_findings {
    cw_hit hit;
    double open_from;
    double open_to;
    double margin;  /* the one that the proof holds for */
    bool exhausted; /* it stopped at the work limit, or with a full stack */
} cw_findings;

typedef struct cw_work {
    uint64_t tree_steps;
    uint64_t leaf_steps;
} cw_work;

#endif
