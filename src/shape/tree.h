/* A shape's tree of boxes and its pieces, and how to read them. Arrays are linked by index, so they
 * are copied to a device unchanged. */
#ifndef CW_SHAPE_TREE_H
#define CW_SHAPE_TREE_H

#include "math/real.h"
#include "shape/map_cells.h"
#include "shape/solid/solid_set.h"
#include "shape/spheres.h"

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
    const cw_box *boxes;    /* the root first, and CW_TREE_WIDTH - 1 readable ones after the last */
    const cw_piece *pieces; /* NULL if there are `spheres` instead */
    const cw_spheres *spheres;
    const cw_solid_set *solids; /* of a mesh */
    const cw_cells *cells; /* of a map whose unknown space blocks; its pieces wall in the free */
    uint32_t solid_count;  /* with the shells that are solids only under some tolerances */
    double centre[3];
    double radius;      /* no corner of a box is farther from the centre */
    double uncertainty; /* a length that proofs keep clear on top of the margin */
} cw_tree;

CW_INLINE uint32_t piece_kind(const cw_tree *tree, uint32_t piece)
{
    return tree->pieces ? tree->pieces[piece].kind : (uint32_t)CW_PIECE_ROUND;
}

/* The user's index of a piece. */
CW_INLINE uint32_t piece_source(const cw_tree *tree, uint32_t piece)
{
    return tree->pieces ? tree->pieces[piece].source : piece;
}

CW_INLINE uint32_t box_first(const cw_box *box)
{
    return box->below >> CW_COUNT_BITS;
}

CW_INLINE uint32_t box_count(const cw_box *box)
{
    return box->below & ((1U << CW_COUNT_BITS) - 1);
}

CW_INLINE float box_size(const cw_box *box)
{
    return box->side[0].half + box->side[1].half + box->side[2].half;
}

/* A long thin box is already a good bound, so its longest side, the first, counts for little. */
CW_INLINE float box_thickness(const cw_box *box)
{
    return box->side[0].half / 8 + box->side[1].half + box->side[2].half;
}

/* Goes through a tree's boxes, depth first, into those that the caller opens. */
typedef struct box_search {
    uint32_t
        pending[CW_TREE_DEPTH + 1]; /* each level's children yet to visit, packed as in a box */
    int depth;
} box_search;

CW_INLINE void box_search_begin(box_search *search)
{
    search->pending[0] = 1;
    search->depth = 0;
}

/* NULL at the end. */
CW_INLINE const cw_box *box_search_next(box_search *search, const cw_box *boxes)
{
    for (; search->depth >= 0; search->depth--) {
        uint32_t *level = &search->pending[search->depth];
        const uint32_t left = *level & ((1U << CW_COUNT_BITS) - 1);
        if (left > 0)
            return boxes + ((*level)-- >> CW_COUNT_BITS) + left - 1;
    }
    return NULL;
}

CW_INLINE void box_search_open(box_search *search, const cw_box *box)
{
    search->pending[++search->depth] = box->below;
}

#endif
