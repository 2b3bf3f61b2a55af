/* A quick guess at the face between two pieces with flat sides, by the separating-axis theorem: if
 * they are apart, some direction that is square to two of their edges shows it. No verdict trusts
 * this search. It has few branches, where that of nearest.h has many. */
#ifndef CW_KERNEL_AXES_H
#define CW_KERNEL_AXES_H

#include "kernel/convex.h"
#include "kernel/frames.h"

enum {
    AXES_OF_TRIANGLES = 11, /* the rest are the other faces of boxes */
    AXES = 15
};

typedef struct parting {
    vec normal; /* of unit length, from the second piece towards the first */
    real gap;   /* along it; if negative, the pieces overlap, unless one is degenerate */
} parting;

CW_INLINE bool convex_is_flat_sided(const convex *c)
{
    return c->kind != CW_PIECE_ROUND && c->kind != CW_PIECE_CYLINDER;
}

CW_INLINE vec convex_edge(const convex *c, int i)
{
    return convex_is_hull(c) ? vec_sub(c->v[i], c->v[(i + 1) % 3]) : c->v[i];
}

/* The edge that each lane's hexadecimal digit names, from the lowest. */
CW_INLINE lane_vec edges_picked(const vec e[6], uint32_t digits)
{
#ifdef CW_AVX2
    const __m256i which = _mm256_srlv_epi32(_mm256_set1_epi32((int)digits),
                                            _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    const lanes x = {e[0].x, e[1].x, e[2].x, e[3].x, e[4].x, e[5].x};
    const lanes y = {e[0].y, e[1].y, e[2].y, e[3].y, e[4].y, e[5].y};
    const lanes z = {e[0].z, e[1].z, e[2].z, e[3].z, e[4].z, e[5].z};
    const lane_vec picked = {_mm256_permutevar8x32_ps(x, which), _mm256_permutevar8x32_ps(y, which),
                             _mm256_permutevar8x32_ps(z, which)};
    return picked;
#else
    return lane_vec_of(e[digits & 7]);
#endif
}

/* Where a piece begins and ends along each lane's direction. */
CW_INLINE void convex_range(const convex *c, lane_vec direction, lanes *low, lanes *high)
{
    const lanes a = lane_dot(direction, lane_vec_of(c->v[0]));
    const lanes b = lane_dot(direction, lane_vec_of(c->v[1]));
    const lanes h = lane_dot(direction, lane_vec_of(c->v[2]));
    if (convex_is_hull(c)) {
        *low = lanes_min(lanes_min(a, b), h);
        *high = lanes_max(lanes_max(a, b), h);
    } else {
        const lanes middle = lane_dot(direction, lane_vec_of(c->v[3]));
        const lanes half = lanes_abs(a) + lanes_abs(b) + lanes_abs(h);
        *low = middle - half;
        *high = middle + half;
    }
}

/* Tries the first `count` directions. One of no length gives NaN, and is passed over. */
CW_INLINE parting part_along_axes(const convex *first, const convex *second, int count)
{
    const vec edges[6] = {convex_edge(first, 0),  convex_edge(first, 1),  convex_edge(first, 2),
                          convex_edge(second, 0), convex_edge(second, 1), convex_edge(second, 2)};
    const uint64_t lefts = 0x0542130222111000;
    const uint64_t rights = 0x0350241543543543;
    parting best = {{0, 0, 0}, -INFINITY};
    CW_UNROLL
    for (int i = 0; i < count; i += CW_LANES) {
        const lane_vec across = lane_cross(edges_picked(edges, (uint32_t)(lefts >> 4 * i)),
                                           edges_picked(edges, (uint32_t)(rights >> 4 * i)));
        lanes low[2];
        lanes high[2];
        convex_range(first, across, &low[0], &high[0]);
        convex_range(second, across, &low[1], &high[1]);
        const lanes ahead = low[0] - high[1];
        const lanes behind = low[1] - high[0];
        const lanes gap =
            lanes_max(ahead, behind) * lanes_guess_inverse_root(lane_dot(across, across));
        const lanes side = ahead - behind;
        int lane;
        const real most = lanes_most(gap, &lane);
        const parting offer = {{lanes_at(lanes_flip(across.x, side), lane),
                                lanes_at(lanes_flip(across.y, side), lane),
                                lanes_at(lanes_flip(across.z, side), lane)},
                               most};
        best = most > best.gap ? offer : best;
    }
    return best;
}

/* The gap is NaN if no direction was found. */
CW_INLINE parting find_parting(const convex *first, const convex *second)
{
    parting best = convex_is_hull(first) && convex_is_hull(second)
                       ? part_along_axes(first, second, AXES_OF_TRIANGLES)
                       : part_along_axes(first, second, AXES);
    const real squared = vec_dot(best.normal, best.normal);
    best.normal = vec_scale(best.normal, 1 / real_sqrt(squared));
    best.gap = squared > CW_TINY && squared < 1 / CW_TINY ? best.gap : NAN;
    return best;
}

#endif
