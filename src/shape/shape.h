#ifndef CW_SHAPE_SHAPE_H
#define CW_SHAPE_SHAPE_H

#include "base/references.h"
#include "shape/tree_build.h"

/* Times the sum of a primitive's sizes. Turning its half axes moves a point by 24u of each. */
#define CW_PRIMITIVE_ROUNDING (48 * CW_DOUBLE_ROUNDOFF)

/* Heads one allocation: something that a later layer has worked out about a shape. */
typedef struct cw_memo {
    struct cw_memo *next;
} cw_memo;

typedef enum cw_memo_kind {
    CW_MEMO_COVER,
    CW_MEMO_PAIR_TABLE,
    CW_MEMO_KINDS
} cw_memo_kind;

struct cw_shape {
    cw_references references;
    cw_tree tree;
    size_t box_count;
    size_t piece_count;
    double lower[3], upper[3];
    double reach;               /* from the tree's centre to the farthest point, rounded up */
    bool imported;              /* a map that was not made from frames here */
    double point_radius;        /* the largest of a cloud */
    double robot_padding;       /* of a cloud or a map: this near to a robot was taken as empty */
    double max_age, time;       /* of a map whose free cells expire */
    cw_shape_contents contents; /* without the primitives, if the tree has spheres */
    void *kept; /* what the pieces do not tell of those: a mesh's repeats, the primitives, the cells
                 */
    size_t kept_bytes;
    struct cw_cloud_views *views; /* if the tree has spheres */
    uint64_t fingerprint;         /* read it with cw_shape_fingerprint */
    uint64_t serial;              /* no other shape of this process ever has the same */
    _Atomic(cw_memo *) memos[CW_MEMO_KINDS];
    _Atomic(struct cw_hull *) hull; /* set once, by the first checker of an arm that needs it */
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

/* A hash of what the user gave, so it does not depend on how trees are built. */
uint64_t cw_shape_fingerprint(const cw_shape *shape);

/* Continues such a hash. */
uint64_t cw_fingerprint_primitive(uint64_t sum, const cw_primitive *primitive);

/* Adds to the shape's memos, which never change and are freed with it. Any thread may. */
void cw_shape_keep(cw_shape *shape, cw_memo_kind kind, cw_memo *memo);

static inline size_t cw_cells_bytes(const cw_cells *cells)
{
    return sizeof *cells + cells->count * sizeof(cw_brick);
}

/* The distance from `point` to the farthest point of the shape, rounded up. */
double cw_shape_reach(const cw_shape *shape, const double point[3]);

#endif
