/* glTF: accessors, and the meshes that are made of them. Positions are floats, and come exactly. */
#include "io/mesh/gltf.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP,
    MODE_FAN
};
enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE = 5121,
    TYPE_UNSIGNED_SHORT = 5123,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT = 5126
};

/* Items that have been found to lie within their buffer. */
typedef struct accessor {
    const json_t *object;
    const char *first;
    uint64_t count, size, stride; /* the last two in bytes */
} accessor;

/* Leaves `value` as it is if the member is missing. */
static cw_status read_count(cw_gltf *gltf, const json_t *object, const char *key, uint64_t *value)
{
    const json_t *member = json_object_get(object, key);
    if (!member)
        return CW_OK;
    if (cw_gltf_whole(member) < 0)
        return CW_SOUP_MALFORMED(gltf->soup, "a value of '%s' is out of range", key);
    *value = (uint64_t)cw_gltf_whole(member);
    return CW_OK;
}

/* The bytes in one of an accessor's items; 0 if its types are unknown. */
static uint64_t item_bytes(const json_t *object)
{
    static const char *const shapes[] = {"scalar", "vec2", "vec3", "vec4", NULL};
    static const uint64_t component_bytes[] = {1, 1, 2, 2, 0, 4, 4};
    const int64_t type = cw_gltf_whole(json_object_get(object, "componentType"));
    const int width =
        1 + cw_span_find(cw_span_of(cw_gltf_string(json_object_get(object, "type"))), shapes);
    return type < TYPE_BYTE || type > TYPE_FLOAT
               ? 0
               : component_bytes[type - TYPE_BYTE] * (uint64_t)width;
}

static cw_status read_view(cw_gltf *gltf, const json_t *view, cw_span *bytes)
{
    uint64_t offset = 0, length = 0;
    CW_TRY(read_count(gltf, view, "byteOffset", &offset));
    CW_TRY(read_count(gltf, view, "byteLength", &length));
    CW_TRY(cw_gltf_read_buffer(gltf, json_object_get(view, "buffer"), bytes));
    if (offset + length > (uint64_t)(bytes->end - bytes->at))
        return CW_SOUP_MALFORMED(gltf->soup, "truncated: a buffer view does not fit its buffer");
    *bytes = (cw_span){bytes->at + offset, bytes->at + offset + length};
    return CW_OK;
}

static cw_status read_accessor(cw_gltf *gltf, const json_t *index, accessor *items)
{
    *items = (accessor){0};
    CW_TRY(cw_gltf_follow(gltf, "accessors", index, &items->object));
    if (json_object_get(items->object, "sparse"))
        return CW_GLTF_REFUSE(gltf, "a sparse accessor");
    const json_t *view = NULL;
    cw_span bytes;
    uint64_t offset = 0;
    CW_TRY(
        cw_gltf_follow(gltf, "bufferViews", json_object_get(items->object, "bufferView"), &view));
    CW_TRY(read_view(gltf, view, &bytes));
    CW_TRY(read_count(gltf, items->object, "count", &items->count));
    CW_TRY(read_count(gltf, items->object, "byteOffset", &offset));
    CW_TRY(read_count(gltf, view, "byteStride", &items->stride));
    items->size = item_bytes(items->object);
    items->stride = items->stride ? items->stride : items->size;
    if (items->size == 0)
        return CW_SOUP_MALFORMED(gltf->soup, "accessor %d is of no known type",
                                 (int)cw_gltf_whole(index));
    if (items->count == 0 || items->stride < items->size ||
        offset + (items->count - 1) * items->stride + items->size >
            (uint64_t)(bytes.end - bytes.at))
        return CW_SOUP_MALFORMED(gltf->soup, "accessor %d does not fit its buffer view",
                                 (int)cw_gltf_whole(index));
    items->first = bytes.at + offset;
    return CW_OK;
}

static bool has_type(const accessor *items, const char *shape, int64_t type)
{
    return strcmp(cw_gltf_string(json_object_get(items->object, "type")), shape) == 0 &&
           cw_gltf_whole(json_object_get(items->object, "componentType")) == type;
}

static cw_status add_positions(cw_gltf *gltf, const json_t *index, cw_soup *mesh)
{
    accessor positions;
    CW_TRY(read_accessor(gltf, index, &positions));
    if (!has_type(&positions, "VEC3", TYPE_FLOAT))
        return CW_GLTF_REFUSE(gltf, "quantization (positions that are not three floats)");
    for (size_t i = 0; i < positions.count; i++) {
        double point[3];
        cw_load_floats(positions.first + i * positions.stride, point);
        CW_TRY(cw_soup_add_vertex(mesh, point));
    }
    return CW_OK;
}

