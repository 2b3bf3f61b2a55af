/* Goes through the mesh's tree, and shows for each box's corners, or else each triangle's, a point
 * of the hull that is within the radius. Where there is none, the hull gains the vertex that is
 * farthest out that way. */
#define CW_SIMD
#include "collide/cpu/hull.h"

#include "base/fail.h"
#include "shape/shape.h"

#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED = 1024 /* vertices, since neighbouring triangles share them */
};

/* The first radius, as a share of the root box's two shorter half sizes. It grows until the points
 * fit. */
#define FIRST_RADIUS 0.01F
#define RADIUS_GROWTH 1.5F

/* A share of the tree's radius. It covers narrowing a vertex (2u), forming a corner (8u), the
 * differences (4u), blending them (32u), weights that sum to 1 + BORDER (64u) and the length (8u).
 */
#define ROUNDING (256 * CW_ROUNDOFF)

typedef struct fitter {
    const cw_tree *tree;
    cw_hull *hull;
    real wanted;    /* the radius; the hull's own is the most that has been needed */
    simplex latest; /* of the hull's points: the next vertex is often as near to these */
    vec held[REMEMBERED];
} fitter;

/* Or one that is nearly as far out. */
static vec farthest_vertex(const fitter *f, vec direction)
{
    const cw_tree *tree = f->tree;
    vec best = {0, 0, 0};
    real most = -INFINITY;
    box_search search;
    box_search_begin(&search);
    for (const cw_box *box; (box = box_search_next(&search, tree->boxes));) {
        real reach = vec_dot(direction, vec_from_floats(box->centre));
        for (int i = 0; i < 3; i++)
            reach +=
                box->side[i].half * fabsf(vec_dot(direction, vec_from_floats(box->side[i].axis)));
        if (reach <= most + f->wanted / 4)
            continue;
        if (box_count(box) > 0) {
            box_search_open(&search, box);
            continue;
        }
        const convex triangle = convex_load(tree, box_first(box));
        const vec corner = convex_farthest(&triangle, direction);
        best = vec_dot(corner, direction) > most ? corner : best;
        most = vec_dot(best, direction);
    }
    return best;
}

static void add_point(cw_hull *hull, vec point)
{
    for (uint32_t i = hull->count; i == hull->count || i % CW_LANES; i++) {
        hull->x[i] = point.x;
        hull->y[i] = point.y;
        hull->z[i] = point.z;
    }
    hull->count++;
}

/* `apart` is from a weighted mean of the hull's points. */
static bool is_near(fitter *f, vec apart)
{
    const real distance = vec_length(apart);
    if (!(distance <= f->wanted))
        return false;
    f->hull->radius = real_max(f->hull->radius, distance);
    return true;
}

/* Otherwise `outward` is the way from the hull to the point. */
static bool holds_point(fitter *f, vec point, vec *outward)
{
    for (int i = 0; i < 4; i++)
        f->latest.point[i] = vec_sub(point, f->latest.source[i]);
    if (is_near(f, blend_points(f->latest.point, simplex_foot(&f->latest, f->wanted / 16).weight)))
        return true;
    static const transform still = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    const convex_body dot = {NULL, {{point, point, point, point}, 0, CW_PIECE_TRIANGLE}};
    const convex_body hull = {.hull = f->hull};
    const vec start = vec_scale(point, 1 / (vec_length(point) + CW_TINY));
    const core_gap found = find_core_gap(&dot, &still, &hull, start, f->wanted * 0.99F, 0x1p-6F);
    *outward = found.normal;
    if (!(found.distance < INFINITY && is_near(f, found.apart)))
        return false;
    f->latest = found.last;
    return true;
}

static bool holds_box(fitter *f, const cw_box *box)
{
    vec outward;
    for (int corner = 0; corner < 8; corner++) {
        vec point = vec_from_floats(box->centre);
        for (int i = 0; i < 3; i++)
            point = vec_step(point, corner >> i & 1 ? box->side[i].half : -box->side[i].half,
                             vec_from_floats(box->side[i].axis));
        if (!holds_point(f, point, &outward))
            return false;
    }
    return true;
}

/* Returns false if the hull is full. */
static bool take_vertex(fitter *f, vec point)
{
    const float mix = point.x + 1.618F * point.y + 2.718F * point.z;
    uint32_t bits;
    memcpy(&bits, &mix, sizeof bits);
    vec *held = &f->held[(bits * 0x9e3779b1U >> 16) % REMEMBERED];
    if (held->x == point.x && held->y == point.y && held->z == point.z)
        return true;
    vec outward;
    for (int tries = 0; !holds_point(f, point, &outward); tries++) {
        if (f->hull->count == CW_HULL_POINTS)
            return false;
        add_point(f->hull, tries < 3 ? farthest_vertex(f, outward) : point);
        if (tries == 3)
            break;
    }
    *held = point;
    return true;
}

/* Returns false if the radius that is wanted takes too many points. */
static bool fit(fitter *f)
{
    for (int i = 0; i < REMEMBERED; i++)
        f->held[i] = vec_of(NAN, NAN, NAN);
    f->hull->count = 0;
    f->hull->radius = 0;
    add_point(f->hull, farthest_vertex(f, vec_from_floats(f->tree->boxes->side[0].axis)));
    f->latest = (simplex){.source = {hull_point(f->hull, 0)}, .count = 1};
    box_search search;
    box_search_begin(&search);
    for (const cw_box *box; (box = box_search_next(&search, f->tree->boxes));) {
        if (box_count(box) > 0) {
            /* A box of a few triangles has as many corners as they have. */
            if (box_count(box) < CW_TREE_WIDTH / 2 || !holds_box(f, box))
                box_search_open(&search, box);
            continue;
        }
        const convex triangle = convex_load(f->tree, box_first(box));
        for (int i = 0; i < 3; i++)
            if (!take_vertex(f, triangle.v[i]))
                return false;
    }
    f->hull->radius += ROUNDING * (real)f->tree->radius;
    return true;
}

cw_status cw_shape_hull(cw_shape *shape, const cw_hull **out, cw_error *error)
{
    const cw_tree *tree = &shape->tree;
    *out = atomic_load(&shape->hull);
    /* The squares of smaller or larger lengths do not suit float. */
    if (*out || shape->piece_count < 2 || piece_kind(tree, 0) != CW_PIECE_TRIANGLE ||
        !(tree->radius > 0x1p-30 && tree->radius < 0x1p30))
        return CW_OK;
    fitter f = {.tree = tree, .hull = malloc(sizeof *f.hull)};
    if (!f.hull)
        return CW_OUT_OF_MEMORY(error, "making a checker");
    f.wanted = real_max(FIRST_RADIUS * (tree->boxes->side[1].half + tree->boxes->side[2].half),
                        ROUNDING * (real)tree->radius);
    while (!fit(&f))
        f.wanted *= RADIUS_GROWTH;
    cw_hull *earlier = NULL;
    if (!atomic_compare_exchange_strong(&shape->hull, &earlier, f.hull))
        free(f.hull);
    *out = atomic_load(&shape->hull);
    return CW_OK;
}
