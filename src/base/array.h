/* Arrays that grow. */
#ifndef CW_BASE_ARRAY_H
#define CW_BASE_ARRAY_H

#include <stdlib.h>

/* Returns `items`, moved if need be, with room for `count` >= 1 items. If memory runs out it
 * returns NULL, and `items` and *capacity stay as they were. */
static inline void *cw_room_for(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (count <= *capacity)
        return items;
    const size_t wanted = 2 * count + 16;
    void *moved = reallocarray(items, wanted, item_size);
    if (moved)
        *capacity = wanted;
    return moved;
}

#endif