/* Without indices, the corners are the vertices in their order. */
static cw_status read_corners(cw_gltf *gltf, const json_t *index, uint64_t vertex_count,
                              cw_list *corners)
{
    accessor indices = {.count = vertex_count};
    if (index)
        CW_TRY(read_accessor(gltf, index, &indices));
    if (index && !has_type(&indices, "SCALAR", TYPE_UNSIGNED_BYTE) &&
        !has_type(&indices, "SCALAR", TYPE_UNSIGNED_SHORT) &&
        !has_type(&indices, "SCALAR", TYPE_UNSIGNED_INT))
        return CW_SOUP_MALFORMED(gltf->soup, "a mesh's indices are not unsigned integers");
    for (size_t i = 0; i < indices.count; i++) {
        const uint32_t vertex =
            (uint32_t)(index ? cw_load_bits(indices.first + i * indices.stride, indices.size, false)
                             : i);
        if (vertex >= vertex_count)
            return CW_SOUP_MALFORMED(
                gltf->soup, "vertex index %u is out of range: there are %" PRIu64 " vertices",
                vertex, vertex_count);
        CW_TRY(cw_soup_append(gltf->soup, corners, &vertex, sizeof vertex));
    }
    return CW_OK;
}

static cw_status add_primitive(cw_gltf *gltf, const json_t *primitive, cw_soup *mesh,
                               cw_list *corners)
{
    static const cw_run_kind runs[] = {CW_RUN_POINTS,
                                       CW_RUN_LINES,
                                       CW_RUN_LINE_LOOP,
                                       CW_RUN_LINE_STRIP,
                                       [MODE_TRIANGLES] = CW_RUN_TRIANGLES,
                                       [MODE_STRIP] = CW_RUN_STRIP,
                                       [MODE_FAN] = CW_RUN_FAN};
    uint64_t mode = MODE_TRIANGLES;
    CW_TRY(cw_gltf_refuse_extension(gltf, primitive, "KHR_draco_mesh_compression"));
    CW_TRY(read_count(gltf, primitive, "mode", &mode));
    const size_t first = mesh->vertices.count;
    CW_TRY(add_positions(
        gltf, json_object_get(json_object_get(primitive, "attributes"), "POSITION"), mesh));
    corners->count = 0;
    CW_TRY(read_corners(gltf, json_object_get(primitive, "indices"), mesh->vertices.count - first,
                        corners));
    if (mode > MODE_FAN || (mode >= MODE_TRIANGLES && corners->count < 3) ||
        (runs[mode] == CW_RUN_LINES && corners->count % 2 != 0) ||
        (mode == MODE_TRIANGLES && corners->count % 3 != 0))
        return CW_SOUP_MALFORMED(gltf->soup, "a primitive's mode does not fit its count");
    return cw_soup_add_run(mesh, runs[mode], first, corners->items, corners->count);
}

static cw_status add_primitives(cw_gltf *gltf, const json_t *primitives, cw_soup *mesh)
{
    *mesh = (cw_soup){.lines = gltf->soup->lines, .error = gltf->soup->error};
    if (json_array_size(primitives) == 0)
        return CW_SOUP_MALFORMED(gltf->soup, "a mesh has no primitives");
    cw_list corners = {0};
    cw_status status = CW_OK;
    for (size_t i = 0; i < json_array_size(primitives) && status == CW_OK; i++)
        status = add_primitive(gltf, json_array_get(primitives, i), mesh, &corners);
    free(corners.items);
    return status;
}

cw_status cw_gltf_read_mesh(cw_gltf *gltf, const json_t *node, cw_mesh_def *mesh)
{
    const json_t *index = json_object_get(node, "mesh"), *object = NULL;
    CW_TRY(cw_gltf_follow(gltf, "meshes", index, &object));
    CW_TRY(cw_gltf_refuse_extension(gltf, node, "EXT_mesh_gpu_instancing"));
    if (json_object_get(node, "skin"))
        return CW_GLTF_REFUSE(gltf, "skinning");
    const json_t *weights =
        json_object_get(json_object_get(node, "weights") ? node : object, "weights");
    for (size_t i = 0; i < json_array_size(weights); i++)
        if (json_number_value(json_array_get(weights, i)) != 0)
            return CW_GLTF_REFUSE(gltf, "morphing (a weight that is not 0)");
    cw_soup *kept = &gltf->meshes[cw_gltf_whole(index)];
    if (!kept->lines.path)
        CW_TRY(add_primitives(gltf, json_object_get(object, "primitives"), kept));
    *mesh = cw_soup_mesh(kept);
    return CW_OK;
}
