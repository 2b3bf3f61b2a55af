/* Dividing the items under a box among its children. */
#ifndef CW_SHAPE_TREE_SPLIT_H
#define CW_SHAPE_TREE_SPLIT_H

#include "shape/tree.h"

/* An item's extent along the axes of the box that it is in. */
typedef struct cw_extent {
    float low[3];
    uint32_t item;
    float high[3];
    float unused; /* makes both rows four floats long */
} cw_extent;

/* Reorders `count` >= 2 items into groups, writes each group's size and returns how many there are,
 * from 2 to CW_TREE_WIDTH. With `evenly`, no group has more than its share, rounded up. */
uint32_t cw_split(cw_extent *items, uint32_t count, bool evenly, uint32_t sizes[CW_TREE_WIDTH]);

#endif
