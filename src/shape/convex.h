/* Convex pieces, as the leaf tests see them: a core, swollen by a radius. */
#ifndef CW_SHAPE_CONVEX_H
#define CW_SHAPE_CONVEX_H

#include "shape/tree.h"
#include "sweep/check_cert.h"

/* The core of a triangle, sphere or capsule is the hull of `v[0..2]`. That of a box or a cylinder
 * is centred on `v[3]`, with the half axes `v[0..2]`; a cylinder is round in the first two. */
typedef struct convex {
    vec v[4];
    real radius;
    uint32_t kind;
} convex;

CW_INLINE bool convex_is_hull(const convex *c)
{
    return c->kind <= CW_PIECE_ROUND;
}

/* A piece in its tree's frame. */
CW_INLINE convex convex_load(const cw_tree *tree, uint32_t index)
{
    convex c;
    if (!tree->pieces) {
        double centre[3];
        spheres_centre(tree->spheres, index, centre);
        c.kind = CW_PIECE_ROUND;
        c.radius = (real)spheres_radius(tree->spheres, index);
        c.v[0] = c.v[1] = c.v[2] = c.v[3] = vec_between(centre, tree->centre);
        return c;
    }
    const cw_piece *piece = &tree->pieces[index];
    c.kind = piece->kind;
    c.radius = c.kind == CW_PIECE_ROUND ? (real)piece->radius : 0;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        c.v[i] = convex_is_hull(&c) ? vec_between(piece->vertex[i], tree->centre)
                                    : vec_from_doubles(piece->vertex[i]);
    c.v[3] = convex_is_hull(&c) ? c.v[0] : vec_between(piece->centre, tree->centre);
    return c;
}

CW_INLINE convex convex_place(const convex *c, const transform *p)
{
    convex placed = *c;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        placed.v[i] = convex_is_hull(c) ? place_point(p, c->v[i]) : place_direction(p, c->v[i]);
    if (!convex_is_hull(c))
        placed.v[3] = place_point(p, c->v[3]);
    return placed;
}

/* A point of the core, somewhere in its middle. */
CW_INLINE vec convex_middle(const convex *c)
{
    if (!convex_is_hull(c))
        return c->v[3];
    return vec_scale(vec_add(vec_add(c->v[0], c->v[1]), c->v[2]), (real)(1.0 / 3));
}

/* The point of the core that is farthest along a unit `direction`. */
CW_INLINE vec convex_farthest(const convex *c, vec direction)
{
    const real a = vec_dot(c->v[0], direction);
    const real b = vec_dot(c->v[1], direction);
    const real h = vec_dot(c->v[2], direction);
    if (convex_is_hull(c)) {
        const vec better = a > b ? c->v[0] : c->v[1];
        return real_max(a, b) > h ? better : c->v[2];
    }
    const vec end = vec_step(c->v[3], real_copysign((real)1, h), c->v[2]);
    if (c->kind != CW_PIECE_CYLINDER)
        return vec_step(vec_step(end, real_copysign((real)1, a), c->v[0]),
                        real_copysign((real)1, b), c->v[1]);
    const real inverse = 1 / real_sqrt(a * a + b * b + CW_TINY);
    return vec_step(vec_step(end, a * inverse, c->v[0]), b * inverse, c->v[1]);
}

/* The largest coefficient of any point of the piece, for a plane with a unit normal. Proofs rest on
 * this. */
CW_INLINE lanes convex_coefficient(const convex *c, const lane_plane *plane)
{
    if (convex_is_hull(c))
        return lanes_max(lanes_max(cert_coefficient(plane, lane_vec_of(c->v[0])),
                                   cert_coefficient(plane, lane_vec_of(c->v[1]))),
                         cert_coefficient(plane, lane_vec_of(c->v[2]))) +
               c->radius;
    const lanes a = lane_dot(lane_vec_of(c->v[0]), plane->normal);
    const lanes b = lane_dot(lane_vec_of(c->v[1]), plane->normal);
    const lanes h = lane_dot(lane_vec_of(c->v[2]), plane->normal);
    lanes across = lanes_abs(a) + lanes_abs(b);
    if (c->kind == CW_PIECE_CYLINDER)
        across = lanes_sqrt(a * a + b * b);
    return cert_coefficient(plane, lane_vec_of(c->v[3])) + lanes_abs(h) + across;
}

/* How far the piece reaches along a unit `direction`. */
CW_INLINE real convex_extent(const convex *c, vec direction)
{
    const lane_plane plane = {lane_vec_of(direction), lanes_of(0)};
    return lanes_at(convex_coefficient(c, &plane), 0);
}

#endif
