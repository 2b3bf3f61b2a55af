/* glTF: the document that tinygltf is given. tinygltf passes over a member of the wrong type, such
 * as "mesh": 1.0, and the mesh would vanish. So the members that decide geometry are checked here.
 * All others are removed, so no image is loaded. */
#include "io/mesh/gltf.h"

#include <math.h>
#include <string.h>

enum {
    GLB_LENGTH_AT = 8,
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8
};

typedef enum kind {
    INDEX,
    SIZE,
    NUMBER,
    STRING,
    OBJECT,
    UNCHECKED
} kind;

enum {
    SINGLE = 0,
    ANY_LENGTH = -1
};

typedef struct member {
    const char *owner, *key;
    kind kind;
    int length; /* of its array */
} member;

// clang-format off
static const member members[] = {
    {"", "asset", OBJECT, SINGLE},               {"asset", "version", STRING, SINGLE},
    {"", "scene", INDEX, SINGLE},                {"", "scenes", OBJECT, ANY_LENGTH},
    {"scenes", "nodes", INDEX, ANY_LENGTH},      {"", "nodes", OBJECT, ANY_LENGTH},
    {"nodes", "children", INDEX, ANY_LENGTH},    {"nodes", "mesh", INDEX, SINGLE},
    {"nodes", "matrix", NUMBER, 16},             {"nodes", "translation", NUMBER, 3},
    {"nodes", "rotation", NUMBER, 4},            {"nodes", "scale", NUMBER, 3},
    {"nodes", "skin", INDEX, SINGLE},            {"nodes", "weights", NUMBER, ANY_LENGTH},
    {"nodes", "extensions", UNCHECKED, SINGLE},  {"", "meshes", OBJECT, ANY_LENGTH},
    {"meshes", "weights", NUMBER, ANY_LENGTH},   {"meshes", "primitives", OBJECT, ANY_LENGTH},
    {"primitives", "mode", INDEX, SINGLE},       {"primitives", "indices", INDEX, SINGLE},
    {"primitives", "attributes", OBJECT, SINGLE}, {"attributes", "POSITION", INDEX, SINGLE},
    {"", "accessors", OBJECT, ANY_LENGTH},       {"accessors", "bufferView", INDEX, SINGLE},
    {"accessors", "byteOffset", SIZE, SINGLE},   {"accessors", "count", SIZE, SINGLE},
    {"accessors", "componentType", INDEX, SINGLE}, {"accessors", "type", STRING, SINGLE},
    {"accessors", "sparse", UNCHECKED, SINGLE},  {"", "bufferViews", OBJECT, ANY_LENGTH},
    {"bufferViews", "buffer", INDEX, SINGLE},    {"bufferViews", "byteOffset", SIZE, SINGLE},
    {"bufferViews", "byteLength", SIZE, SINGLE}, {"bufferViews", "byteStride", SIZE, SINGLE},
    {"", "buffers", OBJECT, ANY_LENGTH},         {"buffers", "byteLength", SIZE, SINGLE},
    {"buffers", "uri", STRING, SINGLE},          {NULL, NULL, UNCHECKED, SINGLE}};
// clang-format on

static cw_status check_object(cw_soup *soup, const char *owner, json_t *object);

/* Gives a new reference to the value, with a whole number such as 1e2 made an integer. */
static cw_status check_value(cw_soup *soup, const member *it, json_t *value, json_t **checked)
{
    const bool whole = it->kind == INDEX || it->kind == SIZE;
    const double number = json_is_number(value) ? json_number_value(value) : NAN;
    const double most = it->kind == INDEX ? INT32_MAX : UINT32_MAX;
    if ((whole && !(number >= 0 && number <= most && number == floor(number))) ||
        (it->kind == NUMBER && isnan(number)) || (it->kind == STRING && !json_is_string(value)) ||
        (it->kind == OBJECT && !json_is_object(value)))
        return CW_SOUP_MALFORMED(soup, "a value of '%s' is of the wrong type or out of range",
                                 it->key);
    if (it->kind == OBJECT)
        CW_TRY(check_object(soup, it->key, value));
    *checked = whole ? json_integer((json_int_t)number) : json_incref(value);
    return *checked ? CW_OK : CW_SOUP_OUT_OF_MEMORY(soup);
}

