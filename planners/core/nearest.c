/* Nearest neighbours: a k-d tree that grows a state at a time.
 *
 * Each state becomes a key of floats, scaled so that the space's extent is 1: first the plain
 * numbers and angles, then the quaternions. Each cell keeps the tight box of the keys below it, and
 * the search prunes by those boxes alone, so how cells are split affects only its speed. */
#include "base/array.h"
#include "planners/core/space.h"

#include <clearway/plugin.h>

#include <math.h>
#include <string.h>

enum {
    BUCKET = 32
};

typedef struct cell {
    uint32_t children; /* the first of two cells in a row; 0 in a leaf */
    uint32_t bucket;   /* of a leaf */
    uint32_t count;    /* of the keys below */
    uint32_t axis;
    float split;
    float box[]; /* the lower corner, then the upper */
} cell;

typedef struct bucket {
    uint32_t numbers[BUCKET];
    float keys[][BUCKET]; /* by axis, so that the compiler can use vectors */
} bucket;

typedef struct pool {
    char *items;
    size_t item_size;
    size_t count;
    size_t capacity;
} pool;

struct cw_nearest {
    const cw_space *space;
    double scale;
    size_t scalars; /* axes before the quaternions */
    pool cells;
    pool buckets;
    float *periods; /* of each scalar axis; infinite unless it is an angle */
    float key[];    /* of the state in hand */
};

/* The best so far of one search. Distances are squared and scaled. */
typedef struct ranking {
    size_t most;
    size_t count;
    float bound; /* nothing at or past it can enter */
    uint32_t *numbers;
    float *distances;
} ranking;

static cell *cell_at(const cw_nearest *nearest, size_t index)
{
    return (cell *)(nearest->cells.items + index * nearest->cells.item_size);
}

static bucket *bucket_at(const cw_nearest *nearest, size_t index)
{
    return (bucket *)(nearest->buckets.items + index * nearest->buckets.item_size);
}

static bool reserve(pool *items, size_t more)
{
    char *moved =
        cw_room_for(items->items, &items->capacity, items->count + more, items->item_size);
    if (moved)
        items->items = moved;
    return moved != NULL;
}

static float lesser(float a, float b)
{
    return a < b ? a : b;
}

static float greater(float a, float b)
{
    return a > b ? a : b;
}

static void make_key(cw_nearest *nearest, const double *state)
{
    const cw_space *space = nearest->space;
    float *scalar = nearest->key;
    float *rotation = nearest->key + nearest->scalars;
    for (size_t i = 0; i < space->dof; i += cw_coordinate_width(&space->coordinates[i])) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        const double weight = coordinate->lever * nearest->scale;
        if (coordinate->kind == CW_COORDINATE_QUATERNION) {
            const double *q = state + i;
            const double norm = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
            const double factor = copysign(2 * weight / norm, q[3]);
            for (int k = 0; k < 4; k++)
                *rotation++ = (float)(factor * q[k]);
        } else if (coordinate->kind == CW_COORDINATE_CIRCULAR) {
            *scalar++ = (float)(weight * remainder(state[i], 2 * M_PI));
        } else {
            *scalar++ = (float)(weight * (state[i] - coordinate->lower));
        }
    }
}

/* Appends an empty leaf, in room already reserved. */
static cell *add_leaf(cw_nearest *nearest, size_t bucket_index)
{
    const size_t axes = nearest->space->dof;
    cell *leaf = cell_at(nearest, nearest->cells.count++);
    *leaf = (cell){.bucket = (uint32_t)bucket_index};
    for (size_t axis = 0; axis < axes; axis++) {
        leaf->box[axis] = INFINITY;
        leaf->box[axes + axis] = -INFINITY;
    }
    return leaf;
}

static size_t add_bucket(cw_nearest *nearest)
{
    memset(bucket_at(nearest, nearest->buckets.count), 0, nearest->buckets.item_size);
    return nearest->buckets.count++;
}

