/* Vectors and transforms with one in each lane. */
#ifndef CW_MATH_LANE_VECTOR_H
#define CW_MATH_LANE_VECTOR_H

#include "math/lanes.h"
#include "math/vector.h"

typedef struct lane_vec {
    lanes x, y, z;
} lane_vec;

typedef struct lane_transform {
    lane_vec x, y, z, origin;
} lane_transform;

CW_INLINE lanes lane_dot(lane_vec a, lane_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CW_INLINE lane_vec lane_vec_of(vec a)
{
    const lane_vec all = {lanes_of(a.x), lanes_of(a.y), lanes_of(a.z)};
    return all;
}

CW_INLINE lane_vec lane_sub(lane_vec a, lane_vec b)
{
    const lane_vec difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

CW_INLINE lane_vec lane_cross(lane_vec a, lane_vec b)
{
    const lane_vec product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return product;
}

CW_INLINE lane_vec lane_scale(lane_vec a, lanes k)
{
    const lane_vec product = {a.x * k, a.y * k, a.z * k};
    return product;
}

/* a + k b */
CW_INLINE lane_vec lane_step(lane_vec a, lanes k, lane_vec b)
{
    const lane_vec sum = {a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
    return sum;
}

CW_INLINE lane_vec lane_place_direction(const lane_transform *p, lane_vec a)
{
    return lane_step(lane_step(lane_scale(p->x, a.x), a.y, p->y), a.z, p->z);
}

CW_INLINE lane_vec lane_place_point(const lane_transform *p, lane_vec a)
{
    return lane_step(lane_step(lane_step(p->origin, a.x, p->x), a.y, p->y), a.z, p->z);
}

/* `inner`, and then `outer`. */
CW_INLINE lane_transform lane_compose(const lane_transform *outer, const lane_transform *inner)
{
    const lane_transform both = {
        lane_place_direction(outer, inner->x), lane_place_direction(outer, inner->y),
        lane_place_direction(outer, inner->z), lane_place_point(outer, inner->origin)};
    return both;
}

CW_INLINE lane_vec lane_unplace_direction(const lane_transform *p, lane_vec a)
{
    const lane_vec back = {lane_dot(p->x, a), lane_dot(p->y, a), lane_dot(p->z, a)};
    return back;
}

/* `p`, as seen from `viewer`. */
CW_INLINE lane_transform lane_relative(const lane_transform *viewer, const lane_transform *p)
{
    const lane_transform seen = {
        lane_unplace_direction(viewer, p->x), lane_unplace_direction(viewer, p->y),
        lane_unplace_direction(viewer, p->z),
        lane_unplace_direction(viewer, lane_sub(p->origin, viewer->origin))};
    return seen;
}

CW_INLINE lane_transform lane_inverse(const lane_transform *p)
{
    const lane_transform back = {{p->x.x, p->y.x, p->z.x},
                                 {p->x.y, p->y.y, p->z.y},
                                 {p->x.z, p->y.z, p->z.z},
                                 lane_scale(lane_unplace_direction(p, p->origin), lanes_of(-1))};
    return back;
}

CW_INLINE lane_transform lane_transform_of(const transform *p)
{
    const lane_transform all = {lane_vec_of(p->x), lane_vec_of(p->y), lane_vec_of(p->z),
                                lane_vec_of(p->origin)};
    return all;
}

CW_INLINE vec vec_in_lane(const lane_vec *a, int lane)
{
    return vec_of(lanes_at(a->x, lane), lanes_at(a->y, lane), lanes_at(a->z, lane));
}

CW_INLINE transform transform_in_lane(const lane_transform *p, int lane)
{
    const transform one = {vec_in_lane(&p->x, lane), vec_in_lane(&p->y, lane),
                           vec_in_lane(&p->z, lane), vec_in_lane(&p->origin, lane)};
    return one;
}

#endif
