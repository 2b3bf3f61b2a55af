/* Meshes read from OBJ, STL, PLY, Collada and glTF files. Part of the clearway_io library.
 * Any thread may call these functions, and a mesh never changes once it is read. */
#ifndef CLEARWAY_MESH_FILE_H
#define CLEARWAY_MESH_FILE_H

#include <clearway/shape.h>

CW_BEGIN_DECLS

typedef struct cw_mesh_file cw_mesh_file;

typedef struct cw_mesh_file_def {
    size_t struct_size;
    /* Collada only. false: axes stay as written. true: the file's up axis is turned to +y, as
     * OMPL.app does, so that (x, y, z) in a Z_UP file becomes (x, z, -y). */
    bool y_up;
} cw_mesh_file_def;

#define CW_MESH_FILE_DEF_INIT                                                                      \
    {                                                                                              \
        sizeof(cw_mesh_file_def), false                                                            \
    }

/* Reads the faces of a file as triangles. The extension names the format, in any case: .obj, .stl,
 * .ply, .dae, .gltf or .glb. Lengths are the file's own, except that Collada's are scaled to
 * metres. `def` may be NULL for defaults. The caller destroys the mesh.
 * Fails with CW_ERROR_FILE, CW_ERROR_FORMAT (damaged, or without faces), CW_ERROR_UNSUPPORTED,
 * CW_ERROR_LIMIT, CW_ERROR_MEMORY or CW_ERROR_ARGUMENT. */
CW_API cw_status cw_mesh_file_read(const char *path, const cw_mesh_file_def *def,
                                   cw_mesh_file **out, cw_error *error);

CW_API void cw_mesh_file_destroy(cw_mesh_file *file);

/* Fills `mesh`, started from CW_MESH_DEF_INIT, ready for cw_shape_create_mesh. Its arrays belong
 * to `file`. `uncertainty` bounds what reading lost, beyond rounding each number to the nearest
 * double; `surfaces` is false. */
CW_API void cw_mesh_file_get_mesh(const cw_mesh_file *file, cw_mesh_def *mesh);

/* The point that OMPL.app takes as the origin of the robot in this file, in the frame that `y_up`
 * gives: the single-precision mean of the vertices that Assimp lists. A planar problem uses only
 * x and y. It fails as cw_mesh_file_read does, leaving zeros. */
CW_API cw_status cw_mesh_file_ompl_origin(const char *path, double origin[3], cw_error *error);

CW_END_DECLS

#endif
