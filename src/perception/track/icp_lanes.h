/* What ICP needs of lanes beyond arithmetic: masks, and reading pixels from anywhere in an image.
 * Columns and rows are whole numbers inside the image, which is smaller than 2 GiB. */
#ifndef CW_PERCEPTION_TRACK_ICP_LANES_H
#define CW_PERCEPTION_TRACK_ICP_LANES_H

#include "math/lanes.h"

typedef struct icp_vec {
    lanes x, y, z;
} icp_vec;

#ifdef CW_AVX2

typedef __m256 icp_mask;

#define icp_at_most(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ) /* NaN sets no lane */
#define icp_below(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define icp_both _mm256_and_ps
#define icp_keep _mm256_and_ps /* the lanes of a mask; the others become 0 */
#define icp_bits lanes_signs
#define icp_floor _mm256_floor_ps
#define icp_count_from(first) (lanes_of(first) + _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7))

CW_INLINE void icp_offsets(int32_t *offsets, int32_t pitch, int32_t size, lanes column, lanes row)
{
    const __m256i down = _mm256_mullo_epi32(_mm256_cvttps_epi32(row), _mm256_set1_epi32(pitch));
    const __m256i along = _mm256_mullo_epi32(_mm256_cvttps_epi32(column), _mm256_set1_epi32(size));
    _mm256_storeu_si256((__m256i *)offsets, _mm256_add_epi32(down, along));
}

CW_INLINE lanes icp_fetch_plane(const char *plane, const int32_t *at, bool in_a_row)
{
#define AT(lane) (*(const float *)(plane + at[lane]))
    return in_a_row ? lanes_load(&AT(0))
                    : _mm256_setr_ps(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7));
#undef AT
}

/* The first three of the four floats at each offset. */
CW_INLINE icp_vec icp_fetch(const char *image, const int32_t *offsets)
{
    lanes pairs[4];
    CW_UNROLL
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_loadu2_m128((const float *)(image + offsets[i + 4]),
                                      (const float *)(image + offsets[i]));
    const lanes xy01 = _mm256_unpacklo_ps(pairs[0], pairs[1]);
    const lanes xy23 = _mm256_unpacklo_ps(pairs[2], pairs[3]);
    const lanes zw01 = _mm256_unpackhi_ps(pairs[0], pairs[1]);
    const lanes zw23 = _mm256_unpackhi_ps(pairs[2], pairs[3]);
    const icp_vec a = {_mm256_shuffle_ps(xy01, xy23, 0x44), _mm256_shuffle_ps(xy01, xy23, 0xEE),
                       _mm256_shuffle_ps(zw01, zw23, 0x44)};
    return a;
}

#else

typedef bool icp_mask;

#define icp_at_most(a, b) ((a) <= (b))
#define icp_below(a, b) ((a) < (b))
#define icp_both(a, b) ((a) && (b))
#define icp_keep(mask, a) ((mask) ? (a) : 0.0F)
#define icp_bits(mask) ((uint32_t)(mask))
#define icp_floor floorf
#define icp_count_from(first) (first)

CW_INLINE void icp_offsets(int32_t *offsets, int32_t pitch, int32_t size, lanes column, lanes row)
{
    *offsets = (int32_t)row * pitch + (int32_t)column * size;
}

CW_INLINE lanes icp_fetch_plane(const char *plane, const int32_t *at, bool in_a_row)
{
    (void)in_a_row;
    return *(const float *)(plane + *at);
}

CW_INLINE icp_vec icp_fetch(const char *image, const int32_t *offsets)
{
#ifdef __CUDACC__
    const float4 four = __ldg((const float4 *)(image + *offsets));
    const icp_vec a = {four.x, four.y, four.z};
#else
    const float *four = (const float *)(image + *offsets);
    const icp_vec a = {four[0], four[1], four[2]};
#endif
    return a;
}

#endif

CW_INLINE icp_vec icp_fetch_planes(const char *const *planes, const int32_t *at, bool in_a_row)
{
    const icp_vec a = {icp_fetch_plane(planes[0], at, in_a_row),
                       icp_fetch_plane(planes[1], at, in_a_row),
                       icp_fetch_plane(planes[2], at, in_a_row)};
    return a;
}

CW_INLINE lanes icp_dot(icp_vec a, icp_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CW_INLINE icp_vec icp_keep_vec(icp_mask mask, icp_vec a)
{
    const icp_vec kept = {icp_keep(mask, a.x), icp_keep(mask, a.y), icp_keep(mask, a.z)};
    return kept;
}

#endif
