/* What the kernels read and write. Nothing here depends on the kernel's number type, and arrays
 * are linked by index, so they are copied to a device unchanged. */
#ifndef CW_KERNEL_MODEL_H
#define CW_KERNEL_MODEL_H

#include "kernel/cells.h"
#include "kernel/solids.h"

#include <clearway/checker.h>

#include <stdalign.h>

enum {
    CW_TREE_WIDTH = 8,  /* children of a box, at most */
    CW_TREE_DEPTH = 32, /* levels of a tree, at most */
    CW_COUNT_BITS = 4,
    CW_CUTS = 2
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
    const cw_solids *solids; /* of a mesh */
    const cw_cells *cells;   /* of a map whose unknown space blocks; its pieces wall in the free */
    uint32_t solid_count;
    double centre[3];
    double radius;      /* no corner of a box is farther from the centre */
    double uncertainty; /* a length that proofs keep clear on top of the margin */
} cw_tree;

/* A shape placed in the scene's frame, which is the world's moved to `cw_scene.origin`. */
typedef struct cw_object {
    cw_tree tree;
    double turn[4];     /* a unit quaternion */
    double position[3]; /* of the tree's centre */
    bool turned;        /* false if `turn` is exactly the identity */
} cw_object;

/* A world at one moment. */
typedef struct cw_scene {
    const cw_object *objects;
    const cw_box *boxes; /* a tree whose items are the objects */
    uint32_t object_count;
    uint32_t map_count; /* the first objects: those with cells, which fill all space outside them */
    bool has_solids;
    double origin[3];
    double radius;      /* bounds every box, and each object's position plus its radius */
    double magnitude;   /* bounds the lengths that went into placing an object */
    double uncertainty; /* the largest of any object */
} cw_scene;

/* A rigid robot. */
typedef struct cw_body {
    cw_tree tree;
    double offset[3]; /* from the robot's origin to the tree's centre */
    double reach;     /* no point of the robot is farther from its origin */
    cw_motion motion;
} cw_body;

/* All that a query needs besides its states. */
typedef struct cw_query {
    cw_body robot;
    cw_scene scene;
    double margin;
    double slack; /* pieces within this of the distance to keep are a witness */
    uint64_t work_limit;
} cw_query;

/* A motion in the scene's frame. At time s the robot's origin is at start + s shift, and its
 * attitude is the direction of the quaternion
 *     cos(x) base + sin(x) swing, where x = (2s - 1) rate / 4    for a constant-rate turn
 *     base + s swing                                             for a rational one. */
typedef struct cw_course {
    double base[4];
    double swing[4];
    double start[3];
    double shift[3];
    double axis[3];     /* of the turn, in the scene's frame */
    double own_axis[3]; /* the same in the robot's */
    double rate;        /* the whole turn; or gamma, if rational */
    double drift;       /* bounds |shift| across the axis */
    double scale;       /* bounds every length that a walk computes, but for the margin */
    double error;       /* bounds how far this course is from the motion that was asked for */
    bool rational;
    bool half_turn; /* the other way round must be proved too */
} cw_course;

/* What a walk is looking for. */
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
} cw_hit;

/* What a walk found. Of the times that it was given, those outside [open_from, open_to] are proved
 * clear; all are if open_from > open_to. */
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
