/* The nearest points of two convex pieces, and the face between them, by the method of Gilbert,
 * Johnson and Keerthi. No `free` trusts this search: the face that it finds is tested afterwards.
 *
 * Simplices are solved by Gram-Schmidt, not by determinants. That stays accurate for slivers and
 * for a tiny piece beside a huge one, and gives a normal that is square to the nearest features
 * even where the gap between them is mostly rounding. */
#ifndef CW_SHAPE_GJK_H
#define CW_SHAPE_GJK_H

#include "shape/convex.h"

enum {
    NEAREST_ROUNDS = 64, /* flat pieces need a handful */
    NEAREST_STALLS = 2
};

/* A foot this far outside a feature, as a share of it, counts as inside. When a gap is tiny, only
 * the larger feature gives a normal that is square to all of its edges. */
#define BORDER (16 * CW_ROUNDOFF)

/* Up to four points of the set of differences, first piece less second. The newest is first. */
typedef struct simplex {
    vec point[4];
    vec source[4]; /* on the first piece */
    int count;
} simplex;

/* The point of a simplex that is nearest to the origin. */
typedef struct foot {
    vec point;
    real squared;
    real weight[3]; /* of points 1 to 3; point 0 has the rest */
} foot;

typedef struct separation {
    vec normal; /* of unit length, from the second piece towards the first; 0 if none was found */
    real gap;   /* along the normal: no more than the distance */
    real distance; /* between the two points below: no less than the true one */
    vec on_first, on_second;
} separation;

/* Takes from `*a` its part along `b`, and returns how many times `b` that was. */
CW_INLINE real take_along(vec *a, vec b, real inverse_square)
{
    const real times = vec_dot(*a, b) * inverse_square;
    *a = vec_step(*a, -times, b);
    return times;
}

CW_INLINE real inverse_square(vec a)
{
    return 1 / vec_dot(a, a);
}

CW_INLINE void foot_offer(foot *best, vec point, real w1, real w2, real w3)
{
    const real squared = vec_dot(point, point);
    if (squared < best->squared) {
        const foot better = {point, squared, {w1, w2, w3}};
        *best = better;
    }
}

/* Offers the foot on the triangle of `apex` and its edges i and j, if it falls inside. A degenerate
 * triangle gives NaN, which does not. */
CW_INLINE bool foot_on_triangle(foot *best, vec apex, const vec edge[3], int i, int j)
{
    vec second = edge[j];
    const real inverse_i = inverse_square(edge[i]);
    const real lean = take_along(&second, edge[i], inverse_i);
    const real inverse_j = inverse_square(second);
    const real along = take_along(&apex, edge[i], inverse_i);
    real wj = -take_along(&apex, second, inverse_j);
    real wi = -along - wj * lean;
    if (!(wi > -BORDER && wj > -BORDER && wi + wj <= 1 + BORDER))
        return false;
    wi = real_max(wi, CW_TINY);
    wj = real_max(wj, CW_TINY);
    take_along(&apex, second, inverse_j);
    take_along(&apex, edge[i], inverse_i);
    foot_offer(best, apex, i == 0 ? wi : 0, i == 1 ? wi : (j == 1 ? wj : 0), j == 2 ? wj : 0);
    return true;
}

CW_INLINE bool foot_on_edge(foot *best, vec apex, const vec edge[3], int i)
{
    const real inverse = inverse_square(edge[i]);
    const real w = -take_along(&apex, edge[i], inverse);
    if (!(w > 0 && w <= 1 + BORDER))
        return false;
    take_along(&apex, edge[i], inverse);
    foot_offer(best, apex, i == 0 ? w : 0, i == 1 ? w : 0, i == 2 ? w : 0);
    return true;
}

/* Offers the origin itself, if the tetrahedron holds it. */
CW_INLINE bool foot_in_tetrahedron(foot *best, vec apex, const vec edge[3], real noise)
{
    vec second = edge[1];
    vec third = edge[2];
    const real inverse_0 = inverse_square(edge[0]);
    const real lean_10 = take_along(&second, edge[0], inverse_0);
    const real lean_20 = take_along(&third, edge[0], inverse_0);
    const real along_0 = take_along(&apex, edge[0], inverse_0);
    const real inverse_1 = inverse_square(second);
    const real lean_21 = take_along(&third, second, inverse_1);
    const real along_1 = take_along(&apex, second, inverse_1);
    const real w2 = -take_along(&apex, third, inverse_square(third));
    const real w1 = -along_1 - w2 * lean_21;
    const real w0 = -along_0 - w1 * lean_10 - w2 * lean_20;
    /* In a flat tetrahedron the third direction is noise, and removing it leaves a remainder. */
    if (!(w0 >= 0 && w1 >= 0 && w2 >= 0 && w0 + w1 + w2 <= 1) ||
        vec_dot(apex, apex) > 16 * noise * noise)
        return false;
    foot_offer(best, vec_of(0, 0, 0), w0, w1, w2);
    return true;
}

