/* Boxes of whole cells: finding them in a brick, and a tree of them that is quick to build. */
#ifndef CW_SHAPE_MAP_BOXES_H
#define CW_SHAPE_MAP_BOXES_H

#include "shape/tree_build.h"

typedef struct cw_block {
    int32_t low[3], high[3]; /* in cells; `high` is past the last */
    uint32_t kind;           /* a cw_piece_kind */
    uint64_t key;            /* for the tree's builder */
} cw_block;

enum {
    CW_BLOCKS_A_BRICK = CW_BRICK * CW_BRICK * CW_BRICK
};

/* Writes few blocks that together cover the `needed` cells of the brick at `at` and only `allowed`
 * ones, which include those. Returns how many: no more than there are needed cells. */
size_t cw_blocks_cover(const int32_t at[3], const uint64_t needed[CW_BRICK],
                       const uint64_t allowed[CW_BRICK], cw_piece_kind kind, cw_block *blocks);

/* Reorders `count` >= 1 blocks, and builds their tree about the corner of cell `centre`. */
cw_status cw_blocks_build_tree(cw_block *blocks, size_t count, const int32_t centre[3],
                               double cell_size, cw_boxes *out, cw_error *error);

#endif
