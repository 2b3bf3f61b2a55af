/* One box against several: which part of an interval of time their faces leave unproved. */
#ifndef CW_COLLIDE_BOX_TEST_H
#define CW_COLLIDE_BOX_TEST_H

#include "collide/required.h"
#include "motion/chord.h"
#include "shape/tree.h"

enum {
    BOX_SLABS = 8 /* pairs of faces: three of each box, and two along edges of both */
};

/* A box in each lane. */
typedef struct lane_box {
    lane_vec centre;
    lane_vec axis[3];
    lanes half[3];
} lane_box;

/* A box at both ends of an interval, in the frame of the boxes that it is tested against. */
typedef struct moving_box {
    lane_vec centre[END_ROWS];
    lane_vec axis[END_ROWS][3];
    real half[3];
    real face[3];    /* how far out each pair of its faces is pushed, from its centre */
    vec scaled_axis; /* its deviation across the axis, times the axis */
    real across;
    real pad; /* what the others' faces are pushed out by in any direction */
    bool is_cut;
    struct {
        real mix[2], middle, face;
    } cut[CW_CUTS];
} moving_box;

/* The shares of the interval that are proved from its start and from its end. */
typedef struct clipping {
    lanes early, late;
    lanes rank; /* the lower, the likelier that the contents collide */
} clipping;

/* Reads four floats at `at`, and at the same place in each of the next CW_LANES - 1 boxes. */
CW_INLINE lane_vec lane_vec_gather(const float *at, lanes *fourth)
{
#ifdef CW_SIMD
    const size_t next = sizeof(cw_box) / sizeof(float);
    const float *const rows[] = {at,
                                 at + next,
                                 at + 2 * next,
                                 at + 3 * next,
                                 at + 4 * next,
                                 at + 5 * next,
                                 at + 6 * next,
                                 at + 7 * next};
    lanes columns[4];
    lanes_load_fours(columns, rows);
    const lane_vec all = {columns[0], columns[1], columns[2]};
    *fourth = columns[3];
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

/* What a box's faces are pushed out by in any direction. The last term allows for float axes
 * being taken as orthonormal when the deviation across each is worked out. */
CW_INLINE real box_pad(const required_clearance *required, const deviation *b)
{
    return required->distance * CW_UPPER + required->error + b->anywhere +
           (real)0x1p-20 * b->across;
}

/* A round piece's box was made round its core and then swollen. The others' faces see it so. */
CW_INLINE void moving_box_round(moving_box *v, real radius)
{
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        v->half[i] -= radius;
    v->pad += radius * CW_UPPER;
}

/* `ends` place the box in the others' frame. `ours` is its deviation there, and `theirs` is the
 * others' deviation in its own. `piece` is NULL unless the box holds just that one. For orthonormal
 * axes, |axis 0 x a| <= |axis 1 . a| + |axis 2 . a|. */
CW_INLINE void moving_box_make(moving_box *v, const cw_box *box, const cw_piece *piece,
                               const lane_transform ends[END_ROWS],
                               const required_clearance *required, const deviation *ours,
                               const deviation *theirs)
{
    real along[3];
    real across[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const vec axis = vec_from_floats(box->side[i].axis);
        CW_UNROLL
        for (int row = 0; row < END_ROWS; row++)
            v->axis[row][i] = lane_place_direction(&ends[row], lane_vec_of(axis));
        v->half[i] = box->side[i].half;
        along[i] = real_abs(vec_dot(axis, theirs->axis));
    }
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        across[i] = along[(i + 1) % 3] + along[(i + 2) % 3];
        v->face[i] = v->half[i] + box_pad(required, theirs) +
                     real_min(theirs->across, theirs->across * across[i]);
    }
    CW_UNROLL
    for (int row = 0; row < END_ROWS; row++)
        v->centre[row] = lane_place_point(&ends[row], lane_vec_of(vec_from_floats(box->centre)));
    v->scaled_axis = vec_scale(ours->axis, ours->across);
    v->across = ours->across;
    v->pad = box_pad(required, ours);

    moving_box_round(v, piece && piece->kind == CW_PIECE_ROUND ? (real)piece->radius : 0);
    v->is_cut = piece && piece->kind == CW_PIECE_TRIANGLE;
    CW_UNROLL
    for (int i = 0; i < CW_CUTS; i++) {
        const cw_cut none = {{0, 0}, 0, 0};
        const cw_cut cut = v->is_cut ? piece->cut[i] : none;
        const real share = fabsf(cut.mix[0]) * across[0] + fabsf(cut.mix[1]) * across[1];
        v->cut[i].mix[0] = cut.mix[0];
        v->cut[i].mix[1] = cut.mix[1];
        v->cut[i].middle = cut.middle;
        v->cut[i].face =
            cut.half + box_pad(required, theirs) + real_min(theirs->across, theirs->across * share);
    }
}

