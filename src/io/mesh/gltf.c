/* glTF 2 and GLB: the container, and the nodes of the scene. */
#include "io/mesh/gltf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GLB_LENGTH_AT = 8,
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8
};

/* Leaves `values` as they are if the member is missing. */
static cw_status read_numbers(cw_gltf *gltf, const json_t *object, const char *key, size_t count,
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
static cw_status read_array(cw_gltf *gltf, const json_t *object, const char *key,
                            const json_t **array)
{
    *array = json_object_get(object, key);
    if (*array && !json_is_array(*array))
        return CW_SOUP_MALFORMED(gltf->soup, "'%s' is not an array", key);
    return CW_OK;
}

cw_status cw_gltf_follow(cw_gltf *gltf, const char *array, const json_t *index,
                         const json_t **object)
{
    *object = json_array_get(json_object_get(gltf->root, array), (size_t)cw_gltf_whole(index));
    if (!json_is_object(*object))
        return CW_SOUP_MALFORMED(gltf->soup, "an index into '%s' is missing or out of range",
                                 array);
    return CW_OK;
}

/* Extensions that change only the look may be ignored. Others may be only if the file allows it,
 * and if they do not add geometry. */
static cw_status check_extensions(cw_gltf *gltf)
{
    static const char *const harmless[] = {"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                           "KHR_lights_"};
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = cw_gltf_string(json_array_get(required, i));
        bool ignored = false;
        for (size_t k = 0; k < sizeof harmless / sizeof *harmless; k++)
            ignored = ignored || strncmp(name, harmless[k], strlen(harmless[k])) == 0;
        if (!ignored)
            return CW_GLTF_REFUSE(gltf, name);
    }
    return CW_OK;
}

cw_status cw_gltf_refuse_extension(cw_gltf *gltf, const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name) ? CW_GLTF_REFUSE(gltf, name)
                                                                        : CW_OK;
}

static cw_status append_matrix(cw_gltf *gltf, const json_t *node, cw_transform *placed)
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

static cw_status append_parts(cw_gltf *gltf, const json_t *node, cw_transform *placed)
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

static cw_status add_nodes(cw_gltf *gltf, const json_t *indices, const cw_transform *parent,
                           int depth)
{
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *node = NULL;
        const json_t *children = NULL;
        CW_TRY(cw_soup_enter_node(gltf->soup, depth));
        CW_TRY(cw_gltf_follow(gltf, "nodes", json_array_get(indices, i), &node));
        CW_TRY(read_array(gltf, node, "children", &children));
        cw_transform placed = *parent;
        CW_TRY(json_object_get(node, "matrix") ? append_matrix(gltf, node, &placed)
                                               : append_parts(gltf, node, &placed));
        if (json_object_get(node, "mesh")) {
            cw_mesh_def mesh;
            CW_TRY(cw_gltf_read_mesh(gltf, node, &mesh));
            CW_TRY(cw_soup_place(gltf->soup, &mesh, &placed));
        }
        CW_TRY(add_nodes(gltf, children, &placed, depth + 1));
    }
    return CW_OK;
}

static cw_status add_scene(void *context)
{
    cw_gltf *gltf = context;
    const json_t *version = json_object_get(json_object_get(gltf->root, "asset"), "version");
    if (strncmp(cw_gltf_string(version), "2.", 2) != 0)
        return CW_SOUP_FAIL(gltf->soup, CW_ERROR_UNSUPPORTED, "only glTF version 2 is supported");
    CW_TRY(check_extensions(gltf));
    const json_t *chosen = json_object_get(gltf->root, "scene");
    const json_t *scene = json_array_get(json_object_get(gltf->root, "scenes"), 0);
    const json_t *roots = NULL;
    if (chosen)
        CW_TRY(cw_gltf_follow(gltf, "scenes", chosen, &scene));
    CW_TRY(read_array(gltf, scene, "nodes", &roots));
    const cw_transform identity = cw_transform_identity();
    return add_nodes(gltf, roots, &identity, 0);
}

/* After its header, a GLB has chunks: each a length, a type and its data. JSON is the first. */
static cw_status split_glb(cw_gltf *gltf, const cw_file *file, cw_span *text)
{
    if (file->size < GLB_HEADER_BYTES ||
        cw_load_bits(file->bytes + GLB_LENGTH_AT, 4, false) > file->size)
        return CW_SOUP_MALFORMED(gltf->soup, "truncated: it is shorter than its GLB header says");
    cw_span chunks[2] = {{NULL, NULL}, {NULL, NULL}};
    size_t at = GLB_HEADER_BYTES;
    for (int i = 0; i < 2 && at + CHUNK_HEADER_BYTES <= file->size; i++) {
        const char *header = file->bytes + at;
        at += CHUNK_HEADER_BYTES + cw_load_bits(header, 4, false);
        if (at > file->size)
            return CW_SOUP_MALFORMED(gltf->soup, "truncated: it ends inside a GLB chunk");
        if (memcmp(header + 4, i == 0 ? "JSON" : "BIN", 4) == 0)
            chunks[i] = (cw_span){header + CHUNK_HEADER_BYTES, file->bytes + at};
        at = (at + 3) / 4 * 4;
    }
    if (!chunks[0].at)
        return CW_SOUP_MALFORMED(gltf->soup, "the GLB has no JSON chunk of glTF version 2");
    *text = cw_span_before(chunks[0], '\0');
    gltf->chunk = chunks[1];
    return CW_OK;
}

static cw_status parse_json(cw_gltf *gltf, const cw_file *file)
{
    cw_soup *soup = gltf->soup;
    cw_span text = soup->lines.rest;
    if (strncmp(file->bytes, "glTF", 4) == 0)
        CW_TRY(split_glb(gltf, file, &text));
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
    cw_gltf gltf = {.soup = soup};
    CW_TRY(parse_json(&gltf, file));
    const size_t buffers = json_array_size(json_object_get(gltf.root, "buffers"));
    const size_t meshes = json_array_size(json_object_get(gltf.root, "meshes"));
    gltf.buffers = calloc(buffers + 1, sizeof *gltf.buffers);
    gltf.meshes = calloc(meshes + 1, sizeof *gltf.meshes);
    const cw_status status = gltf.buffers && gltf.meshes
                                 ? cw_soup_place_scene(soup, add_scene, &gltf)
                                 : CW_SOUP_OUT_OF_MEMORY(soup);
    for (size_t i = 0; gltf.buffers && i < buffers; i++)
        cw_file_free(&gltf.buffers[i]);
    for (size_t i = 0; gltf.meshes && i < meshes; i++)
        cw_soup_free(&gltf.meshes[i]);
    free(gltf.buffers);
    free(gltf.meshes);
    json_decref(gltf.root);
    return status;
}
