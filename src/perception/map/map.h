#ifndef CW_PERCEPTION_MAP_MAP_H
#define CW_PERCEPTION_MAP_MAP_H

#include "base/lock.h"
#include "perception/map/gpu.h"
#include "perception/map/store.h"
#include "shape/map_shape.h"

#include <clearway/map.h>

struct cw_map {
    cw_map_def def;

    pthread_mutex_t fusing; /* guards the next three, and is taken before `lock` */
    void *scratch;
    size_t scratch_bytes;
    cw_gpu_carver *gpu;

    pthread_mutex_t shaping; /* guards the next, and is never held with another */
    cw_map_cache *caches[2]; /* by cw_unknown */

    pthread_mutex_t lock; /* guards the rest */
    cw_store store;
    size_t working_bytes;
    double time, robot_clearance; /* as in cw_map_info */
};

/* The bricks that hold a box, which `what` names in the message. Fails with CW_ERROR_LIMIT. */
cw_status cw_map_window(const cw_map *map, const double lower[3], const double upper[3],
                        const char *what, int32_t first[3], int32_t bricks[3], cw_error *error);

/* Copies out which cells are free at the map's time and which occupied, for the caller to free. */
cw_status cw_map_copy_bits(const cw_map *map, cw_brick **bricks, size_t *count, cw_error *error);

#endif