cw_nearest *cw_nearest_create(const cw_space *space)
{
    cw_nearest *nearest = calloc(1, sizeof *nearest + 2 * space->dof * sizeof(float));
    if (!nearest)
        return NULL;
    nearest->space = space;
    nearest->scale = space->extent > 0 ? 1 / space->extent : 1;
    nearest->periods = nearest->key + space->dof;
    for (size_t i = 0; i < space->dof; i++) {
        const cw_coordinate *coordinate = &space->coordinates[i];
        const float turn = (float)(2 * M_PI * coordinate->lever * nearest->scale);
        if (coordinate->kind != CW_COORDINATE_QUATERNION)
            nearest->periods[nearest->scalars++] =
                coordinate->kind == CW_COORDINATE_CIRCULAR ? turn : INFINITY;
    }
    nearest->cells.item_size = sizeof(cell) + 2 * space->dof * sizeof(float);
    nearest->buckets.item_size = sizeof(bucket) + BUCKET * space->dof * sizeof(float);
    if (!reserve(&nearest->cells, 1) || !reserve(&nearest->buckets, 1)) {
        cw_nearest_destroy(nearest);
        return NULL;
    }
    add_leaf(nearest, add_bucket(nearest));
    return nearest;
}

void cw_nearest_destroy(cw_nearest *nearest)
{
    if (!nearest)
        return;
    free(nearest->cells.items);
    free(nearest->buckets.items);
    free(nearest);
}

/* Counts a key, whose numbers lie `stride` apart, as being below a cell. */
static void enclose(cell *parent, size_t axes, const float *key, size_t stride)
{
    for (size_t axis = 0; axis < axes; axis++) {
        parent->box[axis] = lesser(parent->box[axis], key[axis * stride]);
        parent->box[axes + axis] = greater(parent->box[axes + axis], key[axis * stride]);
    }
    parent->count++;
}

static void store(cw_nearest *nearest, cell *leaf, uint32_t number, const float *key, size_t stride)
{
    bucket *held = bucket_at(nearest, leaf->bucket);
    held->numbers[leaf->count] = number;
    for (size_t axis = 0; axis < nearest->space->dof; axis++)
        held->keys[axis][leaf->count] = key[axis * stride];
    enclose(leaf, nearest->space->dof, key, stride);
}

/* A key on the split goes to the emptier side, so that equal keys make a balanced tree. */
static cell *child_for(const cw_nearest *nearest, const cell *parent, float value)
{
    cell *low = cell_at(nearest, parent->children);
    cell *high = cell_at(nearest, parent->children + 1);
    if (value == parent->split)
        return low->count <= high->count ? low : high;
    return value < parent->split ? low : high;
}

/* Halves a full leaf across its longest side. Neither half is left empty, so neither is full. */
static void split_leaf(cw_nearest *nearest, cell *leaf)
{
    const size_t axes = nearest->space->dof;
    const float *lower = leaf->box;
    const float *upper = leaf->box + axes;
    for (uint32_t axis = 1; axis < axes; axis++)
        if (upper[axis] - lower[axis] > upper[leaf->axis] - lower[leaf->axis])
            leaf->axis = axis;
    const float middle = (lower[leaf->axis] + upper[leaf->axis]) / 2;
    const bool flat = lower[leaf->axis] == upper[leaf->axis];
    leaf->split = middle;
    leaf->children = (uint32_t)nearest->cells.count;
    cell *low = add_leaf(nearest, leaf->bucket);
    cell *high = add_leaf(nearest, add_bucket(nearest));

    /* The low half reuses the bucket: it never writes past the slot being read. */
    const bucket *full = bucket_at(nearest, leaf->bucket);
    for (size_t slot = 0; slot < BUCKET; slot++) {
        const float value = full->keys[leaf->axis][slot];
        const bool is_low = flat ? slot % 2 == 0 : value < middle || value == lower[leaf->axis];
        store(nearest, is_low ? low : high, full->numbers[slot], (const float *)full->keys + slot,
              BUCKET);
    }
}

bool cw_nearest_add(cw_nearest *nearest, const double *state)
{
    const uint32_t number = cell_at(nearest, 0)->count;
    if (number == INT32_MAX || !reserve(&nearest->cells, 2) || !reserve(&nearest->buckets, 1))
        return false;
    make_key(nearest, state);
    cell *at = cell_at(nearest, 0);
    while (at->children) {
        enclose(at, nearest->space->dof, nearest->key, 1);
        at = child_for(nearest, at, nearest->key[at->axis]);
    }
    store(nearest, at, number, nearest->key, 1);
    if (at->count == BUCKET)
        split_leaf(nearest, at);
    return true;
}

static float gap_squared(float value, float lower, float upper)
{
    const float gap = value - lesser(greater(value, lower), upper);
    return gap * gap;
}

