/* Where one triangle's edge passes through another. Most witnesses are of this kind, and this finds
 * them far sooner than gjk.h does. */
#ifndef CW_SHAPE_CROSSING_H
#define CW_SHAPE_CROSSING_H

#include "shape/gjk.h"

/* Writes a point of each, if some edge of `piercing` seems to pass through `pierced`. */
CW_INLINE bool edge_crosses(const vec piercing[3], const vec pierced[3], vec *on_edge, vec *on_face)
{
    const vec first = vec_sub(pierced[1], pierced[0]);
    const vec second = vec_sub(pierced[2], pierced[0]);
    const vec normal = vec_cross(first, second);
    const real inverse = inverse_square(normal);
    const vec measure_first = vec_scale(vec_cross(second, normal), inverse);
    const vec measure_second = vec_scale(vec_cross(normal, first), inverse);
    bool found = false;
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const vec start = vec_sub(piercing[i], pierced[0]);
        const vec edge = vec_sub(piercing[(i + 1) % 3], piercing[i]);
        const real along = -vec_dot(start, normal) / vec_dot(edge, normal);
        const vec point = vec_step(start, along, edge);
        const real u = vec_dot(point, measure_first);
        const real v = vec_dot(point, measure_second);
        if (along >= 0 && along <= 1 && u >= 0 && v >= 0 && u + v <= 1) {
            *on_edge = vec_step(piercing[i], along, edge);
            *on_face = vec_step(vec_step(pierced[0], u, first), v, second);
            found = true;
        }
    }
    return found;
}

/* The nearest points of two pieces, to within `noise` or `near_enough` as in find_separation. It
 * gives no face. However a crossing is rounded, its two points are on their triangles. */
CW_INLINE separation find_nearest(const convex *first, const convex *second, real noise,
                                  real near_enough)
{
    separation met = {{0, 0, 0}, -INFINITY, 0, {0, 0, 0}, {0, 0, 0}};
    if (first->kind == CW_PIECE_TRIANGLE && second->kind == CW_PIECE_TRIANGLE &&
        (edge_crosses(first->v, second->v, &met.on_first, &met.on_second) ||
         edge_crosses(second->v, first->v, &met.on_second, &met.on_first)) &&
        vec_length(vec_sub(met.on_first, met.on_second)) <= noise)
        return met;
    return find_separation(first, second, 0, noise, near_enough);
}

#endif
