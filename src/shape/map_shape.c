/* A robot that starts in free cells can leave them only through a face of one. So the pieces are
 * the cells that are not free but have a free neighbour, merged into blocks, and the start is
 * looked up in the cells themselves. */
#include "shape/map_shape.h"

#include "base/checksum.h"
#include "base/fail.h"
#include "math/real.h"
#include "shape/map_boxes.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_COLUMN 0x0101010101010101U /* the cells of a layer with x = 0 */
#define LAST_COLUMN (FIRST_COLUMN << (CW_BRICK - 1))
#define LAST_ROW_SHIFT (CW_BRICK * (CW_BRICK - 1))

enum {
    SIDES = 6 /* side 2k is towards lower indices along axis k, and 2k + 1 towards higher */
};

typedef struct block_list {
    cw_block *blocks;
    size_t count, capacity;
} block_list;

static const cw_brick NO_BRICK;

int cw_bricks_compare(const void *a, const void *b)
{
    const uint64_t first = cw_brick_key(a);
    const uint64_t second = cw_brick_key(b);
    return (first > second) - (first < second);
}

static bool any_of(const uint64_t cells[CW_BRICK])
{
    uint64_t all = 0;
    for (int z = 0; z < CW_BRICK; z++)
        all |= cells[z];
    return all != 0;
}

static cw_cells *cells_of(const cw_brick *bricks, size_t count, double size)
{
    cw_cells *cells = malloc(sizeof *cells + count * sizeof *bricks);
    if (!cells)
        return NULL;
    *cells = (cw_cells){size, 0};
    cw_brick *kept = (cw_brick *)(cells + 1);
    for (const cw_brick *brick = bricks; brick < bricks + count; brick++) {
        if (!any_of(brick->free) && !any_of(brick->occupied))
            continue;
        cw_brick *copy = memset(&kept[cells->count++], 0, sizeof *copy); /* its padding is hashed */
        memcpy(copy->at, brick->at, sizeof copy->at);
        for (int z = 0; z < CW_BRICK; z++) {
            copy->occupied[z] = brick->occupied[z];
            copy->free[z] = brick->free[z] & ~brick->occupied[z];
        }
    }
    qsort(kept, cells->count, sizeof *kept, cw_bricks_compare);
    return cells;
}

static cw_brick step_aside(const cw_brick *brick, int side)
{
    cw_brick beside = {.at = {brick->at[0], brick->at[1], brick->at[2]}};
    beside.at[side / 2] += side % 2 ? 1 : -1;
    return beside;
}

static const cw_brick *neighbour_of(const cw_cells *cells, const cw_brick *brick, int side)
{
    const cw_brick *found = cw_cells_find(cells, step_aside(brick, side).at);
    return found ? found : &NO_BRICK;
}

/* The cells of a layer that share a face with a free one. */
static uint64_t beside_free(const cw_brick *brick, const cw_brick *const around[SIDES], int z)
{
    const uint64_t own = brick->free[z];
    return (own << 1 & ~FIRST_COLUMN) | (own >> 1 & ~LAST_COLUMN) | own << CW_BRICK |
           own >> CW_BRICK | (around[0]->free[z] & LAST_COLUMN) >> (CW_BRICK - 1) |
           (around[1]->free[z] & FIRST_COLUMN) << (CW_BRICK - 1) |
           around[2]->free[z] >> LAST_ROW_SHIFT | around[3]->free[z] << LAST_ROW_SHIFT |
           (z > 0 ? brick->free[z - 1] : around[4]->free[CW_BRICK - 1]) |
           (z < CW_BRICK - 1 ? brick->free[z + 1] : around[5]->free[0]);
}

static bool make_room(block_list *list)
{
    if (list->count + CW_BLOCKS_A_BRICK <= list->capacity)
        return true;
    const size_t capacity = 2 * list->capacity + CW_BLOCKS_A_BRICK;
    cw_block *blocks = realloc(list->blocks, capacity * sizeof *blocks);
    if (blocks)
        *list = (block_list){blocks, list->count, capacity};
    return blocks != NULL;
}

static bool cover(block_list *list, const cw_brick *brick, const uint64_t near[CW_BRICK],
                  cw_piece_kind kind)
{
    uint64_t allowed[CW_BRICK];
    uint64_t needed[CW_BRICK];
    for (int z = 0; z < CW_BRICK; z++) {
        allowed[z] =
            kind == CW_PIECE_OCCUPIED ? brick->occupied[z] : ~(brick->free[z] | brick->occupied[z]);
        needed[z] = near ? allowed[z] & near[z] : allowed[z];
    }
    if (!make_room(list))
        return false;
    list->count += cw_blocks_cover(brick->at, needed, allowed, kind, list->blocks + list->count);
    return true;
}

/* Covers a missing brick whole, once: for the first of its neighbours that has free cells. */
static bool wall_off(block_list *list, const cw_cells *cells, const cw_brick *brick, int side)
{
    const cw_brick missing = step_aside(brick, side);
    for (int other = 0; other < (side ^ 1); other++)
        if (any_of(neighbour_of(cells, &missing, other)->free))
            return true;
    return cover(list, &missing, NULL, CW_PIECE_UNKNOWN);
}

static bool wall_in(block_list *list, const cw_cells *cells, const cw_brick *brick)
{
    const cw_brick *around[SIDES];
    for (int side = 0; side < SIDES; side++) {
        around[side] = neighbour_of(cells, brick, side);
        if (around[side] == &NO_BRICK && any_of(brick->free) && !wall_off(list, cells, brick, side))
            return false;
    }
    uint64_t near[CW_BRICK];
    for (int z = 0; z < CW_BRICK; z++)
        near[z] = beside_free(brick, around, z);
    return cover(list, brick, near, CW_PIECE_OCCUPIED) &&
           cover(list, brick, near, CW_PIECE_UNKNOWN);
}