/* The squared distance from the key in hand to a cell's box. */
static float distance_to_cell(const cw_nearest *nearest, const cell *to)
{
    const size_t axes = nearest->space->dof;
    const float *key = nearest->key;
    const float *lower = to->box;
    const float *upper = to->box + axes;
    float sum = 0;
    size_t axis = 0;
    for (; axis < nearest->scalars; axis++) {
        const float round =
            nearest->periods[axis] - greater(upper[axis] - key[axis], key[axis] - lower[axis]);
        sum += lesser(gap_squared(key[axis], lower[axis], upper[axis]), round * round);
    }
    for (; axis < axes; axis += 4) {
        float same = 0;
        float opposite = 0;
        for (size_t k = axis; k < axis + 4; k++) {
            same += gap_squared(key[k], lower[k], upper[k]);
            opposite += gap_squared(-key[k], lower[k], upper[k]);
        }
        sum += lesser(same, opposite);
    }
    return sum;
}

/* The squared distance from the key in hand to every slot, used or not. */
static void distances_to_bucket(const cw_nearest *nearest, const bucket *to, float *restrict sums)
{
    const float *key = nearest->key;
    size_t axis = 0;
    for (; axis < nearest->scalars; axis++) {
        for (size_t slot = 0; slot < BUCKET; slot++) {
            const float straight = fabsf(to->keys[axis][slot] - key[axis]);
            const float gap = lesser(straight, nearest->periods[axis] - straight);
            sums[slot] += gap * gap;
        }
    }
    for (; axis < nearest->space->dof; axis += 4) {
        for (size_t slot = 0; slot < BUCKET; slot++) {
            float same = 0;
            float opposite = 0;
            for (size_t k = 0; k < 4; k++) {
                const float value = to->keys[axis + k][slot];
                same += (value - key[axis + k]) * (value - key[axis + k]);
                opposite += (value + key[axis + k]) * (value + key[axis + k]);
            }
            sums[slot] += lesser(same, opposite);
        }
    }
}

static void rank(ranking *best, uint32_t number, float distance)
{
    size_t place = best->count < best->most ? best->count++ : best->most - 1;
    for (; place > 0 && best->distances[place - 1] > distance; place--) {
        best->numbers[place] = best->numbers[place - 1];
        best->distances[place] = best->distances[place - 1];
    }
    best->numbers[place] = number;
    best->distances[place] = distance;
    if (best->count == best->most)
        best->bound = best->distances[best->most - 1];
}

static void search_leaf(const cw_nearest *nearest, const cell *leaf, ranking *best)
{
    const bucket *held = bucket_at(nearest, leaf->bucket);
    float sums[BUCKET] = {0};
    distances_to_bucket(nearest, held, sums);
    for (size_t slot = 0; slot < leaf->count; slot++)
        if (sums[slot] < best->bound)
            rank(best, held->numbers[slot], sums[slot]);
}

/* Looks in the nearer child first. A child that holds nearly all of the keys is followed by the
 * loop, so the recursion stays shallow however lopsided the tree is. */
// NOLINTNEXTLINE(misc-no-recursion)
static void search_cell(const cw_nearest *nearest, const cell *at, ranking *best)
{
    while (at->children) {
        const cell *children[2] = {cell_at(nearest, at->children),
                                   cell_at(nearest, at->children + 1)};
        const float gaps[2] = {distance_to_cell(nearest, children[0]),
                               distance_to_cell(nearest, children[1])};
        int first = gaps[1] < gaps[0];
        if (children[first]->count / 64 > children[!first]->count)
            first = !first;
        if (gaps[first] < best->bound)
            search_cell(nearest, children[first], best);
        if (!(gaps[!first] < best->bound))
            return;
        at = children[!first];
    }
    search_leaf(nearest, at, best);
}

size_t cw_nearest_find(cw_nearest *nearest, const double *state, double radius, size_t most,
                       uint32_t *numbers, float *distances)
{
    if (most == 0)
        return 0;
    const float reach = (float)(radius * nearest->scale);
    ranking best = {.most = most, .bound = reach * reach};
    best.numbers = numbers;
    best.distances = distances;
    make_key(nearest, state);
    search_cell(nearest, cell_at(nearest, 0), &best);
    for (size_t i = 0; i < best.count; i++)
        distances[i] = (float)(sqrtf(distances[i]) / nearest->scale);
    return best.count;
}
