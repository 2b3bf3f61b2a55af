/* The operations of lanes_simd.h with the NEON of 64-bit Arm, in two registers. */
#ifndef CW_MATH_LANES_NEON_H
#define CW_MATH_LANES_NEON_H

#include "math/real.h"

#include <arm_neon.h>

typedef float lanes __attribute__((vector_size(32)));

/* Of the ways to split and join a wide vector, GCC keeps only this one in registers. */
typedef union neon_halves {
    lanes whole;
    float32x4_t half[2];
} neon_halves;

CW_INLINE float32x4_t neon_half(lanes a, int which)
{
    return (neon_halves){a}.half[which];
}

CW_INLINE lanes neon_join(float32x4_t low, float32x4_t high)
{
    return (neon_halves){.half = {low, high}}.whole;
}

#define NEON_UNARY(name, of_half)                                                                  \
    CW_INLINE lanes name(lanes a)                                                                  \
    {                                                                                              \
        return neon_join(of_half(neon_half(a, 0)), of_half(neon_half(a, 1)));                      \
    }

#define NEON_BINARY(name, of_halves)                                                               \
    CW_INLINE lanes name(lanes a, lanes b)                                                         \
    {                                                                                              \
        return neon_join(of_halves(neon_half(a, 0), neon_half(b, 0)),                              \
                         of_halves(neon_half(a, 1), neon_half(b, 1)));                             \
    }

#define neon_bits vreinterpretq_u32_f32
#define neon_floats vreinterpretq_f32_u32

/* No instruction gives `b` for a NaN on either side: vminq gives the NaN, vminnmq the number. */
#define neon_min(a, b) vbslq_f32(vcltq_f32(a, b), a, b)
#define neon_max(a, b) vbslq_f32(vcgtq_f32(a, b), a, b)
#define neon_and(a, b) neon_floats(vandq_u32(neon_bits(a), neon_bits(b)))
#define neon_xor(a, b) neon_floats(veorq_u32(neon_bits(a), neon_bits(b)))
#define neon_flip(a, sign) neon_xor(a, neon_and(sign, vdupq_n_f32(-0.0F)))
#define neon_less(a, b) neon_floats(vcltq_f32(a, b))
#define neon_at_most(a, b) neon_floats(vcleq_f32(a, b))

/* The estimates have only 8 bits, so each takes a step of Newton's method. */
CW_INLINE float32x4_t neon_guess_ratio(float32x4_t a, float32x4_t b)
{
    const float32x4_t estimate = vrecpeq_f32(b);
    return estimate * vrecpsq_f32(b, estimate) * a;
}

CW_INLINE float32x4_t neon_guess_inverse_root(float32x4_t b)
{
    const float32x4_t estimate = vrsqrteq_f32(b);
    return estimate * vrsqrtsq_f32(b, estimate * estimate);
}

NEON_UNARY(lanes_abs, vabsq_f32)
NEON_UNARY(lanes_sqrt, vsqrtq_f32)
NEON_UNARY(lanes_floor, vrndmq_f32)
NEON_UNARY(lanes_round, vrndnq_f32)
NEON_UNARY(lanes_guess_inverse_root, neon_guess_inverse_root)
NEON_BINARY(lanes_min, neon_min)
NEON_BINARY(lanes_max, neon_max)
NEON_BINARY(lanes_and, neon_and)
NEON_BINARY(lanes_flip, neon_flip)
NEON_BINARY(lanes_mask_less, neon_less)
NEON_BINARY(lanes_mask_at_most, neon_at_most)
NEON_BINARY(lanes_guess_ratio, neon_guess_ratio)

CW_INLINE lanes lanes_of(float a)
{
    return neon_join(vdupq_n_f32(a), vdupq_n_f32(a));
}

CW_INLINE lanes lanes_load(const float *from)
{
    return neon_join(vld1q_f32(from), vld1q_f32(from + 4));
}

CW_INLINE void lanes_store(float *to, lanes a)
{
    vst1q_f32(to, neon_half(a, 0));
    vst1q_f32(to + 4, neon_half(a, 1));
}

