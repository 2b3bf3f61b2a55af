/* Shapes of triangles. */
#define CW_DOUBLE
#include "shape/shape.h"

#include "base/checksum.h"
#include "base/sized.h"
#include "math/valid.h"
#include "math/vector.h"
#include "shape/solid/solids.h"
#include "shape/tree.h"
#include "shape/tree_build.h"

#include <stdlib.h>
#include <string.h>

static cw_status validate_mesh(const cw_mesh_def *def, cw_error *error)
{
    if (def->triangle_count > CW_MAX_TRIANGLES || def->vertex_count > CW_MAX_VERTICES)
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "the mesh has %zu triangles and %zu vertices; the limits are %d and %d",
                       def->triangle_count, def->vertex_count, CW_MAX_TRIANGLES, CW_MAX_VERTICES);
    if (def->triangle_count == 0 || !def->triangles || !def->vertices)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the mesh has no triangles or no vertices");
    if (!(def->uncertainty >= 0 && is_coordinate(def->uncertainty)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the mesh's uncertainty, %g, is not a length",
                       def->uncertainty);
    for (size_t i = 0; i < 3 * def->vertex_count; i++)
        if (!is_coordinate(def->vertices[i]))
            return CW_FAIL(error, isfinite(def->vertices[i]) ? CW_ERROR_LIMIT : CW_ERROR_ARGUMENT,
                           "vertex %zu has the coordinate %g; it must be finite and within %g",
                           i / 3, def->vertices[i], CW_MAX_COORDINATE);
    for (size_t i = 0; i < 3 * def->triangle_count; i++)
        if (def->triangles[i] >= def->vertex_count)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "triangle %zu has the vertex index %u, out of range for %zu vertices",
                           i / 3, def->triangles[i], def->vertex_count);
    return CW_OK;
}

static void find_bounds(cw_shape *shape, const cw_welded *mesh)
{
    for (int k = 0; k < 3; k++) {
        shape->lower[k] = INFINITY;
        shape->upper[k] = -INFINITY;
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            shape->lower[k] = real_min(shape->lower[k], mesh->vertices[i][k]);
            shape->upper[k] = real_max(shape->upper[k], mesh->vertices[i][k]);
        }
        shape->tree.centre[k] = (shape->lower[k] + shape->upper[k]) / 2;
    }
}

static cw_status build_boxes(const cw_shape *shape, const cw_welded *mesh, cw_boxes *built,
                             cw_error *error)
{
    const size_t corners = 3 * (size_t)mesh->triangle_count;
    float(*points)[3] = malloc(corners * sizeof *points);
    if (!points)
        return CW_OUT_OF_MEMORY(error, "building a tree");
    for (size_t i = 0; i < corners; i++)
        for (int k = 0; k < 3; k++)
            points[i][k] =
                (float)(mesh->vertices[mesh->triangles[i / 3][i % 3]][k] - shape->tree.centre[k]);
    const cw_tree_items items = {(const float(*)[3])points, NULL, 3, mesh->triangle_count};
    const cw_status status = cw_boxes_build(&items, built, error);
    free(points);
    return status;
}

/* The cut along the edge from corner `from` to the next, given the corners along the box's first
 * two axes. It is padded for its own rounding to float, and for the corners' in double. */
static cw_cut cut_along(double flat[3][2], int from, double size)
{
    const double *a = flat[from];
    const double *b = flat[(from + 1) % 3];
    const double length = hypot(b[0] - a[0], b[1] - a[1]);
    cw_cut cut = {{1, 0}, 0, 0};
    if (length > 1e-200) {
        cut.mix[0] = (float)((a[1] - b[1]) / length);
        cut.mix[1] = (float)((b[0] - a[0]) / length);
    }
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const double along = cut.mix[0] * flat[i][0] + cut.mix[1] * flat[i][1];
        low = real_min(low, along);
        high = real_max(high, along);
    }
    cut.middle = (float)((low + high) / 2);
    cut.half = (float)((high - low) / 2 + 4 * CW_FLOAT_ROUNDOFF * size);
    return cut;
}

/* The box lies along one edge; the cuts follow the other two. */
static void cut_box(cw_piece *piece, const cw_box *box, const double centre[3])
{
    double flat[3][2];
    int base = 0;
    for (int i = 0; i < 3; i++) {
        const vec p = vec_sub(vec_between(piece->vertex[i], centre), vec_from_floats(box->centre));
        for (int k = 0; k < 2; k++)
            flat[i][k] = vec_dot(p, vec_from_floats(box->side[k].axis));
    }
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        const double run = fabs(flat[i][0] - flat[(i + 1) % 3][0]);
        const double rise = fabs(flat[i][1] - flat[(i + 1) % 3][1]);
        const double slant = real_min(run, rise) / (run + rise);
        base = slant < least ? i : base;
        least = real_min(slant, least);
    }
    const double size = box_size(box) + vec_length(vec_from_floats(box->centre));
    for (int i = 0; i < CW_CUTS; i++)
        piece->cut[i] = cut_along(flat, (base + 1 + i) % 3, size);
}

