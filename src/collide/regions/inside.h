/* Whether a rigid motion stays inside one or two convex regions. Floats only; u is their roundoff.
 *
 * The motion is cut into legs, and each leg must be inside every face of one region. A face is
 * passed in either of two ways:
 * - The origin moves in a straight line, so if both its ends are below CW_ROW_ANY_TURN, the robot
 *   is inside however it turns. That needs no attitude, and settles most motions whole.
 * - check_cert2 proves the hull's corners inside on the rational sweep between the leg's end poses,
 *   with the face moved inward by as far as the true motion strays from that sweep. */
#ifndef CW_COLLIDE_REGIONS_INSIDE_H
#define CW_COLLIDE_REGIONS_INSIDE_H

#include "collide/regions/job.h"
#include "motion/state.h"
#include "sweep/cubic_roots.h"
#include "sweep/cubic_screen.h"

enum {
    REGION_TICKS = 8 /* a motion's time is cut no finer than this */
};

/* An end's attitude is good to 4u, and three halvings leave that under 32u, which is 64u of
 * rotation. The turn between two such is good to 140u, and the rotation's matrix and the corners
 * add 16u. A rational turn's cosine is off by 12u, so for it all these grow by 1 / cosine. */
#define REGION_TURN_ERROR (512 * CW_ROUNDOFF)

/* Below this cosine of half the turn, floats cannot tell which way is shorter. */
#define REGION_HALF_TURN (64 * CW_ROUNDOFF)

/* Below this one, they cannot tell when a rational motion turns. */
#define REGION_ABRUPT 0x1p-10F

/* A motion between two valid states, one way round. */
typedef struct passage {
    const cw_hull *hull;
    const double *from, *to;
    quat first, last; /* of unit length, and signed for this way round */
    float cosine;     /* their dot product */
} passage;

/* The robot's origin at a tick, from the region's origin. */
CW_INLINE vec passage_position(const passage *p, const cw_region *region, int tick)
{
    const double time = (double)tick / REGION_TICKS;
    double at[3];
    CW_UNROLL
    for (int k = 0; k < 3; k++)
        at[k] =
            (1 - time) * (p->from[k] - region->origin[k]) + time * (p->to[k] - region->origin[k]);
    if (p->hull->motion == CW_MOTION_PLANAR)
        at[2] = -region->origin[2];
    return vec_from_doubles(at);
}

CW_INLINE quat passage_attitude(const passage *p, int tick)
{
    if (tick == 0 || tick == REGION_TICKS)
        return tick == 0 ? p->first : p->last;
    const float time = (float)tick / REGION_TICKS;
    if (p->hull->motion == CW_MOTION_RATIONAL)
        return quat_direction(quat_blend((1 - time) * p->cosine, p->first, time, p->last));
    quat low = p->first, high = p->last;
    for (int half = REGION_TICKS / 2;; half /= 2) {
        const quat middle = quat_direction(quat_blend(1, low, 1, high));
        if (tick == half)
            return middle;
        low = tick > half ? middle : low;
        high = tick > half ? high : middle;
        tick %= half;
    }
}

/* Bounds the angle between the true attitude and the sweep's, at any one time of a leg.
 *
 * At a constant rate it is 2 (atan(gamma s) - s atan(gamma)). That vanishes at both ends and
 * deviations by at most 4 gamma^3 s, so it is below 2 gamma^3 (s - s^3) / 3 < 0.257 gamma^3.
 *
 * On [a, b] of a rational motion whose own gamma is G, the tangent of half the turn is
 * gamma s (1 + k) / (1 + k s), where k = G^2 a (b - a) / (1 + G^2 a^2). That is within gamma k / 4
 * of gamma s, and an angle changes by at most twice its half's tangent. */
CW_INLINE float passage_lag(const passage *p, int begin, int end, float gamma)
{
    if (p->hull->motion != CW_MOTION_RATIONAL)
        return 0.26F * gamma * gamma * gamma + REGION_TURN_ERROR;
    const float a = (float)begin / REGION_TICKS, b = (float)end / REGION_TICKS;
    const float squared = p->cosine * p->cosine, rest = real_max(1 - squared, 0);
    const float k = rest * a * (b - a) / (squared + rest * a * a);
    return 0.51F * gamma * k + REGION_TURN_ERROR / p->cosine;
}

CW_INLINE void vec_store_floats(float *to, vec a)
{
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}

