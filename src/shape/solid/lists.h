/* The containers that finding solids needs. False or NULL always means that memory ran out. */
#ifndef CW_SHAPE_SOLID_LISTS_H
#define CW_SHAPE_SOLID_LISTS_H

#include <clearway/base.h>

/* Arrays that are freed together. Start it zeroed. */
typedef struct cw_scratch {
    struct cw_scratch_block *last;
} cw_scratch;

/* A zeroed array, which may be empty. */
void *cw_scratch_take(cw_scratch *scratch, size_t count, size_t size);

void cw_scratch_free(cw_scratch *scratch);

/* A growing list. Start it zeroed, and free `at`. */
typedef struct cw_list {
    uint32_t *at;
    size_t count, capacity;
} cw_list;

/* Makes room for `more` items past the last. */
bool cw_list_reserve(cw_list *list, size_t more);

bool cw_list_push(cw_list *list, uint32_t item);

void cw_sort_indices(uint32_t *indices, size_t count);

/* Group g is items[starts[g]] up to items[starts[g + 1]]. */
typedef struct cw_groups {
    uint32_t *starts, *items;
} cw_groups;

/* Groups the indices of `keys` by key, in order, leaving out those whose key is CW_NO_INDEX. */
bool cw_group(cw_scratch *scratch, const uint32_t *keys, size_t count, size_t key_count,
              cw_groups *out);

/* Disjoint sets of the numbers below `count`, each on its own. */
uint32_t *cw_sets_create(cw_scratch *scratch, size_t count);

/* The least member of the set that holds `item`. */
static inline uint32_t cw_set_of(uint32_t *sets, uint32_t item)
{
    while (sets[item] != item)
        item = sets[item] = sets[sets[item]];
    return item;
}

/* Joins two sets, and tells whether they were apart. */
static inline bool cw_sets_join(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = cw_set_of(sets, a);
    b = cw_set_of(sets, b);
    sets[a > b ? a : b] = a < b ? a : b;
    return a != b;
}

#endif
