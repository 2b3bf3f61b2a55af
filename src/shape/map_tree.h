/* A map's tree: one over its chunks, whose leaves are the roots of their own. */
#ifndef CW_SHAPE_MAP_TREE_H
#define CW_SHAPE_MAP_TREE_H

#include "shape/map_chunks.h"
#include "shape/shape.h"

/* Gives `shape` the pieces and boxes of one or more chunks, about the corner of cell `centre`.
 * Those that have not changed are copied from `earlier`, which has the same centre. The chunks then
 * say where they are in `shape`. Fails with CW_ERROR_MEMORY. */
cw_status cw_map_tree_build(cw_shape *shape, const cw_chunk_list *list, const int32_t centre[3],
                            const cw_shape *earlier, cw_error *error);

#endif
