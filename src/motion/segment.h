/* From two states to a segment. Doubles only. */
#ifndef CW_MOTION_SEGMENT_H
#define CW_MOTION_SEGMENT_H

#include "math/vector.h"
#include "motion/state.h"

/* Making a segment and placing an object move a point by at most this many roundoffs of the lengths
 * involved. Each quaternion is off by 4u once normalised; base, swing and rate then hold the
 * attitude to 20u, which is 40u of rotation; an object's rotation is off by 24u; subtracting the
 * origins adds 4u. Containment places a point once more in each body, for another 48u. */
#define CW_SEGMENT_ROUNDOFFS 128

/* cos(turn / 2) is computed to 12u. Nearer to 0 than this, its sign tells nothing. */
#define CW_HALF_TURN_COSINE (32 * CW_DOUBLE_ROUNDOFF)

/* Past this gamma, rounding decides when a rational motion turns, though not where. */
#define CW_ABRUPT_GAMMA 0x1p26

/* Fills in the turn from `first` to `last`, the short way unless `long_way`, which is for half
 * turns alone. */
CW_INLINE void segment_set_turn(cw_segment *segment, quat first, quat last, bool long_way)
{
    const double cosine = quat_dot(first, last);
    last = quat_scale(last, (cosine < 0) != long_way ? -1 : 1);
    segment->half_turns = fabs(cosine) <= CW_HALF_TURN_COSINE;

    quat base, swing;
    if (segment->rational) {
        const double weight = fmax(fabs(cosine), CW_HALF_TURN_COSINE);
        base = quat_scale(first, weight);
        swing = quat_blend(1, last, -weight, first);
        segment->rate = sqrt(quat_dot(swing, swing)) / weight;
    } else {
        base = quat_blend(1, last, 1, first);
        swing = quat_blend(1, last, -1, first);
        segment->rate = 4 * atan(sqrt(quat_dot(swing, swing) / quat_dot(base, base)));
        base = quat_direction(base);
        swing = quat_direction(swing);
    }
    quat_store(segment->base, base);
    quat_store(segment->swing, swing);

    /* A tiny turn has an axis off by u / turn. That only scales a deviation of order turn^2, or the
     * turn times the shift, so the result stays within the segment's error. */
    const quat ahead = segment->rational ? quat_direction(swing) : swing;
    const quat back = quat_conjugate(segment->rational ? first : base);
    vec_store(segment->axis, quat_multiply(ahead, back).v);
    vec_store(segment->own_axis, quat_multiply(back, ahead).v);
}

CW_INLINE void rigid_segment_make(cw_segment *segment, const cw_query *query, const double *from,
                                  const double *to, bool long_way)
{
    const cw_body *robot = &query->robot;
    segment->rational = robot->motion == CW_MOTION_RATIONAL;
    segment_set_turn(segment, state_attitude(robot->motion, from),
                     state_attitude(robot->motion, to), long_way);

    const vec first = state_position(robot->motion, from);
    const vec start = vec_sub(first, vec_from_doubles(query->scene.origin));
    const vec shift = vec_sub(state_position(robot->motion, to), first);
    const double travel = vec_length(shift);
    vec_store(segment->start, start);
    vec_store(segment->shift, shift);
    segment->drift = vec_length(vec_cross(shift, vec_from_doubles(segment->axis)));

    segment->scale = vec_length(start) + travel + vec_length(vec_from_doubles(robot->offset)) +
                     robot->tree.radius + query->scene.radius;
    /* A probe is tested in a shape's own numbers, which are rounded at the size of its centre. */
    segment->error =
        CW_DOUBLE_ROUNDOFF *
        (CW_SEGMENT_ROUNDOFFS * (segment->scale + query->scene.magnitude + query->margin) +
         2 * vec_length(vec_from_doubles(robot->tree.centre)));
    /* Gamma is off by a share d = 12u gamma, which moves a point by at most d reach. For an abrupt
     * turn, each true pose is matched either at its own time or at its own angle: before time
     * gamma^-1/2 the origin has hardly moved, and after it the turn is all but over. The better
     * match is within min(d, 1) gamma^-1/2 (travel + 2 reach). */
    if (segment->rational)
        segment->error += fmin(32 * CW_DOUBLE_ROUNDOFF * segment->rate, 1.0) *
                          (travel + 2 * robot->reach) /
                          (segment->rate > CW_ABRUPT_GAMMA ? sqrt(segment->rate) : 1);
    /* A yaw of many turns is itself rounded more coarsely than the cosine is. */
    if (robot->motion == CW_MOTION_PLANAR)
        segment->half_turns |=
            fabs(segment->rate - M_PI) <= CW_DOUBLE_ROUNDOFF * (fabs(from[2]) + fabs(to[2]));
}

