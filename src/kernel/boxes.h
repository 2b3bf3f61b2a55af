/* One box against several: which part of a stretch of time their faces leave unproved. */
#ifndef CW_KERNEL_BOXES_H
#define CW_KERNEL_BOXES_H

#include "kernel/glide.h"

typedef struct lane_vec {
    lanes x, y, z;
} lane_vec;

/* A box in each lane. */
typedef struct lane_box {
    lane_vec centre;
    lane_vec axis[3];
    lanes half[3];
} lane_box;

/* A box at both ends of a stretch, in the frame of the boxes that it is tested against. */
typedef struct visitor {
    vec centre[2];
    vec axis[2][3];
    real half[3];
    real face[3]; /* how far out each pair of its faces is pushed, from its centre */
    vec sway;     /* its bend across the axis, times the axis */
    real across;
    real pad; /* what the others' faces are pushed out by in any direction */
} visitor;

/* The shares of the stretch that are proved from its start and from its end. */
typedef struct clipping {
    lanes early, late;
    lanes gap; /* a guess at how far apart the boxes are, for choosing where to look first */
} clipping;

CW_INLINE uint32_t box_first(const cw_box *box)
{
    return box->below >> CW_COUNT_BITS;
}

CW_INLINE uint32_t box_count(const cw_box *box)
{
    return box->below & ((1U << CW_COUNT_BITS) - 1);
}

CW_INLINE float box_size(const cw_box *box)
{
    return box->side[0].half + box->side[1].half + box->side[2].half;
}

