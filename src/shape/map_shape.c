#include "shape/map_shape.h"

#include "base/checksum.h"
#include "base/fail.h"
#include "shape/map_sort.h"
#include "shape/map_tree.h"

#include <stdlib.h>
#include <string.h>

/* Between these, all cells keep to CW_MAX_COORDINATE, and their boxes suit float. */
#define LEAST_CELL 1e-9
#define LARGEST_CELL 1e8

struct cw_map_cache {
    cw_shape *shape;    /* retained */
    cw_chunk_list list; /* of its chunks, without blocks */
};

int cw_bricks_compare(const void *a, const void *b)
{
    const uint64_t first = cw_brick_key(a);
    const uint64_t second = cw_brick_key(b);
    return (first > second) - (first < second);
}

/* Lists the bricks that have a known cell, with keys in the order of cw_brick_key, but shorter. */
static size_t list_known(const cw_brick *bricks, size_t count, cw_keyed *entries)
{
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    int32_t high[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            low[k] = bricks[i].at[k] < low[k] ? bricks[i].at[k] : low[k];
            high[k] = bricks[i].at[k] > high[k] ? bricks[i].at[k] : high[k];
        }
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = 0;
        for (int k = 2; k >= 0; k--)
            key = key * (uint64_t)(high[k] - low[k] + 1) + (uint64_t)(bricks[i].at[k] - low[k]);
        entries[known] = (cw_keyed){key, i};
        known += cw_any_cell(bricks[i].free) || cw_any_cell(bricks[i].occupied);
    }
    return known;
}

static cw_cells *cells_of(const cw_brick *bricks, size_t count, double size)
{
    cw_keyed *entries = malloc((2 * count + 1) * sizeof *entries);
    cw_cells *cells = entries ? malloc(sizeof *cells + count * sizeof *bricks) : NULL;
    if (!cells) {
        free(entries);
        return NULL;
    }
    *cells = (cw_cells){size, list_known(bricks, count, entries)};
    const cw_keyed *sorted = cw_sort_by_key(entries, cells->count);
    for (size_t i = 0; i < cells->count; i++) {
        const cw_brick *brick = &bricks[sorted[i].item];
        cw_brick *copy = (cw_brick *)(cells + 1) + i;
        memset(copy, 0, offsetof(cw_brick, free)); /* its padding is hashed */
        memcpy(copy->at, brick->at, sizeof copy->at);
        for (int z = 0; z < CW_BRICK; z++) {
            copy->occupied[z] = brick->occupied[z];
            copy->free[z] = brick->free[z] & ~brick->occupied[z];
        }
    }
    free(entries);
    return cells;
}

