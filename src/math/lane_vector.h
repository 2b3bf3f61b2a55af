/* Vectors and transforms with one in each lane, and an arm's joints in terms of them. */
#ifndef CW_MATH_LANE_VECTOR_H
#define CW_MATH_LANE_VECTOR_H

#include "collide/query.h"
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

CW_INLINE lane_transform lane_rest(const cw_fixed_transform *rest)
{
#ifdef CW_DOUBLE
    const transform p = {vec_from_doubles(rest->exact[0]), vec_from_doubles(rest->exact[1]),
                         vec_from_doubles(rest->exact[2]), vec_from_doubles(rest->exact[3])};
#else
    const transform p = {vec_from_floats(rest->narrow[0]), vec_from_floats(rest->narrow[1]),
                         vec_from_floats(rest->narrow[2]), vec_from_floats(rest->narrow[3])};
#endif
    return lane_transform_of(&p);
}

/* For |x| <= pi/4 and a little more, to 2u each. Taylor's series alternate, so the error of cutting
 * them is below the first term left out: 2e-9 for the sine and 2e-10 for the cosine. */
CW_INLINE void small_sincos(lanes x, lanes *sine, lanes *cosine)
{
#ifdef CW_DOUBLE
    *sine = sin(x);
    *cosine = cos(x);
#else
    const lanes y = x * x;
    *sine =
        x + x * y * ((-1.0F / 6 + y * (1.0F / 120)) + y * y * (-1.0F / 5040 + y * (1.0F / 362880)));
    *cosine = 1.0F + y * ((-0.5F + y * (1.0F / 24)) +
                          y * y * (-1.0F / 720 + y * (1.0F / 40320 - y * (1.0F / 3628800))));
#endif
}

/* Off by 3u |x| in the angle, and then by at most 24u each: a quarter of the angle is doubled
 * twice. In float it needs |x| < 2^20. */
CW_INLINE void any_sincos(lanes x, lanes *sine, lanes *cosine)
{
#ifdef CW_DOUBLE
    small_sincos(x, sine, cosine);
#else
    const lanes turns = (x * (float)(0.5 / M_PI) + 0x1.8p23F) - 0x1.8p23F;
    lanes s;
    lanes c;
    small_sincos(x * 0.25F - turns * (float)(M_PI / 2), &s, &c);
    const lanes half_sine = (s + s) * c;
    const lanes half_cosine = 1.0F - (s + s) * s;
    *sine = (half_sine + half_sine) * half_cosine;
    *cosine = 1.0F - (half_sine + half_sine) * half_sine;
#endif
}

/* A joint's frame in its parent's, at a time. */
CW_INLINE lane_transform joint_place(const cw_joint *joint, const cw_curve *curve, lanes time)
{
    const lanes value = lanes_of((real)curve->start) + time * lanes_of((real)curve->change);
    lane_transform p = lane_rest(&joint->rest);
    if (joint->slides) {
        p.origin = lane_step(p.origin, value, p.z);
        return p;
    }
    lanes sine;
    lanes cosine;
    any_sincos(value, &sine, &cosine);
    const lane_vec x = lane_step(lane_scale(p.x, cosine), sine, p.y);
    p.y = lane_step(lane_scale(p.y, cosine), -sine, p.x);
    p.x = x;
    return p;
}

#endif
