/* Node n holds a range of the points. Its children, 2n and 2n + 1, hold the halves on either side
 * of the median along the range's longest axis. */
#include "io/cloud/kd_tree.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAF_POINTS = 24,
    AXIS_SAMPLES = 32,
    GUESSES = 2,
    MAX_CANDIDATES = 2 * CW_NEIGHBOURS + LEAF_POINTS
};

#define GUESS_GROWTH 1.5 /* of a squared distance */

typedef struct cw_kd_split {
    double at;
    int axis;
} cw_kd_split;

/* Gathers the points within a limit, and tightens that whenever it has too many. */
typedef struct search {
    const cw_kd_tree *tree;
    const double *from;
    bool gathers; /* if not, it only lowers the limit to the nearest point */
    uint32_t skipped;
    double limit, enough; /* squared distances; it stops once the first is within the second */
    uint32_t count, index[MAX_CANDIDATES];
    double squared[MAX_CANDIDATES];
} search;

static int longest_axis(const cw_kd_point *points, uint32_t count)
{
    double length[3];
    for (int k = 0; k < 3; k++) {
        double low = points->at[k], high = low;
        for (uint32_t i = 0; i < count; i += 1 + count / AXIS_SAMPLES) {
            low = points[i].at[k] < low ? points[i].at[k] : low;
            high = points[i].at[k] > high ? points[i].at[k] : high;
        }
        length[k] = high - low;
    }
    const int longer = length[1] > length[0];
    return length[2] > length[longer] ? 2 : longer;
}

/* Quickselect. The pivots are scattered, so that no regular order of the points makes it slow. */
static void partition_at_median(cw_kd_point *points, uint32_t count, int axis)
{
    const int64_t median = count / 2;
    uint32_t state = count;
    for (int64_t low = 0, high = count - 1; low < high;) {
        state = state * 1664525U + 1013904223U;
        const double pivot = points[low + (((high - low + 1) * state) >> 32)].at[axis];
        int64_t i = low, j = high;
        while (i <= j) {
            while (points[i].at[axis] < pivot)
                i++;
            while (points[j].at[axis] > pivot)
                j--;
            if (i > j)
                break;
            const cw_kd_point swapped = points[i];
            points[i++] = points[j];
            points[j--] = swapped;
        }
        low = j < median ? i : low;
        high = median < i ? j : high;
    }
}

static void split(cw_kd_tree *tree, size_t node, uint32_t first, uint32_t count)
{
    if (count <= LEAF_POINTS)
        return;
    cw_kd_point *points = tree->points + first;
    const int axis = longest_axis(points, count);
    partition_at_median(points, count, axis);
    tree->splits[node] = (cw_kd_split){points[count / 2].at[axis], axis};
    split(tree, 2 * node, first, count / 2);
    split(tree, 2 * node + 1, first + count / 2, count - count / 2);
}

bool cw_kd_tree_build(cw_kd_tree *tree)
{
    size_t leaves = 1;
    while (leaves * LEAF_POINTS < tree->count)
        leaves *= 2;
    tree->splits = malloc(leaves * sizeof *tree->splits);
    if (tree->splits)
        split(tree, 1, 0, tree->count);
    return tree->splits;
}

void cw_kd_tree_free(cw_kd_tree *tree)
{
    free(tree->points);
    free(tree->splits);
}

/* Sorts by counting, which has no branches to mispredict. A key is the leading bits of a distance,
 * then the position, which breaks ties. */
static void keep_nearest(search *query)
{
    const uint32_t count = query->count, padded = (count + 7) / 8 * 8;
    int32_t keys[MAX_CANDIDATES];
    uint32_t index[MAX_CANDIDATES];
    double squared[MAX_CANDIDATES], farthest = DBL_MIN;
    for (uint32_t i = 0; i < count; i++) {
        index[i] = query->index[i];
        squared[i] = query->squared[i];
        farthest = squared[i] > farthest ? squared[i] : farthest;
    }
    for (uint32_t i = 0; i < padded; i++)
        keys[i] =
            i < count ? (int32_t)(squared[i] / farthest * 0x1p24) * 64 + (int32_t)i : INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t j = 0; j < padded; j++)
            rank += keys[j] < keys[i];
        query->index[rank] = index[i];
        query->squared[rank] = squared[i];
    }
    if (count < CW_NEIGHBOURS)
        return;
    query->count = CW_NEIGHBOURS;
    query->limit = query->squared[CW_NEIGHBOURS - 1];
}

static void search_leaf(search *query, uint32_t first, uint32_t count)
{
    const double *from = query->from;
    double limit = query->limit;
    uint32_t found = query->count;
    for (uint32_t i = first; i < first + count; i++) {
        const double *to = query->tree->points[i].at;
        const double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
        const double squared = x * x + y * y + z * z;
        if (!query->gathers) {
            limit = squared < limit ? squared : limit;
            continue;
        }
        query->index[found] = i;
        query->squared[found] = squared;
        found += (squared < limit) & (i != query->skipped);
    }
    query->limit = limit;
    query->count = found;
    if (found > MAX_CANDIDATES - LEAF_POINTS)
        keep_nearest(query);
}

/* `outside` is how far the query lies outside the node along each axis, squared. */
static void search_node(search *query, size_t node, uint32_t first, uint32_t count,
                        double outside[3])
{
    if (count <= LEAF_POINTS) {
        search_leaf(query, first, count);
        return;
    }
    const cw_kd_split plane = query->tree->splits[node];
    const double beyond = query->from[plane.axis] - plane.at, before = outside[plane.axis];
    const uint32_t firsts[] = {first, first + count / 2}, counts[] = {count / 2, count - count / 2};
    const int side = beyond >= 0;
    search_node(query, 2 * node + side, firsts[side], counts[side], outside);
    outside[plane.axis] = beyond * beyond;
    if (outside[0] + outside[1] + outside[2] < query->limit && query->limit > query->enough)
        search_node(query, 2 * node + !side, firsts[!side], counts[!side], outside);
    outside[plane.axis] = before;
}

static void run(search *query, double limit)
{
    query->limit = limit;
    query->count = 0;
    search_node(query, 1, 0, query->tree->count, (double[3]){0});
}

void cw_kd_tree_neighbours(const cw_kd_tree *tree, uint32_t index, cw_neighbours *found)
{
    search query = {
        .tree = tree, .from = tree->points[index].at, .gathers = true, .skipped = index};
    double guess = found->count ? found->squared[found->count - 1] : INFINITY;
    for (int tries = 0; query.count < CW_NEIGHBOURS && tries <= GUESSES; tries++) {
        guess *= GUESS_GROWTH;
        run(&query, tries < GUESSES ? guess : INFINITY);
    }
    keep_nearest(&query);
    found->count = query.count;
    memcpy(found->index, query.index, sizeof found->index);
    memcpy(found->squared, query.squared, sizeof found->squared);
}

double cw_kd_tree_distance(const cw_kd_tree *tree, const double from[3], double least)
{
    search query = {.tree = tree, .from = from, .enough = least * least};
    run(&query, INFINITY);
    return query.limit > query.enough ? sqrt(query.limit) : least;
}
