/* Building a tree of oriented boxes. */
#ifndef CW_SHAPE_TREE_BUILD_H
#define CW_SHAPE_TREE_BUILD_H

#include "shape/tree.h"

/* Each item is the hull of `corners` >= 3 points in a row, each rounded once from its true place,
 * and swollen by its radius. */
typedef struct cw_tree_items {
    const float (*points)[3];
    const float *radii; /* rounded once too; NULL if all are 0 */
    uint32_t corners;
    uint32_t count; /* at least 1 */
} cw_tree_items;

typedef struct cw_boxes {
    cw_box *boxes; /* freed with free(); a leaf holds its item's index */
    size_t count;  /* the spare ones at the end included */
    double radius; /* no corner of a box is farther from the origin */
} cw_boxes;

/* Fails only with CW_ERROR_MEMORY. */
cw_status cw_boxes_build(const cw_tree_items *items, cw_boxes *out, cw_error *error);

#endif
