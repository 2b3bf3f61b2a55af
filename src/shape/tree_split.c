/* Repeated halving by the surface-area heuristic. Besides the three axes, items may be split by
 * size, so that a wall does not swell the box of the things that stand before it. */
#include "shape/tree_split.h"

#include <cglm/cglm.h>
#include <float.h>
#include <string.h>

enum {
    BINS = 16,
    KEYS = 4 /* the centre along each axis, and the size */
};

typedef struct bounds {
    vec4 low, high;
} bounds;

typedef struct group {
    uint32_t first, count;
    float weight;
} group;

typedef struct cut {
    int key;
    int bin; /* the last one on the low side */
    float cost;
} cut;

static const bounds EMPTY = {{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
                             {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void grow(bounds *b, bounds by)
{
    glm_vec4_minv(b->low, by.low, b->low);
    glm_vec4_maxv(b->high, by.high, b->high);
}

static bounds bounds_of(const cw_extent *item)
{
    return (bounds){{item->low[0], item->low[1], item->low[2], 0},
                    {item->high[0], item->high[1], item->high[2], 0}};
}

/* The surface of a box that is `skin` larger: what passes by has a size too. */
static float area_of(bounds b, float skin, float unit)
{
    vec4 size;
    glm_vec4_sub(b.high, b.low, size);
    glm_vec4_scale(size, unit, size);
    glm_vec4_adds(size, skin, size);
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static void keys_of(const cw_extent *item, vec4 keys)
{
    keys[3] = 0;
    for (int k = 0; k < 3; k++) {
        keys[k] = item->low[k] + item->high[k];
        keys[3] += item->high[k] - item->low[k];
    }
}

/* How keys map to bins. */
typedef struct binning {
    vec4 low, scale;
} binning;

static binning binning_of(const cw_extent *items, uint32_t count)
{
    bounds range = EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        vec4 keys;
        keys_of(&items[i], keys);
        glm_vec4_minv(range.low, keys, range.low);
        glm_vec4_maxv(range.high, keys, range.high);
    }
    binning b;
    for (int k = 0; k < KEYS; k++) {
        b.low[k] = range.low[k];
        b.scale[k] = (BINS - 0.01F) / glm_max(range.high[k] - range.low[k], 1e-30F);
    }
    return b;
}

static void bins_of(const cw_extent *item, binning *b, int bins[KEYS])
{
    vec4 keys;
    keys_of(item, keys);
    glm_vec4_sub(keys, b->low, keys);
    glm_vec4_mul(keys, b->scale, keys);
    for (int k = 0; k < KEYS; k++)
        bins[k] = (int)keys[k];
}

#define SKIN 0.05F

static void try_key(cut *best, int key, const bounds box[BINS], const uint32_t tally[BINS],
                    uint32_t count, float unit)
{
    float above[BINS];
    bounds side = EMPTY;
    uint32_t held = 0;
    float cost = 0;
    for (int bin = BINS - 1; bin > 0; bin--) {
        if (tally[bin] > 0) {
            grow(&side, box[bin]);
            held += tally[bin];
            cost = area_of(side, SKIN, unit) * (float)held;
        }
        above[bin - 1] = cost;
    }
    side = EMPTY;
    held = 0;
    for (int bin = 0; bin < BINS - 1; bin++) {
        if (tally[bin] == 0)
            continue;
        grow(&side, box[bin]);
        held += tally[bin];
        cost = area_of(side, SKIN, unit) * (float)held + above[bin];
        if (held < count && cost < best->cost)
            *best = (cut){key, bin, cost};
    }
}

/* Reorders the items and returns how many are on the low side. */
static uint32_t halve(cw_extent *items, uint32_t count, float unit)
{
    binning b = binning_of(items, count);
    bounds box[KEYS][BINS];
    uint32_t tally[KEYS][BINS] = {{0}};
    for (int i = 0; i < KEYS * BINS; i++)
        box[i / BINS][i % BINS] = EMPTY;
    int bins[KEYS];
    for (uint32_t i = 0; i < count; i++) {
        bins_of(&items[i], &b, bins);
        for (int k = 0; k < KEYS; k++) {
            grow(&box[k][bins[k]], bounds_of(&items[i]));
            tally[k][bins[k]]++;
        }
    }

    cut best = {-1, 0, FLT_MAX};
    for (int k = 0; k < KEYS; k++)
        try_key(&best, k, box[k], tally[k], count, unit);
    if (best.key < 0)
        return count / 2;

    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        bins_of(&items[i], &b, bins);
        const cw_extent item = items[i];
        items[i] = items[low];
        items[low] = item;
        low += bins[best.key] <= best.bin;
    }
    return low;
}

static bounds bounds_of_all(const cw_extent *items, uint32_t count)
{
    bounds all = EMPTY;
    for (uint32_t i = 0; i < count; i++)
        grow(&all, bounds_of(&items[i]));
    return all;
}

/* A group that fits one box is split only when no larger one is left. */
static group group_of(const cw_extent *items, uint32_t first, uint32_t count, float unit)
{
    const float area = area_of(bounds_of_all(items + first, count), SKIN, unit);
    const float weight = count > CW_TREE_WIDTH ? area * sqrtf((float)count) : area * 1e-3F;
    return (group){first, count, count > 1 ? weight : -1};
}

uint32_t cw_split(cw_extent *items, uint32_t count, bool evenly, uint32_t sizes[CW_TREE_WIDTH])
{
    if (evenly || count <= CW_TREE_WIDTH) {
        const uint32_t parts = count < CW_TREE_WIDTH ? count : CW_TREE_WIDTH;
        for (uint32_t i = 0; i < parts; i++)
            sizes[i] = (count + i) / parts;
        return parts;
    }

    bounds all = bounds_of_all(items, count);
    glm_vec4_sub(all.high, all.low, all.high);
    const float unit = 1 / glm_max(glm_vec3_max(all.high), 1e-30F);
    group groups[CW_TREE_WIDTH] = {{0, count, 0}};
    for (uint32_t made = 1; made < CW_TREE_WIDTH; made++) {
        uint32_t pick = 0;
        for (uint32_t i = 1; i < made; i++)
            pick = groups[i].weight > groups[pick].weight ? i : pick;
        const group whole = groups[pick];
        const uint32_t low = halve(items + whole.first, whole.count, unit);
        memmove(&groups[pick + 1], &groups[pick], (made - pick) * sizeof *groups);
        groups[pick] = group_of(items, whole.first, low, unit);
        groups[pick + 1] = group_of(items, whole.first + low, whole.count - low, unit);
    }
    for (uint32_t i = 0; i < CW_TREE_WIDTH; i++)
        sizes[i] = groups[i].count;
    return CW_TREE_WIDTH;
}
