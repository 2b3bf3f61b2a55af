/* The free joint of a robot's base: where it is at a time, and how far it deviates from its chords.
 */
#ifndef CW_MOTION_FREE_JOINT_H
#define CW_MOTION_FREE_JOINT_H

#include "math/angle.h"
#include "motion/chord.h"
#include "motion/segment.h"

/* A segment's curve for it, in the kernel's number type, as seen from the root or from something
 * that is fixed there. */
typedef struct free_joint {
    quat base, swing;
    vec start, shift;
    vec axis, own_axis;
    real rate, drift;
    bool rational;
    const cw_bulge *bulges;      /* of the position in the root's frame; NULL if it goes straight */
    const cw_fixed_pose *viewer; /* NULL unless it is seen from a frame that is turned */
} free_joint;

CW_INLINE free_joint free_joint_of(const cw_segment *segment)
{
    const free_joint g = {quat_from_doubles(segment->base),
                          quat_from_doubles(segment->swing),
                          vec_from_doubles(segment->start),
                          vec_from_doubles(segment->shift),
                          vec_from_doubles(segment->axis),
                          vec_from_doubles(segment->own_axis),
                          (real)segment->rate,
                          (real)segment->drift,
                          segment->rational,
                          segment->curves.bulges,
                          NULL};
    return g;
}

/* Takes the view from the root to a frame that is fixed in it. */
CW_INLINE void free_joint_enter(free_joint *g, const cw_fixed_pose *frame)
{
    g->start = vec_sub(g->start, vec_from_doubles(frame->position));
    if (!frame->turned)
        return;
    if (CW_CURVED)
        g->viewer = frame;
    const quat back = quat_conjugate(quat_from_doubles(frame->turn));
    const transform turn = transform_of(back, vec_of(0, 0, 0));
    g->base = quat_multiply(back, g->base);
    g->swing = quat_multiply(back, g->swing);
    g->start = place_direction(&turn, g->start);
    g->shift = place_direction(&turn, g->shift);
    g->axis = place_direction(&turn, g->axis);
}

/* The attitude is the direction of the quaternion (the result, `*w`). */
CW_INLINE lane_vec free_joint_attitude(const free_joint *g, lanes time, lanes *w)
{
    lanes of_base = lanes_of(1);
    lanes of_swing = time;
    if (!g->rational)
        small_sincos((time - (real)0.5) * (g->rate * (real)0.5), &of_swing, &of_base);
    *w = of_base * g->base.w + of_swing * g->swing.w;
    return lane_step(lane_scale(lane_vec_of(g->base.v), of_base), of_swing,
                     lane_vec_of(g->swing.v));
}

CW_OUTLINE void free_joint_add_bulge(const cw_bulge *bulges, const cw_fixed_pose *viewer,
                                     lanes time, lane_vec *origin)
{
    lane_vec off = {bulge_value(&bulges[0], time), bulge_value(&bulges[1], time),
                    bulge_value(&bulges[2], time)};
    if (viewer) {
        const transform back =
            transform_of(quat_conjugate(quat_from_doubles(viewer->turn)), vec_of(0, 0, 0));
        const lane_transform turn = lane_transform_of(&back);
        off = lane_place_point(&turn, off);
    }
    *origin = lane_step(*origin, lanes_of(1), off);
}

/* Places a rigid body at each lane's time. */
CW_INLINE lane_transform free_joint_transform(const free_joint *g, const cw_frame_tree *robot,
                                              lanes time)
{
    lanes w;
    const lane_vec v = free_joint_attitude(g, time, &w);
    const lane_vec d = lane_scale(v, 2 / (lane_dot(v, v) + w * w));
    lane_transform p = {ROTATION_AXES(v, w, d),
                        lane_step(lane_vec_of(g->start), time, lane_vec_of(g->shift))};
    if (CW_CURVED && g->bulges) {
        lane_vec origin = p.origin;
        free_joint_add_bulge(g->bulges, g->viewer, time, &origin);
        p.origin = origin;
    }
    p.origin = lane_place_point(&p, lane_vec_of(vec_from_doubles(robot->offset)));
    return p;
}

/* Bounds the deviations on any interval of time that starts no earlier than `from` and lasts
 * `span`.
 *
 * A path strays from its chord by at most span^2 / 8 times its acceleration. With a turn at rate w,
 * a robot point r from the axis accelerates by k r, where k = (w^4 + w'^2)^1/2. That is w^2 at a
 * constant rate. For a rational turn, with c = 1 + gamma^2 s^2, w = 2 gamma / c and
 * k = 4 gamma^2 / c^1.5, both largest at the start.
 *
 * Seen from the robot, a fixed point r from the axis accelerates by at most k r + 2 w drift. Only a
 * point that comes within `near` of the robot during the interval could break a proof, and it is
 * never more than reach + near + span drift from the axis.
 *
 * All these accelerations are across the axis, which is known to 128u. That of a position on a
 * curve adds to both, in any direction. */
CW_INLINE deviations free_joint_deviations(const free_joint *g, const cw_frame_tree *robot,
                                           real from, real span, real near)
{
    real turn = g->rate * span; /* w span */
    real curl = turn * turn;    /* k span^2 */
    if (g->rational) {
        const real inverse = 1 / (1 + (g->rate * from) * (g->rate * from));
        curl = 4 * (curl * inverse) * real_sqrt(inverse);
        turn = 2 * turn * inverse;
    }
    const real reach = (real)robot->reach;
    const real slide = g->drift * span;
    const real ours = CW_UPPER / 8 * curl * reach;
    const real theirs = CW_UPPER / 8 * (curl * (reach + near + slide) + 2 * turn * slide);
    real swerve = 0;
    if (CW_CURVED && g->bulges)
        swerve = CW_UPPER / 8 * span * span *
                 vec_length(vec_of(bulge_number(&g->bulges[0], CW_BULGE_ACCELERATION),
                                   bulge_number(&g->bulges[1], CW_BULGE_ACCELERATION),
                                   bulge_number(&g->bulges[2], CW_BULGE_ACCELERATION)));
    const deviations both = {{g->axis, ours, swerve + 128 * CW_ROUNDOFF * ours},
                             {g->own_axis, theirs, swerve + 128 * CW_ROUNDOFF * theirs}};
    return both;
}

/* A turn by an angle a at a constant rate, as the arc through its start, middle and end. Returns
 * false for another kind of turn, one of over a quarter, or a position on a curve.
 *
 * With t from -1 to 1 and g = tan(a / 4), the arc has turned 2 atan(g t) from the middle, where the
 * motion has turned 2 t atan(g). They differ by less than 0.257 g^3 < 0.005 a^3. The shift adds a
 * cubic term to the quadratic. Over the denominator it is at most 0.12 (1 - weight) times the
 * shift. */
CW_INLINE bool free_joint_arc(const free_joint *g, const cw_frame_tree *robot, real span, arc *out)
{
    const real turn = g->rate * span;
    if (g->rational || (CW_CURVED && g->bulges) || !(turn < (real)1.57))
        return false;
    lanes sine;
    lanes cosine;
    small_sincos(lanes_of(turn * (real)0.5), &sine, &cosine);
    const real lag = (real)0.005 * turn * turn * turn * (real)robot->reach;
    const arc made = {lanes_at(cosine, 0),
                      {g->axis, lag, 128 * CW_ROUNDOFF * lag},
                      vec_scale(g->shift, (real)0.12 * span * (turn * turn / 8))};
    *out = made;
    return true;
}

#endif
