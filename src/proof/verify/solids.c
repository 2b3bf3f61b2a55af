/* That no body starts inside another. Where the rules for solids are subtle, this errs on the side
 * of rejection: all that is within any closed set of triangles counts as inside, but for the
 * cavities of plain shells that lie one in another. */
#include "proof/verify/run.h"

enum {
    IN_DOUBT = INT32_MAX, /* as a winding number */
    MOST_STEPS = 1 << 28, /* for one cavity; a step compares two boxes */
    PLANE_STEPS = 256     /* what it costs to compare two triangles */
};

typedef struct keyed {
    double key[3];
    int index;
} keyed;

/* Of the triangles that are still in play. */
typedef struct edge {
    int uses, balance; /* the balance counts uses upward, less those downward */
    int users;         /* their numbers, exclusive-ored: the one user, when one is left */
    int last;          /* the side that was last found on it */
} edge;

static int compare_keys(const void *first, const void *second)
{
    const double *a = ((const keyed *)first)->key, *b = ((const keyed *)second)->key;
    for (int k = 0; k < 3; k++)
        if (a[k] != b[k])
            return a[k] < b[k] ? -1 : 1;
    return 0;
}

/* Gives, for each item, the index of the one that stands for all with its key. */
static int *classify(run *r, keyed *items, int count)
{
    int *classes = allocate(r, (size_t)count, sizeof *classes);
    for (int i = 0; i < count; i++)
        items[i].index = i;
    qsort(items, (size_t)count, sizeof *items, compare_keys);
    for (int i = 0; i < count; i++) {
        const bool repeat = i > 0 && compare_keys(&items[i - 1], &items[i]) == 0;
        classes[items[i].index] = repeat ? classes[items[i - 1].index] : items[i].index;
    }
    return classes;
}

/* Disjoint sets, in an array that starts as zeros: each entry is the step to its parent. */
int root_of(int *sets, int i)
{
    for (; sets[i] != 0; i += sets[i])
        sets[i] += sets[i + sets[i]];
    return i;
}

void unite(int *sets, int a, int b)
{
    const int root = root_of(sets, a);
    sets[root] = root_of(sets, b) - root;
}

