/* Point clouds from PCD and PLY files, as shapes of small spheres. Part of libclearway_io. Any
 * thread may call these. */
#ifndef CLEARWAY_CLOUD_FILE_H
#define CLEARWAY_CLOUD_FILE_H

#include <clearway/shape.h>

CW_BEGIN_DECLS

/* Whether `file` ends in .pcd, or is a regular .ply file that counts vertices and no faces: a PLY
 * may be a mesh or a cloud. One that cannot be read is no cloud. */
CW_API bool cw_cloud_file_is_cloud(const char *file);

/* Builds a shape with a sphere about each point of a .pcd or .ply file; a point with a NaN or an
 * infinity in it is skipped. Coordinates are as written: VIEWPOINT does not move them.
 * `radius` is in the file's unit. 0 gives each point its own, which closes the surface where it is
 * sampled, using a thread for each core; cw_shape_get_contents shows them. The caller releases the
 * shape. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT (damaged, without points, or
 * needing a radius because they show no surface), CW_ERROR_UNSUPPORTED (an unknown extension, or
 * faces), CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_cloud_file_load(const char *file, double radius, cw_shape **out,
                                    cw_error *error);

CW_END_DECLS

#endif
