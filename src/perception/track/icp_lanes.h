/* What ICP needs of lanes beyond arithmetic: masks, and reading pixels from anywhere in an image.
 * Columns and rows are whole numbers inside the image, which is smaller than 2 GiB. */
#ifndef CW_PERCEPTION_TRACK_ICP_LANES_H
#define CW_PERCEPTION_TRACK_ICP_LANES_H

#include "math/lanes.h"

#include <string.h>

typedef struct icp_vec {
    lanes x, y, z;
} icp_vec;

#ifdef CW_SIMD

typedef lanes icp_mask;

#define icp_at_most lanes_mask_at_most
#define icp_below lanes_mask_less
#define icp_both lanes_and
#define icp_keep lanes_and /* the lanes of a mask; the others become 0 */
#define icp_bits lanes_signs

CW_INLINE void icp_offsets(int32_t *offsets, int32_t pitch, int32_t size, lanes column, lanes row)
{
    const lane_integers all = lanes_truncate(row) * pitch + lanes_truncate(column) * size;
    memcpy(offsets, &all, sizeof all);
}

CW_INLINE lanes icp_fetch_plane(const char *plane, const int32_t *at, bool in_a_row)
{
#define AT(lane) (*(const float *)(plane + at[lane]))
    return in_a_row ? lanes_load(&AT(0))
                    : (lanes){AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7)};
#undef AT
}

/* The first three of the four floats at each offset. */
CW_INLINE icp_vec icp_fetch(const char *image, const int32_t *offsets)
{
    const float *rows[CW_LANES];
    CW_UNROLL
    for (int i = 0; i < CW_LANES; i++)
        rows[i] = (const float *)(image + offsets[i]);
    lanes columns[4];
    lanes_load_fours(columns, rows);
    const icp_vec a = {columns[0], columns[1], columns[2]};
    return a;
}

#else

typedef bool icp_mask;

#define icp_at_most(a, b) ((a) <= (b))
#define icp_below(a, b) ((a) < (b))
#define icp_both(a, b) ((a) && (b))
#define icp_keep(mask, a) ((mask) ? (a) : 0.0F)
#define icp_bits(mask) ((uint32_t)(mask))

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
