/* Sorting a cloud's spheres into nested groups of neighbours. */
#ifndef CW_SHAPE_CLOUD_ORDER_H
#define CW_SHAPE_CLOUD_ORDER_H

#include "shape/tree.h"

enum {
    CW_PATCH = CW_TREE_WIDTH * CW_TREE_WIDTH /* spheres in a group that is not divided, at most */
};

typedef struct cw_cloud_order {
    uint32_t *spheres; /* their indices; each group is a run of these */
    /* The size of each group, level by level within a branch: first the whole, and then for each
     * group larger than a patch, depth first, the sizes of its 2 to CW_TREE_WIDTH parts. */
    uint32_t *sizes;
    size_t group_count;
} cw_cloud_order;

/* The centres lie in the box from `lower` to `upper`, and `scratch` has 16 bytes for each. Groups
 * nest no deeper than a tree may, with room for three levels in a patch. The caller frees both
 * arrays, even if memory runs out, which gives false. */
bool cw_cloud_order_make(const cw_spheres *spheres, uint32_t count, const double lower[3],
                         const double upper[3], void *scratch, cw_cloud_order *out);

#endif
