/* Point clouds read from PCD and PLY files, as shapes of small spheres. Part of the clearway_io
 * library. Any thread may call these functions. */
#ifndef CLEARWAY_CLOUD_FILE_H
#define CLEARWAY_CLOUD_FILE_H

#include <clearway/shape.h>

CW_BEGIN_DECLS

/* Whether `path` ends in .pcd, or is a regular .ply file whose header counts vertices and no faces.
 */
CW_API bool cw_cloud_file_is_cloud(const char *path);

/* Builds a shape with a sphere about each point of a .pcd or .ply file; a point with a NaN or an
 * infinity in it is skipped. Coordinates are as written: VIEWPOINT does not move them.
 * `*radius` is the spheres' radius. If it is 0, it is set to one that closes the gaps between
 * points, in all but the sparsest tenth of the cloud. The caller releases the shape.
 * Fails with CW_ERROR_FILE, CW_ERROR_FORMAT (damaged, or without points), CW_ERROR_UNSUPPORTED,
 * CW_ERROR_LIMIT, CW_ERROR_MEMORY or CW_ERROR_ARGUMENT. */
CW_API cw_status cw_cloud_file_load(const char *path, double *radius, cw_shape **out,
                                    cw_error *error);

CW_END_DECLS

#endif
