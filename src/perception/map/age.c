#include "perception/map/age.h"

#include "base/fail.h"

cw_status cw_age_require_time(const cw_map *map, double time, const char *what, cw_error *error)
{
    if (map->def.max_age > 0 && !isfinite(time))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the map's free cells expire after %g s, so %s needs a time",
                       map->def.max_age, what);
    return CW_OK;
}

uint64_t cw_age_free_cells(const cw_map *map, const cw_stored_brick *brick, int z, double time)
{
    const cw_brick_times *times = cw_store_times(&map->store, brick);
    uint64_t cells = brick->free[z];
    if (!times)
        return cells;
    const double now = time > map->time ? time : map->time;
    if (now - times->oldest[z] <= map->def.max_age)
        return cells;
    if (now - times->newest[z] > map->def.max_age)
        return 0;
    uint64_t fresh = 0;
    for (; cells; cells &= cells - 1) {
        const int bit = __builtin_ctzll(cells);
        fresh |= (uint64_t)(now - times->seen[z][bit] <= map->def.max_age) << bit;
    }
    return fresh;
}

uint64_t cw_age_unseen_since(const cw_map *map, const cw_stored_brick *brick, int z, uint64_t cells,
                             double time)
{
    const cw_brick_times *times = cw_store_times(&map->store, brick);
    for (uint64_t left = times && time < map->time ? cells : 0; left; left &= left - 1) {
        const int bit = __builtin_ctzll(left);
        cells &= ~((uint64_t)(times->seen[z][bit] > time) << bit);
    }
    return cells;
}

void cw_age_bound(cw_brick_times *times, const cw_stored_brick *brick, int z)
{
    double oldest = INFINITY;
    double newest = -INFINITY;
    for (uint64_t cells = brick->free[z]; cells; cells &= cells - 1) {
        const double seen = times->seen[z][__builtin_ctzll(cells)];
        oldest = seen < oldest ? seen : oldest;
        newest = seen > newest ? seen : newest;
    }
    times->oldest[z] = oldest;
    times->newest[z] = newest;
}

void cw_age_stamp(cw_map *map, const cw_stored_brick *brick, int z, uint64_t cells, double time)
{
    cw_brick_times *times = cw_store_times(&map->store, brick);
    if (!times)
        return;
    map->time = time > map->time ? time : map->time;
    if (!cells)
        return;
    for (; cells; cells &= cells - 1) {
        double *seen = &times->seen[z][__builtin_ctzll(cells)];
        *seen = time > *seen ? time : *seen;
    }
    cw_age_bound(times, brick, z);
}

void cw_age_drop_outdated(const cw_map *map, cw_brick_update *updates, size_t count, double time)
{
    if (!(time < map->time))
        return;
    for (cw_brick_update *update = updates; update < updates + count; update++) {
        const cw_stored_brick *brick = cw_store_find(&map->store, update->at);
        uint64_t *through = update->evidence.through;
        for (int z = 0; brick && z < CW_BRICK; z++)
            through[z] = cw_age_unseen_since(map, brick, z, through[z], time);
    }
}

void cw_age_stamp_frame(cw_map *map, const cw_brick_update *updates, size_t count, double time)
{
    if (!map->store.timed)
        return;
    map->time = fmax(map->time, time);
    for (const cw_brick_update *update = updates; update < updates + count; update++) {
        const cw_stored_brick *brick = cw_store_find(&map->store, update->at);
        const cw_evidence *seen = &update->evidence;
        for (int z = 0; brick && z < CW_BRICK; z++)
            cw_age_stamp(map, brick, z, seen->through[z] | seen->hit[z] | seen->doubt[z], time);
    }
}
