/* A rigid motion, as one body sees the other: where it is at a time, and how far it strays from its
 * chords. */
#ifndef CW_MOTION_BASE_MOTION_H
#define CW_MOTION_BASE_MOTION_H

#include "math/lane_vector.h"
#include "sweep/check_cert.h"

/* A cw_segment in the kernel's number type and in the frame of one tree. */
typedef struct glide {
    quat base, swing;
    vec start, shift;
    vec axis, own_axis;
    real rate, drift;
    real keep;  /* the distance to prove, but for the other body's uncertainty */
    real error; /* bounds the rounding of a gap */
    bool rational;
} glide;

/* Of a stretch of time. */
typedef enum moment {
    AT_START,
    AT_END,
    AT_MIDDLE
} moment;

/* Moment m is in lane m % CW_LANES of row m / CW_LANES. */
enum {
    END_ROWS = AT_END / CW_LANES + 1,
    MOMENT_ROWS = AT_MIDDLE / CW_LANES + 1
};
#define AT_MOMENT(rows, m) lanes_at((rows)[(m) / CW_LANES], (m) % CW_LANES)

/* How far a point strays from its chord along a unit normal n: at most
 * `across` |n x axis| + `anywhere`. */
typedef struct deviation {
    vec axis;
    real across;
    real anywhere;
} deviation;

/* The deviations of the robot's points in the other body's frame, and of the other's in the
 * robot's. */
typedef struct deviations {
    deviation robot, other;
} deviations;

CW_INLINE glide glide_make(const cw_segment *segment, const cw_query *query, double margin)
{
    const double keep = margin + query->robot.tree.uncertainty + segment->error;
    glide g;
    g.base = quat_from_doubles(segment->base);
    g.swing = quat_from_doubles(segment->swing);
    g.start = vec_from_doubles(segment->start);
    g.shift = vec_from_doubles(segment->shift);
    g.axis = vec_from_doubles(segment->axis);
    g.own_axis = vec_from_doubles(segment->own_axis);
    g.rate = (real)segment->rate;
    g.drift = (real)segment->drift;
    g.keep = (real)keep;
    g.error =
        (real)(CW_GAP_ROUNDOFFS * CW_ROUNDOFF * (segment->scale + keep + query->scene.uncertainty));
    g.rational = segment->rational;
    return g;
}

/* Takes a glide from the scene's frame into that of an object's tree. */
CW_INLINE void glide_enter(glide *g, const cw_object *object)
{
    g->keep += (real)object->tree.uncertainty;
    g->start = vec_sub(g->start, vec_from_doubles(object->position));
    if (!object->turned)
        return;
    const quat back = quat_conjugate(quat_from_doubles(object->turn));
    const transform turn = transform_of(back, vec_of(0, 0, 0));
    g->base = quat_multiply(back, g->base);
    g->swing = quat_multiply(back, g->swing);
    g->start = place_direction(&turn, g->start);
    g->shift = place_direction(&turn, g->shift);
    g->axis = place_direction(&turn, g->axis);
}

/* The attitude is the direction of the quaternion (the result, `*w`). */
CW_INLINE lane_vec glide_attitude(const glide *g, lanes time, lanes *w)
{
    lanes of_base = lanes_of(1);
    lanes of_swing = time;
    if (!g->rational)
        small_sincos((time - (real)0.5) * (g->rate * (real)0.5), &of_swing, &of_base);
    *w = of_base * g->base.w + of_swing * g->swing.w;
    return lane_step(lane_scale(lane_vec_of(g->base.v), of_base), of_swing,
                     lane_vec_of(g->swing.v));
}

/* Places the robot's tree at each lane's time. */
CW_INLINE lane_transform glide_place(const glide *g, const cw_body *robot, lanes time)
{
    lanes w;
    const lane_vec v = glide_attitude(g, time, &w);
    const lane_vec d = lane_scale(v, 2 / (lane_dot(v, v) + w * w));
    lane_transform p = {ROTATION_AXES(v, w, d),
                        lane_step(lane_vec_of(g->start), time, lane_vec_of(g->shift))};
    p.origin = lane_place_point(&p, lane_vec_of(vec_from_doubles(robot->offset)));
    return p;
}

/* Bounds the deviations on any stretch of time that starts no earlier than `from` and lasts `span`.
 *
 * A path strays from its chord by at most span^2 / 8 times its acceleration. With a turn at rate w,
 * a robot point r from the axis accelerates by k r, where k = (w^4 + w'^2)^1/2. That is w^2 at a
 * constant rate. For a rational turn, with c = 1 + gamma^2 s^2, w = 2 gamma / c and
 * k = 4 gamma^2 / c^1.5, both largest at the start.
 *
 * Seen from the robot, a fixed point r from the axis accelerates by at most k r + 2 w drift. Only a
 * point that comes within `keep` of the robot during the stretch could break a proof, and it is
 * never more than reach + keep + span drift from the axis.
 *
 * All these accelerations are across the axis, which is known to 128u. */
CW_INLINE deviations glide_deviations(const glide *g, const cw_body *robot, real from, real span)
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
    const real theirs = CW_UPPER / 8 * (curl * (reach + g->keep + slide) + 2 * turn * slide);
    const deviations both = {{g->axis, ours, 128 * CW_ROUNDOFF * ours},
                             {g->own_axis, theirs, 128 * CW_ROUNDOFF * theirs}};
    return both;
}

#endif
