/* Reading a tree of boxes. */
#ifndef CW_SHAPE_TREE_H
#define CW_SHAPE_TREE_H

#include "collide/query.h"
#include "math/real.h"

CW_INLINE uint32_t box_first(const cw_box *box)
{
    return box->below >> CW_COUNT_BITS;
}

CW_INLINE uint32_t box_count(const cw_box *box)
{
    return box->below & ((1U << CW_COUNT_BITS) - 1);
}

CW_INLINE float box_size(const cw_box *box)
{
    return box->side[0].half + box->side[1].half + box->side[2].half;
}

/* A long thin box is already a good bound, so its longest side, the first, counts for little. */
CW_INLINE float box_girth(const cw_box *box)
{
    return box->side[0].half / 8 + box->side[1].half + box->side[2].half;
}

/* Goes through a tree's boxes, depth first, into those that the caller opens. */
typedef struct box_search {
    uint32_t
        pending[CW_TREE_DEPTH + 1]; /* each level's children yet to visit, packed as in a box */
    int depth;
} box_search;

CW_INLINE void box_search_begin(box_search *search)
{
    search->pending[0] = 1;
    search->depth = 0;
}

/* NULL at the end. */
CW_INLINE const cw_box *box_search_next(box_search *search, const cw_box *boxes)
{
    for (; search->depth >= 0; search->depth--) {
        uint32_t *level = &search->pending[search->depth];
        const uint32_t left = *level & ((1U << CW_COUNT_BITS) - 1);
        if (left > 0)
            return boxes + ((*level)-- >> CW_COUNT_BITS) + left - 1;
    }
    return NULL;
}

CW_INLINE void box_search_open(box_search *search, const cw_box *box)
{
    search->pending[++search->depth] = box->below;
}

#endif
