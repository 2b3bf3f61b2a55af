/* Convex bodies that hold whole parts, in float with lanes: how far one reaches along a normal, and
 * a search for the face between two. */
#ifndef CW_COLLIDE_CPU_HULL_H
#define CW_COLLIDE_CPU_HULL_H

#include "collide/cpu/hull_fit.h"
#include "model/robot/parts.h"
#include "shape/gjk.h"

enum {
    HULL_ROUNDS = 24 /* of a search, at most */
};

/* A mesh's hull, or else a piece. */
typedef struct convex_body {
    const cw_hull *hull;
    convex piece;
} convex_body;

/* Returns false if the part is neither a mesh with a hull nor one piece. */
CW_INLINE bool part_body(convex_body *body, const cw_arm *arm, uint32_t part)
{
    const cw_tree *tree = &arm->parts[part].tree;
    body->hull = arm->hulls[part];
    if (!body->hull && box_count(tree->boxes) == 0)
        body->piece = convex_load(tree, box_first(tree->boxes));
    return body->hull || box_count(tree->boxes) == 0;
}

CW_INLINE lane_vec hull_row(const cw_hull *hull, uint32_t first)
{
    const lane_vec row = {lanes_load(hull->x + first), lanes_load(hull->y + first),
                          lanes_load(hull->z + first)};
    return row;
}

CW_INLINE vec hull_point(const cw_hull *hull, uint32_t i)
{
    return vec_of(hull->x[i], hull->y[i], hull->z[i]);
}

/* The point of the core that is farthest along `direction`. */
CW_INLINE vec body_farthest(const convex_body *b, vec direction)
{
    if (!b->hull)
        return convex_farthest(&b->piece, direction);
    const lane_vec way = lane_vec_of(direction);
    lanes most = lane_dot(way, hull_row(b->hull, 0));
    lanes row = lanes_of(0);
    lanes rows = row;
    for (uint32_t first = CW_LANES; first < b->hull->count; first += CW_LANES) {
        const lanes height = lane_dot(way, hull_row(b->hull, first));
        row += (real)CW_LANES;
        rows = lanes_where_less(most, height, row, rows);
        most = lanes_max(height, most);
    }
    int lane;
    (void)lanes_most(most, &lane);
    return hull_point(b->hull, (uint32_t)lanes_at(rows, lane) + (uint32_t)lane);
}

CW_INLINE real body_radius(const convex_body *b)
{
    return b->hull ? b->hull->radius : b->piece.radius;
}

/* As convex_coefficient. A plane with a NaN makes every term one. */
CW_INLINE lanes body_coefficient(const convex_body *b, const lane_plane *plane)
{
    if (!b->hull)
        return convex_coefficient(&b->piece, plane);
    lanes most[4];
    CW_UNROLL
    for (uint32_t k = 0; k < 4; k++)
        most[k] = cert_coefficient(plane, lane_vec_of(hull_point(b->hull, k)));
    for (uint32_t first = 4; first < b->hull->count; first += 4) {
        CW_UNROLL
        for (uint32_t k = 0; k < 4; k++)
            most[k] = lanes_max(
                most[k], cert_coefficient(plane, lane_vec_of(hull_point(b->hull, first + k))));
    }
    return lanes_max(lanes_max(most[0], most[1]), lanes_max(most[2], most[3])) + b->hull->radius;
}

/* As convex_extent. */
CW_INLINE real body_extent(const convex_body *b, vec normal)
{
    if (!b->hull)
        return convex_extent(&b->piece, normal);
    return vec_dot(body_farthest(b, normal), normal) + b->hull->radius;
}

/* Some unit vector, whatever `way` is. */
CW_INLINE vec direction_or_any(vec way)
{
    const real squared = vec_dot(way, way);
    return squared > CW_TINY / CW_ROUNDOFF && squared < 1 / CW_TINY
               ? vec_scale(way, 1 / real_sqrt(squared))
               : vec_of(0, 0, 1);
}

/* What a search found between the cores of two bodies. */
typedef struct core_gap {
    vec normal;    /* of unit length, from the second towards the first */
    real gap;      /* along the normal */
    vec apart;     /* between a point of each, once there has been a round */
    real distance; /* about its length */
    simplex last;  /* whose sources are points of the second */
} core_gap;

/* The search of gjk.h, from a unit `normal`, with the first body placed by `at`. It ends when the
 * distance is `enough` or less, or the gap has this `share` of what the distance has over that. */
CW_INLINE core_gap find_core_gap(const convex_body *first, const transform *at,
                                 const convex_body *second, vec normal, real enough, real share)
{
    core_gap found = {normal, -INFINITY, normal, INFINITY, {.count = 1}};
    simplex *s = &found.last;
    foot f = {normal, INFINITY, {0, 0, 0}};
    for (int round = 0; round < HULL_ROUNDS; round++) {
        const vec ours = body_farthest(first, unplace_direction(at, vec_scale(normal, -1)));
        const vec theirs = body_farthest(second, normal);
        const vec point = vec_sub(place_point(at, ours), theirs);
        const real gap = vec_dot(point, normal);
        if (gap > found.gap) {
            found.gap = gap;
            found.normal = normal;
        }
        if (found.gap - enough >= share * (found.distance - enough))
            break;
        if (round > 0)
            simplex_make_room(s, &f);
        s->point[0] = point;
        s->source[0] = theirs;
        f = simplex_foot(s, enough / 16);
        if (!(f.squared < found.distance * found.distance))
            break;
        found.distance = real_sqrt(f.squared);
        found.apart = blend_points(s->point, f.weight);
        if (!(found.distance > enough) || found.gap - enough >= share * (found.distance - enough))
            break;
        normal = vec_scale(f.point, 1 / found.distance);
    }
    return found;
}

#endif
