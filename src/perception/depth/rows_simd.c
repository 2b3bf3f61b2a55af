#define CW_SIMD
#include "perception/depth/row_loops.h"

void cw_stage_rows_simd(void *stage, size_t begin, size_t end)
{
    stage_rows(stage, begin, end);
}
