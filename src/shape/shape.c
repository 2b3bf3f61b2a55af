/* What all kinds of shape share. */
#define CW_DOUBLE
#include "shape/shape.h"

#include "base/checksum.h"
#include "base/sized.h"
#include "shape/cloud.h"
#include "shape/convex.h"

#include <stdlib.h>
#include <string.h>

cw_status cw_shape_begin(size_t piece_count, cw_shape **out, cw_error *error)
{
    cw_shape *shape = calloc(1, sizeof *shape);
    cw_piece *pieces = piece_count ? calloc(piece_count, sizeof *pieces) : NULL;
    if (!shape || (piece_count && !pieces)) {
        free(shape);
        free(pieces);
        return CW_OUT_OF_MEMORY(error, "making a shape");
    }
    static atomic_uint_fast64_t made;
    shape->serial = atomic_fetch_add(&made, 1);
    atomic_init(&shape->references, 1);
    atomic_init(&shape->hull, NULL);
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

void cw_shape_keep(cw_shape *shape, cw_memo_kind kind, cw_memo *memo)
{
    memo->next = atomic_load(&shape->memos[kind]);
    while (!atomic_compare_exchange_weak(&shape->memos[kind], &memo->next, memo))
        ;
}

void cw_shape_release(cw_shape *shape)
{
    if (!shape || !cw_drop(&shape->references))
        return;
    for (int kind = 0; kind < CW_MEMO_KINDS; kind++)
        for (cw_memo *memo = shape->memos[kind], *next; memo; memo = next) {
            next = memo->next;
            free(memo);
        }
    if (!shape->tree.spheres) /* or else they are within `kept` */
        free((void *)shape->tree.boxes);
    free((void *)shape->tree.pieces);
    free((void *)shape->tree.spheres);
    cw_cloud_views_destroy(shape->views);
    free((void *)shape->tree.solids);
    free(shape->kept);
    free(shape->hull);
    free(shape);
}

void cw_shape_get_info(const cw_shape *shape, cw_shape_info *info)
{
    const cw_tree *tree = &shape->tree;
    cw_shape_info ours = CW_SHAPE_INFO_INIT;
    ours.piece_count = shape->piece_count;
    ours.solid_count = tree->solids ? tree->solids->solid_count : tree->solid_count;
    ours.bytes = sizeof *shape + shape->box_count * sizeof(cw_box) +
                 (tree->solids ? tree->solids->bytes : 0) + shape->kept_bytes +
                 (tree->spheres ? tree->spheres->bytes + cw_cloud_views_bytes(shape->views)
                                : shape->piece_count * sizeof(cw_piece));
    ours.point_radius = shape->point_radius;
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
    cw_shape_contents ours = shape->contents;
    if (shape->tree.spheres)
        ours.primitives = cw_cloud_primitives(shape);
    ours.imported = shape->imported;
    ours.robot_padding = shape->robot_padding;
    ours.max_age = shape->max_age;
    ours.time = shape->time;
    CW_FILL_STRUCT(contents, ours);
}

cw_status cw_shape_create_contents(const cw_shape_contents *contents, cw_shape **out,
                                   cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    CW_REQUIRE_STRUCT(cw_shape_contents, contents, error);
    if (!(contents->robot_padding >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the robot's padding must be 0 or more");
    if (contents->kind == CW_SHAPE_MAP)
        CW_TRY(cw_shape_create_cells(contents->bricks, contents->count, contents->cell_size,
                                     contents->unknown_is_free, out, error));
    else if (contents->kind != CW_SHAPE_PRIMITIVES)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a mesh is made with cw_shape_create_mesh");
    else if (contents->cloud)
        CW_TRY(cw_shape_create_cloud(contents->primitives, contents->count,
                                     contents->radius_guessed, out, error));
    else
        CW_TRY(cw_shape_create_primitives(contents->primitives, contents->count, out, error));
    (*out)->imported = contents->kind == CW_SHAPE_MAP && contents->imported;
    (*out)->robot_padding = contents->robot_padding;
    (*out)->max_age = contents->kind == CW_SHAPE_MAP ? contents->max_age : 0;
    (*out)->time = contents->time;
    return CW_OK;
}

uint64_t cw_shape_fingerprint(const cw_shape *shape)
{
    return shape->tree.spheres ? cw_cloud_fingerprint(shape) : shape->fingerprint;
}

uint64_t cw_fingerprint_primitive(uint64_t sum, const cw_primitive *primitive)
{
    sum = cw_checksum(sum + primitive->kind, primitive->size, sizeof primitive->size);
    return cw_checksum(sum, primitive->pose, sizeof primitive->pose);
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
        reach = real_max(reach,
                         about.spheres ? piece.radius + vec_length(piece.v[0]) : reach_of(&piece));
    }
    return reach * (1 + 64 * CW_DOUBLE_ROUNDOFF);
}
