/* Growing a region: from a box round the robot, take the pieces of the world nearest first, and
 * put each behind a face.
 *
 * Invariant: the region only shrinks, and a box or piece leaves the queue only for its children or
 * once it is proved behind a face. So the order, and the choice of faces, need not be trusted. */
#define CW_DOUBLE
#include "base/fail.h"
#include "collide/box_test.h"
#include "collide/regions/hull.h"
#include "collide/regions/polytope.h"
#include "collide/regions/set.h"

#include <stdlib.h>

enum {
    HULL_ROUNDS = 16
};

/* A face that would keep this share of its room is pulled in, rather than another added. */
#define KEPT_SHARE 0.9

/* A face stands off by this share of the lengths involved, if there is room, so that the padded
 * boxes of a flat wall drop whole. */
#define STANDOFF (256 * CW_FLOAT_ROUNDOFF)

/* Rounding the origin's place and its height above a face costs 8u of |origin| <= bound + span. */
#define ANY_TURN_ERROR (16 * CW_FLOAT_ROUNDOFF)

#define LEAST_BOUND 0x1p-90 /* covers underflow in floats */

typedef struct pending {
    double distance; /* from the region's origin */
    const cw_box *box;
    const cw_object *object; /* NULL in the scene's own tree */
} pending;

typedef struct grower {
    polytope shape;
    vec rounded[CW_CERTIFICATE_FACES];  /* each normal as the floats that it is the direction of */
    double least[CW_CERTIFICATE_FACES]; /* how far the hull reaches along each */
    vec corners[CW_HULL_CORNERS];
    pending *heap;
    size_t count, capacity;
    uint64_t steps;
} grower;

static bool push(grower *g, pending item)
{
    if (g->count == g->capacity) {
        pending *heap = reallocarray(g->heap, 2 * g->capacity + 64, sizeof *heap);
        if (!heap)
            return false;
        g->heap = heap;
        g->capacity = 2 * g->capacity + 64;
    }
    size_t at = g->count++;
    for (; at > 0 && item.distance < g->heap[(at - 1) / 2].distance; at = (at - 1) / 2)
        g->heap[at] = g->heap[(at - 1) / 2];
    g->heap[at] = item;
    return true;
}

static pending pop(grower *g)
{
    const pending top = g->heap[0], last = g->heap[--g->count];
    size_t at = 0;
    for (size_t child = 1; child < g->count; at = child, child = 2 * at + 1) {
        child += child + 1 < g->count && g->heap[child + 1].distance < g->heap[child].distance;
        if (!(g->heap[child].distance < last.distance))
            break;
        g->heap[at] = g->heap[child];
    }
    g->heap[at] = last;
    return top;
}

static vec farthest_corner(const grower *g, vec direction)
{
    vec best = g->corners[0];
    for (int v = 1; v < CW_HULL_CORNERS; v++)
        best = vec_dot(g->corners[v], direction) > vec_dot(best, direction) ? g->corners[v] : best;
    return best;
}

/* Fills in the next face's normal, without counting it yet. */
static uint32_t aim_face(grower *g, vec direction)
{
    const uint32_t f = g->shape.count;
    /* Volatile, since some vectorisers drop a narrowing that is widened again. */
    const volatile float narrow[3] = {(float)direction.x, (float)direction.y, (float)direction.z};
    g->rounded[f] = vec_of(narrow[0], narrow[1], narrow[2]);
    g->shape.normal[f] = vec_scale(g->rounded[f], 1 / vec_length(g->rounded[f]));
    g->least[f] = vec_dot(farthest_corner(g, direction), g->shape.normal[f]);
    return f;
}

/* The way from the origin to a piece leaves the largest ball inside. If that face would cut the
 * hull, this seeks the way from the hull's nearest point instead, three points at a time. */
static vec direction_to(const grower *g, const convex *piece)
{
    separation apart = polytope_project(&g->shape, piece, vec_of(0, 0, 0));
    vec earlier = apart.on_first;
    for (int round = 0;; round++) {
        const vec direction = vec_scale(apart.normal, -1);
        const vec corner = farthest_corner(g, direction);
        const double room =
            polytope_offset_for(&g->shape, piece, direction) - vec_dot(corner, direction);
        if (round == HULL_ROUNDS ||
            (room > 0 && (round == 0 || 2 * room > apart.distance - g->shape.required)))
            return direction;
        const convex part = convex_of_points(apart.on_first, corner, earlier);
        apart = find_separation(&part, piece, 0, g->shape.noise, 0);
        earlier = corner;
    }
}

/* Sets a face at or before `offset`, unless that would cut the hull. */
static bool set_face(grower *g, uint32_t f, double offset, double size)
{
    const double room = offset - g->least[f];
    if (!(room > 0))
        return false;
    g->shape.offset[f] = offset - fmin(room / 16, STANDOFF * (size + fabs(offset)));
    return true;
}

/* Puts a piece of an object of this size behind a face. False if the hull leaves no room. */
static bool exclude(grower *g, const convex *piece, double size)
{
    polytope *shape = &g->shape;
    uint32_t best = 0;
    double best_share = 0, best_offset = -INFINITY;
    for (uint32_t f = 0; f < shape->count; f++) {
        const double offset = polytope_offset_for(shape, piece, shape->normal[f]);
        if (offset >= shape->offset[f])
            return true;
        const double share = (offset - g->least[f]) / (shape->offset[f] - g->least[f]);
        if (share > best_share) {
            best = f;
            best_share = share;
            best_offset = offset;
        }
    }
    if (best_share < KEPT_SHARE && shape->count < CW_CERTIFICATE_FACES) {
        const uint32_t f = aim_face(g, direction_to(g, piece));
        if (set_face(g, f, polytope_offset_for(shape, piece, shape->normal[f]), size)) {
            shape->count++;
            return true;
        }
    }
    return set_face(g, best, best_offset, size);
}

