/* regions_hold on the CPU, once for each instruction set. */
#ifndef CW_COLLIDE_REGIONS_HOLD_H
#define CW_COLLIDE_REGIONS_HOLD_H

#include "collide/regions/job.h"

typedef bool cw_hold_fn(const cw_regions *regions, uint32_t first, uint32_t second,
                        const double *from, const double *to, uint64_t *sweeps);

cw_hold_fn cw_hold_scalar, cw_hold_simd;

#endif
