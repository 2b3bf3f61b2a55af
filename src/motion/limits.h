/* Whether a stretch of a trajectory keeps to the joints' limits at every instant. Doubles only. */
#ifndef CW_MOTION_LIMITS_H
#define CW_MOTION_LIMITS_H

#include "motion/spline.h"

enum {
    CW_NO_BREACH = CW_LIMITED_DERIVATIVES + 1
};

typedef struct cw_breach {
    uint32_t derivative; /* 0 for the position, or CW_NO_BREACH */
    uint32_t link;
    double excess; /* infinite for a step in the derivative below */
    double time;   /* from 0 to 1 */
} cw_breach;

/* Keeps the first breach of the lowest derivative. */
CW_INLINE void breach_note(cw_breach *kept, uint32_t derivative, uint32_t link, double excess,
                           double time)
{
    const cw_breach found = {derivative, link, excess, time};
    if (derivative < kept->derivative || (derivative == kept->derivative && time < kept->time))
        *kept = found;
}

/* How far a limit on a derivative may be passed, or the derivative below it step. */
CW_INLINE double limit_rounding(double limit)
{
    return CW_LIMIT_ROUNDING * (limit > 1 && isfinite(limit) ? limit : 1);
}

CW_INLINE void confine(cw_breach *kept, const bezier *b, double lower, double upper,
                       double rounding, uint32_t derivative, uint32_t link)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        const double limit = sign > 0 ? upper : -lower;
        const bezier side = bezier_scaled(*b, sign);
        if (bezier_upper(&side) <= limit + rounding)
            continue;
        const peak top = bezier_peak(&side, limit + rounding);
        if (top.value > limit + rounding)
            breach_note(kept, derivative, link, top.value - limit, top.time);
    }
}

/* Looks for a step in velocity or acceleration where `after` takes over from `before`, which may
 * have a fault and then has no end to step from. */
CW_INLINE void find_step(cw_breach *kept, const cw_frame_tree *frames, const cw_segment_def *before,
                         const cw_segment_def *after, size_t i)
{
    const cw_joint_limits *limits = &frames->limits[i];
    if (!isfinite(limits->rates[1]) && !isfinite(limits->rates[2]))
        return;
    double size;
    bezier ends = coordinate_travel(before, frames->dof, i, &size);
    bezier begins = coordinate_travel(after, frames->dof, i, &size);
    for (uint32_t d = 1; d < CW_LIMITED_DERIVATIVES; d++) {
        ends = bezier_derivative(ends, before->duration);
        begins = bezier_derivative(begins, after->duration);
        const bool shared = d == 1 ? before->velocities && after->velocities
                                   : before->accelerations && after->accelerations;
        const uint32_t above = isfinite(limits->rates[d]) ? d + 1 : CW_LIMITED_DERIVATIVES;
        if (!shared && isfinite(limits->rates[above - 1]) &&
            !(fabs(begins.at[0] - ends.at[ends.degree]) <= limit_rounding(limits->rates[d])) &&
            spline_segment_fault(frames, before) == SPLINE_SOUND)
            breach_note(kept, above, limits->link, INFINITY, 0);
    }
}

/* Of a segment with no fault. */
CW_OUTLINE cw_breach spline_segment_breach(const cw_frame_tree *frames, const cw_spline *spline,
                                           uint32_t index)
{
    const cw_segment_def def = spline_segment(spline, frames->dof, index);
    const cw_segment_def before = spline_segment(spline, frames->dof, index - (def.number > 0));
    cw_breach kept = {CW_NO_BREACH, CW_NO_INDEX, 0, 0};
    if (frames->held_excess > CW_LIMIT_ROUNDING)
        breach_note(&kept, 0, frames->held_link, frames->held_excess, 0);
    for (uint32_t i = 0; frames->limits && i < frames->dof; i++) {
        const cw_joint_limits *limits = &frames->limits[i];
        double size;
        bezier b = coordinate_travel(&def, frames->dof, i, &size);
        confine(&kept, &b, limits->lower - def.from[i], limits->upper - def.from[i],
                CW_LIMIT_ROUNDING, 0, limits->link);
        for (uint32_t d = 1; d <= CW_LIMITED_DERIVATIVES; d++) {
            const double most = limits->rates[d - 1];
            b = bezier_derivative(b, def.duration);
            if (!isfinite(most))
                continue;
            double sum = 0;
            for (uint32_t k = 0; k <= b.degree; k++)
                sum += b.at[k];
            if (isfinite(sum))
                confine(&kept, &b, -most, most, limit_rounding(most), d, limits->link);
            else /* in a vanishing time */
                breach_note(&kept, d, limits->link, INFINITY, 0);
        }
        if (def.number > 0)
            find_step(&kept, frames, &before, &def, i);
    }
    return kept;
}

#endif
