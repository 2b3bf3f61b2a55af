/* What the two halves of the glTF reader share: gltf_json.c checks the document, and gltf.cpp has
 * tinygltf parse it and places its meshes. */
#ifndef CW_IO_MESH_GLTF_H
#define CW_IO_MESH_GLTF_H

#include "io/mesh/soup.h"

#include <jansson.h>

#define CW_GLTF_REFUSE(soup, what)                                                                 \
    CW_SOUP_FAIL(soup, CW_ERROR_UNSUPPORTED, "%s is not supported: export the mesh without it",    \
                 what)

/* Gives the members of a .gltf or .glb that decide its geometry, each of the right type, and a
 * GLB's binary chunk. The caller releases *root, even on failure. */
cw_status cw_gltf_read_json(const cw_file *file, cw_soup *soup, json_t **root, cw_span *chunk);

#endif