/* The sweep that stands for a leg, whose origin goes from `start` to `finish`. */
CW_INLINE cw_sweep passage_sweep(const passage *p, int begin, int end, vec start, vec finish)
{
    const quat back = quat_conjugate(passage_attitude(p, begin));
    const quat turn = quat_multiply(passage_attitude(p, end), back);
    const vec g = vec_scale(turn.v, 1 / turn.w);
    const float gamma = vec_length(g);
    const bool turns = !(gamma < CW_ROUNDOFF);
    const transform inverse = transform_of(back, vec_of(0, 0, 0));

    cw_sweep sweep;
    vec_store_floats(sweep.rotation[0], inverse.x);
    vec_store_floats(sweep.rotation[1], inverse.y);
    vec_store_floats(sweep.rotation[2], inverse.z);
    vec_store_floats(sweep.axis, turns ? vec_scale(g, 1 / gamma) : vec_of(1, 0, 0));
    vec_store_floats(sweep.position, start);
    vec_store_floats(sweep.displacement, vec_sub(finish, start));
    sweep.gamma = turns ? gamma : 0;
    sweep.dilate = -(p->hull->reach * passage_lag(p, begin, end, gamma) +
                     4 * CW_ROUNDOFF * (p->hull->span + vec_length(start) + vec_length(finish)));
    return sweep;
}

/* A bit for each face, from `first` on, that a point is below the given row of. */
CW_INLINE uint32_t region_faces_holding(const cw_region *region, uint32_t first, int row, vec point)
{
    const lane_plane plane = {{lanes_load(region->face[0] + first),
                               lanes_load(region->face[1] + first),
                               lanes_load(region->face[2] + first)},
                              -lanes_load(region->face[row] + first)};
    return lanes_less(cert_coefficient(&plane, lane_vec_of(point)), lanes_of(0)) << first;
}

/* A bit for each face of a live region that the origin's line is not proved to clear. */
CW_INLINE uint32_t region_near_faces(const cw_region *region, vec start, vec finish)
{
    uint32_t cleared = 0;
    for (uint32_t f = 0; f < region->count; f += CW_LANES)
        cleared |= region_faces_holding(region, f, CW_ROW_ANY_TURN, start) &
                   region_faces_holding(region, f, CW_ROW_ANY_TURN, finish);
    return ~cleared & UINT32_MAX >> (CW_CERTIFICATE_FACES - region->count);
}

CW_INLINE bool is_any_lane(uint32_t faces, uint32_t first)
{
    return (faces >> first & ((1U << CW_LANES) - 1)) != 0;
}

/* Whether the hull seems to be outside a face at a tick. It only spares tests that would fail. */
CW_INLINE bool passage_sticks_out(const passage *p, const cw_region *region, int tick)
{
    if (region->count == 0)
        return true;
    const vec position = passage_position(p, region, tick);
    const uint32_t near = region_near_faces(region, position, position);
    if (near == 0)
        return false;
    const transform at = transform_of(passage_attitude(p, tick), position);
    for (int v = 0; v < CW_HULL_CORNERS; v++) {
        const vec corner = place_point(
            &at, vec_of(p->hull->corner[0][v], p->hull->corner[1][v], p->hull->corner[2][v]));
        for (uint32_t f = 0; f < region->count; f += CW_LANES)
            if (is_any_lane(near & ~region_faces_holding(region, f, CW_ROW_OFFSET, corner), f))
                return true;
    }
    return false;
}

/* check_cert2, on the chosen faces. What its screen leaves of a turn in one piece is better cut
 * finer than settled; a wider one is a rational turn that is over within one tick. */
CW_OUTLINE bool region_holds_sweep(const cw_region *region, uint32_t faces, const cw_hull *hull,
                                   const cw_sweep *sweep)
{
    const cw_cert_rows corners = {(const float *)&hull->corner, CW_HULL_CORNERS, CW_HULL_CORNERS,
                                  0};
    const cw_cert_rows rows = {(const float *)&region->face, CW_CERTIFICATE_FACES, region->count,
                               0};
    const cw_cert_job job = {corners, rows, sweep, 1, false, NULL, NULL, NULL};
    uint32_t unproved = 0;
    for (uint32_t piece = 0; piece < cw_cert_piece_count(sweep); piece++) {
        cw_cert_table table;
        cw_cert_table_of(&job, 0, piece, &table);
        for (uint32_t f = 0; f < region->count; f += CW_LANES) {
            if (!is_any_lane(faces, f))
                continue;
            const cw_cert_planes planes =
                cw_cert_planes_of(&table, rows.data + f, rows.pitch, hull->span);
            lanes proved = lanes_of(-1);
            for (int v = 0; v < CW_HULL_CORNERS; v++)
                proved = cw_cert_screen(&planes, corners.data + v, corners.pitch, proved);
            unproved |= (~(lanes_signs(proved) & planes.valid) & ((1U << CW_LANES) - 1)) << f;
        }
    }
    for (unproved &= faces; unproved != 0; unproved &= unproved - 1)
        if (cw_cert_piece_count(sweep) == 1 ||
            cw_cert_settle(&job, 0, lowest_bit(unproved), 0, CW_HULL_CORNERS, CW_CERT_KEY_FREE) !=
                CW_CERT_KEY_FREE)
            return false;
    return true;
}

