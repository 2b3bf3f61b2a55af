/* Convex pieces, as the leaf tests see them. */
#ifndef CW_KERNEL_CONVEX_H
#define CW_KERNEL_CONVEX_H

#include "kernel/model.h"
#include "kernel/vector.h"

typedef struct convex {
    vec vertex[3];
} convex;

/* A piece in its tree's frame. */
CW_INLINE convex convex_load(const cw_tree *tree, uint32_t piece)
{
    convex c;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        c.vertex[i] = vec_between(tree->pieces[piece].vertex[i], tree->centre);
    return c;
}

CW_INLINE convex convex_place(const convex *c, const placement *p)
{
    convex placed;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        placed.vertex[i] = place_point(p, c->vertex[i]);
    return placed;
}

/* A point of the piece, somewhere in its middle. */
CW_INLINE vec convex_middle(const convex *c)
{
    return vec_scale(vec_add(vec_add(c->vertex[0], c->vertex[1]), c->vertex[2]), (real)(1.0 / 3));
}

/* The point that is farthest along `direction`. */
CW_INLINE vec convex_farthest(const convex *c, vec direction)
{
    const real a = vec_dot(c->vertex[0], direction);
    const real b = vec_dot(c->vertex[1], direction);
    const vec better = a > b ? c->vertex[0] : c->vertex[1];
    return real_max(a, b) > vec_dot(c->vertex[2], direction) ? better : c->vertex[2];
}

/* How far the piece reaches along a unit `direction`. Proofs rest on this. */
CW_INLINE real convex_extent(const convex *c, vec direction)
{
    return real_max(real_max(vec_dot(c->vertex[0], direction), vec_dot(c->vertex[1], direction)),
                    vec_dot(c->vertex[2], direction));
}

#endif
