/* A row of CW_LANES numbers that are worked on together: eight floats where the including file
 * defines CW_SIMD, otherwise one real. The operators + - * / act on each lane. The one-lane forms
 * here say what each operation means, and the vector forms give the same in every lane. */
#ifndef CW_MATH_LANES_H
#define CW_MATH_LANES_H

#include "math/real.h"

#ifdef CW_SIMD

#include "math/lanes_simd.h"

#else

#include <string.h>

#define CW_LANES 1
typedef real lanes;

#define lanes_min real_min
#define lanes_max real_max
#define lanes_sqrt real_sqrt
#define lanes_abs real_abs
#define lanes_floor real_floor
#define lanes_round real_round /* to the nearest whole number; a half goes to the even one */
#define lanes_at(a, lane) ((void)(lane), (a))

CW_INLINE lanes lanes_of(real a)
{
    return a;
}

/* Lane i holds i. */
CW_INLINE lanes lanes_counting(void)
{
    return 0;
}

CW_INLINE lanes lanes_load(const real *from)
{
    return *from;
}

#define lanes_load_evens lanes_load /* every other one of 2 CW_LANES numbers */

CW_INLINE void lanes_store(real *to, lanes a)
{
    *to = a;
}

/* `a`, negated where `sign` has its sign bit set. */
CW_INLINE lanes lanes_flip(lanes a, lanes sign)
{
#if defined(__CUDACC__) && !defined(CW_DOUBLE)
    return __int_as_float(__float_as_int(a) ^ (__float_as_int(sign) & INT32_MIN));
#else
    return a * real_copysign((real)1, sign);
#endif
}

/* Bit i is set if a < b in lane i; NaN sets none. */
CW_INLINE uint32_t lanes_less(lanes a, lanes b)
{
    return a < b;
}

/* `yes` where a < b, otherwise `no`. */
CW_INLINE lanes lanes_where_less(lanes a, lanes b, lanes yes, lanes no)
{
    return a < b ? yes : no;
}

/* a * b + c, fused or not. */
CW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
#ifdef __CUDACC__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* Of the bits. */
CW_INLINE lanes lanes_and(lanes a, lanes b)
{
    uint64_t a_bits = 0, b_bits = 0;
    memcpy(&a_bits, &a, sizeof a);
    memcpy(&b_bits, &b, sizeof b);
    a_bits &= b_bits;
    memcpy(&a, &a_bits, sizeof a);
    return a;
}

/* Bit i is the sign bit of lane i. That of a NaN may be either. */
CW_INLINE uint32_t lanes_signs(lanes a)
{
    return signbit(a) != 0;
}

/* The largest lane, and which it is. If all are NaN, it is minus infinity or NaN. */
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

#ifndef CW_SIMD
#define lanes_guess_inverse_root lanes_inverse_root
#define lanes_guess_ratio lanes_ratio
#endif

#endif
