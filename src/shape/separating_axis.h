/* Quick guesses at the face between two pieces, for the commonest kinds. No verdict trusts them.
 * They have few branches, where the search of gjk.h has many. */
#ifndef CW_SHAPE_SEPARATING_AXIS_H
#define CW_SHAPE_SEPARATING_AXIS_H

#include "shape/convex.h"

enum {
    AXES_OF_TRIANGLES = 11, /* the rest are the other faces of boxes */
    AXES = 15
};

typedef struct separating_axis {
    vec normal; /* of unit length, from the second piece towards the first */
    real gap;   /* NaN if there is no guess; if negative, the pieces overlap or one is degenerate */
} separating_axis;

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
#ifdef CW_SIMD
    const lanes x = {e[0].x, e[1].x, e[2].x, e[3].x, e[4].x, e[5].x};
    const lanes y = {e[0].y, e[1].y, e[2].y, e[3].y, e[4].y, e[5].y};
    const lanes z = {e[0].z, e[1].z, e[2].z, e[3].z, e[4].z, e[5].z};
    const lane_vec picked = {lanes_pick(x, digits), lanes_pick(y, digits), lanes_pick(z, digits)};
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

/* If pieces with flat sides are apart, some direction that is square to two of their edges shows
 * it. This is the best of the first `count`, from the second piece towards the first. One of no
 * length gives NaN, and is passed over. */
CW_INLINE vec best_axis(const convex *first, const convex *second, int count)
{
    const vec edges[6] = {convex_edge(first, 0),  convex_edge(first, 1),  convex_edge(first, 2),
                          convex_edge(second, 0), convex_edge(second, 1), convex_edge(second, 2)};
    /* Each edge with each of the other piece, then the faces of each piece. */
    const uint64_t lefts = 0x0542130222111000;
    const uint64_t rights = 0x0350241543543543;
    vec best = {0, 0, 0};
    real widest = -INFINITY;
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
        const lane_vec way = {lanes_flip(across.x, side), lanes_flip(across.y, side),
                              lanes_flip(across.z, side)};
        best = most > widest ? vec_in_lane(&way, lane) : best;
        widest = real_max(most, widest);
    }
    return best;
}

CW_INLINE bool convex_is_ball(const convex *c)
{
    return c->kind == CW_PIECE_ROUND && vec_size(vec_sub(c->v[0], c->v[1])) == 0;
}

/* To a point, from the nearest point of a box or a cylinder. */
CW_INLINE vec way_from_solid(const convex *solid, vec point)
{
    vec way = vec_sub(point, solid->v[3]);
    real along[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        along[i] = vec_dot(way, solid->v[i]) / (vec_dot(solid->v[i], solid->v[i]) + CW_TINY);
    const real inward = solid->kind == CW_PIECE_CYLINDER
                            ? 1 / real_sqrt(real_max(along[0] * along[0] + along[1] * along[1], 1))
                            : 1;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        way =
            vec_step(way, -real_max(real_min(along[i] * (i < 2 ? inward : 1), 1), -1), solid->v[i]);
    return way;
}

CW_INLINE separating_axis find_separating_axis(const convex *first, const convex *second)
{
    const bool from_ball =
        convex_is_ball(first) && (convex_is_ball(second) || !convex_is_hull(second));
    vec way = {0, 0, 0};
    if (from_ball)
        way = convex_is_hull(second) ? vec_sub(first->v[0], second->v[0])
                                     : way_from_solid(second, first->v[0]);
    else if (first->kind == CW_PIECE_TRIANGLE && second->kind == CW_PIECE_TRIANGLE)
        way = best_axis(first, second, AXES_OF_TRIANGLES);
    else if (convex_is_flat_sided(first) && convex_is_flat_sided(second))
        way = best_axis(first, second, AXES);

    const real squared = vec_dot(way, way);
    const real length = real_sqrt(squared);
    separating_axis found = {vec_scale(way, 1 / length), NAN};
    /* Any shorter, and a term of its square that is flushed to zero would spoil the unit length. */
    if (squared > CW_TINY / CW_ROUNDOFF && squared < 1 / CW_TINY)
        found.gap = -convex_extent(first, vec_scale(found.normal, -1)) -
                    convex_extent(second, found.normal);
    /* A short way may be too rough to show a gap that is there. */
    if (from_ball && found.gap < 0 && length > first->radius + second->radius)
        found.gap = NAN;
    return found;
}

#endif