/* Stores the triangles in the order of their leaves, so that neighbours share cache lines. */
static void store_pieces(cw_piece *pieces, const cw_boxes *built, const cw_welded *mesh,
                         const double centre[3])
{
    uint32_t stored = 0;
    for (cw_box *box = built->boxes; stored < mesh->triangle_count; box++) {
        if (box_count(box) > 0)
            continue;
        const uint32_t triangle = box_first(box);
        for (int i = 0; i < 3; i++)
            memcpy(pieces[stored].vertex[i], mesh->vertices[mesh->triangles[triangle][i]],
                   sizeof *mesh->vertices);
        pieces[stored].source = mesh->source[triangle];
        cut_box(&pieces[stored], box, centre);
        box->below = stored++ << CW_COUNT_BITS;
    }
}

static cw_status build_shape(cw_shape *shape, const cw_welded *mesh, bool surfaces, cw_error *error)
{
    cw_solid_set *solids = NULL;
    CW_TRY(cw_solids_build(mesh, surfaces, &solids, error));
    shape->tree.solids = solids;
    shape->tree.solid_count = solids->solid_count + solids->stitched_count;

    cw_boxes built;
    find_bounds(shape, mesh);
    CW_TRY(build_boxes(shape, mesh, &built, error));
    cw_shape_take_boxes(shape, &built);
    store_pieces(cw_shape_pieces(shape), &built, mesh, shape->tree.centre);
    return CW_OK;
}

/* A triangle that welding dropped. */
typedef struct repeat {
    double vertex[3][3];
    size_t source;
} repeat;

static cw_status keep_repeats(cw_shape *shape, const cw_mesh_def *def, const cw_welded *mesh,
                              cw_error *error)
{
    shape->contents.count = def->triangle_count;
    shape->contents.surfaces = def->surfaces;
    shape->kept_bytes = (def->triangle_count - mesh->triangle_count) * sizeof(repeat);
    if (shape->kept_bytes == 0)
        return CW_OK;
    repeat *next = shape->kept = malloc(shape->kept_bytes);
    if (!next)
        return CW_OUT_OF_MEMORY(error, "making a shape");
    for (size_t t = 0, distinct = 0; t < def->triangle_count; t++) {
        if (distinct < mesh->triangle_count && mesh->source[distinct] == t) {
            distinct++;
            continue;
        }
        for (size_t i = 0; i < 3; i++)
            memcpy(next->vertex[i], def->vertices + 3 * (size_t)def->triangles[3 * t + i],
                   sizeof *next->vertex);
        next++->source = t;
    }
    return CW_OK;
}

void cw_shape_get_triangles(const cw_shape *shape, double *corners)
{
    if (shape->contents.kind != CW_SHAPE_MESH)
        return;
    const cw_piece *pieces = shape->tree.pieces;
    const repeat *repeats = shape->kept;
    for (size_t i = 0; i < shape->piece_count; i++)
        memcpy(corners + 9 * (size_t)pieces[i].source, pieces[i].vertex, sizeof pieces->vertex);
    for (size_t i = 0; i < shape->kept_bytes / sizeof *repeats; i++)
        memcpy(corners + 9 * repeats[i].source, repeats[i].vertex, sizeof repeats->vertex);
}

static uint64_t fingerprint_of(const cw_mesh_def *def)
{
    const uint64_t sum =
        cw_checksum(def->surfaces, def->vertices, def->vertex_count * sizeof(double[3]));
    return cw_checksum(sum, def->triangles, def->triangle_count * sizeof(uint32_t[3]));
}

cw_status cw_shape_create_mesh(const cw_mesh_def *def, cw_shape **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the shape is NULL");
    *out = NULL;
    CW_REQUIRE_STRUCT(cw_mesh_def, def, error);
    cw_mesh_def mesh_def = *def;
    CW_TRY(validate_mesh(&mesh_def, error));

    cw_welded mesh;
    CW_TRY(cw_weld(&mesh_def, &mesh, error));
    cw_shape *shape = NULL;
    cw_status status = cw_shape_begin(mesh.triangle_count, &shape, error);
    if (status == CW_OK) {
        shape->tree.uncertainty = mesh_def.uncertainty;
        shape->fingerprint = fingerprint_of(&mesh_def);
        status = keep_repeats(shape, &mesh_def, &mesh, error);
    }
    if (status == CW_OK)
        status = build_shape(shape, &mesh, mesh_def.surfaces, error);
    cw_welded_free(&mesh);
    return cw_shape_end(shape, status, out);
}
