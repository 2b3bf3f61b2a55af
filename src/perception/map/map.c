/* Making maps, and shapes of them. */
#include "perception/map/map.h"

#include "base/sized.h"
#include "math/validate.h"
#include "perception/map/age.h"
#include "shape/map_shape.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WINDOW_BRICKS = 1 << 21
};

static cw_status validate(const cw_map_def *def, cw_error *error)
{
    const struct {
        const char *name;
        double value, least, most;
    } options[] = {{"the map's cell_size", def->cell_size, 1e-6, 1e6},
                   {"the map's range", def->range, def->cell_size, 1e9},
                   {"the map's depth_error", def->depth_error, 0, 1e6},
                   {"the map's depth_growth", def->depth_growth, 0, 1e6},
                   {"the map's pixel_error", def->pixel_error, 0, CW_MAX_IMAGE_SIDE},
                   {"the map's position_error", def->position_error, 0, 1e6},
                   {"the map's rotation_error", def->rotation_error, 0, 1},
                   {"the map's clear_after", def->clear_after, 1, CW_MAP_MAX_CLEAR_AFTER},
                   {"the map's max_age", def->max_age, 0, 1e12}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        CW_TRY(cw_validate_range(options[i].value, options[i].least, options[i].most,
                                 options[i].name, error));
    return CW_OK;
}

cw_status cw_map_create(const cw_map_def *def, cw_map **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the map is NULL");
    *out = NULL;
    cw_map_def ours = CW_MAP_DEF_INIT;
    if (def) {
        CW_REQUIRE_STRUCT(cw_map_def, def, error);
        ours = *def;
    }
    CW_TRY(validate(&ours, error));
    cw_map *map = *out = calloc(1, sizeof *map);
    if (!map)
        return CW_OUT_OF_MEMORY(error, "making a map");
    map->def = ours;
    map->store.timed = ours.max_age > 0;
    map->time = -INFINITY;
    pthread_mutex_init(&map->fusing, NULL);
    pthread_mutex_init(&map->shaping, NULL);
    pthread_mutex_init(&map->lock, NULL);
    return CW_OK;
}

void cw_map_destroy(cw_map *map)
{
    if (!map)
        return;
#ifdef CW_WITH_CUDA
    cw_gpu_carver_destroy(map->gpu);
#endif
    cw_store_clear(&map->store);
    pthread_mutex_destroy(&map->fusing);
    cw_map_cache_destroy(map->caches[CW_UNKNOWN_BLOCKS]);
    cw_map_cache_destroy(map->caches[CW_UNKNOWN_IS_FREE]);
    pthread_mutex_destroy(&map->shaping);
    pthread_mutex_destroy(&map->lock);
    free(map->scratch);
    free(map);
}

void cw_map_get_def(const cw_map *map, cw_map_def *def)
{
    CW_FILL_STRUCT(def, map->def);
}

void cw_map_get_info(const cw_map *map, cw_map_info *info)
{
    size_t free_cells = 0;
    size_t occupied_cells = 0;
    cw_map_info ours = CW_MAP_INFO_INIT;
    cw_lock(&map->lock);
    for (size_t i = 0; i < map->store.count; i++)
        for (int z = 0; z < CW_BRICK; z++) {
            free_cells +=
                __builtin_popcountll(cw_age_free_cells(map, &map->store.bricks[i], z, map->time));
            occupied_cells +=
                __builtin_popcountll(cw_stored_brick_occupied(&map->store.bricks[i], z));
        }
    ours.bytes = sizeof *map + cw_store_bytes(&map->store) + map->working_bytes;
    ours.time = map->time;
    ours.robot_clearance = map->robot_clearance;
    cw_unlock(&map->lock);
    cw_lock(&map->shaping);
    ours.bytes += cw_map_cache_bytes(map->caches[CW_UNKNOWN_BLOCKS]) +
                  cw_map_cache_bytes(map->caches[CW_UNKNOWN_IS_FREE]);
    cw_unlock(&map->shaping);
    const double volume = map->def.cell_size * map->def.cell_size * map->def.cell_size;
    ours.free_volume = (double)free_cells * volume;
    ours.occupied_volume = (double)occupied_cells * volume;
    CW_FILL_STRUCT(info, ours);
}

cw_status cw_map_window(const cw_map *map, const double lower[3], const double upper[3],
                        const char *what, int32_t first[3], int32_t bricks[3], cw_error *error)
{
    const double side = CW_BRICK * map->def.cell_size;
    double count = 1;
    for (int k = 0; k < 3; k++) {
        const double low = floor(lower[k] / side);
        const double high = floor(upper[k] / side);
        if (!(low > -CW_BRICK_RANGE && high < CW_BRICK_RANGE))
            return CW_FAIL(error, CW_ERROR_LIMIT,
                           "%s reaches over %g from the origin, where a map of these cells ends",
                           what, side * (CW_BRICK_RANGE - 1));
        first[k] = (int32_t)low;
        bricks[k] = (int32_t)(high - low) + 1;
        count *= bricks[k];
    }
    if (count > MAX_WINDOW_BRICKS)
        return CW_FAIL(error, CW_ERROR_LIMIT,
                       "%s spans over 2^30 cells of size %g: make it smaller, or the cells larger",
                       what, map->def.cell_size);
    return CW_OK;
}

/* With the lock held. */
static cw_status copy_bits(const cw_map *map, double time, cw_brick **bricks, size_t *count,
                           cw_error *error)
{
    *count = map->store.count;
    cw_brick *copies = *bricks = malloc((*count + 1) * sizeof *copies);
    for (size_t i = 0; copies && i < *count; i++) {
        const cw_stored_brick *stored = &map->store.bricks[i];
        memcpy(copies[i].at, stored->at, sizeof stored->at);
        for (int z = 0; z < CW_BRICK; z++) {
            copies[i].free[z] = stored->free[z];
            copies[i].occupied[z] = cw_stored_brick_occupied(stored, z);
        }
        for (int z = 0; map->store.timed && z < CW_BRICK; z++)
            copies[i].free[z] = cw_age_free_cells(map, stored, z, time);
    }
    return copies ? CW_OK : CW_OUT_OF_MEMORY(error, "copying a map");
}

cw_status cw_map_copy_bits(const cw_map *map, cw_brick **bricks, size_t *count, cw_error *error)
{
    cw_lock(&map->lock);
    const cw_status status = copy_bits(map, map->time, bricks, count, error);
    cw_unlock(&map->lock);
    return status;
}

/* On a clock that is behind the frames', nothing would expire once they stop coming. */
static cw_status require_snapshot_time(const cw_map *map, double time, cw_error *error)
{
    if (map->def.max_age == 0 || (isfinite(time) && map->time - time <= map->def.max_age))
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "the map's free cells expire after %g s, so it needs a time on the clock of its "
                   "frames, of which the latest is at %.15g s",
                   map->def.max_age, map->time);
}

