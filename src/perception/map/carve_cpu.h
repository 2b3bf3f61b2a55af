/* The CPU's loops over a frame, compiled once for each instruction set. */
#ifndef CW_PERCEPTION_MAP_CARVE_CPU_H
#define CW_PERCEPTION_MAP_CARVE_CPU_H

#include "base/parallel.h"

/* Each takes a cw_view. The first reads rows of tiles; the second then looks through bricks. */
cw_range_fn cw_carve_bands_scalar, cw_carve_bricks_scalar;
cw_range_fn cw_carve_bands_simd, cw_carve_bricks_simd;

#endif
