/* Shapes of boxes, spheres, cylinders and capsules. */
#define CW_DOUBLE
#include "shape/shape.h"

#include "base/fail.h"
#include "math/valid.h"
#include "shape/cloud.h"
#include "shape/convex.h"

#include <stdlib.h>
#include <string.h>

enum {
    CORNERS = 8,
    MANY_SPHERES = 4096 /* fewer are worth the slower builder, whose trees are a little better */
};

static cw_status validate_primitive(const cw_primitive *primitive, size_t index, cw_error *error)
{
    static const int sizes_used[] = {3, 1, 2, 2};
    if ((unsigned)primitive->kind > CW_PRIMITIVE_CAPSULE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "primitive %zu is of no known kind", index);
    for (int k = 0; k < 3; k++) {
        const double size = primitive->size[k];
        if (!(size >= 0 && is_coordinate(size)) || (k >= sizes_used[primitive->kind] && size != 0))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "primitive %zu cannot have %g as its size[%d]",
                           index, size, k);
    }
    if (!is_pose(primitive->pose))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "primitive %zu needs a finite pose with a quaternion of unit length", index);
    return CW_OK;
}

static cw_piece piece_of(const cw_primitive *primitive)
{
    const double *size = primitive->size;
    const transform at =
        transform_of(quat_from_doubles(primitive->pose + 3), vec_from_doubles(primitive->pose));
    cw_piece piece = {.kind = CW_PIECE_ROUND};
    if (primitive->kind == CW_PRIMITIVE_SPHERE || primitive->kind == CW_PRIMITIVE_CAPSULE) {
        piece.radius = size[0];
        for (int i = 0; i < 3; i++)
            vec_store(piece.vertex[i], vec_step(at.origin, (i ? 0.5 : -0.5) * size[1], at.z));
        return piece;
    }
    const bool box = primitive->kind == CW_PRIMITIVE_BOX;
    piece.kind = box ? CW_PIECE_BOX : CW_PIECE_CYLINDER;
    vec_store(piece.centre, at.origin);
    vec_store(piece.vertex[0], vec_scale(at.x, box ? size[0] / 2 : size[0]));
    vec_store(piece.vertex[1], vec_scale(at.y, box ? size[1] / 2 : size[0]));
    vec_store(piece.vertex[2], vec_scale(at.z, size[box ? 2 : 1] / 2));
    return piece;
}

/* Makes the pieces and their bounds. Returns whether all are round. */
static bool make_pieces(cw_shape *shape, const cw_primitive *primitives)
{
    static const vec axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    bool round = true;
    for (uint32_t i = 0; i < shape->piece_count; i++) {
        const cw_primitive *primitive = &primitives[i];
        cw_shape_pieces(shape)[i] = piece_of(primitive);
        cw_shape_pieces(shape)[i].source = i;
        const convex piece = convex_load(&shape->tree, i);
        round &= convex_is_hull(&piece);
        for (int k = 0; k < 3; k++) {
            const double low = -convex_extent(&piece, vec_scale(axes[k], -1));
            const double high = convex_extent(&piece, axes[k]);
            shape->lower[k] = i > 0 ? real_min(shape->lower[k], low) : low;
            shape->upper[k] = i > 0 ? real_max(shape->upper[k], high) : high;
        }
        /* A capsule's ends are also rounded where they lie. */
        const double size = primitive->size[0] + primitive->size[1] + primitive->size[2];
        const double place = primitive->kind == CW_PRIMITIVE_CAPSULE ? vec_length(piece.v[0]) : 0;
        shape->tree.uncertainty = real_max(
            shape->tree.uncertainty, CW_PRIMITIVE_ROUNDING * size + 2 * CW_DOUBLE_ROUNDOFF * place);
        shape->fingerprint = cw_fingerprint_primitive(shape->fingerprint, primitive);
    }
    for (int k = 0; k < 3; k++)
        shape->tree.centre[k] = (shape->lower[k] + shape->upper[k]) / 2;
    return round;
}

static vec corner_of(const convex *piece, uint32_t corner)
{
    if (convex_is_hull(piece))
        return piece->v[corner % 3];
    vec p = piece->v[3];
    for (int k = 0; k < 3; k++)
        p = vec_step(p, corner >> k & 1 ? 1 : -1, piece->v[k]);
    return p;
}

static cw_status build_boxes(cw_shape *shape, uint32_t corners, cw_error *error)
{
    const size_t count = shape->piece_count;
    float(*points)[3] = malloc(count * (corners * sizeof *points + sizeof(float)));
    if (!points)
        return CW_OUT_OF_MEMORY(error, "building a tree");
    float *radii = (float *)(points + count * corners);
    for (size_t i = 0; i < count; i++) {
        const convex piece = convex_load(&shape->tree, (uint32_t)i);
        radii[i] = (float)piece.radius;
        for (uint32_t k = 0; k < corners; k++)
            vec_narrow(points[i * corners + k], corner_of(&piece, k));
    }
    const cw_tree_items items = {(const float(*)[3])points, radii, corners, (uint32_t)count};
    cw_boxes built;
    const cw_status status = cw_boxes_build(&items, &built, error);
    free(points);
    if (status == CW_OK)
        cw_shape_take_boxes(shape, &built);
    return status;
}

cw_status cw_shape_create_primitives(const cw_primitive *primitives, size_t count, cw_shape **out,
                                     cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    if (!primitives || count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there are no primitives");
    if (count > CW_MAX_TRIANGLES)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu primitives are past the limit of %d", count,
                       CW_MAX_TRIANGLES);
    if (count >= MANY_SPHERES && cw_are_plain_spheres(primitives, count))
        return cw_cloud_of_primitives(primitives, count, out, error);
    for (size_t i = 0; i < count; i++)
        CW_TRY(validate_primitive(&primitives[i], i, error));
    cw_shape *shape;
    CW_TRY(cw_shape_begin(count, &shape, error));
    shape->kept_bytes = count * sizeof *primitives;
    shape->kept = malloc(shape->kept_bytes);
    if (!shape->kept)
        return cw_shape_end(shape, CW_OUT_OF_MEMORY(error, "making a shape"), out);
    shape->contents.kind = CW_SHAPE_PRIMITIVES;
    shape->contents.count = count;
    shape->contents.primitives = memcpy(shape->kept, primitives, shape->kept_bytes);
    const bool round = make_pieces(shape, primitives);
    return cw_shape_end(shape, build_boxes(shape, round ? 3 : CORNERS, error), out);
}

cw_status cw_shape_create_cloud(const cw_primitive *spheres, size_t count, bool radius_guessed,
                                cw_shape **out, cw_error *error)
{
    CW_TRY(cw_shape_create_primitives(spheres, count, out, error));
    for (size_t i = 0; i < count && !(*out)->tree.spheres; i++)
        (*out)->point_radius = real_max((*out)->point_radius, spheres[i].size[0]);
    if ((*out)->tree.spheres)
        (*out)->point_radius = (*out)->tree.spheres->largest_radius;
    (*out)->contents.cloud = true;
    (*out)->contents.radius_guessed = radius_guessed;
    return CW_OK;
}
