/* A row of CW_LANES numbers that are worked on together: eight floats where the including file
 * defines CW_AVX2, otherwise one real. The operators + - * / act on each lane. */
#ifndef CW_MATH_LANES_H
#define CW_MATH_LANES_H

#include "math/real.h"

#ifdef CW_AVX2

#include <immintrin.h>

#define CW_LANES 8
typedef __m256 lanes;

#define lanes_of _mm256_set1_ps
#define lanes_load _mm256_loadu_ps
#define lanes_store _mm256_storeu_ps
#define lanes_at(a, lane) ((a)[lane])
#define lanes_min _mm256_min_ps /* as real_min */
#define lanes_max _mm256_max_ps
#define lanes_sqrt _mm256_sqrt_ps

CW_INLINE lanes lanes_abs(lanes a)
{
    return _mm256_andnot_ps(lanes_of(-0.0F), a);
}

/* `a`, negated where `sign` has its sign bit set. */
CW_INLINE lanes lanes_flip(lanes a, lanes sign)
{
    return _mm256_xor_ps(a, _mm256_and_ps(lanes_of(-0.0F), sign));
}

/* Bit i is set if a < b in lane i; NaN sets none. */
CW_INLINE uint32_t lanes_less(lanes a, lanes b)
{
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

#define lanes_fma _mm256_fmadd_ps /* a * b + c, fused or not */
#define lanes_and _mm256_and_ps   /* of the bits */

/* Bit i is the sign bit of lane i. That of a NaN may be either. */
CW_INLINE uint32_t lanes_signs(lanes a)
{
    return (uint32_t)_mm256_movemask_ps(a);
}

/* The largest lane, and which it is. If all are NaN, it is minus infinity or NaN. */
CW_INLINE real lanes_most(lanes a, int *lane)
{
    a = lanes_max(a, lanes_of(-INFINITY));
    lanes most = lanes_max(a, _mm256_permute2f128_ps(a, a, 1));
    most = lanes_max(most, _mm256_permute_ps(most, 0x4e));
    most = lanes_max(most, _mm256_permute_ps(most, 0xb1));
    *lane = (int)lowest_bit(~lanes_less(a, most));
    return most[0];
}

#else

#include <string.h>

#define CW_LANES 1
typedef real lanes;

#define lanes_min real_min
#define lanes_max real_max
#define lanes_sqrt real_sqrt
#define lanes_abs real_abs
#define lanes_at(a, lane) ((void)(lane), (a))

CW_INLINE lanes lanes_of(real a)
{
    return a;
}

CW_INLINE lanes lanes_load(const real *from)
{
    return *from;
}

CW_INLINE void lanes_store(real *to, lanes a)
{
    *to = a;
}

CW_INLINE lanes lanes_flip(lanes a, lanes sign)
{
#if defined(__CUDACC__) && !defined(CW_DOUBLE)
    return __int_as_float(__float_as_int(a) ^ (__float_as_int(sign) & INT32_MIN));
#else
    return a * real_copysign((real)1, sign);
#endif
}

CW_INLINE uint32_t lanes_less(lanes a, lanes b)
{
    return a < b;
}

CW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
#ifdef __CUDACC__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

CW_INLINE lanes lanes_and(lanes a, lanes b)
{
    uint64_t a_bits = 0, b_bits = 0;
    memcpy(&a_bits, &a, sizeof a);
    memcpy(&b_bits, &b, sizeof b);
    a_bits &= b_bits;
    memcpy(&a, &a_bits, sizeof a);
    return a;
}

CW_INLINE uint32_t lanes_signs(lanes a)
{
    return signbit(a) != 0;
}

CW_INLINE real lanes_most(lanes a, int *lane)
{
    *lane = 0;
    return a;
}

#endif

/* Where a processor has quicker, rougher instructions. For a normal `b`:
 *   lanes_ratio         a / b, to four roundoffs; or 0 or NaN, if b is near overflow
 *   lanes_inverse_root  1 / sqrt(b), to four roundoffs
 *   lanes_guess_...     the same two, for guesses only
 *   lanes_raise         the larger of `kept`, which is no NaN, and `offer`, unless that is one */
#if defined(__CUDACC__) && !defined(CW_DOUBLE)

CW_INLINE lanes lanes_ratio(lanes a, lanes b)
{
    asm("div.approx.ftz.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

CW_INLINE lanes lanes_inverse_root(lanes b)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(b));
    return b;
}

#define lanes_raise fmaxf

#else

#define lanes_ratio(a, b) ((a) / (b))
#define lanes_inverse_root(b) (lanes_of(1) / lanes_sqrt(b))
#define lanes_raise(kept, offer) lanes_max(offer, kept)

#endif

#ifdef CW_AVX2
#define lanes_guess_ratio(a, b) (_mm256_rcp_ps(b) * (a))
#define lanes_guess_inverse_root _mm256_rsqrt_ps
#else
#define lanes_guess_inverse_root lanes_inverse_root
#define lanes_guess_ratio lanes_ratio
#endif

#endif