CW_OUTLINE bool region_holds_leg(const cw_region *region, const passage *p, int begin, int end,
                                 uint64_t *sweeps)
{
    if (region->count == 0)
        return false;
    const vec start = passage_position(p, region, begin), finish = passage_position(p, region, end);
    const uint32_t near = region_near_faces(region, start, finish);
    if (near == 0)
        return true;
    if ((p->hull->motion == CW_MOTION_RATIONAL && p->cosine < REGION_ABRUPT) ||
        passage_sticks_out(p, region, begin) || passage_sticks_out(p, region, end))
        return false;
    const cw_sweep sweep = passage_sweep(p, begin, end, start, finish);
    ++*sweeps;
    return region_holds_sweep(region, near, p->hull, &sweep);
}

/* Covers the motion with legs, in `first` and then in `second`, halving them where they fail. A
 * leg at a constant rate turns by at most 90 degrees, to within rounding. */
CW_INLINE bool passage_is_covered(const passage *p, const cw_region *first, const cw_region *second,
                                  uint64_t *sweeps)
{
    const bool wide = p->hull->motion != CW_MOTION_RATIONAL && p->cosine < 0.71F;
    int step = wide ? REGION_TICKS / 2 : REGION_TICKS;
    for (int tick = 0; tick < REGION_TICKS;) {
        if (region_holds_leg(first, p, tick, tick + step, sweeps)) {
            tick += step;
        } else if (second != first && region_holds_leg(second, p, tick, tick + step, sweeps)) {
            first = second;
            tick += step;
        } else if (step == 1 || (passage_sticks_out(p, first, tick + step / 2) &&
                                 passage_sticks_out(p, second, tick + step / 2))) {
            return false;
        } else {
            step /= 2;
        }
    }
    return true;
}

CW_INLINE bool region_holds_any_turn(const cw_region *region, const passage *p)
{
    return region->count > 0 && region_near_faces(region, passage_position(p, region, 0),
                                                  passage_position(p, region, REGION_TICKS)) == 0;
}

CW_OUTLINE bool regions_hold_turning(const cw_region *first, const cw_region *second, passage p,
                                     uint64_t *sweeps)
{
    const cw_motion motion = p.hull->motion;
    p.first = state_attitude(motion, p.from);
    p.last = state_attitude(motion, p.to);
    const float cosine = quat_dot(p.first, p.last);
    p.last = quat_scale(p.last, cosine < 0 ? -1 : 1);
    p.cosine = real_abs(cosine);
    for (int tick = 0; tick <= REGION_TICKS; tick += REGION_TICKS)
        if (passage_sticks_out(&p, first, tick) &&
            (second == first || passage_sticks_out(&p, second, tick)))
            return false;

    /* A yaw of many turns is itself rounded, and may hide a half turn. */
    const double coarse =
        motion == CW_MOTION_PLANAR ? CW_DOUBLE_ROUNDOFF * (fabs(p.from[2]) + fabs(p.to[2])) : 0;
    if (coarse > REGION_HALF_TURN || !passage_is_covered(&p, first, second, sweeps))
        return false;
    if (p.cosine > 2 * REGION_HALF_TURN)
        return true;
    p.last = quat_scale(p.last, -1);
    p.cosine = -p.cosine;
    return passage_is_covered(&p, first, second, sweeps);
}

/* For valid states. A number that is out of range stands for no region. Adds to `sweeps`. */
CW_INLINE bool regions_hold(const cw_regions *regions, uint32_t first, uint32_t second,
                            const double *from, const double *to, uint64_t *sweeps)
{
    first = first < regions->count ? first : second;
    second = second < regions->count ? second : first;
    if (first >= regions->count)
        return false;
    const cw_region *a = regions->items + first, *b = regions->items + second;
    const passage p = {&regions->hull, from, to, {{0, 0, 0}, 1}, {{0, 0, 0}, 1}, 1};
    return region_holds_any_turn(a, &p) || (a != b && region_holds_any_turn(b, &p)) ||
           regions_hold_turning(a, b, p, sweeps);
}

#endif
