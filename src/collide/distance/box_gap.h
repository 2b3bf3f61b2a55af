/* A lower bound on the distance from one convex body to a box in each lane.
 *
 * The gap between two bodies along any direction no longer than 1 is at most their distance. So the
 * directions are guesses, which no bound trusts: they come from projecting a point onto each body
 * in turn, which tends to the nearest points. A gap is that of box_test.h with the bodies at rest,
 * and CW_GAP_ROUNDOFFS covers its rounding. */
#ifndef CW_COLLIDE_DISTANCE_BOX_GAP_H
#define CW_COLLIDE_DISTANCE_BOX_GAP_H

#include "collide/box_test.h"
#include "shape/box_contents.h"

/* What a box of a tree holds, in the frame of the boxes that it is tested against. */
typedef struct placed_box {
    convex contents; /* the bound rests on this alone */
    lane_box core;   /* for projecting onto; a cylinder's is round in its first two axes */
} placed_box;

/* A solid piece has axes of its own, which its leaf's box may be tilted against. */
CW_INLINE void placed_box_make(placed_box *p, const cw_tree *tree, const cw_box *box,
                               const transform *at)
{
    const convex contents = box_contents(tree, box);
    const bool solid = box_count(box) == 0 && !convex_is_hull(&contents);
    p->contents = convex_place(&contents, at);
    p->core.centre =
        lane_vec_of(solid ? p->contents.v[3] : place_point(at, vec_from_floats(box->centre)));
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const real half = solid ? vec_length(contents.v[i]) : box->side[i].half - contents.radius;
        p->core.half[i] = lanes_of(half);
        p->core.axis[i] =
            lane_vec_of(solid ? vec_scale(p->contents.v[i], 1 / (half + CW_TINY))
                              : place_direction(at, vec_from_floats(box->side[i].axis)));
    }
}

CW_INLINE lane_vec project_on_box(const lane_box *b, bool round, lane_vec point)
{
    const lane_vec apart = lane_sub(point, b->centre);
    lanes along[3];
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        along[i] = lane_dot(apart, b->axis[i]);
    if (round) {
        const lanes squared = along[0] * along[0] + (along[1] * along[1] + CW_TINY);
        const lanes inward = lanes_min(b->half[0] * lanes_inverse_root(squared), lanes_of(1));
        along[0] *= inward;
        along[1] *= inward;
    }
    lane_vec on = b->centre;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        on = lane_step(on, lanes_max(lanes_min(along[i], b->half[i]), -b->half[i]), b->axis[i]);
    return on;
}

/* `way` is from the body towards the box. */
CW_INLINE lanes gap_along(const convex *body, const lane_box *b, lane_vec way)
{
    const lane_plane plane = {way, lanes_of(0)};
    lanes near = lane_dot(way, b->centre);
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        near -= b->half[i] * lanes_abs(lane_dot(way, b->axis[i]));
    return near - convex_coefficient(body, &plane);
}

CW_INLINE lane_vec lane_direction(lane_vec a)
{
    return lane_scale(a, lanes_inverse_root(lane_dot(a, a) + CW_TINY));
}

CW_INLINE lane_vec lane_facing(lane_vec axis, lane_vec way)
{
    const lanes side = lane_dot(axis, way);
    const lane_vec turned = {lanes_flip(axis.x, side), lanes_flip(axis.y, side),
                             lanes_flip(axis.z, side)};
    return turned;
}

/* A point of the box, and the point of the body that is nearest to it. */
typedef struct point_pair {
    lane_vec on_box, on_body;
} point_pair;

CW_INLINE lane_vec lane_where_less(lanes a, lanes b, lane_vec yes, lane_vec no)
{
    const lane_vec chosen = {lanes_where_less(a, b, yes.x, no.x),
                             lanes_where_less(a, b, yes.y, no.y),
                             lanes_where_less(a, b, yes.z, no.z)};
    return chosen;
}

/* Half of a triangle's box is empty, so the box would mislead. */
CW_INLINE lane_vec project_on_triangle(const placed_box *p, lane_vec point)
{
    const vec *v = p->contents.v;
    const vec normal = vec_cross(vec_sub(v[1], v[0]), vec_sub(v[2], v[0]));
    lane_vec way = point;
    lanes least = lanes_of(INFINITY), inside = least;
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const vec edge = vec_sub(v[(i + 1) % 3], v[i]);
        const lane_vec apart = lane_sub(point, lane_vec_of(v[i]));
        const lanes along =
            lane_dot(apart, lane_vec_of(edge)) * (1 / (vec_dot(edge, edge) + CW_TINY));
        const lane_vec off = lane_step(
            apart, -lanes_max(lanes_min(along, lanes_of(1)), lanes_of(0)), lane_vec_of(edge));
        const lanes squared = lane_dot(off, off);
        way = lane_where_less(squared, least, off, way);
        least = lanes_min(squared, least);
        inside = lanes_min(lane_dot(apart, lane_vec_of(vec_cross(normal, edge))), inside);
    }
    const lane_vec up = p->core.axis[2];
    const lane_vec above = lane_scale(up, lane_dot(up, lane_sub(point, p->core.centre)));
    return lane_sub(point, lane_where_less(lanes_of(0), inside, above, way));
}

CW_INLINE lane_vec project_on_body(const placed_box *p, lane_vec point)
{
    if (p->contents.kind == CW_PIECE_TRIANGLE)
        return project_on_triangle(p, point);
    return project_on_box(&p->core, p->contents.kind == CW_PIECE_CYLINDER, point);
}

CW_INLINE point_pair points_near(const placed_box *p, const lane_box *b, lane_vec point)
{
    const lane_vec on_box = project_on_box(b, false, point);
    const point_pair near = {on_box, project_on_body(p, on_box)};
    return near;
}

CW_INLINE lane_vec way_of(const point_pair *points)
{
    return lane_sub(points->on_box, points->on_body);
}

/* Never negative or NaN. It tries no harder once no `wanted` lane is within `reach`. `rank` is
 * lower for the boxes that are likelier to hold the nearest piece. The thin axis serves a flat box
 * that is close. */
CW_INLINE lanes box_gap_lower(const placed_box *p, const lane_box *b, real reach, uint32_t wanted,
                              lanes *rank)
{
    const convex *body = &p->contents;
    const lane_vec start = project_on_body(p, b->centre);
    const point_pair first = points_near(p, b, start);
    lanes gap = lanes_raise(lanes_of(0), gap_along(body, b, lane_direction(way_of(&first))));
    *rank = gap;
    if (!(wanted & ~lanes_less(lanes_of(reach), gap)))
        return gap;

    const point_pair last = points_near(p, b, first.on_body);
    const lane_vec to_centre = lane_sub(b->centre, start);
    const lane_vec ways[3] = {lane_facing(b->axis[2], to_centre), lane_direction(way_of(&last)),
                              lane_direction(lane_sub(last.on_box, first.on_body))};
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        gap = lanes_raise(gap, gap_along(body, b, ways[i]));
    *rank = gap + lanes_sqrt(lane_dot(to_centre, to_centre)) * (real)0.25;
    return gap;
}

#endif
