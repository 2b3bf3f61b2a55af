/* How far tracking errors can move one attachment of an arm, as another frame sees it.
 *
 * Make the errors one at a time, the farthest from the attachment first. Each then moves it while
 * the joints between are on their curves: a slide by its error, and a turn by at most its error
 * times the attachment's distance from the axis. */
#ifndef CW_MOTION_TRACKING_H
#define CW_MOTION_TRACKING_H

#include "motion/joint.h"

/* A ball that holds the attachment in every posture of the joints so far, in the frame that has
 * been reached. Its numbers are off by a few roundoffs of the arm's span for each joint, and a
 * segment's scale allows for that. */
typedef struct swept_ball {
    vec centre;
    real radius;
    real moved; /* by the errors of those joints */
} swept_ball;

CW_INLINE transform joint_origin(const cw_joint *joint)
{
    const lane_transform origin = lane_transform_fixed(&joint->origin);
    return transform_in_lane(&origin, 0);
}

/* The ball is in the joint's own frame. */
CW_INLINE void swept_ball_pass(swept_ball *b, const cw_joint *joint, const cw_curves *curves,
                               uint32_t j)
{
    if (joint->slides) {
        b->moved += joint->tracking;
        b->radius += curve_size_upper(curves, j);
        return;
    }
    b->radius += vec_length(vec_of(b->centre.x, b->centre.y, 0));
    b->centre = vec_of(0, 0, b->centre.z);
    b->moved += joint->tracking * b->radius;
}

/* Seen from the frame of joint `end`, by way of that of `common`. */
CW_OUTLINE real attachment_tracking_upper(const cw_joint *joints, cw_curves curves,
                                          const cw_attachment *attached, uint32_t common,
                                          uint32_t end)
{
    const lane_transform at = lane_transform_fixed(&attached->origin);
    const vec centre = vec_in_lane(&at.origin, 0);
    swept_ball b = {centre, attached->reach - vec_length(centre), 0};
    for (uint32_t j = attached->joint; j != common; j = joints[j].parent) {
        const transform origin = joint_origin(&joints[j]);
        swept_ball_pass(&b, &joints[j], &curves, j);
        b.centre = place_point(&origin, b.centre);
    }
    for (uint32_t j = common; j != end;) {
        j = joint_towards(joints, j, end);
        const transform origin = joint_origin(&joints[j]);
        b.centre = unplace_point(&origin, b.centre);
        swept_ball_pass(&b, &joints[j], &curves, j);
    }
    return CHAIN_UPPER * b.moved;
}

#endif
