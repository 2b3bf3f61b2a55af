/* A rigid motion as a few sweeps for check_cert2, with a bound on how far it deviates from them.
 * Its time is cut at evenly spaced knots. Floats only; u is their roundoff. */
#ifndef CW_MOTION_RIGID_PATH_H
#define CW_MOTION_RIGID_PATH_H

#include "motion/state.h"

#include <clearway/cert.h>

enum {
    PATH_STEPS = 8 /* a motion's time is cut into no more steps than this */
};

/* An end's attitude is good to 4u, and three halvings leave that under 32u, which is 64u of
 * rotation. The turn between two such is good to 140u, and the rotation's matrix and the corners
 * add 16u. A rational turn's cosine is off by 12u, so for it all these grow by 1 / cosine. */
#define PATH_TURN_ERROR (512 * CW_ROUNDOFF)

/* Below this cosine of half the turn, floats cannot tell which way is shorter. */
#define PATH_HALF_TURN (64 * CW_ROUNDOFF)

/* Below this one, they cannot tell when a rational motion turns. */
#define PATH_ABRUPT 0x1p-10F

/* A motion between two valid states, one way round. */
typedef struct rigid_path {
    cw_motion kind;
    const double *from, *to;
    quat first, last; /* of unit length, and signed for this way round */
    float cosine;     /* their dot product */
} rigid_path;

/* The robot's origin at a knot, from `origin`. */
CW_INLINE vec rigid_path_position(const rigid_path *p, const double origin[3], int knot)
{
    const double time = (double)knot / PATH_STEPS;
    double at[3];
    CW_UNROLL
    for (int k = 0; k < 3; k++)
        at[k] = (1 - time) * (p->from[k] - origin[k]) + time * (p->to[k] - origin[k]);
    if (p->kind == CW_MOTION_PLANAR)
        at[2] = -origin[2];
    return vec_from_doubles(at);
}

CW_INLINE quat rigid_path_attitude(const rigid_path *p, int knot)
{
    if (knot == 0 || knot == PATH_STEPS)
        return knot == 0 ? p->first : p->last;
    const float time = (float)knot / PATH_STEPS;
    if (p->kind == CW_MOTION_RATIONAL)
        return quat_direction(quat_blend((1 - time) * p->cosine, p->first, time, p->last));
    quat low = p->first, high = p->last;
    for (int half = PATH_STEPS / 2;; half /= 2) {
        const quat middle = quat_direction(quat_blend(1, low, 1, high));
        if (knot == half)
            return middle;
        low = knot > half ? middle : low;
        high = knot > half ? high : middle;
        knot %= half;
    }
}

/* Bounds the angle between the true attitude and the sweep's, at any one time of an interval.
 *
 * At a constant rate it is 2 (atan(gamma s) - s atan(gamma)). That vanishes at both ends and its
 * second derivative is at most 4 gamma^3 s in size, so it is below 2 gamma^3 (s - s^3) / 3 < 0.257
 * gamma^3.
 *
 * On [a, b] of a rational motion whose own gamma is G, the tangent of half the turn is
 * gamma s (1 + k) / (1 + k s), where k = G^2 a (b - a) / (1 + G^2 a^2). That is within gamma k / 4
 * of gamma s, and an angle changes by at most twice its half's tangent. */
CW_INLINE float rigid_path_angle_error(const rigid_path *p, int begin, int end, float gamma)
{
    if (p->kind != CW_MOTION_RATIONAL)
        return 0.26F * gamma * gamma * gamma + PATH_TURN_ERROR;
    const float a = (float)begin / PATH_STEPS, b = (float)end / PATH_STEPS;
    const float squared = p->cosine * p->cosine, rest = real_max(1 - squared, 0);
    const float k = rest * a * (b - a) / (squared + rest * a * a);
    return 0.51F * gamma * k + PATH_TURN_ERROR / p->cosine;
}

/* The sweep that stands for an interval, whose origin goes from `start` to `finish`. No point of
 * the body is farther than `reach` from its origin, and `span` bounds that and the 1-norms of the
 * vertices that are swept. */
CW_INLINE cw_sweep rigid_path_sweep(const rigid_path *p, int begin, int end, vec start, vec finish,
                                    float reach, float span)
{
    const quat back = quat_conjugate(rigid_path_attitude(p, begin));
    const quat turn = quat_multiply(rigid_path_attitude(p, end), back);
    const vec g = vec_scale(turn.v, 1 / turn.w);
    const float gamma = vec_length(g);
    const bool turns = !(gamma < CW_ROUNDOFF);
    const transform inverse = transform_of(back, vec_of(0, 0, 0));

    cw_sweep sweep;
    vec_narrow(sweep.rotation[0], inverse.x);
    vec_narrow(sweep.rotation[1], inverse.y);
    vec_narrow(sweep.rotation[2], inverse.z);
    vec_narrow(sweep.axis, turns ? vec_scale(g, 1 / gamma) : vec_of(1, 0, 0));
    vec_narrow(sweep.position, start);
    vec_narrow(sweep.displacement, vec_sub(finish, start));
    sweep.gamma = turns ? gamma : 0;
    sweep.dilate = -(reach * rigid_path_angle_error(p, begin, end, gamma) +
                     4 * CW_ROUNDOFF * (span + vec_length(start) + vec_length(finish)));
    return sweep;
}

/* Its attitudes are not set, but it has positions. */
CW_INLINE rigid_path rigid_path_between(cw_motion kind, const double *from, const double *to)
{
    const rigid_path p = {kind, from, to, {{0, 0, 0}, 1}, {{0, 0, 0}, 1}, 1};
    return p;
}

/* Sets the attitudes, for the short way round. Returns false if that is unknown: a yaw of many
 * turns is itself rounded, and may hide a half turn. */
CW_INLINE bool rigid_path_set_turn(rigid_path *p)
{
    p->first = state_attitude(p->kind, p->from);
    p->last = state_attitude(p->kind, p->to);
    const float cosine = quat_dot(p->first, p->last);
    p->last = quat_scale(p->last, cosine < 0 ? -1 : 1);
    p->cosine = real_abs(cosine);
    return p->kind != CW_MOTION_PLANAR ||
           CW_DOUBLE_ROUNDOFF * (fabs(p->from[2]) + fabs(p->to[2])) <= PATH_HALF_TURN;
}

/* Takes the other way round, and returns true, if this may be a half turn. */
CW_INLINE bool rigid_path_other_way(rigid_path *p)
{
    if (p->cosine > 2 * PATH_HALF_TURN)
        return false;
    p->last = quat_scale(p->last, -1);
    p->cosine = -p->cosine;
    return true;
}

/* Whether no sweep may stand for any part of it. */
CW_INLINE bool rigid_path_is_abrupt(const rigid_path *p)
{
    return p->kind == CW_MOTION_RATIONAL && p->cosine < PATH_ABRUPT;
}

/* The most steps from knot to knot that one sweep may span. At a constant rate it then turns by at
 * most 90 degrees, to within rounding. */
CW_INLINE int rigid_path_longest_step(const rigid_path *p)
{
    return p->kind != CW_MOTION_RATIONAL && p->cosine < 0.71F ? PATH_STEPS / 2 : PATH_STEPS;
}

#endif
