/* What the parts of the glTF reader share: gltf.c walks the scene, gltf_mesh.c reads meshes, and
 * gltf_buffer.c fetches their bytes. */
#ifndef CW_IO_MESH_GLTF_H
#define CW_IO_MESH_GLTF_H

#include "io/mesh/placing.h"

#include <jansson.h>

typedef struct cw_gltf {
    cw_soup *soup;
    json_t *root;
    cw_span chunk;    /* a GLB's binary data; NULL if there is none */
    cw_file *buffers; /* one for each of the file's, filled when it is first used */
    cw_soup *meshes;  /* likewise */
} cw_gltf;

#define CW_GLTF_REFUSE(gltf, what)                                                                 \
    CW_SOUP_FAIL((gltf)->soup, CW_ERROR_UNSUPPORTED,                                               \
                 "%s is not supported: export the mesh without it", what)

/* "" for all but a string. */
static inline const char *cw_gltf_string(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

/* A count or an index, which may be written as 100, 100.0 or 1e2; -1 for anything else. */
static inline int64_t cw_gltf_whole(const json_t *value)
{
    const double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number <= UINT32_MAX && number == (uint32_t)number ? (int64_t)number : -1;
}

/* The object at `index` in one of the file's top-level arrays. */
cw_status cw_gltf_follow(cw_gltf *gltf, const char *array, const json_t *index,
                         const json_t **object);

cw_status cw_gltf_refuse_extension(cw_gltf *gltf, const json_t *object, const char *name);

/* The triangles of a node's mesh, in the node's frame. They live as long as `gltf`. */
cw_status cw_gltf_read_mesh(cw_gltf *gltf, const json_t *node, cw_mesh_def *mesh);

/* The bytes of a buffer, which live as long as `gltf`. */
cw_status cw_gltf_read_buffer(cw_gltf *gltf, const json_t *index, cw_span *bytes);

#endif
