#include "shape/solid/lists.h"

#include "base/array.h"

#include <stdlib.h>

struct cw_scratch_block {
    struct cw_scratch_block *previous;
    max_align_t items[];
};

void *cw_scratch_take(cw_scratch *scratch, size_t count, size_t size)
{
    struct cw_scratch_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->previous = scratch->last;
    scratch->last = block;
    return block->items;
}

void cw_scratch_free(cw_scratch *scratch)
{
    while (scratch->last) {
        struct cw_scratch_block *block = scratch->last;
        scratch->last = block->previous;
        free(block);
    }
}

bool cw_list_reserve(cw_list *list, size_t more)
{
    uint32_t *at = cw_room_for(list->at, &list->capacity, list->count + more + 1, sizeof *at);
    if (at)
        list->at = at;
    return at != NULL;
}

bool cw_list_push(cw_list *list, uint32_t item)
{
    if (!cw_list_reserve(list, 1))
        return false;
    list->at[list->count++] = item;
    return true;
}

static int by_value(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

void cw_sort_indices(uint32_t *indices, size_t count)
{
    if (count > 1)
        qsort(indices, count, sizeof *indices, by_value);
}

bool cw_group(cw_scratch *scratch, const uint32_t *keys, size_t count, size_t key_count,
              cw_groups *out)
{
    uint32_t *starts = cw_scratch_take(scratch, key_count + 2, sizeof *starts);
    uint32_t *items = cw_scratch_take(scratch, count, sizeof *items);
    if (!starts || !items)
        return false;

    /* Starts are summed one place late. Filling a group moves its start to that of the next. */
    for (size_t i = 0; i < count; i++)
        if (keys[i] != CW_NO_INDEX)
            starts[keys[i] + 2]++;
    for (size_t key = 0; key < key_count; key++)
        starts[key + 2] += starts[key + 1];
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] != CW_NO_INDEX)
            items[starts[keys[i] + 1]++] = i;
    *out = (cw_groups){starts, items};
    return true;
}

uint32_t *cw_sets_create(cw_scratch *scratch, size_t count)
{
    uint32_t *sets = cw_scratch_take(scratch, count, sizeof *sets);
    for (uint32_t i = 0; sets && i < count; i++)
        sets[i] = i;
    return sets;
}
