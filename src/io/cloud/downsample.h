/* Voxel-grid downsampling. */
#ifndef CW_IO_CLOUD_DOWNSAMPLE_H
#define CW_IO_CLOUD_DOWNSAMPLE_H

#include "io/cloud/kd_tree.h"

/* Replaces the points in each cube of a grid by their mean, and builds `tree` of those. The grid
 * is moved by `shift` cubes along each axis. With a `side` of 0, only equal points are merged.
 * Writes the index in the tree that each point went to. False if memory runs out; the caller frees
 * the tree either way. */
bool cw_downsample(const cw_kd_point *points, uint32_t count, double side, double shift,
                   cw_kd_tree *tree, uint32_t *merged_into);

#endif
