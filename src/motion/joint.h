/* Revolute and prismatic joints: where each puts its frame, and how fast it can move a point.
 *
 * Follow the joints from one body to another that moves. Let joint j have a speed of at most d_j,
 * and a point of the mover stay within r_j of its axis. It gives the point a speed of d_j r_j if it
 * turns, and d_j if it slides. A turning joint accelerates the point by d_j^2 r_j on its own, and
 * by 2 d_j times the speed that the joints after it give. An acceleration a_j of the joint itself
 * adds a_j r_j, or a_j for a slide. */
#ifndef CW_MOTION_JOINT_H
#define CW_MOTION_JOINT_H

#include "math/angle.h"
#include "math/lane_vector.h"
#include "motion/curve.h"
#include "motion/frame_tree.h"

CW_INLINE lane_transform lane_transform_fixed(const cw_fixed_transform *fixed)
{
#ifdef CW_DOUBLE
    const transform p = {vec_from_doubles(fixed->exact[0]), vec_from_doubles(fixed->exact[1]),
                         vec_from_doubles(fixed->exact[2]), vec_from_doubles(fixed->exact[3])};
#else
    const transform p = {vec_from_floats(fixed->narrow[0]), vec_from_floats(fixed->narrow[1]),
                         vec_from_floats(fixed->narrow[2]), vec_from_floats(fixed->narrow[3])};
#endif
    return lane_transform_of(&p);
}

/* A joint's frame in its parent's, at each lane's value. */
CW_INLINE lane_transform joint_transform(const cw_joint *joint, lanes value)
{
    lane_transform p = lane_transform_fixed(&joint->origin);
    if (joint->slides) {
        p.origin = lane_step(p.origin, value, p.z);
        return p;
    }
    lanes sine;
    lanes cosine;
    any_sincos(value, &sine, &cosine);
    const lane_vec x = lane_step(lane_scale(p.x, cosine), sine, p.y);
    p.y = lane_step(lane_scale(p.y, cosine), -sine, p.x);
    p.x = x;
    return p;
}

/* The child of joint `above` on the way down to joint `end`. */
CW_INLINE uint32_t joint_towards(const cw_joint *joints, uint32_t above, uint32_t end)
{
    while (joints[end].parent != above)
        end = joints[end].parent;
    return end;
}

/* Sums over the joints so far, from a part outward. */
typedef struct chain {
    real reach;   /* of the part's points from the origin of the frame that has been reached */
    real across;  /* the same, from its z axis */
    real changes; /* of d over all joints */
    real turning; /* of d over turning joints */
    real spin_up; /* of a over turning joints */
    real speed;
    real acceleration;
    real reversed; /* the same with the joints in the other order, for points as near their axes */
} chain;

/* The sums have at most 2 CW_MAX_JOINTS terms of a few roundings each, all positive. */
#define CHAIN_UPPER ((real)(1 + 0x1p-10))

/* Adds one more joint, whose curve is number j. */
CW_INLINE void chain_pass(chain *c, const cw_joint *joint, const cw_curves *curves, uint32_t j)
{
    const real rate = curve_speed_upper(curves, j);
    const real lever = joint->slides ? 1 : c->across;
    c->changes += rate;
    if (CW_CURVED) {
        const real gain = curve_acceleration_upper(curves, j);
        c->acceleration += gain * lever;
        c->reversed += gain * lever;
        c->spin_up += joint->slides ? 0 : gain;
    }
    if (joint->slides) {
        c->reversed += 2 * rate * c->turning;
        c->speed += rate;
        c->reach += curve_size_upper(curves, j);
        return;
    }
    const real speed = rate * lever;
    c->acceleration += rate * (speed + 2 * c->speed);
    c->reversed += speed * (rate + 2 * c->turning);
    c->speed += speed;
    c->turning += rate;
}

#endif
