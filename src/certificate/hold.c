#include "certificate/hold.h"

#include "kernel/region.h"

#ifdef CW_AVX2
#define HOLD cw_hold_avx2
#else
#define HOLD cw_hold_scalar
#endif

bool HOLD(const cw_regions *regions, uint32_t first, uint32_t second, const double *from,
          const double *to, uint64_t *sweeps)
{
    return regions_hold(regions, first, second, from, to, sweeps);
}
