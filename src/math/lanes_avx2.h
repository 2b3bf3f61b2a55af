/* The operations of lanes_simd.h with AVX2 and FMA. */
#ifndef CW_MATH_LANES_AVX2_H
#define CW_MATH_LANES_AVX2_H

#include "math/real.h"

#include <immintrin.h>

typedef __m256 lanes;

#define lanes_of _mm256_set1_ps
#define lanes_load _mm256_loadu_ps
#define lanes_store _mm256_storeu_ps
#define lanes_min _mm256_min_ps
#define lanes_max _mm256_max_ps
#define lanes_sqrt _mm256_sqrt_ps
#define lanes_floor _mm256_floor_ps
#define lanes_round(a) _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define lanes_fma _mm256_fmadd_ps
#define lanes_and _mm256_and_ps
#define lanes_mask_less(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define lanes_mask_at_most(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ)
#define lanes_guess_ratio(a, b) (_mm256_rcp_ps(b) * (a))
#define lanes_guess_inverse_root _mm256_rsqrt_ps

CW_INLINE lanes lanes_abs(lanes a)
{
    return _mm256_andnot_ps(lanes_of(-0.0F), a);
}

CW_INLINE lanes lanes_flip(lanes a, lanes sign)
{
    return _mm256_xor_ps(a, _mm256_and_ps(lanes_of(-0.0F), sign));
}

CW_INLINE uint32_t lanes_signs(lanes a)
{
    return (uint32_t)_mm256_movemask_ps(a);
}

CW_INLINE uint32_t lanes_less(lanes a, lanes b)
{
    return lanes_signs(lanes_mask_less(a, b));
}

CW_INLINE lanes lanes_where_less(lanes a, lanes b, lanes yes, lanes no)
{
    return _mm256_blendv_ps(no, yes, lanes_mask_less(a, b));
}

CW_INLINE real lanes_most(lanes a, int *lane)
{
    a = lanes_max(a, lanes_of(-INFINITY));
    lanes most = lanes_max(a, _mm256_permute2f128_ps(a, a, 1));
    most = lanes_max(most, _mm256_permute_ps(most, 0x4e));
    most = lanes_max(most, _mm256_permute_ps(most, 0xb1));
    *lane = (int)lowest_bit(~lanes_less(a, most));
    return most[0];
}

CW_INLINE lanes lanes_next(lanes a)
{
    return _mm256_permutevar8x32_ps(a, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 7));
}

CW_INLINE lanes lanes_pick(lanes a, uint32_t digits)
{
    const __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    return _mm256_permutevar8x32_ps(a, _mm256_srlv_epi32(_mm256_set1_epi32((int)digits), shifts));
}

CW_INLINE lanes lanes_load_evens(const float *from)
{
    const lanes mixed = _mm256_shuffle_ps(lanes_load(from), lanes_load(from + 8), 0x88);
    return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(mixed), 0xd8));
}

CW_INLINE void lanes_load_fours(lanes columns[4], const float *const rows[8])
{
    const lanes a = _mm256_loadu2_m128(rows[4], rows[0]), b = _mm256_loadu2_m128(rows[5], rows[1]);
    const lanes c = _mm256_loadu2_m128(rows[6], rows[2]), d = _mm256_loadu2_m128(rows[7], rows[3]);
    const lanes ab_low = _mm256_unpacklo_ps(a, b), cd_low = _mm256_unpacklo_ps(c, d);
    const lanes ab_high = _mm256_unpackhi_ps(a, b), cd_high = _mm256_unpackhi_ps(c, d);
    columns[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    columns[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xee);
    columns[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    columns[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xee);
}

#endif
