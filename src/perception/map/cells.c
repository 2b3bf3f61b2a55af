/* Reading a map's cells, and setting them on the caller's word. */
#include "base/fail.h"
#include "perception/map/map.h"
#include "shape/map_shape.h"

#include <stdlib.h>
#include <string.h>

/* Lets a face that is meant to lie on the grid do so despite rounding. In cells. */
static const double ON_GRID = 1e-9;

/* As in a cw_map_brick. */
static uint8_t value_of(const cw_stored_brick *brick, int x, int y, int z)
{
    const int bit = y * CW_BRICK + x;
    uint64_t count = 0;
    for (int i = 0; i < CW_COUNT_PLANES; i++)
        count |= (brick->count[i][z] >> bit & 1) << i;
    return (uint8_t)(count > 0 ? CW_CELL_OCCUPIED + count - 1 : brick->free[z] >> bit & 1);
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
    cw_map_lock(map);
    const cw_stored_brick *brick = cw_store_find(&map->store, at);
    const uint8_t value = brick ? value_of(brick, cell[0], cell[1], cell[2]) : CW_CELL_UNKNOWN;
    cw_map_unlock(map);
    return value < CW_CELL_OCCUPIED ? (cw_cell)value : CW_CELL_OCCUPIED;
}

cw_status cw_map_get_bricks(const cw_map *map, cw_map_brick **bricks, size_t *count,
                            cw_error *error)
{
    if (bricks)
        *bricks = NULL;
    if (!map || !bricks || !count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the place for its bricks is NULL");
    cw_map_lock(map);
    cw_map_brick *copies = *bricks = malloc((map->store.count + 1) * sizeof *copies);
    *count = copies ? map->store.count : 0;
    for (size_t i = 0; i < *count; i++) {
        const cw_stored_brick *stored = &map->store.bricks[i];
        memcpy(copies[i].at, stored->at, sizeof stored->at);
        for (int z = 0; z < CW_BRICK; z++)
            for (int y = 0; y < CW_BRICK; y++)
                for (int x = 0; x < CW_BRICK; x++)
                    copies[i].cells[z][y][x] = value_of(stored, x, y, z);
    }
    cw_map_unlock(map);
    if (!copies)
        return CW_OUT_OF_MEMORY(error, "copying a map");
    qsort(copies, *count, sizeof *copies, cw_bricks_compare);
    return CW_OK;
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

static cw_status overwrite(cw_map *map, const cw_stored_brick *bricks, size_t count,
                           cw_error *error)
{
    cw_map_lock(map);
    const cw_status status = cw_store_reserve(&map->store, count, error);
    for (size_t i = 0; status == CW_OK && i < count; i++)
        *cw_store_open(&map->store, bricks[i].at) = bricks[i];
    cw_map_unlock(map);
    return status;
}

cw_status cw_map_set_bricks(cw_map *map, const cw_map_brick *bricks, size_t count, cw_error *error)
{
    if (!map || (!bricks && count > 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or the bricks are NULL");
    if (count == 0)
        return CW_OK;
    cw_stored_brick *packed = calloc(count, sizeof *packed);
    if (!packed)
        return CW_OUT_OF_MEMORY(error, "setting a map's cells");
    cw_status status = CW_OK;
    for (size_t i = 0; status == CW_OK && i < count; i++)
        status = pack(&bricks[i], i, &packed[i], error);
    if (status == CW_OK)
        status = overwrite(map, packed, count, error);
    free(packed);
    return status;
}

/* Frees the unknown cells of a brick that lie from `low` to `high`, inclusive. */
static void free_unknown(cw_stored_brick *brick, const int low[3], const int high[3])
{
    const uint64_t bits = layer_bits(low, high, brick->at[0], brick->at[1]);
    for (int z = 0; z < CW_BRICK; z++) {
        const int layer = brick->at[2] * CW_BRICK + z;
        if (layer >= low[2] && layer <= high[2])
            brick->free[z] |= bits & ~cw_stored_brick_occupied(brick, z);
    }
}

cw_status cw_map_declare_free(cw_map *map, const double lower[3], const double upper[3],
                              cw_error *error)
{
    if (!map || !lower || !upper)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map or a corner of the box is NULL");
    const double size = map->def.cell_size;
    double centres[2][3]; /* of the first and last cells within the box */
    bool empty = false;
    for (int k = 0; k < 3; k++) {
        if (!(lower[k] <= upper[k] && isfinite(lower[k]) && isfinite(upper[k])))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the free box goes from %g to %g along %c",
                           lower[k], upper[k], "xyz"[k]);
        centres[0][k] = (ceil(lower[k] / size - ON_GRID) + 0.5) * size;
        centres[1][k] = (floor(upper[k] / size + ON_GRID) - 0.5) * size;
        empty |= centres[0][k] > centres[1][k];
    }
    if (empty)
        return CW_OK;
    int32_t first[3];
    int32_t bricks[3];
    CW_TRY(cw_map_window(map, centres[0], centres[1], "the free box", first, bricks, error));
    int ends[2][3];
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < 3; k++)
            ends[i][k] = (int)floor(centres[i][k] / size);

    const int count = bricks[0] * bricks[1] * bricks[2];
    cw_map_lock(map);
    const cw_status status = cw_store_reserve(&map->store, count, error);
    for (int i = 0; status == CW_OK && i < count; i++) {
        int32_t at[3];
        brick_of_index(bricks, i, at);
        for (int k = 0; k < 3; k++)
            at[k] += first[k];
        free_unknown(cw_store_open(&map->store, at), ends[0], ends[1]);
    }
    cw_map_unlock(map);
    return status;
}
