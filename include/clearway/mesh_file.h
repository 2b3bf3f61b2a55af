/* Meshes from OBJ, STL, PLY, Collada and glTF files. Part of libclearway_io. Any thread may call
 * these, and a cw_mesh_file never changes once it is read.
 *
 * The extension names the format, in any case: .obj, .stl, .ply, .dae, .gltf or .glb. Lengths are
 * the file's own, except that Collada's are scaled to metres. */
#ifndef CLEARWAY_MESH_FILE_H
#define CLEARWAY_MESH_FILE_H

#include <clearway/shape.h>

CW_BEGIN_DECLS

typedef struct cw_mesh_file_def {
    size_t struct_size;
    /* Collada only. false: axes stay as written. true: the file's up axis is turned to +y, as
     * OMPL.app does, so that (x, y, z) in a Z_UP file becomes (x, z, -y). */
    bool y_up;
    bool surfaces; /* as in cw_mesh_def */
} cw_mesh_file_def;

#define CW_MESH_FILE_DEF_INIT CW_SIZED(cw_mesh_file_def, false, false)

/* Whether the name ends in one of those extensions; false for NULL. The file is not opened, so a
 * .ply may yet be a point cloud. */
CW_API bool cw_mesh_file_has_extension(const char *file);

/* Builds a shape from the faces, lines and points of a file. `def` may be NULL for the defaults.
 * The caller releases the shape. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT
 * (damaged, or without any of those), CW_ERROR_UNSUPPORTED (an unknown extension, or geometry that
 * would be lost), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_mesh_file_load(const char *file, const cw_mesh_file_def *def, cw_shape **out,
                                   cw_error *error);

/* A file's vertices and triangles, for a caller that wants them as arrays. */
typedef struct cw_mesh_file cw_mesh_file;

/* Like cw_mesh_file_load, but it builds no shape. The caller destroys the contents. */
CW_API cw_status cw_mesh_file_read(const char *file, const cw_mesh_file_def *def,
                                   cw_mesh_file **out, cw_error *error);

CW_API void cw_mesh_file_destroy(cw_mesh_file *contents);

/* Fills `mesh`, ready for cw_shape_create_mesh. Its arrays live as long as `contents`.
 * `uncertainty` bounds what reading lost, beyond rounding each number to the nearest double. */
CW_API void cw_mesh_file_get_mesh(const cw_mesh_file *contents, cw_mesh_def *mesh);

CW_END_DECLS

#endif
