/* Building the tree of a cloud's spheres, in time linear in their number. */
#ifndef CW_SHAPE_CLOUD_TREE_H
#define CW_SHAPE_CLOUD_TREE_H

#include "shape/shape.h"

/* For a shape that has its spheres, its bounds and its centre. The boxes lie within `kept`. False
 * if memory runs out. */
bool cw_cloud_tree_build(cw_shape *shape);

#endif
