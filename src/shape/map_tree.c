#include "shape/map_tree.h"

#include "base/fail.h"
#include "math/morton.h"
#include "shape/map_sort.h"

#include <stdlib.h>
#include <string.h>

typedef struct range {
    const cw_keyed *first;
    size_t count;
} range;

/* Splits sorted items at the highest bit in which their Morton keys differ. */
static size_t halve(range r)
{
    const uint64_t differ = r.first[0].key ^ r.first[r.count - 1].key;
    if (differ == 0)
        return r.count / 2;
    const uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(differ));
    size_t last_low = 0;
    for (size_t left = r.count; left > 1; left -= left / 2)
        last_low += r.first[last_low + left / 2].key & bit ? 0 : left / 2;
    return last_low + 1;
}

/* Three rounds of halving use up three of the keys' 63 bits, and few blocks share a key, so no tree
 * is too deep. Groups that are left over are then halved too, the largest first, to fill the box.
 */
static uint32_t split(range whole, range parts[CW_TREE_WIDTH])
{
    if (whole.count <= CW_TREE_WIDTH) {
        for (size_t i = 0; i < whole.count; i++)
            parts[i] = (range){whole.first + i, 1};
        return (uint32_t)whole.count;
    }
    int rounds[CW_TREE_WIDTH] = {0};
    uint32_t made = 1;
    parts[0] = whole;
    for (; made < CW_TREE_WIDTH; made++) {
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
    const cw_chunk_list *list;
    cw_tree earlier;
    const int32_t *centre;
    double cell_size;
    cw_box *boxes;
    cw_piece *pieces;
    uint32_t box_count, piece_count;
    cw_keyed *spare; /* for sorting one chunk's blocks */
} builder;

static double middle_of(const builder *b, const cw_block *all, int k)
{
    return (all->low[k] + all->high[k] - 2 * b->centre[k]) * (b->cell_size / 2);
}

/* The axes are exact, so only the centre and the half sizes are rounded, each once. */
static double half_of(const builder *b, const cw_block *all, int k)
{
    const double half = (all->high[k] - all->low[k]) * (b->cell_size / 2);
    return half + 4 * CW_FLOAT_ROUNDOFF * (half + fabs(middle_of(b, all, k)));
}

/* The longest side comes first. */
static void enclose(const builder *b, cw_box *box, const cw_block *all)
{
    const int32_t x = all->high[0] - all->low[0];
    const int32_t y = all->high[1] - all->low[1];
    const int32_t z = all->high[2] - all->low[2];
    const int place[3] = {(y > x) + (z > x), (x >= y) + (z > y), (x >= z) + (y >= z)};
    memset(box->side, 0, sizeof box->side);
    for (int k = 0; k < 3; k++) {
        box->centre[k] = (float)middle_of(b, all, k);
        box->side[place[k]].axis[k] = 1;
        box->side[place[k]].half = (float)half_of(b, all, k);
    }
}

/* Padding grows with the distance from the centre, so no box reaches farther than the root. */
static double radius_of(const builder *b, const cw_block *all)
{
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        const double extent = half_of(b, all, k) + fabs(middle_of(b, all, k));
        squared += extent * extent;
    }
    return sqrt(squared) * (1 + 4 * CW_FLOAT_ROUNDOFF);
}

static void widen(cw_block *all, const cw_block *part)
{
    for (int k = 0; k < 3; k++) {
        all->low[k] = part->low[k] < all->low[k] ? part->low[k] : all->low[k];
        all->high[k] = part->high[k] > all->high[k] ? part->high[k] : all->high[k];
    }
}

/* Fills in the box of one item, and returns the block round that. */
typedef const cw_block *leaf_fn(builder *b, cw_box *box, size_t item);

/* Returns the block round all the items. */
static cw_block build(builder *b, cw_box *box, range r, leaf_fn *leaf)
{
    if (r.count == 1)
        return *leaf(b, box, r.first->item);
    range parts[CW_TREE_WIDTH] = {r};
    const uint32_t children = split(r, parts);
    const uint32_t first = b->box_count;
    b->box_count += children;
    box->below = first << CW_COUNT_BITS | children;
    cw_block all = build(b, b->boxes + first, parts[0], leaf);
    for (uint32_t i = 1; i < children; i++) {
        const cw_block part = build(b, b->boxes + first + i, parts[i], leaf);
        widen(&all, &part);
    }
    enclose(b, box, &all);
    return all;
}

static const cw_block *place_block(builder *b, cw_box *box, size_t item)
{
    const cw_block *block = &b->list->blocks[item];
    box->below = b->piece_count << CW_COUNT_BITS;
    enclose(b, box, block);
    cw_piece *piece = memset(&b->pieces[b->piece_count++], 0, sizeof *piece);
    piece->kind = block->kind;
    piece->source = CW_NO_INDEX;
    for (int k = 0; k < 3; k++) {
        piece->centre[k] = (block->low[k] + block->high[k]) * (b->cell_size / 2);
        piece->vertex[k][k] = (block->high[k] - block->low[k]) * (b->cell_size / 2);
    }
    return block;
}