CW_INLINE lanes lanes_fma(lanes a, lanes b, lanes c)
{
    return neon_join(vfmaq_f32(neon_half(c, 0), neon_half(a, 0), neon_half(b, 0)),
                     vfmaq_f32(neon_half(c, 1), neon_half(a, 1), neon_half(b, 1)));
}

CW_INLINE uint32_t lanes_signs(lanes a)
{
    const uint16x8_t tops =
        vuzp2q_u16(vreinterpretq_u16_f32(neon_half(a, 0)), vreinterpretq_u16_f32(neon_half(a, 1)));
    const uint16x8_t places = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vcltzq_s16(vreinterpretq_s16_u16(tops)), places));
}

CW_INLINE uint32_t lanes_less(lanes a, lanes b)
{
    return lanes_signs(lanes_mask_less(a, b));
}

CW_INLINE lanes lanes_where_less(lanes a, lanes b, lanes yes, lanes no)
{
    const lanes mask = lanes_mask_less(a, b);
    return neon_join(vbslq_f32(neon_bits(neon_half(mask, 0)), neon_half(yes, 0), neon_half(no, 0)),
                     vbslq_f32(neon_bits(neon_half(mask, 1)), neon_half(yes, 1), neon_half(no, 1)));
}

CW_INLINE float lanes_most(lanes a, int *lane)
{
    a = lanes_max(a, lanes_of(-INFINITY));
    const float most = vmaxvq_f32(vmaxq_f32(neon_half(a, 0), neon_half(a, 1)));
    *lane = (int)lowest_bit(~lanes_less(a, lanes_of(most)));
    return most;
}

CW_INLINE lanes lanes_next(lanes a)
{
    const float32x4_t low = neon_half(a, 0), high = neon_half(a, 1);
    return neon_join(vextq_f32(low, high, 1), vextq_f32(high, vdupq_laneq_f32(high, 3), 1));
}

/* The four lanes that the lowest four digits name, looked up by their bytes. */
CW_INLINE float32x4_t neon_pick(lanes a, uint32_t digits)
{
    const uint8x16x2_t table = {
        {vreinterpretq_u8_f32(neon_half(a, 0)), vreinterpretq_u8_f32(neon_half(a, 1))}};
    const uint32x4_t which = vshlq_u32(vdupq_n_u32(digits), (int32x4_t){0, -4, -8, -12}) & 7;
    const uint32x4_t bytes = which * 0x04040404 + 0x03020100;
    return vreinterpretq_f32_u8(vqtbl2q_u8(table, vreinterpretq_u8_u32(bytes)));
}

CW_INLINE lanes lanes_pick(lanes a, uint32_t digits)
{
    return neon_join(neon_pick(a, digits), neon_pick(a, digits >> 16));
}

CW_INLINE lanes lanes_load_evens(const float *from)
{
    return neon_join(vld2q_f32(from).val[0], vld2q_f32(from + 8).val[0]);
}

CW_INLINE float32x4x4_t neon_load_transposed(const float *const rows[4])
{
    const float32x4x2_t ac = vzipq_f32(vld1q_f32(rows[0]), vld1q_f32(rows[2]));
    const float32x4x2_t bd = vzipq_f32(vld1q_f32(rows[1]), vld1q_f32(rows[3]));
    return (float32x4x4_t){{vzip1q_f32(ac.val[0], bd.val[0]), vzip2q_f32(ac.val[0], bd.val[0]),
                            vzip1q_f32(ac.val[1], bd.val[1]), vzip2q_f32(ac.val[1], bd.val[1])}};
}

CW_INLINE void lanes_load_fours(lanes columns[4], const float *const rows[8])
{
    const float32x4x4_t low = neon_load_transposed(rows), high = neon_load_transposed(rows + 4);
    CW_UNROLL
    for (int j = 0; j < 4; j++)
        columns[j] = neon_join(low.val[j], high.val[j]);
}

#endif
