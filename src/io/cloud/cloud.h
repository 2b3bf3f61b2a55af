/* The parts of reading a point cloud. */
#ifndef CW_IO_CLOUD_CLOUD_H
#define CW_IO_CLOUD_CLOUD_H

#include "io/mesh/soup.h"

/* Adds the points of the file at whose start `soup->lines` stands. */
cw_status cw_read_pcd(cw_soup *soup);

/* A radius at which spheres about `count` points, x y z each, close the gaps between them. */
double cw_cloud_radius(const double *points, size_t count);

#endif
