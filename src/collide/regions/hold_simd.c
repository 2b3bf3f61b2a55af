#define CW_SIMD
#include "collide/regions/hold.h"

#include "collide/regions/inside.h"

bool cw_hold_simd(const cw_regions *regions, uint32_t first, uint32_t second, const double *from,
                  const double *to, uint64_t *sweeps)
{
    return regions_hold(regions, first, second, from, to, sweeps);
}
