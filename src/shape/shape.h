#ifndef CW_SHAPE_SHAPE_H
#define CW_SHAPE_SHAPE_H

#include "base/references.h"
#include "shape/tree_build.h"

struct cw_shape {
    cw_references references;
    cw_tree tree;
    size_t box_count;
    size_t piece_count;
    double lower[3], upper[3];
    double reach; /* from the tree's centre to the farthest point, rounded up */
    cw_shape_contents contents;
    void *kept; /* what the pieces do not tell of those: a mesh's repeats, the primitives, the cells
                 */
    size_t kept_bytes;
    uint64_t fingerprint; /* of what the user gave, so it does not depend on how trees are built */
};

/* Makes a shape with room for `piece_count` pieces, and all else zero. */
cw_status cw_shape_begin(size_t piece_count, cw_shape **out, cw_error *error);

/* For filling in, between cw_shape_begin and cw_shape_end. */
static inline cw_piece *cw_shape_pieces(cw_shape *shape)
{
    return (cw_piece *)shape->tree.pieces;
}

void cw_shape_take_boxes(cw_shape *shape, const cw_boxes *boxes);

/* Hands the shape over if `status`, which it returns, is CW_OK, and otherwise releases it. */
cw_status cw_shape_end(cw_shape *shape, cw_status status, cw_shape **out);

static inline size_t cw_cells_bytes(const cw_cells *cells)
{
    return sizeof *cells + cells->count * sizeof(cw_brick);
}

/* The distance from `point` to the farthest point of the shape, rounded up. */
double cw_shape_reach(const cw_shape *shape, const double point[3]);

#endif
