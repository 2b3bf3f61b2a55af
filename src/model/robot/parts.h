/* A robot as the kernels read it, on any back end. */
#ifndef CW_MODEL_ROBOT_PARTS_H
#define CW_MODEL_ROBOT_PARTS_H

#include "motion/frame_tree.h"
#include "shape/landmarks.h"
#include "shape/tree.h"

enum {
    CW_BROAD_PHASE_JOINTS = 32, /* a larger arm goes without a broad phase */
    CW_BROAD_PHASE_PARTS = 96,
    CW_BROAD_PHASE_PAIRS = CW_BROAD_PHASE_PARTS * (CW_BROAD_PHASE_PARTS + 1) / 2
};

typedef struct cw_body {
    /* A rigid robot's shape. An arm's has no arrays, but has the largest uncertainty and solid
     * count of any part, and its radius is the arm's reach. */
    cw_tree tree;
    cw_frame_tree frames;
    cw_landmarks landmarks; /* of a rigid robot */
} cw_body;

typedef struct cw_arm_part {
    cw_attachment attachment; /* of the tree's centre. It comes first: see pairing_ours */
    cw_tree tree;
    float radius;    /* no point of it is farther from the tree's centre */
    double margin;   /* its link's own */
    double padding;  /* and what that adds against the world */
    uint32_t source; /* its own number, or that of the part that it is a lowered copy of */
    bool lowered;    /* it is met only by what rests on it, and no margin but its own counts */
} cw_arm_part;

/* A part that must stay clear of another, or of the world. */
typedef struct cw_pair {
    uint32_t part;
    uint32_t other_part; /* CW_NO_INDEX for the world, and then so are the other two */
    uint32_t common;     /* the nearest joint that carries both */
    uint32_t link, other_link;
    bool of_two_robots; /* of a cell: it keeps the margin as well as the self-margin */
} cw_pair;

/* All zero for a rigid robot. */
typedef struct cw_arm {
    const cw_arm_part *parts;
    const cw_pair *pairs;
    uint32_t part_count, pair_count;
    uint32_t own_pair_count;  /* the first pairs: those of two parts */
    uint32_t held_pair_count; /* the first of those: with only held joints between the two */
    /* Only a checker's copy has these. */
    const struct cw_hull *const *hulls; /* one for each part, or NULL; only the host reads them */
    const struct cw_pair_table *tables;
    uint32_t table_count;
    bool has_broad_phase;
    double most_margin; /* of any link, with its padding */
} cw_arm;

#endif
