/* Two parts with only one or two turning joints between them are as far apart as those joints'
 * angles make them. A table holds a proved lower bound on that distance for each cell of the two
 * angles, so a slice of a motion that stays in cells with room enough needs no traversal. */
#ifndef CW_COLLIDE_PAIR_TABLE_H
#define CW_COLLIDE_PAIR_TABLE_H

#include "motion/curve.h"
#include "motion/frame_tree.h"

enum {
    CW_TABLE_CELLS = 64 /* in a whole turn, from the angle 0; a power of two */
};

typedef struct cw_pair_table {
    uint32_t pair;                    /* counted from the first that is not held */
    uint32_t row_joint, column_joint; /* one is CW_NO_INDEX if there is only one joint */
    float unit;
    /* Throughout a cell, with its edges, a face keeps the two at least this many units apart. */
    uint8_t cells[CW_TABLE_CELLS][CW_TABLE_CELLS];
} cw_pair_table;

/* The angles that a joint may have in each lane's interval of time, in cells. */
typedef struct cell_range {
    lanes low, high;
} cell_range;

/* A curve is within span^2 / 8 times its acceleration of its chord. The ends are off by 8u of the
 * angle's size, beside the bulge's error, and a segment's scale allows for more than that. */
CW_INLINE cell_range cell_range_of(const cw_frame_tree *frames, const cw_curves *curves,
                                   uint32_t joint, lanes from, real span)
{
    cell_range range = {lanes_of(0), lanes_of(0)};
    if (joint == CW_NO_INDEX)
        return range;
    const lanes first = curve_value(curves, joint, from);
    const lanes last = curve_value(curves, joint, from + span);
    const real strays = (span * span / 8 * curve_acceleration_upper(curves, joint) +
                         (CW_CURVED ? frames->joints[joint].tracking : 0)) *
                        (real)(1 + 0x1p-16);
    range.low = (lanes_min(first, last) - strays) * (real)(CW_TABLE_CELLS / (2 * M_PI));
    range.high = (lanes_max(first, last) + strays) * (real)(CW_TABLE_CELLS / (2 * M_PI));
    return range;
}

/* The first cell of one lane's range, and in `count` how many it has. A segment that suits float
 * has no angle that would overflow. */
CW_INLINE uint32_t cell_range_first(const cell_range *range, int lane, uint32_t *count)
{
    const int32_t first = (int32_t)floorf((float)lanes_at(range->low, lane));
    *count = (uint32_t)((int32_t)floorf((float)lanes_at(range->high, lane)) - first) + 1;
    *count = *count < CW_TABLE_CELLS ? *count : (uint32_t)CW_TABLE_CELLS;
    return (uint32_t)first;
}

/* A lower bound on the pair's distance, for the times from each lane's `from` to `span` later.
 * Lanes that are not `wanted` get 0. */
CW_INLINE lanes pair_table_distance(const cw_pair_table *table, const cw_frame_tree *frames,
                                    const cw_curves *curves, lanes from, real span, uint32_t wanted)
{
    const cell_range rows = cell_range_of(frames, curves, table->row_joint, from, span);
    const cell_range columns = cell_range_of(frames, curves, table->column_joint, from, span);
    real units[CW_LANES] = {0};
    for (; wanted; wanted &= wanted - 1) {
        const int lane = CW_LANES > 1 ? (int)lowest_bit(wanted) : 0;
        uint32_t row_count, column_count;
        const uint32_t row = cell_range_first(&rows, lane, &row_count);
        const uint32_t column = cell_range_first(&columns, lane, &column_count);
        uint8_t least = UINT8_MAX;
        for (uint32_t k = 0; k < column_count; k++)
            for (uint32_t i = 0; i < row_count; i++) {
                const uint8_t cell =
                    table->cells[(row + i) % CW_TABLE_CELLS][(column + k) % CW_TABLE_CELLS];
                least = cell < least ? cell : least;
            }
        units[lane] = least;
    }
    return lanes_load(units) * table->unit;
}

#endif
