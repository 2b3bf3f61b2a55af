/* glTF 2 and GLB: the outline of the scene. Positions are stored as floats, so they come exactly.
 */
#include "io/mesh/import.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GLB_LENGTH_AT = 8,
    GLB_JSON_LENGTH_AT = 12,
    GLB_JSON_AT = 20
};
enum {
    MODE_TRIANGLES = 4,
    MODE_FAN = 6
};
enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE = 5121,
    TYPE_UNSIGNED_SHORT = 5123,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT = 5126
};

typedef struct reader {
    cw_soup *soup;
    json_t *root;
    cw_outline outline;
} reader;

static cw_status refuse(reader *gltf, const char *what)
{
    return CW_SOUP_FAIL(gltf->soup, CW_ERROR_UNSUPPORTED,
                        "%s is not supported: export the mesh without it", what);
}

static const char *string_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

/* Leaves `value` as it is if the member is missing. */
static cw_status read_count(reader *gltf, const json_t *object, const char *key, uint64_t *value)
{
    const json_t *member = json_object_get(object, key);
    if (!member)
        return CW_OK;
    if (!json_is_integer(member) || (uint64_t)json_integer_value(member) > UINT32_MAX)
        return CW_SOUP_MALFORMED(gltf->soup, "a value of '%s' is out of range", key);
    *value = (uint64_t)json_integer_value(member);
    return CW_OK;
}

/* Leaves `values` as they are if the member is missing. */
static cw_status read_numbers(reader *gltf, const json_t *object, const char *key, size_t count,
                              double *values)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; array && i < count; i++) {
        if (json_array_size(array) != count || !json_is_number(json_array_get(array, i)))
            return CW_SOUP_MALFORMED(gltf->soup, "a node's '%s' needs %zu numbers", key, count);
        values[i] = json_number_value(json_array_get(array, i));
    }
    return CW_OK;
}

/* Leaves `array` NULL, which has no items, if the member is missing. */
static cw_status read_array(reader *gltf, const json_t *object, const char *key,
                            const json_t **array)
{
    *array = json_object_get(object, key);
    if (*array && !json_is_array(*array))
        return CW_SOUP_MALFORMED(gltf->soup, "'%s' is not an array", key);
    return CW_OK;
}

/* The object at `index` in one of the file's top-level arrays. */
static cw_status follow(reader *gltf, const char *array, const json_t *index, const json_t **object)
{
    *object = json_array_get(json_object_get(gltf->root, array), (size_t)json_integer_value(index));
    if (!json_is_integer(index) || !json_is_object(*object))
        return CW_SOUP_MALFORMED(gltf->soup, "an index into '%s' is missing or out of range",
                                 array);
    return CW_OK;
}

/* Extensions that change only the look may be ignored. Others may be only if the file allows it,
 * and if they do not add geometry. */
static cw_status check_extensions(reader *gltf)
{
    static const char *const harmless[] = {"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                           "KHR_lights_"};
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = string_of(json_array_get(required, i));
        bool ignored = false;
        for (size_t k = 0; k < sizeof harmless / sizeof *harmless; k++)
            ignored = ignored || strncmp(name, harmless[k], strlen(harmless[k])) == 0;
        if (!ignored)
            return refuse(gltf, name);
    }
    return CW_OK;
}

static cw_status refuse_extension(reader *gltf, const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name) ? refuse(gltf, name)
                                                                        : CW_OK;
}

/* The bytes in one of an accessor's items; 0 if its types are unknown. */
static uint64_t item_bytes(const json_t *accessor)
{
    static const char *const shapes[] = {"scalar", "vec2", "vec3", "vec4", NULL};
    static const uint64_t component_bytes[] = {1, 1, 2, 2, 0, 4, 4};
    const json_int_t type = json_integer_value(json_object_get(accessor, "componentType"));
    const int width =
        1 + cw_span_find(cw_span_of(string_of(json_object_get(accessor, "type"))), shapes);
    return type < TYPE_BYTE || type > TYPE_FLOAT
               ? 0
               : component_bytes[type - TYPE_BYTE] * (uint64_t)width;
}