/* Corner 3 t + k of triangle t begins a side, which ends at this corner. */
static int following(int corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static void count_triangle(edge *edges, const int *edge_of, const int *vertex, int t, int sign)
{
    for (int side = 3 * t; side < 3 * t + 3; side++) {
        edge *e = &edges[edge_of[side]];
        e->uses += sign;
        e->balance += vertex[side] < vertex[following(side)] ? sign : -sign;
        e->users ^= t;
    }
}

/* A triangle that is alone on an edge is in no closed set. Taking it away may leave others so. */
static void peel(run *r, edge *edges, const int *edge_of, const int *vertex, bool *kept, int count)
{
    int *pending = allocate(r, (size_t)count, 6 * sizeof *pending), waiting = 3 * count;
    memcpy(pending, edge_of, (size_t)waiting * sizeof *pending);
    while (waiting > 0) {
        const edge e = edges[pending[--waiting]];
        if (e.uses != 1)
            continue;
        kept[e.users] = false;
        count_triangle(edges, edge_of, vertex, e.users, -1);
        for (int k = 0; k < 3; k++)
            pending[waiting++] = edge_of[3 * e.users + k];
    }
}

/* Each triangle stands twice in `faces`: as it is, and turned over. Neighbours agree if they run
 * along their edge in opposite directions. The sense is 0 where a triangle must agree with its own
 * reverse. */
static int *orient(run *r, const edge *edges, const int *vertex, const int *edge_of,
                   const bool *kept, int count)
{
    int *faces = allocate(r, (size_t)count, 2 * sizeof *faces);
    int *sense = allocate(r, (size_t)count, sizeof *sense);
    for (int side = 0; side < 3 * count; side++) {
        const int other = edges[edge_of[side]].last;
        if (!kept[side / 3] || other == side)
            continue;
        const int differs = vertex[side] == vertex[other];
        unite(faces, side / 3 * 2, other / 3 * 2 + differs);
        unite(faces, side / 3 * 2 + 1, other / 3 * 2 + !differs);
    }
    for (int t = 0; t < count; t++) {
        const int own = root_of(faces, 2 * t), reverse = root_of(faces, 2 * t + 1);
        sense[t] = (own < reverse) - (own > reverse);
    }
    return sense;
}

static int compare_shells(const void *first, const void *second)
{
    const double a = ((const shell *)first)->bounds.low[0],
                 b = ((const shell *)second)->bounds.low[0];
    return (a > b) - (a < b);
}

static void find_shells(run *r, body *b, const int *vertex, const int *edge_of, bool *kept)
{
    const size_t size = b->contents.count;
    const int count = (int)size;
    edge *edges = allocate(r, size, 3 * sizeof *edges);
    for (int t = 0; t < count; t++)
        if (kept[t])
            count_triangle(edges, edge_of, vertex, t, 1);
    peel(r, edges, edge_of, vertex, kept, count);

    int *sets = allocate(r, size, sizeof *sets), *number = allocate(r, size, sizeof *number);
    for (int side = 0; side < 3 * count; side++)
        if (kept[side / 3])
            edges[edge_of[side]].last = side;
    for (int side = 0; side < 3 * count; side++)
        if (kept[side / 3])
            unite(sets, side / 3, edges[edge_of[side]].last / 3);
    b->sense = orient(r, edges, vertex, edge_of, kept, count);
    b->shells = allocate(r, size, sizeof *b->shells);
    b->next = allocate(r, size, sizeof *b->next);
    for (int t = 0; t < count; t++)
        if (kept[t] && root_of(sets, t) == t) {
            number[t] = (int)b->shell_count;
            b->shells[b->shell_count++] =
                (shell){.bounds = triangle_box(b, (size_t)t), .first = NONE};
        }
    for (int t = 0; t < count; t++) {
        if (!kept[b->twin[t]])
            continue;
        shell *s = &b->shells[number[root_of(sets, b->twin[t])]];
        s->repeats |= !kept[t];
        if (!kept[t])
            continue;
        s->bounds = joined(s->bounds, triangle_box(b, (size_t)t));
        b->next[t] = s->first;
        s->first = t;
        for (int side = 3 * t; side < 3 * t + 3; side++) {
            s->tangled |= edges[edge_of[side]].uses != 2 || b->sense[t] == 0;
            s->mixed |= edges[edge_of[side]].balance != 0;
        }
    }
}

void study_mesh(run *r, body *b)
{
    const size_t size = b->contents.count;
    const int count = (int)size;
    keyed *items = allocate(r, size, 3 * sizeof *items);
    for (int corner = 0; corner < 3 * count; corner++)
        memcpy(items[corner].key, b->corners[corner / 3][corner % 3], sizeof items->key);
    const int *vertex = classify(r, items, 3 * count);

    int *sets = allocate(r, size, 3 * sizeof *sets);
    bool *kept = allocate(r, size, sizeof *kept);
    for (size_t t = 0; t < size; t++) {
        const int *v = vertex + 3 * t;
        const double least = fmin(fmin(v[0], v[1]), v[2]), most = fmax(fmax(v[0], v[1]), v[2]);
        items[t] = (keyed){{least, most, (double)v[0] + v[1] + v[2]}, 0};
        kept[t] = v[0] != v[1] && v[1] != v[2] && v[2] != v[0];
        unite(sets, v[0], v[1]);
        unite(sets, v[0], v[2]);
    }
    b->twin = classify(r, items, count);
    b->group = allocate(r, size, sizeof *b->group);
    for (size_t t = 0; t < size; t++) {
        b->group[t] = root_of(sets, vertex[3 * t]);
        kept[t] &= b->twin[t] == (int)t;
    }
    if (b->contents.surfaces)
        return;
    for (int side = 0; side < 3 * count; side++) {
        const int from = vertex[side], to = vertex[following(side)];
        items[side] = (keyed){{fmin(from, to), fmax(from, to), 0}, 0};
    }
    b->open = memcpy(allocate(r, size, sizeof *kept), kept, size * sizeof *kept);
    find_shells(r, b, vertex, classify(r, items, 3 * count), kept);
    for (size_t t = 0; t < size; t++) {
        b->open[t] &= !kept[t];
        if (b->open[t] && !b->cracked)
            b->cracked = allocate(r, 1, sizeof *b->cracked);
    }
    qsort(b->shells, b->shell_count, sizeof *b->shells, compare_shells);
}

static box box_from(vector x)
{
    return (box){{lower(x.at[0]), lower(x.at[1]), lower(x.at[2])},
                 {upper(x.at[0]), upper(x.at[1]), upper(x.at[2])}};
}

static bool are_apart(const box *a, const box *b)
{
    for (int k = 0; k < 3; k++)
        if (a->high[k] < b->low[k] || b->high[k] < a->low[k])
            return true;
    return false;
}

/* 0 if it may be zero. */
static int sign_of(real x)
{
    return (lower(x) > 0) - (upper(x) < 0);
}

/* How the ray from `point` along axis k, forward or back, passes through a triangle: 1 or -1 by the
 * side that it meets, or 0 if it misses. Sets *doubt if it may graze. */
static int crossing(double corners[3][3], vector point, int k, int way, bool *doubt)
{
    vector c[3], areas;
    int least = 1, most = -1;
    for (int i = 0; i < 3; i++)
        c[i] = minus(vector_of(corners[i]), point);
    for (int i = 0; i < 3; i++) {
        areas.at[i] = cross(c[(i + 1) % 3], c[(i + 2) % 3]).at[k];
        const int sign = sign_of(areas.at[i]);
        least = sign < least ? sign : least;
        most = sign > most ? sign : most;
    }
    if (least < 0 && most > 0)
        return 0;
    const int depth = most * sign_of(dot(areas, (vector){{c[0].at[k], c[1].at[k], c[2].at[k]}}));
    *doubt |= least != most || depth == 0;
    return depth == way ? most : 0;
}

/* How often a plain shell winds round a point: 1 within an outward one. For a mixed shell, 0 if
 * that is so once it is oriented. For a tangled shell, 0 if some ray meets nothing, which puts the
 * point outside every closed part. Otherwise IN_DOUBT. */
static int winding_round(const body *b, const shell *s, const int *next, vector point,
                         const box *at)
{
    for (int side = 0; side < 6; side++) {
        const int k = side / 2, way = side % 2 ? 1 : -1;
        box ray = *at;
        (way > 0 ? ray.high : ray.low)[k] = way * HUGE_VAL;
        int winding = 0;
        bool doubt = false;
        for (int t = s->first; t != NONE && !doubt; t = next[t]) {
            const box bounds = triangle_box(b, (size_t)t);
            if (!are_apart(&ray, &bounds))
                winding += crossing(b->corners[t], point, k, way, &doubt) *
                           (s->mixed && !s->tangled ? b->sense[t] : 1);
            doubt |= s->tangled && winding != 0;
        }
        if (!doubt)
            return s->mixed && winding != 0 ? IN_DOUBT : way * winding;
    }
    return IN_DOUBT;
}

/* 1 if a plain shell faces outward, -1 if inward, and 0 if in doubt. */
static int facing(const body *b, const shell *s)
{
    real volume = exact(0);
    for (int t = s->first; t != NONE; t = b->next[t]) {
        double(*c)[3] = b->corners[t];
        volume = add(volume, dot(vector_of(c[0]), cross(vector_of(c[1]), vector_of(c[2]))));
    }
    return s->repeats ? 0 : sign_of(volume);
}

/* Whether a triangle lies strictly on one side of another's plane. */
static bool is_beside(double corners[3][3], double plane[3][3])
{
    const vector base = vector_of(plane[0]);
    const vector normal = cross(minus(vector_of(plane[1]), base), minus(vector_of(plane[2]), base));
    int sides = 0;
    for (int i = 0; i < 3; i++)
        sides += sign_of(dot(normal, minus(vector_of(corners[i]), base)));
    return abs(sides) == 3;
}

/* False also if it cannot be shown, or not within MOST_STEPS. */
static bool never_meet(const body *b, const shell *inner, const shell *outer)
{
    int steps = 0;
    for (int t = outer->first; t != NONE; t = b->next[t]) {
        const box bounds = triangle_box(b, (size_t)t);
        if (are_apart(&bounds, &inner->bounds))
            continue;
        for (int u = inner->first; u != NONE; u = b->next[u]) {
            const box other = triangle_box(b, (size_t)u);
            const bool near = !are_apart(&bounds, &other);
            steps += near ? PLANE_STEPS : 1;
            if (steps > MOST_STEPS || (near && !is_beside(b->corners[u], b->corners[t]) &&
                                       !is_beside(b->corners[t], b->corners[u])))
                return false;
        }
    }
    return true;
}

/* Both shells wind round one point. `outer` is connected and reaches beyond the other's box, so if
 * they never meet, it is wholly outside the other, and holds all of it. `side` is the way that
 * `outer` must face; the other must face the opposite way. */
static bool is_next_inside(const body *b, shell *s, const shell *outer, int side)
{
    if (s->within != outer && outer->bounds.low[0] < s->bounds.low[0] && facing(b, s) == -side &&
        facing(b, outer) == side && never_meet(b, s, outer))
        s->within = outer;
    return s->within == outer;
}

/* A shell that may make the point solid, or NULL. It is free if the shells round it lie each inside
 * the one before, facing outward and inward by turns, and the last faces inward. Whatever holds a
 * cavity holds its points, so then no cavity has a smaller host, and there is no other solid. */
static const shell *solid_round(const body *b, vector point)
{
    const box at = box_from(point);
    const shell *outer = NULL;
    int side = 1; /* that the next must face */
    for (size_t i = 0; i < b->shell_count; i++) {
        shell *s = &b->shells[i];
        const int winding =
            are_apart(&at, &s->bounds) ? 0 : winding_round(b, s, b->next, point, &at);
        if (winding == 0)
            continue;
        if (winding != side || (outer && !is_next_inside(b, s, outer, -side)))
            return s;
        outer = s;
        side = -side;
    }
    return side == 1 ? NULL : outer;
}

/* False if, for each cracked shell, some ray passes too far from it to go through a crack. */
static bool is_in_cracked_shell(run *r, const body *b, vector point)
{
    const cracked *found = cracked_shells(r, b);
    const real slack = between(-found->reach, found->reach);
    const vector thick = plus(point, (vector){{slack, slack, slack}});
    const box at = box_from(point), round = box_from(thick);
    for (const shell *s = found->shells; s < found->shells + found->count; s++)
        if (!are_apart(&at, &s->bounds) && winding_round(b, s, found->next, thick, &round) != 0)
            return true;
    return false;
}

/* The trees show that no piece of `inner` meets a piece of `outer`. So one point speaks for each
 * connected set of pieces, and primitives, being solid pieces, need nothing more. */
void confirm_outside(run *r, const body *inner, const body *outer)
{
    const bool walled = outer->cells && !outer->contents.unknown_is_free;
    if (!walled && outer->shell_count == 0 && (!outer->cracked || outer->count == 0))
        return;
    const frame from = place_body(r, inner, 0), to = place_body(r, outer, 0);
    box near = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
    if (!walled)
        near = box_from(
            carry_back(&from, carry(&to, box_points(box_of(outer, (range){0, outer->count})))));
    for (size_t i = 0; i < inner->count; i++) {
        if (!inner->seeds[i] || are_apart(&near, box_of(inner, (range){i, i + 1})))
            continue;
        const vector point = carry_back(&to, carry(&from, point_in_piece(inner, i)));
        if (walled && !is_in_free_cell(outer, point))
            reject(r, "containment", "'%s' starts where '%s' is not free", inner->name,
                   outer->name);
        const shell *s = solid_round(outer, point);
        if (s)
            reject(r, "containment", "'%s' starts %s of '%s'", inner->name,
                   s->tangled
                       ? "surrounded by a shell, too tangled to tell its inside from its outside,"
                       : "inside a closed shell, and is not shown to be in a cavity,",
                   outer->name);
        if (outer->cracked && is_in_cracked_shell(r, outer, point))
            reject(r, "containment",
                   "'%s' starts surrounded by a shell of '%s' that may be closed but for cracks "
                   "within the tolerance",
                   inner->name, outer->name);
    }
}
