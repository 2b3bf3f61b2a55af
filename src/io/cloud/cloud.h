/* The parts of reading a point cloud. */
#ifndef CW_IO_CLOUD_CLOUD_H
#define CW_IO_CLOUD_CLOUD_H

#include "io/mesh/soup.h"

/* Adds the points of the file at whose start `soup->lines` stands. */
cw_status cw_read_pcd(cw_soup *soup);

/* Writes a radius for each of `count` points, x y z each, at which spheres about them close the
 * surfaces that they sample. Fails with CW_ERROR_FORMAT, and suggests a radius, if they show no
 * surface, or with CW_ERROR_MEMORY. */
cw_status cw_cloud_radii(const double *points, size_t count, double *radii, cw_error *error);

#endif