/* A pair of opposite faces. At each end, `offset` is the signed distance between the two centres
 * and `room` is what the two boxes take up of it. */
typedef struct slab {
    lanes offset[2], room[2];
} slab;

/* Only the face on the side of the offset can prove anything from that end, and the same face must
 * be held to at the other end, or boxes would tunnel. */
CW_INLINE void clip_by_slab(clipping *clip, const slab *s)
{
    clip->early = cert_extend(clip->early, lanes_abs(s->offset[0]) - s->room[0],
                              lanes_flip(s->offset[1], s->offset[0]) - s->room[1]);
    clip->late = cert_extend(clip->late, lanes_abs(s->offset[1]) - s->room[1],
                             lanes_flip(s->offset[0], s->offset[1]) - s->room[0]);
}

/* How far off centre the boxes are, at a share `at` of the interval: 1/2 if they barely overlap. */
CW_INLINE lanes slab_rank(const slab *s, lanes at)
{
    return lanes_guess_ratio(lanes_abs(s->offset[0] + at * (s->offset[1] - s->offset[0])),
                             s->room[0] + s->room[1]);
}

/* How the two boxes lie at one end of the interval. Index 0 is the lanes' box and 1 the moving box.
 */
typedef struct box_pair {
    lanes offset[2][3]; /* from the moving box's centre to the other, along each axis */
    lanes cosine[3][3]; /* between axis i of the lanes' box and axis j of the moving box */
} box_pair;

CW_INLINE void box_pair_make(box_pair *at, const moving_box *v, int end, const lane_box *b)
{
    const lane_vec centre = lane_vec_of(vec_in_lane(&v->centre[end / CW_LANES], end % CW_LANES));
    const lane_vec apart = lane_sub(b->centre, centre);
    CW_UNROLL
    for (int j = 0; j < 3; j++) {
        const lane_vec axis = lane_vec_of(vec_in_lane(&v->axis[end / CW_LANES][j], end % CW_LANES));
        at->offset[0][j] = lane_dot(b->axis[j], apart);
        at->offset[1][j] = lane_dot(axis, apart);
        CW_UNROLL
        for (int i = 0; i < 3; i++)
            at->cosine[i][j] = lane_dot(b->axis[i], axis);
    }
}

/* The faces across axis i of the lanes' box, `face` from its centre. */
CW_INLINE slab slab_of_lanes(const box_pair at[2], int i, lanes face,
                             const lanes moving_box_half[3])
{
    slab s;
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        const lanes *c = at[end].cosine[i];
        s.offset[end] = at[end].offset[0][i];
        s.room[end] = cert_add_box(face, moving_box_half, c[0], c[1], c[2]);
    }
    return s;
}

CW_INLINE slab slab_of_moving_box(const box_pair at[2], int j, const moving_box *v,
                                  const lane_box *b)
{
    slab s;
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        s.offset[end] = at[end].offset[1][j];
        s.room[end] = cert_add_box(lanes_of(v->face[j]), b->half, at[end].cosine[0][j],
                                   at[end].cosine[1][j], at[end].cosine[2][j]);
    }
    return s;
}

CW_INLINE slab slab_of_cut(const box_pair at[2], int cut, const moving_box *v, const lane_box *b)
{
    const lanes m0 = lanes_of(v->cut[cut].mix[0]);
    const lanes m1 = lanes_of(v->cut[cut].mix[1]);
    slab s;
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        const box_pair *e = &at[end];
        s.offset[end] =
            m0 * e->offset[1][0] + (m1 * e->offset[1][1] - lanes_of(v->cut[cut].middle));
        s.room[end] = cert_add_box(lanes_of(v->cut[cut].face), b->half,
                                   m0 * e->cosine[0][0] + m1 * e->cosine[0][1],
                                   m0 * e->cosine[1][0] + m1 * e->cosine[1][1],
                                   m0 * e->cosine[2][0] + m1 * e->cosine[2][1]);
    }
    return s;
}

/* Faces along the longest edges of the lanes' box, turned to lie along axis j of the moving box
 * too. They separate long thin boxes that cross. Their normal is fixed in the lanes' box, and no
 * longer than 1 but for rounding; a shorter one only asks for more of a gap. */
CW_INLINE slab slab_of_edges(const box_pair at[2], int j, const moving_box *v, const lane_box *b,
                             const lanes moving_box_half[3])
{
    const lanes c1 = at[0].cosine[1][j] + at[1].cosine[1][j];
    const lanes c2 = at[0].cosine[2][j] + at[1].cosine[2][j];
    const lanes inverse = lanes_inverse_root(c1 * c1 + (c2 * c2 + lanes_of(0x1p-60F)));
    const lanes m1 = c2 * inverse;
    const lanes m2 = c1 * inverse;
    const lanes face =
        lanes_of(v->pad + v->across) + lanes_abs(m1) * b->half[1] + lanes_abs(m2) * b->half[2];
    slab s;
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        const box_pair *e = &at[end];
        s.offset[end] = m1 * e->offset[0][1] - m2 * e->offset[0][2];
        s.room[end] =
            cert_add_box(face, moving_box_half, m1 * e->cosine[1][0] - m2 * e->cosine[2][0],
                         m1 * e->cosine[1][1] - m2 * e->cosine[2][1],
                         m1 * e->cosine[1][2] - m2 * e->cosine[2][2]);
    }
    return s;
}

