/* From its definition to a segment. Doubles only. */
#ifndef CW_MOTION_SEGMENT_MAKE_H
#define CW_MOTION_SEGMENT_MAKE_H

#include "math/angle.h"
#include "motion/bulge_make.h"
#include "motion/segment.h"

/* Making a segment and placing an object move a point by at most this many roundoffs of the lengths
 * involved. Each quaternion is off by 4u once normalised; base, swing and rate then hold the
 * attitude to 20u, which is 40u of rotation; an object's rotation is off by 24u; subtracting the
 * origins adds 4u. Containment places a point once more in each body, for another 48u. */
#define CW_SEGMENT_ROUNDOFFS 128

/* cos(turn / 2) is computed to 12u. Nearer to 0 than this, its sign tells nothing. */
#define CW_HALF_TURN_COSINE (32 * CW_DOUBLE_ROUNDOFF)

/* Past this gamma, rounding decides when a rational motion turns, though not where. */
#define CW_ABRUPT_GAMMA 0x1p26

/* The lengths round a motion, which its rounding errors are in proportion to. */
typedef struct segment_scale {
    const double *scene_origin; /* in the world */
    double scene_radius;
    double scene_magnitude;    /* bounds the lengths that went into placing an obstacle */
    const double *body_centre; /* of a rigid body, in its shape's own numbers */
    double body_radius;
    double margin;
    double link_margin; /* the largest */
} segment_scale;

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

/* Puts a rigid body's position on its curves. Returns the lengths that went into them. The bulge's
 * error, with that of turning it, is under half of what a gap allows for a length of its size. */
CW_OUTLINE double segment_set_bulges(cw_segment *segment, const cw_frame_tree *frames,
                                     const cw_segment_def *def)
{
    double source = 0;
    double speeds[3] = {0, 0, 0};
    const cw_bulge flat = {{0}, {0}};
    if (frames->kind == CW_MOTION_PLANAR)
        segment->curves.bulges[2] = flat;
    for (uint32_t i = 0; i < 3 && i < curved_coordinates(frames); i++) {
        const bulge_sizes sizes = bulge_make(&segment->curves.bulges[i], def, frames->dof, i, 1);
        speeds[i] = segment->curves.bulges[i].exact[CW_BULGE_SPEED];
        segment->scale += 2 * sizes.terms;
        source += sizes.source;
    }
    segment->drift = vec_length(vec_from_doubles(speeds));
    return source;
}

CW_INLINE void rigid_segment_make(cw_segment *segment, const cw_frame_tree *frames,
                                  const segment_scale *scale, const cw_segment_def *def,
                                  bool long_way)
{
    const double *from = def->from;
    const double *to = def->to;
    segment->rational = frames->kind == CW_MOTION_RATIONAL;
    segment_set_turn(segment, state_attitude(frames->kind, from), state_attitude(frames->kind, to),
                     long_way);

    const vec first = state_position(frames->kind, from);
    const vec start = vec_sub(first, vec_from_doubles(scale->scene_origin));
    const vec shift = vec_sub(state_position(frames->kind, to), first);
    const double travel = vec_length(shift);
    vec_store(segment->start, start);
    vec_store(segment->shift, shift);
    segment->drift = vec_length(vec_cross(shift, vec_from_doubles(segment->axis)));

    segment->scale = vec_length(start) + travel + vec_length(vec_from_doubles(frames->offset)) +
                     scale->body_radius + scale->scene_radius;
    const double source = def->degree > 1 ? segment_set_bulges(segment, frames, def) : 0;
    /* A probe is tested in a shape's own numbers, which are rounded at the size of its centre. */
    segment->error =
        CW_DOUBLE_ROUNDOFF *
        (CW_SEGMENT_ROUNDOFFS * (segment->scale + scale->scene_magnitude + scale->margin) +
         8 * source + 2 * vec_length(vec_from_doubles(scale->body_centre)));
    /* Gamma is off by a share d = 12u gamma, which moves a point by at most d reach. For an abrupt
     * turn, each true pose is matched either at its own time or at its own angle: before time
     * gamma^-1/2 the origin has hardly moved, and after it the turn is all but over. The better
     * match is within min(d, 1) gamma^-1/2 (travel + 2 reach). */
    if (segment->rational)
        segment->error += fmin(32 * CW_DOUBLE_ROUNDOFF * segment->rate, 1.0) *
                          ((def->degree > 1 ? segment->drift : travel) + 2 * frames->reach) /
                          (segment->rate > CW_ABRUPT_GAMMA ? sqrt(segment->rate) : 1);
    /* A yaw of many turns is itself rounded more coarsely than the cosine is. */
    if (frames->kind == CW_MOTION_PLANAR)
        segment->half_turns |=
            fabs(segment->rate - M_PI) <= CW_DOUBLE_ROUNDOFF * (fabs(from[2]) + fabs(to[2]));
}

/* Bit k of `ways` takes the kth half turn the other way round. */
CW_INLINE double coordinate_change(const cw_frame_tree *frames, const cw_joint *joint,
                                   const cw_segment_def *def, uint32_t ways)
{
    const double *from = def->from;
    const double *to = def->to;
    const uint32_t own = joint->coordinate;
    if (!joint->wraps || def->as_written)
        return to[own] - from[own];
    const double change = short_way(from[own], to[own]);
    if (ways == 0 || !is_half_turn(from[own], to[own]))
        return change;
    for (uint32_t j = 0; j < frames->joint_count; j++) {
        const uint32_t other = frames->joints[j].coordinate;
        if (frames->joints[j].leads && frames->joints[j].wraps && other < own &&
            is_half_turn(from[other], to[other]))
            ways >>= 1;
    }
    return ways & 1 ? change - copysign(2 * M_PI, change) : change;
}

