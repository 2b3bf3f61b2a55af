/* The body of cw_stage_rows_scalar and _simd. */
#ifndef CW_PERCEPTION_DEPTH_ROW_LOOPS_H
#define CW_PERCEPTION_DEPTH_ROW_LOOPS_H

#include "perception/depth/pixels.h"
#include "perception/depth/stage.h"

#define ROW_LOOP(kind, function, step)                                                             \
    static void function##_row(cw_stage own, int32_t v)                                            \
    {                                                                                              \
        for (int32_t u = 0; u < own.level.width; u += (step))                                      \
            function(&own, u, v);                                                                  \
    }
#define TABLE_ENTRY(kind, function, step) [kind] = function##_row,

/* Each takes a copy of the stage, so that the compiler knows that no store changes it. */
CW_EACH_STAGE(ROW_LOOP)

static void stage_rows(const cw_stage *stage, size_t begin, size_t end)
{
    static void (*const loops[])(cw_stage, int32_t) = {CW_EACH_STAGE(TABLE_ENTRY)};
    for (size_t v = begin; v < end; v++)
        loops[stage->kind](*stage, (int32_t)v);
}

#endif
