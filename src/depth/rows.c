#include "kernel/pixels.h"

#ifdef CW_AVX2
#define STAGE_ROWS cw_stage_rows_avx2
#else
#define STAGE_ROWS cw_stage_rows_scalar
#endif

#define ROW_LOOP(kind, function, step)                                                             \
    static void function##_row(cw_stage own, int32_t v)                                            \
    {                                                                                              \
        for (int32_t u = 0; u < own.level.width; u += (step))                                      \
            function(&own, u, v);                                                                  \
    }
#define TABLE_ENTRY(kind, function, step) [kind] = function##_row,

/* Each takes a copy of the stage, so that the compiler knows that no store changes it. */
CW_EACH_STAGE(ROW_LOOP)

void STAGE_ROWS(void *stage, size_t begin, size_t end)
{
    static void (*const loops[])(cw_stage, int32_t) = {CW_EACH_STAGE(TABLE_ENTRY)};
    const cw_stage *it = stage;
    for (size_t v = begin; v < end; v++)
        loops[it->kind](*it, (int32_t)v);
}
