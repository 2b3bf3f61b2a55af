/* A robot at rest in one state: where its frames are, and how a point of one moves with each value
 * of the state. It is for arms where the including file defines CW_ARM. Doubles only. */
#ifndef CW_MOTION_POSTURE_H
#define CW_MOTION_POSTURE_H

#include "motion/relative.h"
#include "motion/state.h"

#include <clearway/arm.h>

#ifdef CW_ARM

/* In the scene's frame. */
typedef struct posture {
    lane_transform base;
    lane_transform joints[CW_MAX_JOINTS];
} posture;

/* At the start of a segment. */
CW_INLINE void posture_make(posture *p, const cw_frame_tree *frames, const cw_segment *segment,
                            const double *state)
{
    (void)state;
    const free_joint base = free_joint_of(segment);
    p->base = base_transform(&base);
    frames_transform(frames, segment, &p->base, 0, p->joints);
}

CW_INLINE transform posture_place(const posture *p, const cw_attachment *attached)
{
    const lane_transform own = lane_transform_fixed(&attached->origin);
    const lane_transform at =
        lane_compose(attached->joint == CW_NO_INDEX ? &p->base : &p->joints[attached->joint], &own);
    return transform_in_lane(&at, 0);
}

/* Adds how fast an attachment's point, which is now at `point`, moves along `way` with each value.
 * Only the joints below `stop` count. */
CW_INLINE void posture_add_gradient(const posture *p, const cw_frame_tree *frames,
                                    const cw_attachment *attached, uint32_t stop, vec point,
                                    vec way, double *gradient)
{
    for (uint32_t j = attached->joint; j != stop; j = frames->joints[j].parent) {
        const cw_joint *joint = &frames->joints[j];
        const transform at = transform_in_lane(&p->joints[j], 0);
        const vec velocity = joint->slides ? at.z : vec_cross(at.z, vec_sub(point, at.origin));
        gradient[joint->coordinate] += joint->multiplier * vec_dot(velocity, way);
    }
}

#else

typedef struct posture {
    transform body;
    vec origin;
    const double *state;
} posture;

CW_INLINE void posture_make(posture *p, const cw_frame_tree *frames, const cw_segment *segment,
                            const double *state)
{
    const free_joint base = free_joint_of(segment);
    const lane_transform at = free_joint_transform(&base, frames, 0);
    *p = (posture){transform_in_lane(&at, 0), base.start, state};
}

CW_INLINE transform posture_place(const posture *p, const cw_attachment *attached)
{
    (void)attached;
    return p->body;
}

/* A change dq of the quaternion q turns the body by the vector part of 2 dq q* / |q|^2. */
CW_INLINE void posture_add_gradient(const posture *p, const cw_frame_tree *frames,
                                    const cw_attachment *attached, uint32_t stop, vec point,
                                    vec way, double *gradient)
{
    (void)attached, (void)stop;
    const vec torque = vec_cross(vec_sub(point, p->origin), way);
    double own[7] = {way.x, way.y, torque.z};
    if (state_is_pose(frames->kind)) {
        const quat q = quat_from_doubles(p->state + 3);
        own[2] = way.z;
        quat_store(own + 3, quat_scale(quat_multiply(quat_of(torque, 0), q), 2 / quat_dot(q, q)));
    }
    for (int i = 0; i < (state_is_pose(frames->kind) ? 7 : 3); i++)
        gradient[i] += own[i];
}

#endif

#endif
