/* Sorting a map's bricks and blocks, which each snapshot does. */
#ifndef CW_SHAPE_MAP_SORT_H
#define CW_SHAPE_MAP_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct cw_keyed {
    uint64_t key;
    size_t item;
} cw_keyed;

/* A stable radix sort, which skips the bytes that all keys share. `entries` has room for twice
 * `count`; it returns the half that holds the result. */
const cw_keyed *cw_sort_by_key(cw_keyed *entries, size_t count);

#endif
