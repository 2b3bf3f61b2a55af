/* A radix sort by Morton key. A group is halved at the highest bit in which its keys differ. One
 * whose keys are all the same is sorted again on a grid of its own, so a stray point far from the
 * rest does no harm. */
#define CW_DOUBLE
#include "shape/cloud_order.h"

#include "base/array.h"
#include "math/morton.h"

#include <stdlib.h>
#include <string.h>

enum {
    AXIS_BITS = 10, /* also the bits of a digit, so a key has three digits */
    CELLS = 1 << AXIS_BITS,
    /* From here down, halves are even. Eight to the seventh patches hold more than a shape can. */
    FREE_DEPTH = CW_TREE_DEPTH - 11
};

typedef struct entry {
    uint32_t key, sphere;
} entry;

typedef struct range {
    uint32_t first, count;
} range;

typedef struct sorter {
    const cw_spheres *spheres;
    entry *entries, *spare;
    uint32_t spread[CELLS];
    cw_cloud_order *out;
    size_t capacity; /* of its sizes */
} sorter;

static uint32_t digit_of(uint32_t key, int digit)
{
    return key >> digit * AXIS_BITS & (CELLS - 1);
}

/* `starts` comes in as the count of each digit. */
static void sort_by_digit(const entry *from, entry *to, uint32_t count, int digit,
                          uint32_t starts[CELLS])
{
    for (uint32_t i = 0, sum = 0; i < CELLS; i++) {
        sum += starts[i];
        starts[i] = sum - starts[i];
    }
    for (const entry *e = from; e < from + count; e++)
        to[starts[digit_of(e->key, digit)]++] = *e;
}

/* Sorts on a grid of cubes over a box that holds the centres, unless that is a point. */
static void sort(sorter *s, range r, const double lower[3], const double upper[3])
{
    const double side = fmax(fmax(upper[0] - lower[0], upper[1] - lower[1]), upper[2] - lower[2]);
    const double scale = (CELLS - 0.5) / side;
    if (!isfinite(scale))
        return;
    entry *entries = s->entries + r.first, *spare = s->spare + r.first;
    uint32_t tally[3][CELLS] = {{0}};
    for (uint32_t i = 0; i < r.count; i++) {
        double centre[3];
        spheres_centre(s->spheres, entries[i].sphere, centre);
        uint32_t key = 0;
        for (int k = 0; k < 3; k++)
            key |= s->spread[(int)((centre[k] - lower[k]) * scale)] << k;
        spare[i] = (entry){key, entries[i].sphere};
        for (int digit = 0; digit < 3; digit++)
            tally[digit][digit_of(key, digit)]++;
    }
    sort_by_digit(spare, entries, r.count, 0, tally[0]);
    sort_by_digit(entries, spare, r.count, 1, tally[1]);
    sort_by_digit(spare, entries, r.count, 2, tally[2]);
}

static void sort_finer(sorter *s, range r)
{
    double lower[3] = {INFINITY, INFINITY, INFINITY}, upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = r.first; i < r.first + r.count; i++) {
        double centre[3];
        spheres_centre(s->spheres, s->entries[i].sphere, centre);
        for (int k = 0; k < 3; k++) {
            lower[k] = real_min(lower[k], centre[k]);
            upper[k] = real_max(upper[k], centre[k]);
        }
    }
    sort(s, r, lower, upper);
}

/* Returns how many are in the first half. */
static uint32_t halve(sorter *s, range r)
{
    const entry *entries = s->entries + r.first;
    if (entries[0].key == entries[r.count - 1].key)
        sort_finer(s, r);
    const uint32_t differ = entries[0].key ^ entries[r.count - 1].key;
    if (differ == 0)
        return r.count / 2;
    const uint32_t bit = 1U << (31 - __builtin_clz(differ));
    uint32_t last_low = 0;
    for (uint32_t left = r.count; left > 1; left -= left / 2)
        last_low += entries[last_low + left / 2].key & bit ? 0 : left / 2;
    return last_low + 1;
}

/* Halves the largest part until there are enough, or all are patches. */
static uint32_t split(sorter *s, range whole, bool evenly, range parts[CW_TREE_WIDTH])
{
    parts[0] = whole;
    for (uint32_t made = 1; made < CW_TREE_WIDTH; made++) {
        uint32_t pick = 0;
        for (uint32_t i = 1; i < made; i++)
            pick = parts[i].count > parts[pick].count ? i : pick;
        const range r = parts[pick];
        if (r.count <= CW_PATCH)
            return made;
        const uint32_t low = evenly ? r.count / 2 : halve(s, r);
        memmove(&parts[pick + 1], &parts[pick], (made - pick) * sizeof *parts);
        parts[pick].count = low;
        parts[pick + 1] = (range){r.first + low, r.count - low};
    }
    return CW_TREE_WIDTH;
}

static bool list_groups(sorter *s, const range *groups, uint32_t count, int depth)
{
    cw_cloud_order *out = s->out;
    uint32_t *sizes =
        cw_room_for(out->sizes, &s->capacity, out->group_count + count, sizeof *sizes);
    if (!sizes)
        return false;
    out->sizes = sizes;
    for (uint32_t i = 0; i < count; i++)
        sizes[out->group_count++] = groups[i].count;
    for (uint32_t i = 0; i < count; i++) {
        range parts[CW_TREE_WIDTH];
        if (groups[i].count > CW_PATCH &&
            !list_groups(s, parts, split(s, groups[i], depth >= FREE_DEPTH, parts), depth + 1))
            return false;
    }
    return true;
}

bool cw_cloud_order_make(const cw_spheres *spheres, uint32_t count, const double lower[3],
                         const double upper[3], void *scratch, cw_cloud_order *out)
{
    *out = (cw_cloud_order){.spheres = malloc(count * sizeof *out->spheres)};
    if (!out->spheres)
        return false;
    entry *entries = scratch;
    sorter s = {.spheres = spheres, .entries = entries, .spare = entries + count, .out = out};
    for (uint32_t i = 0; i < CELLS; i++)
        s.spread[i] = (uint32_t)morton_spread(i);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (entry){0, i};
    const range whole = {0, count};
    sort(&s, whole, lower, upper);
    if (!list_groups(&s, &whole, 1, 0))
        return false;
    for (uint32_t i = 0; i < count; i++)
        out->spheres[i] = entries[i].sphere;
    return true;
}