static cw_status check_accessor(reader *gltf, const json_t *index, const json_t **accessor,
                                uint64_t *count)
{
    CW_TRY(follow(gltf, "accessors", index, accessor));
    if (json_object_get(*accessor, "sparse"))
        return refuse(gltf, "a sparse accessor");
    const json_t *view = NULL;
    CW_TRY(follow(gltf, "bufferViews", json_object_get(*accessor, "bufferView"), &view));
    const uint64_t size = item_bytes(*accessor);
    uint64_t offset = 0;
    uint64_t length = 0;
    uint64_t stride = 0;
    *count = 0;
    CW_TRY(read_count(gltf, *accessor, "count", count));
    CW_TRY(read_count(gltf, *accessor, "byteOffset", &offset));
    CW_TRY(read_count(gltf, view, "byteLength", &length));
    CW_TRY(read_count(gltf, view, "byteStride", &stride));
    stride = stride ? stride : size;
    if (size == 0 || *count == 0 || stride < size || offset + (*count - 1) * stride + size > length)
        return CW_SOUP_MALFORMED(gltf->soup, "accessor %d does not fit its buffer view",
                                 (int)json_integer_value(index));
    return read_count(gltf, view, "byteOffset", &offset);
}

static bool has_type(const json_t *accessor, const char *shape, json_int_t type)
{
    return strcmp(string_of(json_object_get(accessor, "type")), shape) == 0 &&
           json_integer_value(json_object_get(accessor, "componentType")) == type;
}

static cw_status check_attributes(reader *gltf, json_t *attributes, uint64_t *vertex_count)
{
    const json_t *accessor = NULL;
    CW_TRY(check_accessor(gltf, json_object_get(attributes, "POSITION"), &accessor, vertex_count));
    if (!has_type(accessor, "VEC3", TYPE_FLOAT))
        return refuse(gltf, "quantization (positions that are not three floats)");
    for (void *it = json_object_iter(attributes); it; it = json_object_iter_next(attributes, it)) {
        uint64_t count = 0;
        CW_TRY(check_accessor(gltf, json_object_iter_value(it), &accessor, &count));
        if (count != *vertex_count)
            return CW_SOUP_MALFORMED(gltf->soup, "a mesh's attributes differ in their counts");
    }
    return CW_OK;
}

static cw_status count_primitive(reader *gltf, const json_t *primitive, uint64_t *triangles)
{
    uint64_t mode = MODE_TRIANGLES;
    uint64_t corners = 0;
    CW_TRY(refuse_extension(gltf, primitive, "KHR_draco_mesh_compression"));
    CW_TRY(read_count(gltf, primitive, "mode", &mode));
    CW_TRY(check_attributes(gltf, json_object_get(primitive, "attributes"), &corners));
    const json_t *indices = json_object_get(primitive, "indices");
    if (indices) {
        CW_TRY(check_accessor(gltf, indices, &indices, &corners));
        if (!has_type(indices, "SCALAR", TYPE_UNSIGNED_BYTE) &&
            !has_type(indices, "SCALAR", TYPE_UNSIGNED_SHORT) &&
            !has_type(indices, "SCALAR", TYPE_UNSIGNED_INT))
            return CW_SOUP_MALFORMED(gltf->soup, "a mesh's indices are not unsigned integers");
    }
    const uint64_t least = mode >= MODE_TRIANGLES ? 3 : 1 + (mode > 0);
    if (mode > MODE_FAN || corners < least || (mode == MODE_TRIANGLES && corners % 3 != 0))
        return CW_SOUP_MALFORMED(gltf->soup, "a primitive's mode does not fit its count");
    if (mode >= MODE_TRIANGLES)
        *triangles += mode == MODE_TRIANGLES ? corners / 3 : corners - 2;
    return CW_OK;
}

