/* From two states to a course. Doubles only. */
#ifndef CW_KERNEL_COURSE_H
#define CW_KERNEL_COURSE_H

#include "kernel/model.h"
#include "kernel/vector.h"

/* Making a course and placing an object move a point by at most this many roundoffs of the lengths
 * involved. Each quaternion is off by 4u once normalised; base, swing and rate then hold the
 * attitude to 20u, which is 40u of rotation; an object's rotation is off by 24u; subtracting the
 * origins adds 4u. Containment places a point once more in each body, for another 48u. */
#define CW_COURSE_ROUNDOFFS 128

/* cos(turn / 2) is computed to 12u. Nearer to 0 than this, its sign tells nothing. */
#define CW_HALF_TURN_COSINE (32 * CW_DOUBLE_ROUNDOFF)

/* Past this gamma, rounding decides when a rational motion turns, though not where. */
#define CW_ABRUPT_GAMMA 0x1p26

CW_INLINE bool is_coordinate(double value)
{
    return fabs(value) <= CW_MAX_COORDINATE;
}

CW_INLINE bool is_attitude(const double *q)
{
    const double squared = quat_dot(quat_from_doubles(q), quat_from_doubles(q));
    return squared >= 0.99 * 0.99 - 0x1p-50 && squared <= 1.01 * 1.01 + 0x1p-50;
}

CW_INLINE bool is_state(cw_motion motion, const double *state)
{
    return is_coordinate(state[0]) && is_coordinate(state[1]) && is_coordinate(state[2]) &&
           (motion == CW_MOTION_PLANAR || is_attitude(state + 3));
}

/* `q` at unit length, or zero if it is too short to have a direction. */
CW_INLINE quat quat_direction(quat q)
{
    const double squared = quat_dot(q, q);
    return quat_scale(q, squared > 0x1p-400 ? 1 / sqrt(squared) : 0);
}

CW_INLINE quat state_attitude(cw_motion motion, const double *state)
{
    if (motion == CW_MOTION_PLANAR)
        return quat_of(vec_of(0, 0, sin(state[2] / 2)), cos(state[2] / 2));
    return quat_direction(quat_from_doubles(state + 3));
}

CW_INLINE vec state_position(cw_motion motion, const double *state)
{
    return vec_of(state[0], state[1], motion == CW_MOTION_PLANAR ? 0 : state[2]);
}

/* Fills in the turn from `first` to `last`, the short way unless `long_way`, which is for half
 * turns alone. */
CW_INLINE void course_set_turn(cw_course *course, quat first, quat last, bool long_way)
{
    const double cosine = quat_dot(first, last);
    last = quat_scale(last, (cosine < 0) != long_way ? -1 : 1);
    course->half_turn = fabs(cosine) <= CW_HALF_TURN_COSINE;

    quat base, swing;
    if (course->rational) {
        const double weight = fmax(fabs(cosine), CW_HALF_TURN_COSINE);
        base = quat_scale(first, weight);
        swing = quat_blend(1, last, -weight, first);
        course->rate = sqrt(quat_dot(swing, swing)) / weight;
    } else {
        base = quat_blend(1, last, 1, first);
        swing = quat_blend(1, last, -1, first);
        course->rate = 4 * atan(sqrt(quat_dot(swing, swing) / quat_dot(base, base)));
        base = quat_direction(base);
        swing = quat_direction(swing);
    }
    quat_store(course->base, base);
    quat_store(course->swing, swing);

    /* A tiny turn has an axis off by u / turn. That only scales a bend of order turn^2, or the
     * turn times the shift, so the result stays within the course's error. */
    const quat ahead = course->rational ? quat_direction(swing) : swing;
    const quat back = quat_conjugate(course->rational ? first : base);
    vec_store(course->axis, quat_multiply(ahead, back).v);
    vec_store(course->own_axis, quat_multiply(back, ahead).v);
}

/* The course of a motion between two valid states. */
CW_INLINE void course_make(cw_course *course, const cw_query *query, const double *from,
                           const double *to, bool long_way)
{
    const cw_body *robot = &query->robot;
    course->rational = robot->motion == CW_MOTION_RATIONAL;
    course_set_turn(course, state_attitude(robot->motion, from), state_attitude(robot->motion, to),
                    long_way);

    const vec first = state_position(robot->motion, from);
    const vec start = vec_sub(first, vec_from_doubles(query->scene.origin));
    const vec shift = vec_sub(state_position(robot->motion, to), first);
    const double travel = vec_length(shift);
    vec_store(course->start, start);
    vec_store(course->shift, shift);
    course->drift = vec_length(vec_cross(shift, vec_from_doubles(course->axis)));

    course->scale = vec_length(start) + travel + vec_length(vec_from_doubles(robot->offset)) +
                    robot->tree.radius + query->scene.radius;
    /* A probe is tested in a shape's own numbers, which are rounded at the size of its centre. */
    course->error =
        CW_DOUBLE_ROUNDOFF *
        (CW_COURSE_ROUNDOFFS * (course->scale + query->scene.magnitude + query->margin) +
         2 * vec_length(vec_from_doubles(robot->tree.centre)));
    /* Gamma is off by a share d = 12u gamma, which moves a point by at most d reach. For an abrupt
     * turn, each true pose is matched either at its own time or at its own angle: before time
     * gamma^-1/2 the origin has hardly moved, and after it the turn is all but over. The better
     * match is within min(d, 1) gamma^-1/2 (travel + 2 reach). */
    if (course->rational)
        course->error += fmin(32 * CW_DOUBLE_ROUNDOFF * course->rate, 1.0) *
                         (travel + 2 * robot->reach) /
                         (course->rate > CW_ABRUPT_GAMMA ? sqrt(course->rate) : 1);
    /* A yaw of many turns is itself rounded more coarsely than the cosine is. */
    if (robot->motion == CW_MOTION_PLANAR)
        course->half_turn |=
            fabs(course->rate - M_PI) <= CW_DOUBLE_ROUNDOFF * (fabs(from[2]) + fabs(to[2]));
}

/* Whether a walk in float is worth making, and safe from overflow and underflow. */
CW_INLINE bool course_suits_float(const cw_course *course, const cw_query *query)
{
    const double scale = course->scale + query->margin;
    return scale > 0x1p-30 && scale < 0x1p30 &&
           scale < 0x1p13 * (query->robot.tree.radius + query->margin) && course->rate < 0x1p20;
}

#endif