CW_INLINE lanes lane_dot(lane_vec a, lane_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CW_INLINE lane_vec lane_vec_of(vec a)
{
    const lane_vec all = {lanes_of(a.x), lanes_of(a.y), lanes_of(a.z)};
    return all;
}

/* Reads four floats at `at`, and at the same place in each of the next CW_LANES - 1 boxes. */
CW_INLINE lane_vec lane_vec_gather(const float *at, lanes *fourth)
{
#ifdef CW_AVX2
    const size_t next = sizeof(cw_box) / sizeof(float);
    const __m256 a = _mm256_loadu2_m128(at + 4 * next, at);
    const __m256 b = _mm256_loadu2_m128(at + 5 * next, at + next);
    const __m256 c = _mm256_loadu2_m128(at + 6 * next, at + 2 * next);
    const __m256 d = _mm256_loadu2_m128(at + 7 * next, at + 3 * next);
    const __m256 ab_low = _mm256_unpacklo_ps(a, b);
    const __m256 cd_low = _mm256_unpacklo_ps(c, d);
    const __m256 ab_high = _mm256_unpackhi_ps(a, b);
    const __m256 cd_high = _mm256_unpackhi_ps(c, d);
    const lane_vec all = {_mm256_shuffle_ps(ab_low, cd_low, 0x44),
                          _mm256_shuffle_ps(ab_low, cd_low, 0xee),
                          _mm256_shuffle_ps(ab_high, cd_high, 0x44)};
    *fourth = _mm256_shuffle_ps(ab_high, cd_high, 0xee);
    return all;
#elif defined(__CUDACC__)
    const float4 row = __ldg((const float4 *)at);
    *fourth = row.w;
    return lane_vec_of(vec_of(row.x, row.y, row.z));
#else
    *fourth = at[3];
    return lane_vec_of(vec_from_floats(at));
#endif
}

/* Reads CW_LANES boxes in a row. */
CW_INLINE lane_box lane_box_load(const cw_box *boxes)
{
    const float *rows = (const float *)boxes;
    lane_box b;
    lanes below;
    b.centre = lane_vec_gather(rows, &below);
    CW_UNROLL
    for (size_t i = 0; i < 3; i++)
        b.axis[i] = lane_vec_gather(rows + 4 * (i + 1), &b.half[i]);
    return b;
}

/* What a box's faces are pushed out by in any direction. The last term is for bend_across, which
 * takes the float axes to be orthonormal. */
CW_INLINE real box_pad(const glide *g, const bend *b)
{
    return g->keep * CW_UPPER + g->error + b->anywhere + (real)0x1p-20 * b->across;
}

/* `ends` place the box in the others' frame. `ours` is its bend there, and `theirs` is the others'
 * bend in its own. For orthonormal axes, |axis 0 x a| <= |axis 1 . a| + |axis 2 . a|. */
CW_INLINE void visitor_make(visitor *v, const cw_box *box, const placement ends[2], const glide *g,
                            const bend *ours, const bend *theirs)
{
    real along[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const vec axis = vec_from_floats(box->side[i].axis);
        v->axis[0][i] = place_direction(&ends[0], axis);
        v->axis[1][i] = place_direction(&ends[1], axis);
        v->half[i] = box->side[i].half;
        along[i] = real_abs(vec_dot(axis, theirs->axis));
    }
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        v->face[i] = v->half[i] + box_pad(g, theirs) +
                     theirs->across * real_min(1, along[(i + 1) % 3] + along[(i + 2) % 3]);
    v->centre[0] = place_point(&ends[0], vec_from_floats(box->centre));
    v->centre[1] = place_point(&ends[1], vec_from_floats(box->centre));
    v->sway = vec_scale(ours->axis, ours->across);
    v->across = ours->across;
    v->pad = box_pad(g, ours);
}

/* One pair of opposite faces. At each end, `offset` is the signed distance between the centres and
 * `room` is what the two boxes take up of it. Only the face on the side of the offset can prove
 * anything from that end, and the same face must be held to at the other, or boxes would tunnel. */
CW_INLINE void clip_by_slab(clipping *clip, const lanes offset[2], const lanes room[2])
{
    const lanes first = lanes_abs(offset[0]) - room[0];
    const lanes last = lanes_abs(offset[1]) - room[1];
    clip->early = chord_extend(clip->early, first, lanes_flip(offset[1], offset[0]) - room[1]);
    clip->late = chord_extend(clip->late, last, lanes_flip(offset[0], offset[1]) - room[0]);
    clip->gap = lanes_max(lanes_abs(offset[0] + offset[1]) - (room[0] + room[1]), clip->gap);
}

/* Clips a stretch by the twelve faces of the visitor and of the box in each lane. */
CW_INLINE clipping clip_boxes(const visitor *v, const lane_box *b)
{
    lanes along[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        along[i] = lanes_abs(lane_dot(b->axis[i], lane_vec_of(v->sway)));

    /* Slabs 0 to 2 are the lanes' boxes', and 3 to 5 the visitor's. */
    lanes offset[6][2];
    lanes room[6][2];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        room[i][0] = room[i][1] =
            b->half[i] + lanes_of(v->pad) +
            lanes_min(lanes_of(v->across), along[(i + 1) % 3] + along[(i + 2) % 3]);
        room[3 + i][0] = room[3 + i][1] = lanes_of(v->face[i]);
    }
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        const lane_vec centre = lane_vec_of(v->centre[end]);
        const lane_vec apart = {centre.x - b->centre.x, centre.y - b->centre.y,
                                centre.z - b->centre.z};
        CW_UNROLL
        for (int j = 0; j < 3; j++) {
            const lane_vec axis = lane_vec_of(v->axis[end][j]);
            offset[j][end] = lane_dot(b->axis[j], apart);
            offset[3 + j][end] = lane_dot(axis, apart);
            CW_UNROLL
            for (int i = 0; i < 3; i++) {
                const lanes cosine = lanes_abs(lane_dot(b->axis[i], axis));
                room[i][end] += cosine * lanes_of(v->half[j]);
                room[3 + j][end] += cosine * b->half[i];
            }
        }
    }

    clipping clip = {lanes_of(0), lanes_of(0), lanes_of(-INFINITY)};
    CW_UNROLL
    for (int i = 0; i < 6; i++)
        clip_by_slab(&clip, offset[i], room[i]);
    return clip;
}

/* A bit for each lane in which the two shares cover the whole stretch. */
CW_INLINE uint32_t clipping_proved(const clipping *clip)
{
    return lanes_less(lanes_of(1 + CW_TIME_SLOP), clip->early + clip->late);
}

#endif
