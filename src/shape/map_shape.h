/* Shapes of a map's cells. */
#ifndef CW_SHAPE_MAP_SHAPE_H
#define CW_SHAPE_MAP_SHAPE_H

#include "shape/map_cells.h"

/* Makes the shape of all that is not free, or with `unknown_is_free` of what is occupied. The
 * bricks, which are copied, are distinct and in range, in any order; there may be none. A cell with
 * both bits is occupied. Fails with CW_ERROR_MEMORY or CW_ERROR_LIMIT. If unknown is free and
 * nothing is occupied, the shape has no pieces and no tree, and queries leave it out. */
cw_status cw_shape_of_bricks(const cw_brick *bricks, size_t count, double cell_size,
                             bool unknown_is_free, cw_shape **out, cw_error *error);

/* The last shape of a map that changes. NULL before the first. */
typedef struct cw_map_cache cw_map_cache;

/* Makes the very same shape as cw_shape_of_bricks, but builds only what differs from the cache's.
 * The cache then holds the new shape, unless the call fails. */
cw_status cw_shape_of_bricks_again(cw_map_cache **cache, const cw_brick *bricks, size_t count,
                                   double cell_size, bool unknown_is_free, cw_shape **out,
                                   cw_error *error);

/* These two take NULL. */
size_t cw_map_cache_bytes(const cw_map_cache *cache);
void cw_map_cache_destroy(cw_map_cache *cache);

/* For qsort and bsearch: orders by key any structs that begin with a brick's `at`. */
int cw_bricks_compare(const void *a, const void *b);

#endif
