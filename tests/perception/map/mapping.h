/* Short ways to fill and examine maps. Each fails the test if a call does. */
#ifndef TESTS_PERCEPTION_MAP_MAPPING_H
#define TESTS_PERCEPTION_MAP_MAPPING_H

#include "support/queries.h"
#include "support/render.h"

enum {
    WIDTH = 203, /* neither is a whole number of tiles */
    HEIGHT = 150,
    PIXELS = WIDTH * HEIGHT
};

#define POINT(x, y, z) ((const double[3]){x, y, z})

/* `def` may be NULL. */
cw_map *map_of(const cw_map_def *def);

/* A frame of that size from the origin along z, for the back end under test. */
cw_map_frame frame_of(const cw_depth_image *image);

/* Fills and describes an image of a wall, square to the camera. */
cw_depth_image wall_at(float depth, float depths[PIXELS]);

void fuse_wall(cw_map *map, float depth);

cw_map_info map_info(cw_map *map);

void assert_same_cells(cw_map *a, cw_map *b);

/* A ball in a world of one snapshot, "map". Writes the world, which the checker holds. */
cw_checker *ball_in(cw_map *map, cw_unknown unknown, double radius, cw_world **world);

#endif
