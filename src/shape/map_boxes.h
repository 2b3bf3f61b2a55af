/* The boxes of whole cells that are a map's pieces. They are found a chunk at a time. */
#ifndef CW_SHAPE_MAP_BOXES_H
#define CW_SHAPE_MAP_BOXES_H

#include "shape/tree.h"

enum {
    CW_CHUNK = 2, /* bricks along each side of a chunk */
    CW_CHUNK_CELLS = CW_CHUNK * CW_CHUNK * CW_CHUNK * CW_BRICK * CW_BRICK * CW_BRICK
};

typedef struct cw_block {
    int32_t low[3], high[3]; /* in cells; `high` is past the last */
    uint32_t kind;           /* a cw_piece_kind */
} cw_block;

static inline const cw_brick *cw_cells_bricks(const cw_cells *cells)
{
    return (const cw_brick *)(cells + 1);
}

static inline bool cw_any_cell(const uint64_t cells[CW_BRICK])
{
    uint64_t all = 0;
    for (int z = 0; z < CW_BRICK; z++)
        all |= cells[z];
    return all != 0;
}

/* Writes the blocks of the chunk whose first brick is at `corner`, and returns how many: at most
 * CW_CHUNK_CELLS. They depend only on its own cells, and on which cells that share a face with it
 * are free. */
size_t cw_blocks_of_chunk(const cw_cells *cells, const int32_t corner[3], bool unknown_is_free,
                          cw_block *blocks);

/* Whether two states of a brick differ in the free cells of one face, along `axis`. */
bool cw_faces_differ(const cw_brick *a, const cw_brick *b, int axis, bool upper);

#endif
