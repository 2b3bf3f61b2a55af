/* An attachment of an arm against another, or against a frame that is fixed in the root. See
 * relative.h. */
#ifndef CW_MOTION_RELATIVE_ARTICULATED_H
#define CW_MOTION_RELATIVE_ARTICULATED_H

#include "motion/free_joint.h"
#include "motion/tracking.h"

typedef struct relative_motion {
#if CW_LANES > 1
    lane_transform at; /* at the moments of the latest interval */
    real from, to;     /* its ends */
#endif
    free_joint base; /* which stands still */
    const cw_attachment *ours;
    const cw_attachment *other; /* NULL for the frame that the base is seen from */
    cw_curves curves;
    chain path;
    uint32_t common; /* the nearest joint that carries both */
} relative_motion;

/* From an attachment up to the frame of joint `stop`. */
CW_INLINE chain chain_climb(const cw_frame_tree *frames, const cw_curves *curves,
                            const cw_attachment *attached, uint32_t stop)
{
    chain c = {attached->reach, attached->across, 0, 0, 0, 0, 0, 0};
    for (uint32_t j = attached->joint; j != stop; j = frames->joints[j].parent) {
        const cw_joint *joint = &frames->joints[j];
        chain_pass(&c, joint, curves, j);
        c.across = c.reach + joint->across;
        c.reach += joint->length;
    }
    return c;
}

/* On from the frame of joint `start`, down to that of `end`. */
CW_INLINE void chain_descend(chain *c, const cw_frame_tree *frames, const cw_curves *curves,
                             uint32_t start, uint32_t end)
{
    while (start != end) {
        const uint32_t next = joint_towards(frames->joints, start, end);
        c->across = c->reach += frames->joints[next].length;
        chain_pass(c, &frames->joints[next], curves, next);
        start = next;
    }
}

/* An attachment in the frame of joint `stop`. */
CW_INLINE lane_transform attachment_in_frame(const cw_frame_tree *frames, const cw_curves *curves,
                                             const cw_attachment *attached, uint32_t stop,
                                             lanes time)
{
    lane_transform at = lane_transform_fixed(&attached->origin);
    for (uint32_t j = attached->joint; j != stop; j = frames->joints[j].parent) {
        const lane_transform joint =
            joint_transform(&frames->joints[j], curve_value(curves, j, time));
        at = lane_compose(&joint, &at);
    }
    return at;
}

CW_INLINE lane_transform base_transform(const free_joint *base)
{
    const transform still = transform_of(base->base, base->start);
    return lane_transform_of(&still);
}

CW_INLINE lane_transform attachment_transform(const cw_frame_tree *frames,
                                              const cw_segment *segment, const free_joint *base,
                                              const cw_attachment *attached, lanes time)
{
    const lane_transform at =
        attachment_in_frame(frames, &segment->curves, attached, CW_NO_INDEX, time);
    const lane_transform bases = base_transform(base);
    return lane_compose(&bases, &at);
}

/* Every joint's frame at once, in the frame that the base is at `base` in. */
CW_INLINE void frames_transform(const cw_frame_tree *frames, const cw_segment *segment,
                                const lane_transform *base, lanes time, lane_transform *out)
{
    for (uint32_t j = 0; j < frames->joint_count; j++) {
        const uint32_t parent = frames->joints[j].parent;
        const lane_transform own =
            joint_transform(&frames->joints[j], curve_value(&segment->curves, j, time));
        out[j] = lane_compose(parent == CW_NO_INDEX ? base : &out[parent], &own);
    }
}

/* How far an attachment's points deviate from their chords in the root's frame, in any direction,
 * on any interval of this span, with the tracking errors. */
CW_INLINE real attachment_deviation_upper(const cw_frame_tree *frames, const cw_segment *segment,
                                          const cw_attachment *attached, real span)
{
    const chain c = chain_climb(frames, &segment->curves, attached, CW_NO_INDEX);
    const real sag = CHAIN_UPPER / 8 * span * span * c.acceleration;
    if (!CW_CURVED || !frames->has_tracking)
        return sag;
    return sag + attachment_tracking_upper(frames->joints, segment->curves, attached, CW_NO_INDEX,
                                           CW_NO_INDEX);
}

