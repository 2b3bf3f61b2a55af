#include "shape/map_chunks.h"

#include "base/array.h"
#include "base/fail.h"
#include "shape/map_sort.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(CW_CHUNK == 2, "a brick lies at one end of its chunk along each axis");

/* Chunks by their corners, with repeats. */
typedef struct changes {
    cw_keyed *entries;
    int32_t (*corners)[3];
    size_t count;
} changes;

static void note_chunk(changes *all, const int32_t brick[3])
{
    int32_t *corner = all->corners[all->count];
    for (int k = 0; k < 3; k++)
        corner[k] = brick[k] - (int32_t)((uint32_t)brick[k] % CW_CHUNK);
    all->entries[all->count] = (cw_keyed){cw_brick_key(corner), all->count};
    all->count++;
}

/* Notes up to four chunks: the brick's own, and those that it shares a changed face with. */
static void note_brick(changes *all, const int32_t at[3], const cw_brick *before,
                       const cw_brick *after)
{
    if (memcmp(before->free, after->free, sizeof after->free) == 0 &&
        memcmp(before->occupied, after->occupied, sizeof after->occupied) == 0)
        return;
    note_chunk(all, at);
    for (int k = 0; k < 3; k++) {
        const bool upper = (uint32_t)at[k] % CW_CHUNK;
        int32_t beside[3] = {at[0], at[1], at[2]};
        beside[k] += upper ? 1 : -1;
        if (cw_faces_differ(before, after, k, upper))
            note_chunk(all, beside);
    }
}

static void note_changes(changes *all, const cw_cells *before, const cw_cells *after)
{
    static const cw_brick missing;
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        const cw_brick *old = cw_cells_bricks(before) + i;
        const cw_brick *new = cw_cells_bricks(after) + j;
        const uint64_t old_key = i < before->count ? cw_brick_key(old->at) : UINT64_MAX;
        const uint64_t new_key = j < after->count ? cw_brick_key(new->at) : UINT64_MAX;
        const bool was = old_key <= new_key;
        const bool is = new_key <= old_key;
        note_brick(all, is ? new->at : old->at, was ? old : &missing, is ? new : &missing);
        i += was;
        j += is;
    }
}

static void append(cw_chunk_list *list, const cw_chunk *chunk)
{
    list->chunks[list->count++] = *chunk;
    list->piece_count += chunk->piece_count;
}

static bool append_changed(cw_chunk_list *list, const cw_cells *cells, bool unknown_is_free,
                           const int32_t corner[3])
{
    cw_block *blocks = cw_room_for(list->blocks, &list->block_capacity,
                                   list->block_count + CW_CHUNK_CELLS, sizeof *blocks);
    if (!blocks)
        return false;
    list->blocks = blocks;
    const size_t count =
        cw_blocks_of_chunk(cells, corner, unknown_is_free, blocks + list->block_count);
    if (count > 0)
        append(list, &(cw_chunk){.corner = {corner[0], corner[1], corner[2]},
                                 .changed = true,
                                 .first_piece = (uint32_t)list->block_count,
                                 .piece_count = (uint32_t)count});
    list->block_count += count;
    return true;
}

/* False if memory runs out. */
static bool merge(cw_chunk_list *list, const cw_cells *cells, bool unknown_is_free,
                  const cw_chunk_list *earlier, const changes *all)
{
    list->chunks = malloc((earlier->count + all->count + 1) * sizeof *list->chunks);
    if (!list->chunks)
        return false;
    const cw_keyed *sorted = cw_sort_by_key(all->entries, all->count);
    size_t old = 0;
    for (size_t i = 0; i < all->count && list->piece_count <= CW_MAX_TRIANGLES; i++) {
        const uint64_t key = sorted[i].key;
        if (i > 0 && key == sorted[i - 1].key)
            continue;
        for (; old < earlier->count && cw_brick_key(earlier->chunks[old].corner) <= key; old++)
            if (cw_brick_key(earlier->chunks[old].corner) < key)
                append(list, &earlier->chunks[old]);
        if (!append_changed(list, cells, unknown_is_free, all->corners[sorted[i].item]))
            return false;
    }
    for (; old < earlier->count; old++)
        append(list, &earlier->chunks[old]);
    return true;
}

cw_status cw_chunks_list(const cw_cells *cells, bool unknown_is_free, const cw_cells *earlier_cells,
                         const cw_chunk_list *earlier, cw_chunk_list *out, cw_error *error)
{
    const size_t most = 4 * (cells->count + earlier_cells->count) + 1;
    changes all = {malloc(2 * most * sizeof *all.entries), malloc(most * sizeof *all.corners), 0};
    bool fits = all.entries && all.corners;
    if (fits) {
        note_changes(&all, earlier_cells, cells);
        fits = merge(out, cells, unknown_is_free, earlier, &all);
    }
    free(all.entries);
    free(all.corners);
    if (!fits)
        return CW_OUT_OF_MEMORY(error, "making a map's shape");
    if (out->piece_count > CW_MAX_TRIANGLES)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the map needs more than %d blocks",
                       CW_MAX_TRIANGLES);
    return CW_OK;
}