static cw_status shape_bricks(cw_map *map, const cw_brick *bricks, size_t count, cw_unknown unknown,
                              cw_shape **out, cw_error *error)
{
    cw_lock(&map->shaping);
    const cw_status status =
        cw_shape_of_bricks_again(&map->caches[unknown], bricks, count, map->def.cell_size,
                                 unknown == CW_UNKNOWN_IS_FREE, out, error);
    cw_unlock(&map->shaping);
    return status;
}

cw_status cw_map_snapshot_at(const cw_map *map, cw_unknown unknown, double time, cw_shape **out,
                             cw_error *error)
{
    if (out)
        *out = NULL;
    if (!map || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the place for its shape is NULL");
    if ((unsigned)unknown > CW_UNKNOWN_IS_FREE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%d is not a cw_unknown", (int)unknown);
    cw_brick *bricks = NULL;
    size_t count = 0;
    cw_lock(&map->lock);
    cw_status status = require_snapshot_time(map, time, error);
    if (status == CW_OK)
        status = copy_bits(map, time, &bricks, &count, error);
    const double now = fmax(time, map->time);
    const double clearance = map->robot_clearance;
    cw_unlock(&map->lock);
    if (status == CW_OK)
        status = shape_bricks((cw_map *)map, bricks, count, unknown, out, error);
    free(bricks);
    CW_TRY(status);
    (*out)->robot_padding = clearance;
    (*out)->max_age = map->def.max_age;
    (*out)->time = now;
    return CW_OK;
}

cw_status cw_map_snapshot(const cw_map *map, cw_unknown unknown, cw_shape **out, cw_error *error)
{
    return cw_map_snapshot_at(map, unknown, NAN, out, error);
}