/* `m->base` is set already. */
CW_INLINE void relative_make(relative_motion *m, const cw_frame_tree *frames,
                             const cw_segment *segment, const cw_attachment *ours,
                             const cw_attachment *other, uint32_t common)
{
    m->ours = ours;
    m->other = other;
    m->common = common;
    m->curves = segment->curves;
#if CW_LANES > 1
    m->from = m->to = -1;
#endif
    m->path = chain_climb(frames, &m->curves, ours, common);
    if (other)
        chain_descend(&m->path, frames, &m->curves, common, other->joint);
}

CW_OUTLINE void relative_transform_to(const relative_motion *m, const cw_frame_tree *frames,
                                      lanes time, lane_transform *out)
{
    const lane_transform ours = attachment_in_frame(frames, &m->curves, m->ours, m->common, time);
    if (m->other) {
        const lane_transform theirs =
            attachment_in_frame(frames, &m->curves, m->other, m->common, time);
        *out = lane_relative(&theirs, &ours);
    } else {
        const lane_transform base = base_transform(&m->base);
        *out = lane_compose(&base, &ours);
    }
}

CW_INLINE lane_transform relative_transform(const relative_motion *m, const cw_frame_tree *frames,
                                            lanes time)
{
    lane_transform at;
    relative_transform_to(m, frames, time, &at);
    return at;
}

/* With lanes, one pass along the joints serves every later call for the same interval. */
CW_INLINE lane_transform relative_moments(relative_motion *m, const cw_frame_tree *frames,
                                          lanes times)
{
#if CW_LANES > 1
    if (m->from < 0 ||
        (m->path.changes != 0 && (m->from != times[AT_START] || m->to != times[AT_END])))
        relative_transform_to(m, frames, times, &m->at);
    m->from = times[AT_START];
    m->to = times[AT_END];
    return m->at;
#else
    return relative_transform(m, frames, times);
#endif
}

/* Let a point of the other body, which comes within `near` of ours, be at most r_j + e from each
 * axis. Then its speed is at most speed + e turning, so e <= near + span (speed + e turning). And
 * since the point is fixed to the far end of the path, e is never more than near + 3 reach. Each
 * axis being e farther adds e (turning^2 + spin_up) to the acceleration. */
CW_INLINE deviations relative_deviations(const relative_motion *m, const cw_frame_tree *frames,
                                         real from, real span, real near)
{
    (void)frames, (void)from;
    const chain *c = &m->path;
    const real room = 1 - span * c->turning;
    real extra = near + 3 * c->reach;
    if (room > (real)0.25)
        extra = real_min((near + span * c->speed) / room, extra);
    const real share = CHAIN_UPPER / 8 * span * span;
    const deviations both = {
        {{0, 0, 0}, 0, share * c->acceleration},
        {{0, 0, 0},
         0,
         share * (c->reversed + extra * (CW_CURVED ? c->turning * c->turning + c->spin_up
                                                   : c->turning * c->turning))}};
    return both;
}

/* Two bodies come no nearer than either one moves. */
CW_INLINE real relative_tracking_upper(const relative_motion *m, const cw_frame_tree *frames)
{
    if (!CW_CURVED || !frames->has_tracking)
        return 0;
    const real ours = attachment_tracking_upper(frames->joints, m->curves, m->ours, m->common,
                                                m->other ? m->other->joint : CW_NO_INDEX);
    if (!m->other)
        return ours;
    return real_min(ours, attachment_tracking_upper(frames->joints, m->curves, m->other, m->common,
                                                    m->ours->joint));
}

/* Several joints move at once, and no arc follows them. */
CW_INLINE bool relative_arc(const relative_motion *m, const cw_frame_tree *frames, real span,
                            arc *out)
{
    (void)m, (void)frames, (void)span, (void)out;
    return false;
}

#endif
