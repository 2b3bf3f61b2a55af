/* The CPU's loops over a frame, compiled once for each instruction set. */
#ifndef CW_MAP_CARVE_H
#define CW_MAP_CARVE_H

#include "core/parallel.h"

/* Each takes a cw_view. The first reads rows of tiles; the second then looks through bricks. */
cw_range_fn cw_carve_bands_scalar, cw_carve_bricks_scalar;
cw_range_fn cw_carve_bands_avx2, cw_carve_bricks_avx2;

#endif