static cw_status list_blocks(block_list *list, const cw_cells *cells, bool unknown_is_free,
                             cw_error *error)
{
    const cw_brick *bricks = (const cw_brick *)(cells + 1);
    bool fits = true;
    for (size_t i = 0; i < cells->count && fits && list->count <= CW_MAX_TRIANGLES; i++)
        fits = unknown_is_free ? cover(list, &bricks[i], NULL, CW_PIECE_OCCUPIED)
                               : wall_in(list, cells, &bricks[i]);
    /* With no free cell, the look-up blocks every state, but a shape needs a piece all the same. */
    if (fits && list->count == 0 && !unknown_is_free)
        fits = cover(list, &NO_BRICK, NULL, CW_PIECE_UNKNOWN);
    if (!fits)
        return CW_OUT_OF_MEMORY(error, "making a map's shape");
    if (list->count > CW_MAX_TRIANGLES)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the map needs more than %d blocks",
                       CW_MAX_TRIANGLES);
    return CW_OK;
}

/* The box, in cells, round all that is free; with `occupied_too`, round all that is known. */
static cw_block bounds_of(const cw_cells *cells, bool occupied_too)
{
    cw_block all = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}, 0, 0};
    for (size_t i = 0; i < cells->count; i++) {
        const cw_brick *brick = (const cw_brick *)(cells + 1) + i;
        uint32_t used[3] = {0, 0, 0};
        uint64_t flat = 0;
        for (int z = 0; z < CW_BRICK; z++) {
            const uint64_t layer = brick->free[z] | (occupied_too ? brick->occupied[z] : 0);
            used[2] |= (uint32_t)(layer != 0) << z;
            flat |= layer;
        }
        for (int y = 0; y < CW_BRICK; y++) {
            const uint32_t row = (uint8_t)(flat >> y * CW_BRICK);
            used[0] |= row;
            used[1] |= (uint32_t)(row != 0) << y;
        }
        for (int k = 0; k < 3 && flat; k++) {
            const int32_t low = brick->at[k] * CW_BRICK + __builtin_ctz(used[k]);
            const int32_t high = brick->at[k] * CW_BRICK + 32 - __builtin_clz(used[k]);
            all.low[k] = low < all.low[k] ? low : all.low[k];
            all.high[k] = high > all.high[k] ? high : all.high[k];
        }
    }
    return all.low[0] < all.high[0] ? all : (cw_block){.kind = 0};
}

static cw_status fill(cw_shape *shape, const block_list *list, const cw_cells *cells,
                      bool unknown_is_free, cw_error *error)
{
    const double size = cells->size;
    const cw_block bounds = bounds_of(cells, unknown_is_free);
    int32_t centre[3];
    for (int k = 0; k < 3; k++) {
        centre[k] = (bounds.low[k] + bounds.high[k]) / 2;
        shape->lower[k] = bounds.low[k] * size;
        shape->upper[k] = bounds.high[k] * size;
        shape->tree.centre[k] = centre[k] * size;
        /* A block's centre and half size, the tree's centre and the look-up each round once. */
        shape->tree.uncertainty +=
            4 * CW_DOUBLE_ROUNDOFF *
            (fabs(shape->lower[k]) + fabs(shape->upper[k]) + CW_BRICK * size);
    }
    shape->fingerprint = cw_checksum(unknown_is_free, cells, cw_cells_bytes(cells));
    if (list->count == 0)
        return CW_OK;

    cw_boxes built;
    CW_TRY(cw_blocks_build_tree(list->blocks, list->count, centre, size, &built, error));
    cw_shape_take_boxes(shape, &built);
    for (size_t i = 0; i < list->count; i++) {
        const cw_block *block = &list->blocks[i];
        cw_piece *piece = &cw_shape_pieces(shape)[i];
        piece->kind = block->kind;
        piece->source = CW_NO_INDEX;
        for (int k = 0; k < 3; k++) {
            piece->centre[k] = (block->low[k] + block->high[k]) * (size / 2);
            piece->vertex[k][k] = (block->high[k] - block->low[k]) * (size / 2);
        }
    }
    return CW_OK;
}

static void keep_cells(cw_shape *shape, cw_cells *cells, bool unknown_is_free)
{
    shape->kept = cells;
    shape->kept_bytes = cw_cells_bytes(cells);
    shape->tree.cells = unknown_is_free ? NULL : cells;
    shape->contents.kind = CW_SHAPE_MAP;
    shape->contents.count = cells->count;
    shape->contents.bricks = (const cw_brick *)(cells + 1);
    shape->contents.cell_size = cells->size;
    shape->contents.unknown_is_free = unknown_is_free;
}

cw_status cw_shape_of_bricks(const cw_brick *bricks, size_t count, double cell_size,
                             bool unknown_is_free, cw_shape **out, cw_error *error)
{
    *out = NULL;
    cw_cells *cells = cells_of(bricks, count, cell_size);
    if (!cells)
        return CW_OUT_OF_MEMORY(error, "making a map's shape");
    block_list list = {NULL, 0, 0};
    cw_shape *shape = NULL;
    cw_status status = list_blocks(&list, cells, unknown_is_free, error);
    if (status == CW_OK)
        status = cw_shape_begin(list.count, &shape, error);
    if (status == CW_OK)
        status = fill(shape, &list, cells, unknown_is_free, error);
    free(list.blocks);
    if (status == CW_OK)
        keep_cells(shape, cells, unknown_is_free);
    else
        free(cells);
    return cw_shape_end(shape, status, out);
}
