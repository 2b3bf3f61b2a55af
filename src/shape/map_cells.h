/* Which cells of a map are free, in one block without pointers. */
#ifndef CW_SHAPE_MAP_CELLS_H
#define CW_SHAPE_MAP_CELLS_H

#include "math/inline.h"

#include <clearway/checker.h>
#include <clearway/inspect.h>

#include <math.h>

enum {
    CW_BRICK = 8,            /* cells along each side of a brick */
    CW_BRICK_RANGE = 1 << 17 /* a brick's indices are smaller than this in size */
};

/* Its bricks follow it, in the order of their keys. */
typedef struct cw_cells {
    double size;
    uint64_t count;
} cw_cells;

CW_INLINE uint64_t cw_brick_key(const int32_t at[3])
{
    return (uint64_t)(at[2] + CW_BRICK_RANGE + 1) << 40 |
           (uint64_t)(at[1] + CW_BRICK_RANGE + 1) << 20 | (uint64_t)(at[0] + CW_BRICK_RANGE + 1);
}

CW_INLINE const cw_brick *cw_cells_find(const cw_cells *cells, const int32_t at[3])
{
    const cw_brick *bricks = (const cw_brick *)(cells + 1);
    const uint64_t key = cw_brick_key(at);
    uint64_t low = 0;
    for (uint64_t high = cells->count; low < high;) {
        const uint64_t middle = (low + high) / 2;
        if (cw_brick_key(bricks[middle].at) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < cells->count && cw_brick_key(bricks[low].at) == key ? &bricks[low] : NULL;
}

/* What is at a point: CW_REASON_NONE, _OCCUPIED or _UNKNOWN. One within rounding of a cell's face
 * may be taken for either side. */
CW_INLINE cw_reason cells_at(const cw_cells *cells, const double point[3])
{
    int32_t cell[3];
    for (int k = 0; k < 3; k++) {
        const double index = floor(point[k] / cells->size);
        if (!(fabs(index) < (double)CW_BRICK * CW_BRICK_RANGE))
            return CW_REASON_UNKNOWN;
        cell[k] = (int32_t)index + CW_BRICK * CW_BRICK_RANGE;
    }
    const int32_t at[3] = {cell[0] / CW_BRICK - CW_BRICK_RANGE, cell[1] / CW_BRICK - CW_BRICK_RANGE,
                           cell[2] / CW_BRICK - CW_BRICK_RANGE};
    const cw_brick *brick = cw_cells_find(cells, at);
    const uint64_t bit = (uint64_t)1 << (cell[1] % CW_BRICK * CW_BRICK + cell[0] % CW_BRICK);
    if (brick && brick->occupied[cell[2] % CW_BRICK] & bit)
        return CW_REASON_OCCUPIED;
    return brick && brick->free[cell[2] % CW_BRICK] & bit ? CW_REASON_NONE : CW_REASON_UNKNOWN;
}

#endif
