/* A rigid body against a frame that is fixed in the root. It has one attachment, which its tree of
 * frames describes. See relative.h. */
#ifndef CW_MOTION_RELATIVE_FREE_H
#define CW_MOTION_RELATIVE_FREE_H

#include "motion/free_joint.h"

typedef struct relative_motion {
    free_joint base;
} relative_motion;

CW_INLINE lane_transform attachment_transform(const cw_frame_tree *frames,
                                              const cw_segment *segment, const free_joint *base,
                                              const cw_attachment *attached, lanes time)
{
    (void)segment, (void)attached;
    return free_joint_transform(base, frames, time);
}

/* `m->base` is set already. */
CW_INLINE void relative_make(relative_motion *m, const cw_frame_tree *frames,
                             const cw_segment *segment, const cw_attachment *ours,
                             const cw_attachment *other, uint32_t common)
{
    (void)m, (void)frames, (void)segment, (void)ours, (void)other, (void)common;
}

CW_INLINE lane_transform relative_transform(const relative_motion *m, const cw_frame_tree *frames,
                                            lanes time)
{
    return free_joint_transform(&m->base, frames, time);
}

CW_INLINE lane_transform relative_moments(relative_motion *m, const cw_frame_tree *frames,
                                          lanes times)
{
    return relative_transform(m, frames, times);
}

CW_INLINE deviations relative_deviations(const relative_motion *m, const cw_frame_tree *frames,
                                         real from, real span, real near)
{
    return free_joint_deviations(&m->base, frames, from, span, near);
}

CW_INLINE real relative_tracking_upper(const relative_motion *m, const cw_frame_tree *frames)
{
    (void)m, (void)frames;
    return 0;
}

CW_INLINE bool relative_arc(const relative_motion *m, const cw_frame_tree *frames, real span,
                            arc *out)
{
    return free_joint_arc(&m->base, frames, span, out);
}

#endif
