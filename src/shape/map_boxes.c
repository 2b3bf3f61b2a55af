/* A robot that starts in free cells can leave them only through a face of one. So the pieces are
 * the cells that are not free but have a free neighbour, merged into blocks, and the start is
 * looked up in the cells themselves. */
#include "shape/map_boxes.h"

#include <string.h>

#define FIRST_COLUMN 0x0101010101010101U /* the cells of a layer with x = 0 */
#define LAST_COLUMN (FIRST_COLUMN << (CW_BRICK - 1))
#define LAST_ROW_SHIFT (CW_BRICK * (CW_BRICK - 1))

enum {
    SIDES = 6, /* side 2k is towards lower indices along axis k, and 2k + 1 towards higher */
    SPAN = CW_CHUNK + 2 /* a chunk, and a brick at each end */
};

static const cw_brick NO_BRICK;

/* Grows a block from one cell along x, y and z in turn, and returns its cells in a layer. */
static uint64_t grow(const uint64_t allowed[CW_BRICK], const int low[3], int high[3])
{
    const uint64_t layer = allowed[low[2]];
    const uint64_t own_row = layer >> low[1] * CW_BRICK & UINT8_MAX;
    high[0] = low[0] + __builtin_ctzll(~(own_row >> low[0]));
    const uint64_t columns = ((1U << high[0]) - (1U << low[0])) * FIRST_COLUMN << low[1] * CW_BRICK;
    const uint64_t missing = columns & ~layer;
    high[1] = missing ? __builtin_ctzll(missing) / CW_BRICK : CW_BRICK;
    const uint64_t cells = columns & UINT64_MAX >> (CW_BRICK - high[1]) * CW_BRICK;
    while (high[2] < CW_BRICK && (allowed[high[2]] & cells) == cells)
        high[2]++;
    return cells;
}

/* Writes few blocks that together cover the `needed` cells of the brick at `at` and only `allowed`
 * ones, which include those. Returns how many: no more than there are needed cells. */
static size_t cover(const int32_t at[3], const uint64_t needed[CW_BRICK],
                    const uint64_t allowed[CW_BRICK], cw_piece_kind kind, cw_block *blocks)
{
    uint64_t left[CW_BRICK];
    memcpy(left, needed, sizeof left);
    size_t count = 0;
    for (int z = 0; z < CW_BRICK; z++)
        while (left[z]) {
            const int bit = __builtin_ctzll(left[z]);
            int low[3] = {bit % CW_BRICK, bit / CW_BRICK, z};
            int high[3] = {low[0] + 1, low[1] + 1, z + 1};
            const uint64_t cells = grow(allowed, low, high);
            for (int layer = z; layer < high[2]; layer++)
                left[layer] &= ~cells;
            cw_block *block = &blocks[count++];
            block->kind = kind;
            for (int k = 0; k < 3; k++) {
                block->low[k] = at[k] * CW_BRICK + low[k];
                block->high[k] = at[k] * CW_BRICK + high[k];
            }
        }
    return count;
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

static size_t cover_occupied(const cw_brick *brick, cw_block *blocks)
{
    return cover(brick->at, brick->occupied, brick->occupied, CW_PIECE_OCCUPIED, blocks);
}

/* A missing brick is covered whole. */
static size_t wall_in(const int32_t at[3], const cw_brick *brick,
                      const cw_brick *const around[SIDES], cw_block *blocks)
{
    uint64_t unknown[CW_BRICK];
    uint64_t near_unknown[CW_BRICK];
    uint64_t near_occupied[CW_BRICK];
    for (int z = 0; z < CW_BRICK; z++) {
        const uint64_t near = beside_free(brick, around, z);
        unknown[z] = ~(brick->free[z] | brick->occupied[z]);
        near_unknown[z] = near & unknown[z];
        near_occupied[z] = near & brick->occupied[z];
    }
    if (brick == &NO_BRICK)
        return cw_any_cell(near_unknown) ? cover(at, unknown, unknown, CW_PIECE_UNKNOWN, blocks)
                                         : 0;
    const size_t count = cover(at, near_occupied, brick->occupied, CW_PIECE_OCCUPIED, blocks);
    return count + cover(at, near_unknown, unknown, CW_PIECE_UNKNOWN, blocks + count);
}

/* Finds the bricks from `at` on along x. */
static void find_row(const cw_cells *cells, const int32_t at[3], const cw_brick *row[SPAN])
{
    const uint64_t key = cw_brick_key(at);
    const cw_brick *next = cw_cells_bricks(cells);
    const cw_brick *end = next + cells->count;
    for (size_t left = cells->count; left > 1; left -= left / 2)
        next += cw_brick_key(next[left / 2].at) < key ? left / 2 : 0;
    next += next < end && cw_brick_key(next->at) < key;
    for (int x = 0; x < SPAN; x++)
        row[x] = next < end && cw_brick_key(next->at) == key + x ? next++ : &NO_BRICK;
}

size_t cw_blocks_of_chunk(const cw_cells *cells, const int32_t corner[3], bool unknown_is_free,
                          cw_block *blocks)
{
    const cw_brick *grid[SPAN][SPAN][SPAN];
    for (int z = 0; z < SPAN; z++)
        for (int y = 0; y < SPAN; y++)
            if (z % (SPAN - 1) != 0 || y % (SPAN - 1) != 0) /* the others share no face */
                find_row(cells,
                         (const int32_t[3]){corner[0] - 1, corner[1] - 1 + y, corner[2] - 1 + z},
                         grid[z][y]);
    size_t count = 0;
    for (int z = 1; z <= CW_CHUNK; z++)
        for (int y = 1; y <= CW_CHUNK; y++)
            for (int x = 1; x <= CW_CHUNK; x++) {
                const int32_t at[3] = {corner[0] - 1 + x, corner[1] - 1 + y, corner[2] - 1 + z};
                const cw_brick *const around[SIDES] = {grid[z][y][x - 1], grid[z][y][x + 1],
                                                       grid[z][y - 1][x], grid[z][y + 1][x],
                                                       grid[z - 1][y][x], grid[z + 1][y][x]};
                count += unknown_is_free ? cover_occupied(grid[z][y][x], blocks + count)
                                         : wall_in(at, grid[z][y][x], around, blocks + count);
            }
    return count;
}

bool cw_faces_differ(const cw_brick *a, const cw_brick *b, int axis, bool upper)
{
    const int last = upper ? CW_BRICK - 1 : 0;
    if (axis == 2)
        return a->free[last] != b->free[last];
    uint64_t differ = 0;
    for (int z = 0; z < CW_BRICK; z++)
        differ |= a->free[z] ^ b->free[z];
    return differ & (axis == 0 ? FIRST_COLUMN << last : (uint64_t)UINT8_MAX << last * CW_BRICK);
}
