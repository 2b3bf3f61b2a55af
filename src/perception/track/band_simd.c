#define CW_SIMD
#include "perception/track/band_loop.h"

void cw_icp_band_simd(const cw_icp_job *job, const cw_icp_state *state, uint32_t begin,
                      uint32_t end, double *sums)
{
    sum_band(job, state, begin, end, sums);
}