static convex piece_at(const cw_object *object, const cw_box *leaf, const transform *at)
{
    const convex piece = convex_load(&object->tree, box_first(leaf));
    return convex_place(&piece, at);
}

static double box_distance(const cw_box *box, const transform *at)
{
    const vec apart = vec_sub(unplace_point(at, vec_of(0, 0, 0)), vec_from_floats(box->centre));
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        const double out =
            fabs(vec_dot(apart, vec_from_floats(box->side[k].axis))) - box->side[k].half;
        squared += out > 0 ? out * out : 0;
    }
    return sqrt(squared);
}

/* Queues those of `count` boxes that no face drops. False if memory runs out. */
static bool offer(grower *g, const cw_box *boxes, uint32_t count, const cw_object *object)
{
    const transform at = polytope_place(&g->shape, object);
    g->steps += count;
    for (const cw_box *box = boxes; box < boxes + count; box++) {
        if (polytope_drops_box(&g->shape, box, &at))
            continue;
        pending item = {box_distance(box, &at), box, object};
        if (object && box_count(box) == 0) {
            const convex piece = piece_at(object, box, &at);
            item.distance = polytope_project(&g->shape, &piece, vec_of(0, 0, 0)).distance;
            g->steps++;
        }
        if (!push(g, item))
            return false;
    }
    return true;
}

/* Leaves no faces if the hull does not fit. False if memory runs out. */
static bool carve(grower *g, const cw_layout *scene)
{
    bool allocated = scene->object_count == 0 || offer(g, scene->boxes, 1, NULL);
    while (allocated && g->count > 0 && g->shape.count > 0) {
        const pending item = pop(g);
        const cw_object *object = item.object;
        const transform at = polytope_place(&g->shape, object);
        const uint32_t first = box_first(item.box), count = box_count(item.box);
        g->steps++;
        if (polytope_drops_box(&g->shape, item.box, &at))
            continue;
        if (count > 0) {
            allocated =
                offer(g, (object ? object->tree.boxes : scene->boxes) + first, count, object);
        } else if (!object) {
            allocated = offer(g, scene->objects[first].tree.boxes, 1, &scene->objects[first]);
        } else {
            const convex piece = piece_at(object, item.box, &at);
            g->shape.count = exclude(g, &piece, object->tree.radius) ? g->shape.count : 0;
        }
    }
    return allocated;
}

/* No point inside the bounding faces is farther than this from the origin. */
static double bound_of(const polytope *shape)
{
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        const double half = fmax(fabs(shape->offset[k]), fabs(shape->offset[k + 3]));
        squared += half * half;
    }
    return sqrt(squared) * (1 + 4 * CW_FLOAT_ROUNDOFF) + LEAST_BOUND;
}

static void write_faces(const grower *g, const cw_hull *hull, cw_region *region)
{
    region->bound = (float)bound_of(&g->shape);
    region->count = g->shape.count;
    const double error = ANY_TURN_ERROR * ((double)region->bound + hull->span);
    for (uint32_t f = 0; f < region->count; f++) {
        const double length = vec_length(g->rounded[f]), offset = g->shape.offset[f];
        const double extent = hull_extent_any_turn(hull, g->shape.normal[f]);
        region->face[0][f] = (float)g->rounded[f].x;
        region->face[1][f] = (float)g->rounded[f].y;
        region->face[2][f] = (float)g->rounded[f].z;
        region->face[CW_ROW_OFFSET][f] = float_below(offset * length);
        region->face[CW_ROW_ANY_TURN][f] = float_below((offset - extent - error) * length);
    }
}

/* Whether the seed is inside the region, with room for the rounding of the hull. */
static bool holds_seed(const grower *g, const cw_hull *hull)
{
    bool holds = g->shape.count > 0;
    for (uint32_t f = 0; f < g->shape.count; f++)
        holds &= g->shape.offset[f] - g->least[f] > 8 * CW_FLOAT_ROUNDOFF * hull->span;
    return holds;
}

cw_status cw_region_grow(cw_certificates *set, const double *state, double extent,
                         cw_region *region, cw_error *error)
{
    const cw_query *query = &set->checker->query;
    const cw_hull *hull = &set->regions.hull;
    *region = (cw_region){0};
    if (!cw_certificates_seed_is_free(set, state))
        return CW_OK;

    grower g = {0};
    hull_place(hull, state, region->origin, g.corners);
    for (int f = 0; f < CW_BOUNDING_FACES; f++, g.shape.count++) {
        const vec axis = vec_of(f % 3 == 0, f % 3 == 1, f % 3 == 2);
        aim_face(&g, vec_scale(axis, f < 3 ? 1 : -1));
        g.shape.offset[f] = g.least[f] + extent;
    }
    polytope_enter(&g.shape, query, region->origin, bound_of(&g.shape));
    const bool allocated = carve(&g, &query->scene);
    free(g.heap);
    set->info.growth_steps += g.steps;
    if (!allocated)
        return CW_OUT_OF_MEMORY(error, "growing a certificate");
    if (holds_seed(&g, hull))
        write_faces(&g, hull, region);
    return CW_OK;
}
