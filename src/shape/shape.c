/* What all kinds of shape share. */
#define CW_DOUBLE
#include "shape/shape.h"

#include "base/sized.h"
#include "shape/convex.h"

#include <stdlib.h>
#include <string.h>

cw_status cw_shape_begin(size_t piece_count, cw_shape **out, cw_error *error)
{
    cw_shape *shape = calloc(1, sizeof *shape);
    cw_piece *pieces = calloc(piece_count ? piece_count : 1, sizeof *pieces);
    if (!shape || !pieces) {
        free(shape);
        free(pieces);
        return CW_OUT_OF_MEMORY(error, "making a shape");
    }
    atomic_init(&shape->references, 1);
    shape->contents.struct_size = sizeof shape->contents;
    shape->tree.pieces = pieces;
    shape->piece_count = piece_count;
    *out = shape;
    return CW_OK;
}

void cw_shape_take_boxes(cw_shape *shape, const cw_boxes *boxes)
{
    shape->tree.boxes = boxes->boxes;
    shape->tree.radius = boxes->radius;
    shape->box_count = boxes->count;
}

cw_status cw_shape_end(cw_shape *shape, cw_status status, cw_shape **out)
{
    if (status != CW_OK) {
        cw_shape_release(shape);
        return status;
    }
    shape->reach = shape->tree.cells ? INFINITY : cw_shape_reach(shape, shape->tree.centre);
    *out = shape;
    return CW_OK;
}

void cw_shape_release(cw_shape *shape)
{
    if (!shape || !cw_drop(&shape->references))
        return;
    free((void *)shape->tree.boxes);
    free((void *)shape->tree.pieces);
    free((void *)shape->tree.solids);
    free(shape->kept);
    free(shape);
}

void cw_shape_get_info(const cw_shape *shape, cw_shape_info *info)
{
    const cw_tree *tree = &shape->tree;
    cw_shape_info ours = CW_SHAPE_INFO_INIT;
    ours.piece_count = shape->piece_count;
    ours.solid_count = tree->solids ? tree->solids->solid_count : tree->solid_count;
    ours.bytes = sizeof *shape + shape->box_count * sizeof(cw_box) +
                 shape->piece_count * sizeof(cw_piece) + (tree->solids ? tree->solids->bytes : 0) +
                 shape->kept_bytes;
    memcpy(ours.lower, shape->lower, sizeof ours.lower);
    memcpy(ours.upper, shape->upper, sizeof ours.upper);
    ours.uncertainty = tree->uncertainty;
    CW_FILL_STRUCT(info, ours);
}

size_t cw_shape_open_shell_count(const cw_shape *shape, double tolerance)
{
    const cw_solid_set *solids = shape->tree.solids;
    size_t count = 0;
    for (uint32_t i = 0; solids && i < solids->open_count; i++) {
        const double crack = CW_SOLIDS_ARRAY(const double, solids, open_cracks)[i];
        count += !(crack <= tolerance && isfinite(crack));
    }
    return count;
}

void cw_shape_get_contents(const cw_shape *shape, cw_shape_contents *contents)
{
    CW_FILL_STRUCT(contents, shape->contents);
}

/* The distance from the origin to the farthest point of a piece. */
static double reach_of(const convex *c)
{
    if (convex_is_hull(c))
        return c->radius + sqrt(fmax(fmax(vec_dot(c->v[0], c->v[0]), vec_dot(c->v[1], c->v[1])),
                                     vec_dot(c->v[2], c->v[2])));
    /* With half axes square to each other, |centre + h|^2 = |centre|^2 + 2 centre.h + |h|^2, and
     * |h| is the same at every corner, or all round a cylinder's rim. */
    const double distance = vec_length(c->v[3]);
    const vec outward = distance > 0 ? vec_scale(c->v[3], 1 / distance) : vec_of(0, 0, 0);
    double halves = 0;
    for (int i = c->kind == CW_PIECE_CYLINDER; i < 3; i++)
        halves += vec_dot(c->v[i], c->v[i]);
    return sqrt(halves + distance * (2 * convex_extent(c, outward) - distance));
}

double cw_shape_reach(const cw_shape *shape, const double point[3])
{
    cw_tree about = shape->tree;
    memcpy(about.centre, point, sizeof about.centre);
    double reach = 0;
    for (uint32_t i = 0; i < shape->piece_count; i++) {
        const convex piece = convex_load(&about, i);
        reach = real_max(reach, reach_of(&piece));
    }
    return reach * (1 + 64 * CW_DOUBLE_ROUNDOFF);
}