/* The box, in cells, round all that is free; with `occupied_too`, round all that is known. */
static cw_block bounds_of(const cw_cells *cells, bool occupied_too)
{
    cw_block all = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}, 0};
    for (size_t i = 0; i < cells->count; i++) {
        const cw_brick *brick = cw_cells_bricks(cells) + i;
        bool within = true;
        for (int k = 0; k < 3; k++)
            within &= (brick->at[k] * CW_BRICK >= all.low[k]) &
                      ((brick->at[k] + 1) * CW_BRICK <= all.high[k]);
        if (within)
            continue;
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

/* A cell in the middle half of the range, on a coarse grid. It seldom moves as a map grows, and
 * boxes can be used again for as long as it stays. */
static int32_t steady_middle(int32_t low, int32_t high)
{
    double step = 1;
    while (4 * step <= high - low)
        step *= 2;
    return (int32_t)(step * round((low + high) / (2 * step)));
}

static void measure(cw_shape *shape, const cw_cells *cells, int32_t centre[3])
{
    const double size = cells->size;
    const cw_block bounds = bounds_of(cells, shape->contents.unknown_is_free);
    for (int k = 0; k < 3; k++) {
        centre[k] = steady_middle(bounds.low[k], bounds.high[k]);
        shape->lower[k] = bounds.low[k] * size;
        shape->upper[k] = bounds.high[k] * size;
        shape->tree.centre[k] = centre[k] * size;
        /* A block's centre and half size, the tree's centre and the look-up each round once. */
        shape->tree.uncertainty +=
            4 * CW_DOUBLE_ROUNDOFF *
            (fabs(shape->lower[k]) + fabs(shape->upper[k]) + CW_BRICK * size);
    }
    shape->fingerprint = cw_checksum(shape->contents.unknown_is_free, cells, cw_cells_bytes(cells));
}

static bool shares_boxes(const cw_shape *a, const cw_shape *b)
{
    bool same = a->contents.unknown_is_free == b->contents.unknown_is_free &&
                a->contents.cell_size == b->contents.cell_size;
    for (int k = 0; k < 3; k++)
        same &= a->tree.centre[k] == b->tree.centre[k];
    return same;
}

/* With no free cell, the look-up blocks every state, but a shape needs a piece all the same. */
static cw_status give_one_piece(cw_shape *shape, const int32_t centre[3], cw_error *error)
{
    cw_block block = {{0, 0, 0}, {CW_BRICK, CW_BRICK, CW_BRICK}, CW_PIECE_UNKNOWN};
    cw_chunk chunk = {.changed = true, .piece_count = 1};
    const cw_chunk_list list = {&chunk, 1, 1, &block, 1, 1};
    return cw_map_tree_build(shape, &list, centre, NULL, error);
}

/* The shape has its cells. `earlier` may be NULL. The caller frees the list's arrays. */
static cw_status fill(cw_shape *shape, const cw_map_cache *earlier, cw_chunk_list *list,
                      cw_error *error)
{
    static const cw_cells no_cells;
    static const cw_map_cache nothing;
    const bool unknown_is_free = shape->contents.unknown_is_free;
    int32_t centre[3];
    measure(shape, shape->kept, centre);
    if (!earlier || !shares_boxes(shape, earlier->shape))
        earlier = &nothing;
    CW_TRY(cw_chunks_list(shape->kept, unknown_is_free,
                          earlier->shape ? earlier->shape->kept : &no_cells, &earlier->list, list,
                          error));
    if (list->count > 0)
        return cw_map_tree_build(shape, list, centre, earlier->shape, error);
    return unknown_is_free ? CW_OK : give_one_piece(shape, centre, error);
}

static void keep_cells(cw_shape *shape, cw_cells *cells, bool unknown_is_free)
{
    shape->kept = cells;
    shape->kept_bytes = cw_cells_bytes(cells);
    shape->tree.cells = unknown_is_free ? NULL : cells;
    shape->contents.kind = CW_SHAPE_MAP;
    shape->contents.count = cells->count;
    shape->contents.bricks = cw_cells_bricks(cells);
    shape->contents.cell_size = cells->size;
    shape->contents.unknown_is_free = unknown_is_free;
}

/* Makes a cache whose shape and list are empty. */
static cw_status begin(cw_map_cache **out, cw_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return CW_OUT_OF_MEMORY(error, "making a map's shape");
    return cw_shape_begin(0, &(*out)->shape, error);
}

cw_status cw_shape_of_bricks_again(cw_map_cache **cache, const cw_brick *bricks, size_t count,
                                   double cell_size, bool unknown_is_free, cw_shape **out,
                                   cw_error *error)
{
    *out = NULL;
    cw_cells *cells = cells_of(bricks, count, cell_size);
    if (!cells)
        return CW_OUT_OF_MEMORY(error, "making a map's shape");
    cw_map_cache *next;
    cw_status status = begin(&next, error);
    if (status == CW_OK) {
        keep_cells(next->shape, cells, unknown_is_free);
        status = fill(next->shape, *cache, &next->list, error);
        free(next->list.blocks);
        next->list.blocks = NULL;
    } else {
        free(cells);
    }
    cw_map_cache_destroy(status == CW_OK ? *cache : next);
    CW_TRY(status);
    *cache = next;
    cw_retain(&next->shape->references);
    return cw_shape_end(next->shape, CW_OK, out);
}

size_t cw_map_cache_bytes(const cw_map_cache *cache)
{
    cw_shape_info info = CW_SHAPE_INFO_INIT;
    if (cache)
        cw_shape_get_info(cache->shape, &info);
    return cache ? info.bytes + cache->list.count * sizeof(cw_chunk) : 0;
}

void cw_map_cache_destroy(cw_map_cache *cache)
{
    if (!cache)
        return;
    cw_shape_release(cache->shape);
    free(cache->list.chunks);
    free(cache);
}

cw_status cw_shape_of_bricks(const cw_brick *bricks, size_t count, double cell_size,
                             bool unknown_is_free, cw_shape **out, cw_error *error)
{
    cw_map_cache *cache = NULL;
    const cw_status status =
        cw_shape_of_bricks_again(&cache, bricks, count, cell_size, unknown_is_free, out, error);
    cw_map_cache_destroy(cache);
    return status;
}

static cw_status require_distinct(const cw_brick *sorted, size_t count, cw_error *error)
{
    for (size_t i = 1; i < count; i++)
        if (cw_bricks_compare(&sorted[i - 1], &sorted[i]) == 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the brick at (%d, %d, %d) is given twice",
                           sorted[i].at[0], sorted[i].at[1], sorted[i].at[2]);
    return CW_OK;
}

cw_status cw_shape_create_cells(const cw_brick *bricks, size_t count, double cell_size,
                                bool unknown_is_free, cw_shape **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!out || (!bricks && count > 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the bricks or the place for the shape is NULL");
    if (!(cell_size >= LEAST_CELL && cell_size <= LARGEST_CELL))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the cell size must be from %g to %g, and not %g",
                       LEAST_CELL, LARGEST_CELL, cell_size);
    for (size_t i = 0; i < 3 * count; i++)
        if (llabs(bricks[i / 3].at[i % 3]) >= CW_BRICK_RANGE)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "brick %zu is out of range", i / 3);
    cw_shape *shape;
    CW_TRY(cw_shape_of_bricks(bricks, count, cell_size, unknown_is_free, &shape, error));
    shape->imported = true;
    return cw_shape_end(
        shape, require_distinct(shape->contents.bricks, shape->contents.count, error), out);
}