static cw_status check_member(cw_soup *soup, const member *it, json_t *object, json_t *value)
{
    json_t *checked = NULL;
    if (it->length == SINGLE) {
        CW_TRY(check_value(soup, it, value, &checked));
        (void)json_object_set_new(object, it->key, checked);
        return CW_OK;
    }
    if (!json_is_array(value))
        return CW_SOUP_MALFORMED(soup, "'%s' is not an array", it->key);
    if (it->length != ANY_LENGTH && json_array_size(value) != (size_t)it->length)
        return CW_SOUP_MALFORMED(soup, "a node's '%s' needs %d numbers", it->key, it->length);
    for (size_t i = 0; i < json_array_size(value); i++) {
        CW_TRY(check_value(soup, it, json_array_get(value, i), &checked));
        (void)json_array_set_new(value, i, checked);
    }
    return CW_OK;
}

static cw_status check_object(cw_soup *soup, const char *owner, json_t *object)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(object, next, key, value)
    {
        const member *it = members;
        while (it->key && (strcmp(it->key, key) != 0 || strcmp(it->owner, owner) != 0))
            it++;
        if (it->key)
            CW_TRY(check_member(soup, it, object, value));
        else
            (void)json_object_del(object, key);
    }
    return CW_OK;
}

static bool begins_with(const json_t *string, const char *start)
{
    return json_is_string(string) && strncmp(json_string_value(string), start, strlen(start)) == 0;
}

/* Of the extensions that a file requires, only those that change the look may be ignored. */
static cw_status check_support(cw_soup *soup, const json_t *root)
{
    if (!begins_with(json_object_get(json_object_get(root, "asset"), "version"), "2."))
        return CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED, "only glTF version 2 is supported");
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const json_t *name = json_array_get(required, i);
        if (!begins_with(name, "KHR_materials_") && !begins_with(name, "KHR_texture_") &&
            !begins_with(name, "EXT_texture_") && !begins_with(name, "KHR_lights_"))
            return CW_GLTF_REFUSE(soup,
                                  json_is_string(name) ? json_string_value(name) : "an extension");
    }
    return CW_OK;
}

/* After its header, a GLB has chunks: each a length, a type and its data. JSON is the first. */
static cw_status split_glb(cw_soup *soup, const cw_file *file, cw_span chunks[2])
{
    if (file->size < GLB_HEADER_BYTES ||
        cw_load_bits(file->bytes + GLB_LENGTH_AT, 4, false) > file->size)
        return CW_SOUP_MALFORMED(soup, "truncated: it is shorter than its GLB header says");
    size_t at = GLB_HEADER_BYTES;
    for (int i = 0; i < 2 && at + CHUNK_HEADER_BYTES <= file->size; i++) {
        const char *header = file->bytes + at;
        at += CHUNK_HEADER_BYTES + cw_load_bits(header, 4, false);
        if (at > file->size)
            return CW_SOUP_MALFORMED(soup, "truncated: it ends inside a GLB chunk");
        if (memcmp(header + 4, i == 0 ? "JSON" : "BIN", 4) == 0)
            chunks[i] = (cw_span){header + CHUNK_HEADER_BYTES, file->bytes + at};
        at = (at + 3) / 4 * 4;
    }
    return chunks[0].at ? CW_OK
                        : CW_SOUP_MALFORMED(soup, "the GLB has no JSON chunk of glTF version 2");
}

cw_status cw_gltf_read_json(const cw_file *file, cw_soup *soup, json_t **root, cw_span *chunk)
{
    cw_span chunks[2] = {{NULL, NULL}, {NULL, NULL}};
    if (strncmp(file->bytes, "glTF", 4) == 0)
        CW_TRY(split_glb(soup, file, chunks));
    const cw_span text = chunks[0].at ? cw_span_before(chunks[0], '\0') : soup->lines.rest;
    *chunk = chunks[1];
    json_error_t fault;
    *root = json_loadb(text.at, (size_t)(text.end - text.at), JSON_REJECT_DUPLICATES, &fault);
    if (*root) {
        CW_TRY(check_support(soup, *root));
        return check_object(soup, "", *root);
    }
    if (!*fault.text || json_error_code(&fault) == json_error_out_of_memory)
        return CW_SOUP_OUT_OF_MEMORY(soup);
    soup->lines.number = fault.line > 0 ? (size_t)fault.line : 0;
    return CW_SOUP_MALFORMED(soup, "truncated or malformed JSON: %s", fault.text);
}
