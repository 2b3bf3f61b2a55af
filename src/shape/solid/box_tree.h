/* Building the box trees that inside.h traverses. */
#ifndef CW_SHAPE_SOLID_BOX_TREE_H
#define CW_SHAPE_SOLID_BOX_TREE_H

#include "shape/solid/solid_set.h"
#include "shape/solid/weld.h"

/* What all boxes of one mesh are measured from, and padded by. */
typedef struct cw_box_frame {
    double origin[3];
    double padding;
} cw_box_frame;

typedef struct cw_box_item {
    cw_solid_box box;
    uint32_t id;
} cw_box_item;

/* The nodes of any number of trees. Start it zeroed, and free `nodes`. */
typedef struct cw_box_forest {
    cw_box_node *nodes;
    size_t count, capacity;
} cw_box_forest;

cw_box_frame cw_box_frame_of(const cw_welded *mesh);

/* The padded box of three points, which may be the same. */
cw_solid_box cw_box_around(const cw_box_frame *frame, const double a[3], const double b[3],
                           const double c[3]);

/* Adds a tree, and reorders `items` to match: its leaves link to `first` plus a place in `items`.
 * False if memory ran out. */
bool cw_forest_add(cw_box_forest *forest, cw_box_item *items, size_t count, uint32_t first,
                   cw_box_tree *out);

/* The same, but each leaf has one item, and links to its id. */
bool cw_forest_add_by_id(cw_box_forest *forest, cw_box_item *items, size_t count, cw_box_tree *out);

#endif
