#include "shape/map_boxes.h"

#include "base/fail.h"
#include "math/real.h"

#include <stdlib.h>
#include <string.h>

static bool holds(uint64_t layer, uint64_t cells)
{
    return (layer & cells) == cells;
}

/* Grows a block from one cell along x, y and z in turn, and returns its cells in a layer. */
static uint64_t grow(const uint64_t allowed[CW_BRICK], const int low[3], int high[3])
{
    const uint64_t layer = allowed[low[2]];
    uint64_t row = (uint64_t)1 << (low[1] * CW_BRICK + low[0]);
    for (; high[0] < CW_BRICK && holds(layer, row << 1); high[0]++)
        row |= row << 1;
    uint64_t cells = row;
    for (; high[1] < CW_BRICK && holds(layer, row << CW_BRICK); high[1]++)
        cells |= row <<= CW_BRICK;
    while (high[2] < CW_BRICK && holds(allowed[high[2]], cells))
        high[2]++;
    return cells;
}

size_t cw_blocks_cover(const int32_t at[3], const uint64_t needed[CW_BRICK],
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

/* Puts two zeros after each of the 21 low bits. */
static uint64_t spread_bits(uint64_t bits)
{
    bits &= 0x1fffff;
    bits = (bits | bits << 32) & 0x1f00000000ffff;
    bits = (bits | bits << 16) & 0x1f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

typedef struct range {
    cw_block *first;
    size_t count;
} range;

/* Splits the blocks at the highest bit in which their Morton keys differ. */
static size_t halve(range r)
{
    uint64_t differ = 0;
    for (size_t i = 1; i < r.count; i++)
        differ |= r.first[i].key ^ r.first[0].key;
    if (differ == 0)
        return r.count / 2;
    const uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(differ));
    size_t low = 0;
    for (size_t i = 0; i < r.count; i++)
        if (!(r.first[i].key & bit)) {
            const cw_block block = r.first[i];
            r.first[i] = r.first[low];
            r.first[low++] = block;
        }
    return low;
}

/* Three rounds of halving use up three of the keys' 63 bits, and few blocks share a key, so no tree
 * is too deep. Groups that are left over are then halved too, the largest first, to fill the box.
 */
static uint32_t split(range whole, range parts[CW_TREE_WIDTH])
{
    int rounds[CW_TREE_WIDTH] = {0};
    uint32_t made = 1;
    parts[0] = whole;
    for (; made < CW_TREE_WIDTH && made < whole.count; made++) {
        uint32_t pick = 0;
        size_t most = 0;
        for (uint32_t i = 0; i < made; i++) {
            const bool owed = rounds[i] < 3 && parts[i].count > CW_TREE_WIDTH;
            const size_t weight = parts[i].count + (owed ? whole.count * (3 - rounds[i]) : 0);
            pick = weight > most ? i : pick;
            most = weight > most ? weight : most;
        }
        const size_t low = halve(parts[pick]);
        parts[made] = (range){parts[pick].first + low, parts[pick].count - low};
        parts[pick].count = low;
        rounds[made] = ++rounds[pick];
    }
    return made;
}

typedef struct builder {
    const cw_block *blocks;
    const int32_t *centre;
    double cell_size;
    cw_box *boxes;
    uint32_t used;
    double radius;
} builder;

/* The axes are exact, so only the centre and the half sizes are rounded, each once. */
static void enclose(builder *b, cw_box *box, const cw_block *all)
{
    int order[3] = {0, 1, 2};
    double squared = 0;
    double half[3];
    for (int k = 0; k < 3; k++) {
        const double middle = (all->low[k] + all->high[k] - 2.0 * b->centre[k]) * b->cell_size / 2;
        half[k] = (all->high[k] - all->low[k]) * b->cell_size / 2;
        half[k] += 4 * CW_FLOAT_ROUNDOFF * (half[k] + fabs(middle));
        box->centre[k] = (float)middle;
        squared += (half[k] + fabs(middle)) * (half[k] + fabs(middle));
        for (int i = k; i > 0 && half[k] > half[order[i - 1]]; i--) {
            order[i] = order[i - 1];
            order[i - 1] = k;
        }
    }
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            box->side[i].axis[k] = (float)(k == order[i]);
        box->side[i].half = (float)half[order[i]];
    }
    b->radius = fmax(b->radius, sqrt(squared) * (1 + 4 * CW_FLOAT_ROUNDOFF));
}

/* Returns the block round all of them. */
static cw_block build(builder *b, cw_box *box, range r)
{
    cw_block all = r.first[0];
    box->below = (uint32_t)(r.first - b->blocks) << CW_COUNT_BITS;
    if (r.count > 1) {
        range parts[CW_TREE_WIDTH];
        const uint32_t children = split(r, parts);
        const uint32_t first = b->used;
        b->used += children;
        box->below = first << CW_COUNT_BITS | children;
        for (uint32_t i = 0; i < children; i++) {
            const cw_block part = build(b, b->boxes + first + i, parts[i]);
            for (int k = 0; k < 3; k++) {
                all.low[k] = part.low[k] < all.low[k] ? part.low[k] : all.low[k];
                all.high[k] = part.high[k] > all.high[k] ? part.high[k] : all.high[k];
            }
        }
    }
    enclose(b, box, &all);
    return all;
}

cw_status cw_blocks_build_tree(cw_block *blocks, size_t count, const int32_t centre[3],
                               double cell_size, cw_boxes *out, cw_error *error)
{
    builder b = {blocks, centre, cell_size, NULL, 1, 0};
    b.boxes = aligned_alloc(sizeof(cw_box), (2 * count + CW_TREE_WIDTH) * sizeof(cw_box));
    if (!b.boxes)
        return CW_OUT_OF_MEMORY(error, "building a map's tree");
    for (cw_block *block = blocks; block < blocks + count; block++) {
        block->key = 0;
        for (int k = 0; k < 3; k++) {
            const int32_t twice =
                block->low[k] + block->high[k] - 1 + 2 * CW_BRICK * CW_BRICK_RANGE;
            block->key |= spread_bits((uint64_t)twice / 2) << k;
        }
    }
    build(&b, b.boxes, (range){blocks, count});
    memset(b.boxes + b.used, 0, (CW_TREE_WIDTH - 1) * sizeof(cw_box));
    *out = (cw_boxes){b.boxes, b.used + CW_TREE_WIDTH - 1, b.radius};
    return CW_OK;
}