/* No less than a box's extent along any of the unit normals that are used, by Cauchy and Schwarz.
 */
CW_INLINE lanes box_radius(const lanes half[3])
{
    const lanes squared = half[0] * half[0] + half[1] * half[1] + (half[2] * half[2] + CW_TINY);
    return squared * lanes_inverse_root(squared) * CW_UPPER;
}

/* A cheaper and weaker clip_boxes, which proves all of the interval or nothing: the faces of each
 * box against a ball round the other. `radius` is the moving box's. Returns a bit for each lane. */
CW_INLINE uint32_t balls_prove(const moving_box *v, lanes radius, const lane_box *b)
{
    box_pair at[2];
    box_pair_make(&at[0], v, 0, b);
    box_pair_make(&at[1], v, 1, b);
    lanes gap[2] = {lanes_of(-INFINITY), lanes_of(-INFINITY)};
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        gap[0] = lanes_raise(gap[0], cert_least_offset(at[0].offset[0][i], at[1].offset[0][i]) -
                                         b->half[i]);
        gap[1] = lanes_raise(gap[1], cert_least_offset(at[0].offset[1][i], at[1].offset[1][i]) -
                                         v->face[i]);
    }
    return lanes_less(radius + (v->pad + v->across), gap[0]) |
           lanes_less(box_radius(b->half), gap[1]);
}

/* A bit for each lane in which the two shares cover the whole interval. */
CW_INLINE uint32_t clipping_proved(const clipping *clip)
{
    return lanes_less(lanes_of(1 + CW_TIME_SLOP), clip->early + clip->late);
}

CW_INLINE clipping clip_with_cuts(const moving_box *v, const lane_box *b, int cuts, uint32_t wanted)
{
    box_pair at[2];
    box_pair_make(&at[0], v, 0, b);
    box_pair_make(&at[1], v, 1, b);
    const lanes half[3] = {lanes_of(v->half[0]), lanes_of(v->half[1]), lanes_of(v->half[2])};
    lanes along[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        along[i] = lanes_abs(lane_dot(b->axis[i], lane_vec_of(v->scaled_axis)));

    slab slabs[BOX_SLABS + CW_CUTS];
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const lanes strays =
            lanes_min(lanes_of(v->across), along[(i + 1) % 3] + along[(i + 2) % 3]);
        slabs[i] = slab_of_lanes(at, i, b->half[i] + lanes_of(v->pad) + strays, half);
        slabs[3 + i] = slab_of_moving_box(at, i, v, b);
    }
    clipping clip = {lanes_of(0), lanes_of(0), lanes_of(0)};
    CW_UNROLL
    for (int i = 0; i < 6; i++)
        clip_by_slab(&clip, &slabs[i]);
#ifndef __CUDACC__ /* where some thread of the warp would go on */
    if (!(wanted & ~clipping_proved(&clip)))
        return clip;
#endif
    slabs[6] = slab_of_edges(at, 0, v, b, half);
    slabs[7] = slab_of_edges(at, 1, v, b, half);
    CW_UNROLL
    for (int i = 0; i < cuts; i++)
        slabs[BOX_SLABS + i] = slab_of_cut(at, i, v, b);
    CW_UNROLL
    for (int i = 6; i < BOX_SLABS + cuts; i++)
        clip_by_slab(&clip, &slabs[i]);
#if CW_LANES > 1 /* one box needs no rank */
    const uint32_t left = wanted & ~clipping_proved(&clip);
    if (!(left & (left - 1)))
        return clip;
#endif
    (void)wanted;

    /* Boxes that are deepest in each other, in the middle of what is left, come first. */
    const lanes middle = lanes_of(0.5F) * (lanes_of(1) + clip.early - clip.late);
    CW_UNROLL
    for (int i = 0; i < BOX_SLABS + cuts; i++)
        clip.rank = lanes_raise(clip.rank, slab_rank(&slabs[i], middle));
    return clip;
}

/* Clips an interval by the faces of the moving box and of the box in each `wanted` lane. */
CW_INLINE clipping clip_boxes(const moving_box *v, const lane_box *b, uint32_t wanted)
{
#ifndef __CUDACC__ /* where a warp would take both branches; a missing cut proves nothing */
    if (!v->is_cut)
        return clip_with_cuts(v, b, 0, wanted);
#endif
    return clip_with_cuts(v, b, CW_CUTS, wanted);
}

#endif
