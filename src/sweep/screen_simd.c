#define CW_SIMD
#include "sweep/screen_loop.h"

uint32_t cw_cert_screen_simd(const cw_cert_job *job, const cw_cert_table *table, float reach,
                             uint32_t face, uint32_t begin, uint32_t end)
{
    return screen_group(job, table, reach, face, begin, end);
}
