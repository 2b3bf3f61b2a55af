/* Reading and writing a map's cells. */
#include "base/sized.h"
#include "math/validate.h"
#include "perception/map/age.h"
#include "shape/map_shape.h"

#include <stdlib.h>
#include <string.h>

/* As in a cw_map_brick. `free_cells` are those of the layer. */
static uint8_t value_of(const cw_stored_brick *brick, uint64_t free_cells, int bit, int z)
{
    uint64_t count = 0;
    for (int i = 0; i < CW_COUNT_PLANES; i++)
        count |= (brick->count[i][z] >> bit & 1) << i;
    return (uint8_t)(count > 0 ? CW_CELL_OCCUPIED + count - 1 : free_cells >> bit & 1);
}

cw_cell cw_map_cell_at(const cw_map *map, const double point[3])
{
    int32_t at[3];
    int cell[3];
    for (int k = 0; k < 3; k++) {
        const double index = floor(point[k] / map->def.cell_size);
        if (!(fabs(index) < (double)CW_BRICK * CW_BRICK_RANGE))
            return CW_CELL_UNKNOWN;
        at[k] = (int32_t)floor(index / CW_BRICK);
        cell[k] = (int)index - at[k] * CW_BRICK;
    }
    cw_lock(&map->lock);
    const cw_stored_brick *brick = cw_store_find(&map->store, at);
    uint8_t value = CW_CELL_UNKNOWN;
    if (brick)
        value = value_of(brick, cw_age_free_cells(map, brick, cell[2], map->time),
                         cell[1] * CW_BRICK + cell[0], cell[2]);
    cw_unlock(&map->lock);
    return value < CW_CELL_OCCUPIED ? (cw_cell)value : CW_CELL_OCCUPIED;
}

/* With the lock held. `times` may be NULL. */
static void unpack_all(const cw_map *map, cw_map_brick *bricks, double *times)
{
    const cw_store *store = &map->store;
    for (size_t i = 0; i < store->count; i++) {
        const cw_stored_brick *stored = &store->bricks[i];
        memcpy(bricks[i].at, stored->at, sizeof stored->at);
        for (int z = 0; z < CW_BRICK; z++) {
            const uint64_t free_cells = cw_age_free_cells(map, stored, z, map->time);
            for (int bit = 0; bit < CW_LAYER_CELLS; bit++)
                bricks[i].cells[z][bit / CW_BRICK][bit % CW_BRICK] =
                    value_of(stored, free_cells, bit, z);
        }
    }
    qsort(bricks, store->count, sizeof *bricks, cw_bricks_compare);
    for (size_t i = 0; times && i < store->count; i++)
        memcpy(times + i * CW_BRICK_CELLS,
               cw_store_times(store, cw_store_find(store, bricks[i].at))->seen,
               sizeof store->times->seen);
}

static cw_status copy_out(const cw_map *map, bool with_times, cw_map_contents *all, cw_error *error)
{
    cw_lock(&map->lock);
    const size_t count = map->store.count;
    cw_map_brick *bricks = malloc((count + 1) * sizeof *bricks);
    double *times = with_times ? malloc((count + 1) * CW_BRICK_CELLS * sizeof *times) : NULL;
    const bool fits = bricks && (times || !with_times);
    if (fits) {
        unpack_all(map, bricks, times);
        *all =
            (cw_map_contents){sizeof *all, bricks, count, times, map->time, map->robot_clearance};
    }
    cw_unlock(&map->lock);
    if (fits)
        return CW_OK;
    free(bricks);
    free(times);
    return CW_OUT_OF_MEMORY(error, "copying a map");
}

cw_status cw_map_get_contents(const cw_map *map, cw_map_contents *contents, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_map_contents, contents, error);
    *contents = (cw_map_contents)CW_MAP_CONTENTS_INIT;
    if (!map)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map is NULL");
    return copy_out(map, map->def.max_age > 0, contents, error);
}

