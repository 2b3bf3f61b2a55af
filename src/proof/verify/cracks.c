/* The shells that may be closed but for cracks no wider than the tolerance. None is mended here: a
 * triangle is ruled out only if a gap beside it is surely wider, and all that is left may enclose.
 */
#include "proof/verify/run.h"

#include <float.h>

typedef struct seams {
    const body *b;
    bool *in_play;
    double reach; /* the tolerance, and more than the rounding in a distance */
    int *sets;    /* if not NULL, each search joins all that it finds to its own triangle */
} seams;

static bool is_near_edge(const double point[3], const double from[3], const double to[3],
                         double reach)
{
    double along = 0, squared = 0, apart = 0;
    for (int k = 0; k < 3; k++) {
        along += (point[k] - from[k]) * (to[k] - from[k]);
        squared += (to[k] - from[k]) * (to[k] - from[k]);
    }
    along = fmin(fmax(along / squared, 0), 1);
    for (int k = 0; k < 3; k++) {
        const double offset = point[k] - from[k] - along * (to[k] - from[k]);
        apart += offset * offset;
    }
    return !(apart > reach * reach);
}

/* A triangle in play, other than `own`, that has an edge within reach of the point; or NONE. */
static int neighbour_at(const seams *s, const double point[3], int own, range node)
{
    const box *bounds = box_of(s->b, node);
    for (int k = 0; k < 3; k++)
        if (point[k] + s->reach < bounds->low[k] || point[k] - s->reach > bounds->high[k])
            return NONE;
    if (node.end - node.begin > 1) {
        const int first = neighbour_at(s, point, own, half_of(node, 0));
        return first != NONE ? first : neighbour_at(s, point, own, half_of(node, 1));
    }
    const int t = s->b->twin[s->b->order[node.begin]];
    double(*c)[3] = s->b->corners[t];
    bool near = false;
    for (int k = 0; k < 3 && t != own && s->in_play[t]; k++)
        near |= is_near_edge(point, c[k], c[(k + 1) % 3], s->reach);
    if (near && s->sets)
        unite(s->sets, own, t);
    return near && !s->sets ? t : NONE;
}

/* Searches at a share of the way along side 3 t + k. */
static int neighbour_along(const seams *s, int side, double share)
{
    double(*c)[3] = s->b->corners[side / 3];
    double point[3];
    for (int k = 0; k < 3; k++)
        point[k] = (1 - share) * c[side % 3][k] + share * c[(side + 1) % 3][k];
    return neighbour_at(s, point, side / 3, (range){0, s->b->count});
}

/* A triangle is in no closed set if nothing is near the middle of one of its sides. Each other side
 * waits on one neighbour, and looks again if that is taken away. */
static void peel_open(run *r, const seams *s, int count)
{
    int *pending = allocate(r, (size_t)count, 3 * sizeof *pending), waiting = 0;
    int *first = allocate(r, (size_t)count, sizeof *first); /* sides, plus 1 */
    int *next = allocate(r, (size_t)count, 3 * sizeof *next);
    for (int side = 0; side < 3 * count; side++)
        if (s->b->open[side / 3])
            pending[waiting++] = side;
    while (waiting > 0) {
        const int side = pending[--waiting], t = side / 3;
        if (!s->in_play[t])
            continue;
        const int neighbour = neighbour_along(s, side, 0.5);
        if (neighbour != NONE) {
            next[side] = first[neighbour];
            first[neighbour] = side + 1;
            continue;
        }
        s->in_play[t] = false;
        for (int other = first[t]; other > 0; other = next[other - 1])
            pending[waiting++] = other - 1;
    }
}

/* Of two edges that run side by side, one has an end near the other. A closed shell that a crack
 * runs along may be part of the wall, so it is joined whole. */
static void join_across_cracks(const seams *s, int count)
{
    const body *b = s->b;
    for (int side = 0; side < 3 * count; side++)
        for (int half = 0; half < 2 && b->open[side / 3] && s->in_play[side / 3]; half++)
            neighbour_along(s, side, 0.5 * half);
    for (size_t i = 0; i < b->shell_count; i++)
        for (int t = b->shells[i].first; t != NONE; t = b->next[t])
            unite(s->sets, t, b->shells[i].first);
}

static void list_shells(run *r, const seams *s, int count, cracked *out)
{
    int *number = allocate(r, (size_t)count, sizeof *number); /* of each set's shell, plus 1 */
    out->shells = allocate(r, (size_t)count, sizeof *out->shells);
    out->next = allocate(r, (size_t)count, sizeof *out->next);
    for (int t = 0; t < count; t++)
        if (s->in_play[t] && s->b->open[t] && !number[root_of(s->sets, t)]) {
            out->shells[out->count++] =
                (shell){.bounds = triangle_box(s->b, (size_t)t), .first = NONE, .tangled = true};
            number[root_of(s->sets, t)] = (int)out->count;
        }
    for (int t = 0; t < count; t++) {
        if (!s->in_play[t] || !number[root_of(s->sets, t)])
            continue;
        shell *to = &out->shells[number[root_of(s->sets, t)] - 1];
        to->bounds = joined(to->bounds, triangle_box(s->b, (size_t)t));
        out->next[t] = to->first;
        to->first = t;
    }
}

const cracked *cracked_shells(run *r, const body *b)
{
    cracked *out = b->cracked;
    if (out->shells)
        return out;
    const int count = (int)b->contents.count;
    const box *all = box_of(b, (range){0, b->count});
    double size = r->claim->tolerance;
    for (int k = 0; k < 3; k++)
        size += fmax(fabs(all->low[k]), fabs(all->high[k]));
    out->reach = r->claim->tolerance + 32 * DBL_EPSILON * size;

    seams s = {b, allocate(r, (size_t)count, sizeof *s.in_play), out->reach, NULL};
    memcpy(s.in_play, b->open, (size_t)count * sizeof *s.in_play);
    for (size_t i = 0; i < b->shell_count; i++)
        for (int t = b->shells[i].first; t != NONE; t = b->next[t])
            s.in_play[t] = true;
    peel_open(r, &s, count);
    s.sets = allocate(r, (size_t)count, sizeof *s.sets);
    join_across_cracks(&s, count);
    list_shells(r, &s, count, out);
    return out;
}