static cw_block build_chunk(builder *b, cw_box *root, const cw_chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->piece_count; i++) {
        const cw_block *block = &b->list->blocks[chunk->first_piece + i];
        uint64_t key = 0;
        for (int k = 0; k < 3; k++) {
            const int32_t twice =
                block->low[k] + block->high[k] - 1 - 2 * CW_BRICK * chunk->corner[k];
            key |= morton_spread((uint64_t)twice / 2) << k;
        }
        b->spare[i] = (cw_keyed){key, chunk->first_piece + i};
    }
    const range all = {cw_sort_by_key(b->spare, chunk->piece_count), chunk->piece_count};
    return build(b, root, all, place_block);
}

/* The shifts wrap round when they are negative. */
static void copy_chunk(builder *b, cw_box *root, const cw_chunk *chunk)
{
    const uint32_t box_shift = (b->box_count - chunk->first_box) << CW_COUNT_BITS;
    const uint32_t piece_shift = (b->piece_count - chunk->first_piece) << CW_COUNT_BITS;
    for (uint32_t i = 0; i <= chunk->box_count; i++) {
        const cw_box *from = &b->earlier.boxes[i ? chunk->first_box + i - 1 : chunk->root];
        cw_box *to = i ? &b->boxes[b->box_count++] : root;
        *to = *from;
        to->below = from->below + (box_count(from) ? box_shift : piece_shift);
    }
    memcpy(b->pieces + b->piece_count, b->earlier.pieces + chunk->first_piece,
           chunk->piece_count * sizeof *b->pieces);
    b->piece_count += chunk->piece_count;
}

static const cw_block *place_chunk(builder *b, cw_box *box, size_t item)
{
    cw_chunk *chunk = &b->list->chunks[item];
    const uint32_t first_box = b->box_count;
    const uint32_t first_piece = b->piece_count;
    if (chunk->changed)
        chunk->bounds = build_chunk(b, box, chunk);
    else
        copy_chunk(b, box, chunk);
    chunk->changed = false;
    chunk->first_piece = first_piece;
    chunk->root = (uint32_t)(box - b->boxes);
    chunk->first_box = first_box;
    chunk->box_count = b->box_count - first_box;
    return &chunk->bounds;
}

/* Keys count from the lowest corner, so that they are short. */
static range sort_chunks(const cw_chunk_list *list, cw_keyed *entries)
{
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < list->count; i++)
        for (int k = 0; k < 3; k++)
            low[k] = list->chunks[i].corner[k] < low[k] ? list->chunks[i].corner[k] : low[k];
    for (size_t i = 0; i < list->count; i++) {
        uint64_t key = 0;
        for (int k = 0; k < 3; k++)
            key |= morton_spread((uint64_t)(list->chunks[i].corner[k] - low[k]) / CW_CHUNK) << k;
        entries[i] = (cw_keyed){key, i};
    }
    return (range){cw_sort_by_key(entries, list->count), list->count};
}

cw_status cw_map_tree_build(cw_shape *shape, const cw_chunk_list *list, const int32_t centre[3],
                            const cw_shape *earlier, cw_error *error)
{
    builder b = {.list = list,
                 .earlier = earlier ? earlier->tree : (cw_tree){0},
                 .centre = centre,
                 .cell_size = shape->contents.cell_size,
                 .box_count = 1};
    b.boxes =
        aligned_alloc(sizeof(cw_box), (2 * list->piece_count + CW_TREE_WIDTH) * sizeof(cw_box));
    b.pieces = malloc(list->piece_count * sizeof *b.pieces);
    cw_keyed *entries = malloc(2 * (list->count + CW_CHUNK_CELLS) * sizeof *entries);
    if (!b.boxes || !b.pieces || !entries) {
        free(b.boxes);
        free(b.pieces);
        free(entries);
        return CW_OUT_OF_MEMORY(error, "building a map's tree");
    }
    b.spare = entries + 2 * list->count;
    const cw_block all = build(&b, b.boxes, sort_chunks(list, entries), place_chunk);
    free(entries);
    memset(b.boxes + b.box_count, 0, (CW_TREE_WIDTH - 1) * sizeof(cw_box));
    cw_shape_take_boxes(shape,
                        &(cw_boxes){b.boxes, b.box_count + CW_TREE_WIDTH - 1, radius_of(&b, &all)});
    shape->tree.pieces = b.pieces;
    shape->piece_count = b.piece_count;
    return CW_OK;
}