/* The foot lies on a feature that holds the newest point. A feature is tried only if none that
 * contains it has the foot inside, so that rounding cannot prefer the worse normal. */
CW_INLINE foot simplex_foot(const simplex *s, real noise)
{
    const vec apex = s->point[0];
    const vec edge[3] = {vec_sub(s->point[1], apex), vec_sub(s->point[2], apex),
                         vec_sub(s->point[3], apex)};
    foot best = {apex, INFINITY, {0, 0, 0}};
    if (s->count == 4 && foot_in_tetrahedron(&best, apex, edge, noise))
        return best;
    const bool on_01 = s->count >= 3 && foot_on_triangle(&best, apex, edge, 0, 1);
    const bool on_02 = s->count == 4 && foot_on_triangle(&best, apex, edge, 0, 2);
    const bool on_12 = s->count == 4 && foot_on_triangle(&best, apex, edge, 1, 2);
    if (s->count >= 2 && !on_01 && !on_02)
        foot_on_edge(&best, apex, edge, 0);
    if (s->count >= 3 && !on_01 && !on_12)
        foot_on_edge(&best, apex, edge, 1);
    if (s->count == 4 && !on_02 && !on_12)
        foot_on_edge(&best, apex, edge, 2);
    if (best.squared == INFINITY)
        best.squared = vec_dot(apex, apex);
    return best;
}

CW_INLINE void simplex_copy(simplex *s, int to, int from)
{
    s->point[to] = s->point[from];
    s->source[to] = s->source[from];
}

/* Keeps the points that the foot rests on, at most three, and leaves place 0 for a new one. */
CW_INLINE void simplex_make_room(simplex *s, const foot *f)
{
    const int kept = (f->weight[0] > 0) + (f->weight[1] > 0) + (f->weight[2] > 0);
    if (f->weight[0] > 0) {
        if (f->weight[1] > 0)
            simplex_copy(s, 3, 2);
        simplex_copy(s, 2, 1);
    } else if (!(f->weight[1] > 0)) {
        simplex_copy(s, 2, 3);
    }
    simplex_copy(s, 1, 0);
    s->count = kept + 2;
}

CW_INLINE vec blend_points(const vec point[4], const real weight[3])
{
    vec sum = point[0];
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        sum = vec_step(sum, weight[i], vec_sub(point[i + 1], point[0]));
    return sum;
}

/* Searches until the gap is within `noise` of the distance, or the distance is `enough` or less.
 * Where a piece is curved the search never ends by itself, and being within `near_enough` will do.
 */
CW_INLINE separation find_separation(const convex *first, const convex *second, real enough,
                                     real noise, real near_enough)
{
    const bool curved = first->kind == CW_PIECE_CYLINDER || second->kind == CW_PIECE_CYLINDER;
    const real close = curved ? real_max(near_enough, noise) : noise;
    const real radii = first->radius + second->radius;
    separation found;
    found.normal = vec_of(0, 0, 0);
    found.gap = -INFINITY;

    const vec start = convex_middle(first);
    const vec guess = vec_sub(start, convex_middle(second));
    simplex s = {{guess, guess, guess, guess}, {start, start, start, start}, 1};
    foot f = {guess, vec_dot(guess, guess), {0, 0, 0}};
    int stalls = 0;
    for (int round = 0; round < NEAREST_ROUNDS; round++) {
        const real distance = real_sqrt(f.squared);
        if (!(distance > enough + radii))
            break;
        const vec normal = vec_scale(f.point, 1 / distance);
        const vec source = convex_farthest(first, vec_scale(normal, -1));
        const vec point = vec_sub(source, convex_farthest(second, normal));
        const real gap = vec_dot(point, normal);
        if (gap > found.gap) {
            found.gap = gap;
            found.normal = normal;
        }
        if (distance - found.gap <= close)
            break;

        /* The guess is no corner, so the first true one takes its place. */
        simplex next = s;
        if (round > 0)
            simplex_make_room(&next, &f);
        next.point[0] = point;
        next.source[0] = source;
        const foot nearer = simplex_foot(&next, noise);
        /* A step that gains less than rounding can show may still give a better normal. */
        stalls += round > 0 && !(nearer.squared < f.squared);
        if (round > 0 &&
            (stalls > NEAREST_STALLS || !(real_sqrt(nearer.squared) <= distance + noise)))
            break;
        s = next;
        f = nearer;
    }

    /* Swollen cores that overlap meet at a point between them. */
    const vec apart = blend_points(s.point, f.weight);
    const real between = vec_length(apart);
    const real inverse = 1 / real_max(real_max(between, radii), CW_TINY);
    const vec on_core = blend_points(s.source, f.weight);
    found.gap -= radii;
    found.distance = real_max(0, between - radii);
    found.on_first = vec_step(on_core, -first->radius * inverse, apart);
    found.on_second = vec_step(on_core, second->radius * inverse - 1, apart);
    return found;
}

#endif
