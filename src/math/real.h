/* The number type of a kernel: float, or double where the including file defines CW_DOUBLE. */
#ifndef CW_MATH_REAL_H
#define CW_MATH_REAL_H

#include "math/inline.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __FAST_MATH__
#error "fast-math voids the error bounds"
#endif

/* Unit roundoff: one operation is off by at most this share of its result. */
#define CW_FLOAT_ROUNDOFF 0x1p-24
#define CW_DOUBLE_ROUNDOFF 0x1p-53

#ifdef CW_DOUBLE
typedef double real;
#define CW_ROUNDOFF CW_DOUBLE_ROUNDOFF
#define CW_TINY 0x1p-1000 /* far below any length that matters, and not subnormal */
#define real_abs fabs
#define real_sqrt sqrt
#define real_floor floor
#define real_round rint
#define real_copysign copysign
#else
typedef float real;
#define CW_ROUNDOFF ((float)CW_FLOAT_ROUNDOFF)
#define CW_TINY 0x1p-120F
#define real_abs fabsf
#define real_sqrt sqrtf
#define real_floor floorf
#define real_round rintf
#define real_copysign copysignf
#endif

/* If either is NaN, both give `b`, as the x86 instructions do. */
CW_INLINE real real_min(real a, real b)
{
    return a < b ? a : b;
}

CW_INLINE real real_max(real a, real b)
{
    return a > b ? a : b;
}

CW_INLINE uint32_t highest_bit(uint32_t bits)
{
#ifdef __CUDACC__
    return 31 - __clz(bits);
#else
    return 31 - (uint32_t)__builtin_clz(bits);
#endif
}

/* The place of the lowest set bit of a number that has one. */
CW_INLINE uint32_t lowest_bit(uint32_t bits)
{
#ifdef __CUDACC__
    return __ffs(bits) - 1;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

#endif