cw_status cw_map_get_bricks(const cw_map *map, cw_map_brick **bricks, size_t *count,
                            cw_error *error)
{
    if (bricks)
        *bricks = NULL;
    if (!map || !bricks || !count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the place for its bricks is NULL");
    cw_map_contents all = CW_MAP_CONTENTS_INIT;
    const cw_status status = copy_out(map, false, &all, error);
    *bricks = all.bricks;
    *count = all.count;
    return status;
}

static cw_status pack(const cw_map_brick *brick, size_t index, cw_stored_brick *stored,
                      cw_error *error)
{
    *stored = (cw_stored_brick){.at = {brick->at[0], brick->at[1], brick->at[2]}};
    for (int k = 0; k < 3; k++)
        if (brick->at[k] <= -CW_BRICK_RANGE || brick->at[k] >= CW_BRICK_RANGE)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "brick %zu is out of range", index);
    for (int z = 0; z < CW_BRICK; z++)
        for (int bit = 0; bit < CW_BRICK * CW_BRICK; bit++) {
            const uint64_t value = brick->cells[z][bit / CW_BRICK][bit % CW_BRICK];
            const uint64_t count = value < CW_CELL_OCCUPIED ? 0 : value - CW_CELL_OCCUPIED + 1;
            if (count > CW_MAP_MAX_CLEAR_AFTER)
                return CW_FAIL(error, CW_ERROR_ARGUMENT, "brick %zu has a cell of value %d", index,
                               (int)value);
            stored->free[z] |= (uint64_t)(value == CW_CELL_FREE) << bit;
            for (int i = 0; i < CW_COUNT_PLANES; i++)
                stored->count[i][z] |= (count >> i & 1) << bit;
        }
    return CW_OK;
}

static cw_status overwrite(cw_map *map, const cw_stored_brick *bricks, const cw_map_contents *all,
                           cw_error *error)
{
    cw_lock(&map->lock);
    const cw_status status = cw_store_reserve(&map->store, all->count, error);
    for (size_t i = 0; status == CW_OK && i < all->count; i++) {
        cw_stored_brick *stored = cw_store_open(&map->store, bricks[i].at);
        *stored = bricks[i];
        cw_brick_times *times = cw_store_times(&map->store, stored);
        if (times)
            memcpy(times->seen, all->times + i * CW_BRICK_CELLS, sizeof times->seen);
        for (int z = 0; times && z < CW_BRICK; z++)
            cw_age_bound(times, stored, z);
    }
    if (status == CW_OK) {
        map->time = map->store.timed ? fmax(map->time, all->time) : map->time;
        map->robot_clearance = fmax(map->robot_clearance, all->robot_clearance);
    }
    cw_unlock(&map->lock);
    return status;
}

static cw_status validate_times(const cw_map_contents *all, cw_error *error)
{
    if (!all->times && all->count > 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the map's free cells expire, so its bricks need their times");
    if (!(all->time < INFINITY))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map's time cannot be %g", all->time);
    for (size_t i = 0; i < all->count * CW_BRICK_CELLS; i++)
        if (!(all->times[i] <= all->time))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "brick %zu has a cell whose time, %g, is past the map's",
                           i / CW_BRICK_CELLS, all->times[i]);
    return CW_OK;
}

cw_status cw_map_set_contents(cw_map *map, const cw_map_contents *contents, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_map_contents, contents, error);
    if (!map || (!contents->bricks && contents->count > 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the bricks are NULL");
    CW_TRY(cw_validate_range(contents->robot_clearance, 0, CW_MAX_COORDINATE,
                             "the map's robot_clearance", error));
    if (map->def.max_age > 0)
        CW_TRY(validate_times(contents, error));
    cw_stored_brick *packed = calloc(contents->count ? contents->count : 1, sizeof *packed);
    if (!packed)
        return CW_OUT_OF_MEMORY(error, "setting a map's cells");
    cw_status status = CW_OK;
    for (size_t i = 0; status == CW_OK && i < contents->count; i++)
        status = pack(&contents->bricks[i], i, &packed[i], error);
    if (status == CW_OK)
        status = overwrite(map, packed, contents, error);
    free(packed);
    return status;
}

cw_status cw_map_set_bricks(cw_map *map, const cw_map_brick *bricks, size_t count, cw_error *error)
{
    cw_map_contents all = CW_MAP_CONTENTS_INIT;
    all.bricks = (cw_map_brick *)bricks;
    all.count = count;
    return cw_map_set_contents(map, &all, error);
}
