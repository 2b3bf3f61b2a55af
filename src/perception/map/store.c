#include "perception/map/store.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64,
    MAX_BRICKS = 1 << 30
};

void cw_store_clear(cw_store *store)
{
    free(store->bricks);
    free(store->slots);
    free(store->times);
    *store = (cw_store){0};
}

size_t cw_store_bytes(const cw_store *store)
{
    return store->capacity * (sizeof *store->bricks + 2 * sizeof *store->slots +
                              (store->timed ? sizeof *store->times : 0));
}

/* The brick's slot, or the empty one where it belongs. */
static uint32_t *slot_of(const cw_store *store, const int32_t at[3])
{
    const size_t mask = 2 * store->capacity - 1;
    size_t i = cw_brick_key(at) * 0x9e3779b97f4a7c15U >> (64 - __builtin_popcountll(mask));
    while (store->slots[i] &&
           memcmp(store->bricks[store->slots[i] - 1].at, at, 3 * sizeof *at) != 0)
        i = (i + 1) & mask;
    return &store->slots[i];
}

cw_stored_brick *cw_store_find(const cw_store *store, const int32_t at[3])
{
    const uint32_t slot = store->count > 0 ? *slot_of(store, at) : 0;
    return slot ? &store->bricks[slot - 1] : NULL;
}

cw_status cw_store_reserve(cw_store *store, size_t more, cw_error *error)
{
    if (more <= store->capacity - store->count)
        return CW_OK;
    if (more > MAX_BRICKS - store->count)
        return CW_OUT_OF_MEMORY(error, "growing a map");
    size_t capacity = FIRST_CAPACITY;
    while (capacity < store->count + more)
        capacity *= 2;
    if (store->timed) {
        cw_brick_times *times = realloc(store->times, capacity * sizeof *times);
        if (!times)
            return CW_OUT_OF_MEMORY(error, "growing a map");
        store->times = times;
    }
    uint32_t *slots = calloc(2 * capacity, sizeof *slots);
    cw_stored_brick *bricks = slots ? realloc(store->bricks, capacity * sizeof *bricks) : NULL;
    if (!bricks) {
        free(slots);
        return CW_OUT_OF_MEMORY(error, "growing a map");
    }
    free(store->slots);
    store->bricks = bricks;
    store->slots = slots;
    store->capacity = capacity;
    for (uint32_t i = 0; i < store->count; i++)
        *slot_of(store, bricks[i].at) = i + 1;
    return CW_OK;
}

static void clear_times(cw_brick_times *times)
{
    for (int z = 0; z < CW_BRICK; z++) {
        times->oldest[z] = times->newest[z] = -INFINITY;
        for (int bit = 0; bit < CW_LAYER_CELLS; bit++)
            times->seen[z][bit] = -INFINITY;
    }
}

cw_stored_brick *cw_store_open(cw_store *store, const int32_t at[3])
{
    uint32_t *slot = slot_of(store, at);
    if (!*slot) {
        if (store->timed)
            clear_times(&store->times[store->count]);
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room was reserved */
        store->bricks[store->count++] = (cw_stored_brick){.at = {at[0], at[1], at[2]}};
        *slot = (uint32_t)store->count;
    }
    return &store->bricks[*slot - 1];
}

/* Doubt alone changes nothing in a brick of unknown cells, but for their times. */
static bool needs_brick(const cw_store *store, const cw_evidence *evidence)
{
    uint64_t any = 0;
    for (int z = 0; z < CW_BRICK; z++)
        any |= evidence->through[z] | evidence->hit[z] | (store->timed ? evidence->doubt[z] : 0);
    return any != 0;
}

static void apply(cw_stored_brick *brick, const cw_evidence *evidence, uint32_t clear_after)
{
    for (int z = 0; z < CW_BRICK; z++) {
        const uint64_t hit = evidence->hit[z];
        brick->once_free[z] |= brick->free[z];
        uint64_t borrow = evidence->through[z] & cw_stored_brick_occupied(brick, z);
        for (int i = 0; i < CW_COUNT_PLANES; i++) {
            const uint64_t lowered = brick->count[i][z] ^ borrow;
            borrow &= lowered;
            brick->count[i][z] = clear_after >> i & 1 ? lowered | hit : lowered & ~hit;
        }
        brick->free[z] = ((brick->free[z] & ~evidence->doubt[z]) | evidence->through[z]) &
                         ~cw_stored_brick_occupied(brick, z);
    }
}

cw_status cw_store_merge(cw_store *store, const cw_brick_update *updates, size_t count,
                         uint32_t clear_after, cw_error *error)
{
    size_t more = 0;
    for (size_t i = 0; i < count; i++)
        more += needs_brick(store, &updates[i].evidence) && !cw_store_find(store, updates[i].at);
    CW_TRY(cw_store_reserve(store, more, error));
    for (const cw_brick_update *found = updates; found < updates + count; found++) {
        cw_stored_brick *brick = needs_brick(store, &found->evidence)
                                     ? cw_store_open(store, found->at)
                                     : cw_store_find(store, found->at);
        if (brick)
            apply(brick, &found->evidence, clear_after);
    }
    return CW_OK;
}