static cw_status count_mesh(reader *gltf, const json_t *node, uint64_t *triangles)
{
    const json_t *mesh = NULL;
    CW_TRY(follow(gltf, "meshes", json_object_get(node, "mesh"), &mesh));
    CW_TRY(refuse_extension(gltf, node, "EXT_mesh_gpu_instancing"));
    if (json_object_get(node, "skin"))
        return refuse(gltf, "skinning");
    const json_t *weights =
        json_object_get(json_object_get(node, "weights") ? node : mesh, "weights");
    for (size_t i = 0; i < json_array_size(weights); i++)
        if (json_number_value(json_array_get(weights, i)) != 0)
            return refuse(gltf, "morphing (a weight that is not 0)");
    const json_t *primitives = json_object_get(mesh, "primitives");
    if (json_array_size(primitives) == 0)
        return CW_SOUP_MALFORMED(gltf->soup, "a mesh has no primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++)
        CW_TRY(count_primitive(gltf, json_array_get(primitives, i), triangles));
    return CW_OK;
}

static cw_status append_matrix(reader *gltf, const json_t *node, cw_transform *placed)
{
    double columns[16] = {0};
    CW_TRY(read_numbers(gltf, node, "matrix", 16, columns));
    if (columns[3] != 0 || columns[7] != 0 || columns[11] != 0 || columns[15] != 1)
        return CW_SOUP_MALFORMED(gltf->soup, "a node's matrix is not affine");
    cw_affine step;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            step.rows[i][j] = columns[4 * j + i];
    cw_transform_append(placed, &step);
    return CW_OK;
}

static cw_status append_parts(reader *gltf, const json_t *node, cw_transform *placed)
{
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    CW_TRY(read_numbers(gltf, node, "translation", 3, translation));
    CW_TRY(read_numbers(gltf, node, "rotation", 4, rotation));
    CW_TRY(read_numbers(gltf, node, "scale", 3, scale));
    const double length = cw_length_of(rotation, 4);
    if (fabs(length - 1) > 0.01)
        return CW_SOUP_MALFORMED(gltf->soup, "a node's rotation is not a unit quaternion");
    for (int i = 0; i < 4; i++)
        rotation[i] /= length;
    cw_transform_translate(placed, translation);
    cw_transform_rotate(placed, rotation);
    cw_transform_scale(placed, scale);
    return CW_OK;
}

static cw_status outline_nodes(reader *gltf, const json_t *indices, const cw_transform *parent,
                               int depth)
{
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *object = NULL;
        const json_t *children = NULL;
        CW_TRY(follow(gltf, "nodes", json_array_get(indices, i), &object));
        CW_TRY(read_array(gltf, object, "children", &children));
        cw_outline_node node = {.placed = *parent, .child_count = json_array_size(children)};
        CW_TRY(json_object_get(object, "matrix") ? append_matrix(gltf, object, &node.placed)
                                                 : append_parts(gltf, object, &node.placed));
        if (json_object_get(object, "mesh"))
            CW_TRY(count_mesh(gltf, object, &node.triangle_count));
        CW_TRY(cw_outline_add(gltf->soup, &gltf->outline, &node, depth));
        CW_TRY(outline_nodes(gltf, children, &node.placed, depth + 1));
    }
    return CW_OK;
}

static cw_status outline_scene(reader *gltf)
{
    const json_t *version = json_object_get(json_object_get(gltf->root, "asset"), "version");
    if (strncmp(string_of(version), "2.", 2) != 0)
        return CW_SOUP_FAIL(gltf->soup, CW_ERROR_UNSUPPORTED, "only glTF version 2 is supported");
    CW_TRY(check_extensions(gltf));
    const json_t *chosen = json_object_get(gltf->root, "scene");
    const json_t *scene = json_array_get(json_object_get(gltf->root, "scenes"), 0);
    const json_t *roots = NULL;
    if (chosen)
        CW_TRY(follow(gltf, "scenes", chosen, &scene));
    CW_TRY(read_array(gltf, scene, "nodes", &roots));

    /* Assimp puts a node of its own above several roots. */
    const cw_outline_node top = {.placed = cw_transform_identity(),
                                 .child_count = json_array_size(roots)};
    if (top.child_count > 1)
        CW_TRY(cw_outline_add(gltf->soup, &gltf->outline, &top, 0));
    return outline_nodes(gltf, roots, &top.placed, 0);
}

static cw_status parse_json(reader *gltf, const cw_file *file)
{
    cw_soup *soup = gltf->soup;
    cw_span text = soup->lines.rest;
    if (strncmp(file->bytes, "glTF", 4) == 0) {
        if (file->size < GLB_JSON_AT ||
            cw_load_bits(file->bytes + GLB_LENGTH_AT, 4, false) > file->size ||
            cw_load_bits(file->bytes + GLB_JSON_LENGTH_AT, 4, false) > file->size - GLB_JSON_AT)
            return CW_SOUP_MALFORMED(soup, "truncated: it is shorter than its GLB header says");
        text.at = file->bytes + GLB_JSON_AT;
        text.end =
            text.at + strnlen(text.at, cw_load_bits(file->bytes + GLB_JSON_LENGTH_AT, 4, false));
    }
    json_error_t fault;
    gltf->root = json_loadb(text.at, (size_t)(text.end - text.at), JSON_REJECT_DUPLICATES, &fault);
    if (gltf->root)
        return CW_OK;
    if (!*fault.text || json_error_code(&fault) == json_error_out_of_memory)
        return CW_SOUP_OUT_OF_MEMORY(soup);
    soup->lines.number = fault.line > 0 ? (size_t)fault.line : 0;
    return CW_SOUP_MALFORMED(soup, "truncated or malformed JSON: %s", fault.text);
}

cw_status cw_read_gltf(const cw_file *file, cw_soup *soup)
{
    reader gltf = {.soup = soup};
    CW_TRY(parse_json(&gltf, file));
    cw_status status = outline_scene(&gltf);
    json_decref(gltf.root);
    if (status == CW_OK)
        status = cw_import_meshes(soup, &gltf.outline);
    free(gltf.outline.nodes.items);
    return status;
}
