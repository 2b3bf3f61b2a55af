/* Eight floats in the processor's vector registers: the operations of lanes.h, and these more.
 *   lanes_mask_less, _at_most  all bits set in each lane where a < b, or a <= b; NaN sets none
 *   lanes_next                 lane i + 1 in lane i; the last lane stays
 *   lanes_pick                 the lane that each lane's hexadecimal digit (0 to 7) names
 *   lanes_load_fours           rows[i][j] in lane i of columns[j], for j below 4
 *   lanes_truncate             towards zero, for numbers that an int32_t holds */
#ifndef CW_MATH_LANES_SIMD_H
#define CW_MATH_LANES_SIMD_H

#include "math/real.h"

#define CW_LANES 8

#ifdef __aarch64__
#include "math/lanes_neon.h"
#else
#include "math/lanes_avx2.h"
#endif

typedef int32_t lane_integers __attribute__((vector_size(sizeof(lanes))));

#define lanes_at(a, lane) ((a)[lane])
#define lanes_truncate(a) __builtin_convertvector(a, lane_integers)

CW_INLINE lanes lanes_counting(void)
{
    return (lanes){0, 1, 2, 3, 4, 5, 6, 7};
}

#endif