/* The change of an angle, the short way round. It is off by at most 2u of the angles' sizes. */
CW_INLINE double short_way(double from, double to)
{
    return fabs(to - from) < 3 ? to - from : remainder(to - from, 2 * M_PI);
}

CW_INLINE bool is_half_turn(double from, double to)
{
    return M_PI - fabs(short_way(from, to)) <= 4 * CW_DOUBLE_ROUNDOFF * (fabs(from) + fabs(to));
}

/* Bit k of `ways` takes the kth half turn the other way round. */
CW_INLINE double coordinate_change(const cw_arm *arm, const cw_joint *joint, const double *from,
                                   const double *to, uint32_t ways)
{
    const uint32_t own = joint->coordinate;
    if (!joint->wraps || arm->as_written)
        return to[own] - from[own];
    const double change = short_way(from[own], to[own]);
    if (ways == 0 || !is_half_turn(from[own], to[own]))
        return change;
    for (uint32_t j = 0; j < arm->joint_count; j++) {
        const uint32_t other = arm->joints[j].coordinate;
        if (arm->joints[j].leads && arm->joints[j].wraps && other < own &&
            is_half_turn(from[other], to[other]))
            ways >>= 1;
    }
    return ways & 1 ? change - copysign(2 * M_PI, change) : change;
}

/* Each joint on a path adds to the error of a rotation: 34u for its sine and cosine, 8u for
 * applying them, 2u for narrowing its rest and 12u for composing; and 6u of the size of its angle.
 * Like the 64u of a rigid attitude, that counts twice in a gap. So the scale, of which a gap's
 * error is CW_GAP_ROUNDOFFS, is raised by (64 + 8 |angle|) / 128 of itself for each joint.
 *
 * A joint's start and change are off by 8u of all the numbers that went into them. */
CW_INLINE void arm_segment_make(cw_segment *segment, const cw_query *query, const double *from,
                                const double *to, uint32_t ways)
{
    const cw_arm *arm = &query->arm;
    cw_segment still = {{0, 0, 0, 1},
                        {0, 0, 0, 0},
                        {0, 0, 0},
                        {0, 0, 0},
                        {0, 0, 0},
                        {0, 0, 0},
                        0,
                        0,
                        0,
                        0,
                        false,
                        0,
                        false,
                        segment->curves,
                        segment->slices};
    const vec start = vec_between(arm->base, query->scene.origin);
    vec_store(still.start, start);

    double slides = 0;
    double growth = 1;
    double sizes[2] = {0, 0}; /* of angles, and of slides */
    for (uint32_t j = 0; j < arm->joint_count; j++) {
        const cw_joint *joint = &arm->joints[j];
        const double first = from[joint->coordinate];
        const double last = to[joint->coordinate];
        cw_curve curve = {joint->multiplier * first + joint->offset,
                          joint->multiplier * coordinate_change(arm, joint, from, to, ways)};
        curve.start = joint->slides ? curve.start : short_way(0, curve.start);
        segment->curves[j] = curve;
        const double size = fabs(curve.start) + fabs(curve.change);
        slides += joint->slides ? size : 0;
        growth += (64 + (joint->slides ? 0 : 8 * size)) / 128;
        sizes[joint->slides] +=
            fabs(joint->multiplier) * (fabs(first) + fabs(last)) + fabs(joint->offset);
        still.half_turns +=
            joint->leads && joint->wraps && !arm->as_written && is_half_turn(first, last);
    }
    const double span = 2 * (query->robot.reach + slides);
    still.scale = growth * (vec_length(start) + span + query->scene.radius + 2 * arm->most_margin +
                            query->margin);
    still.error =
        CW_DOUBLE_ROUNDOFF * (CW_SEGMENT_ROUNDOFFS * (still.scale + query->scene.magnitude) +
                              8 * (sizes[0] * span + sizes[1])) +
        arm->rounding * span;
    *segment = still;
}

/* The segment of a motion between two valid states. `ways` is 0 but for the other ways round half
 * turns. */
CW_INLINE void segment_make(cw_segment *segment, const cw_query *query, const double *from,
                            const double *to, uint32_t ways)
{
#ifdef CW_ARM
    arm_segment_make(segment, query, from, to, ways);
#else
    segment->culled = false;
    rigid_segment_make(segment, query, from, to, ways != 0);
#endif
}

/* Whether a traversal in float is worth making, and safe from overflow and underflow. */
CW_INLINE bool segment_suits_float(const cw_segment *segment, const cw_query *query)
{
    const double scale = segment->scale + query->margin;
    return scale > 0x1p-30 && scale < 0x1p30 &&
           scale < 0x1p13 * (query->robot.tree.radius + query->margin) && segment->rate < 0x1p20;
}

#endif