/* Each joint on a path adds to the error of a rotation: 34u for its sine and cosine, 8u for
 * applying them, 2u for narrowing its origin and 12u for composing; and 6u of the size of its
 * angle. Like the 64u of a rigid attitude, that counts twice in a gap. So the scale, of which a
 * gap's error is CW_GAP_ROUNDOFFS, is raised by (64 + 8 |angle|) / 128 of itself for each joint.
 *
 * A bulge is off by 24u of its terms, so those count five times in the size of an angle.
 *
 * A joint's curve is off by 8u of all the numbers that went into it. */
CW_INLINE void arm_segment_make(cw_segment *segment, const cw_frame_tree *frames,
                                const segment_scale *scale, const cw_segment_def *def,
                                uint32_t ways)
{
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
    const vec start = vec_between(frames->base, scale->scene_origin);
    vec_store(still.start, start);

    double slides = 0;
    double tracking = 0; /* of angles */
    double growth = 1;
    double sizes[2] = {0, 0}; /* of angles, and of slides */
    for (uint32_t j = 0; j < frames->joint_count; j++) {
        const cw_joint *joint = &frames->joints[j];
        const double first = def->from[joint->coordinate];
        const double last = def->to[joint->coordinate];
        cw_line line = {joint->multiplier * first + joint->offset,
                        joint->multiplier * coordinate_change(frames, joint, def, ways)};
        line.start = joint->slides ? line.start : short_way(0, line.start);
        segment->curves.lines[j] = line;
        double size = fabs(line.start) + fabs(line.change) + joint->tracking;
        if (def->degree > 1) {
            const bulge_sizes bulge = bulge_make(&segment->curves.bulges[j], def, frames->dof,
                                                 joint->coordinate, joint->multiplier);
            size += 5 * bulge.terms;
            sizes[joint->slides] += bulge.source;
        }
        tracking += joint->slides ? 0 : joint->tracking;
        slides += joint->slides ? size : 0;
        growth += (64 + (joint->slides ? 0 : 8 * size)) / 128;
        sizes[joint->slides] +=
            fabs(joint->multiplier) * (fabs(first) + fabs(last)) + fabs(joint->offset);
        still.half_turns +=
            joint->leads && joint->wraps && !def->as_written && is_half_turn(first, last);
    }
    const double span = 2 * (frames->reach + slides);
    still.scale = growth * (vec_length(start) + span + scale->scene_radius + tracking * span +
                            2 * scale->link_margin + scale->margin);
    still.error =
        CW_DOUBLE_ROUNDOFF * (CW_SEGMENT_ROUNDOFFS * (still.scale + scale->scene_magnitude) +
                              8 * (sizes[0] * span + sizes[1])) +
        frames->rounding * span;
    *segment = still;
}

/* The segment of a valid definition. `ways` is 0 but for the other ways round half turns. */
CW_INLINE void segment_make(cw_segment *segment, const cw_frame_tree *frames,
                            const segment_scale *scale, const cw_segment_def *def, uint32_t ways)
{
    if (def->degree <= 1)
        segment->curves.bulges = NULL;
#ifdef CW_ARM
    arm_segment_make(segment, frames, scale, def, ways);
#else
    segment->culled = false;
    rigid_segment_make(segment, frames, scale, def, ways != 0);
#endif
}

CW_INLINE bool segment_is_still(const cw_frame_tree *frames, const cw_segment *segment)
{
    bool still = segment->rate == 0 && segment->drift == 0 &&
                 vec_length(vec_from_doubles(segment->shift)) == 0;
    for (uint32_t j = 0; j < frames->joint_count; j++)
        still &= curve_speed_upper(&segment->curves, j) == 0;
    return still;
}

/* Which way round one coordinate goes in a segment that was made with these `ways`. For an angle it
 * is the whole turns by which its change differs from its end less its start. For qw it is the sign
 * that the end's quaternion takes. Any other has 0. */
CW_INLINE int64_t segment_winding(const cw_frame_tree *frames, const cw_segment *segment,
                                  const cw_segment_def *def, uint32_t ways, uint32_t coordinate)
{
    const double *from = def->from;
    const double *to = def->to;
    const double written = to[coordinate] - from[coordinate];
    for (uint32_t j = 0; j < frames->joint_count; j++)
        if (frames->joints[j].leads && frames->joints[j].coordinate == coordinate)
            return llround((coordinate_change(frames, &frames->joints[j], def, ways) - written) /
                           (2 * M_PI));
    if (coordinate + 1 < frames->dof)
        return 0;
    if (frames->kind == CW_MOTION_PLANAR)
        return llround((copysign(segment->rate, segment->axis[2]) - written) / (2 * M_PI));
    const double cosine =
        quat_dot(state_attitude(frames->kind, from), state_attitude(frames->kind, to));
    return (cosine < 0) != (ways != 0) ? -1 : 1;
}

#endif
