/* Where OMPL.app puts a robot's origin. */
#ifndef CW_IO_MESH_ORIGIN_H
#define CW_IO_MESH_ORIGIN_H

#include <clearway/base.h>

/* The single-precision mean of the vertices that Assimp lists for a file, in the frame that `y_up`
 * gives. It fails as cw_mesh_file_read does. */
cw_status cw_mesh_file_ompl_origin(const char *path, double origin[3], cw_error *error);

#endif
