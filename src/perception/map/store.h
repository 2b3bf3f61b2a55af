/* A map's cells: bricks of bit planes, found through a hash table. */
#ifndef CW_PERCEPTION_MAP_STORE_H
#define CW_PERCEPTION_MAP_STORE_H

#include "perception/map/carve.h"

enum {
    CW_COUNT_PLANES = 3,
    CW_LAYER_CELLS = CW_BRICK * CW_BRICK,
    CW_BRICK_CELLS = CW_BRICK * CW_LAYER_CELLS
};

/* A cell is occupied while its count, of frames that must yet see through it, is not 0. It is never
 * free as well. */
typedef struct cw_stored_brick {
    int32_t at[3];
    uint64_t free[CW_BRICK];
    uint64_t count[CW_COUNT_PLANES][CW_BRICK]; /* in binary, the lowest bit first */
    uint64_t once_free[CW_BRICK]; /* some frame found it free; files do not keep this */
} cw_stored_brick;

/* When each cell of a brick was last seen, by layer and bit; -INFINITY if never. */
typedef struct cw_brick_times {
    double seen[CW_BRICK][CW_LAYER_CELLS];
    /* Bounds on the times of each layer's free cells, which spare most readers the rest. */
    double oldest[CW_BRICK], newest[CW_BRICK];
} cw_brick_times;

/* Starts as zeros, but for `timed`. */
typedef struct cw_store {
    cw_stored_brick *bricks;
    uint32_t *slots; /* twice the capacity: a brick's index plus 1, or 0 */
    size_t count, capacity;
    bool timed;
    cw_brick_times *times; /* if so, for each brick */
} cw_store;

void cw_store_clear(cw_store *store);

size_t cw_store_bytes(const cw_store *store);

cw_stored_brick *cw_store_find(const cw_store *store, const int32_t at[3]);

/* Makes room for `more` new bricks. */
cw_status cw_store_reserve(cw_store *store, size_t more, cw_error *error);

/* Finds a brick, or adds one of unknown cells in room that has been reserved. */
cw_stored_brick *cw_store_open(cw_store *store, const int32_t at[3]);

/* Applies all of a frame's updates, or none. */
cw_status cw_store_merge(cw_store *store, const cw_brick_update *updates, size_t count,
                         uint32_t clear_after, cw_error *error);

/* NULL unless the store is timed. */
static inline cw_brick_times *cw_store_times(const cw_store *store, const cw_stored_brick *brick)
{
    return store->timed ? &store->times[brick - store->bricks] : NULL;
}

static inline uint64_t cw_stored_brick_occupied(const cw_stored_brick *brick, int z)
{
    return brick->count[0][z] | brick->count[1][z] | brick->count[2][z];
}

#endif
