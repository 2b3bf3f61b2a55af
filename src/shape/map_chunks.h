/* A map's chunks: which have changed since its last shape, and the blocks of those. */
#ifndef CW_SHAPE_MAP_CHUNKS_H
#define CW_SHAPE_MAP_CHUNKS_H

#include "shape/map_boxes.h"

/* A chunk that has pieces. Those are consecutive, and so are the boxes below its root. */
typedef struct cw_chunk {
    int32_t corner[3]; /* its first brick */
    bool changed;      /* it is in no shape yet, and `first_piece` is among the list's blocks */
    uint32_t first_piece, piece_count;
    uint32_t root, first_box, box_count;
    cw_block bounds;
} cw_chunk;

/* Start it as {0}. Its owner frees both arrays, whatever has failed. */
typedef struct cw_chunk_list {
    cw_chunk *chunks; /* ordered as bricks are */
    size_t count;
    size_t piece_count;
    cw_block *blocks;
    size_t block_count, block_capacity;
} cw_chunk_list;

/* Lists the chunks of `cells`, taking over from `earlier`, the list of `earlier_cells`, those that
 * are the same. Fails with CW_ERROR_MEMORY or CW_ERROR_LIMIT. */
cw_status cw_chunks_list(const cw_cells *cells, bool unknown_is_free, const cw_cells *earlier_cells,
                         const cw_chunk_list *earlier, cw_chunk_list *out, cw_error *error);

#endif
