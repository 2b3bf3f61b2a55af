/* A part of an arm against one tree of the world, or against another part. See pairing.h.
 *
 * Follow the joints from the body that holds a face to the one that moves. Let joint j change by
 * d_j over the motion, and a point of the mover stay within r_j of its axis. It gives the point a
 * speed v_j of d_j r_j if it turns, and d_j if it slides. A turning joint accelerates the point by
 * d_j^2 r_j on its own, and by 2 d_j times the speed that the joints after it give. */
#ifndef CW_MOTION_RELATIVE_ARTICULATED_H
#define CW_MOTION_RELATIVE_ARTICULATED_H

#include "motion/base_motion.h"

/* Sums over the joints so far, from a part outward. */
typedef struct chain {
    real reach;   /* of the part's points from the origin of the frame that has been reached */
    real across;  /* the same, from its z axis */
    real changes; /* of d over all joints */
    real turning; /* of d over turning joints */
    real speed;
    real acceleration;
    real reversed; /* the same with the joints in the other order, for points as near their axes */
} chain;

typedef struct pairing {
    glide motion;        /* of the arm's base, which stands still */
    const cw_box *boxes; /* the other's */
    const cw_piece *pieces;
    const cw_arm_part *ours;
    const cw_arm_part *other; /* NULL for the world */
    uint32_t common;
    const cw_curve *curves;
    chain path;
#if CW_LANES > 1
    real from, to;     /* of the latest stretch */
    lane_transform at; /* at its moments */
#endif
} pairing;

CW_INLINE void chain_pass(chain *c, const cw_joint *joint, const cw_curve *curve)
{
    const real change = real_abs((real)curve->change);
    c->changes += change;
    if (joint->slides) {
        c->reversed += 2 * change * c->turning;
        c->speed += change;
        c->reach += real_abs((real)curve->start) + change;
        return;
    }
    const real speed = change * c->across;
    c->acceleration += change * (speed + 2 * c->speed);
    c->reversed += speed * (change + 2 * c->turning);
    c->speed += speed;
    c->turning += change;
}

/* From a part up to the frame of joint `stop`. */
CW_INLINE chain chain_climb(const cw_arm *arm, const cw_curve *curves, const cw_arm_part *part,
                            uint32_t stop)
{
    chain c = {part->reach, part->across, 0, 0, 0, 0, 0};
    for (uint32_t j = part->joint; j != stop; j = arm->joints[j].parent) {
        const cw_joint *joint = &arm->joints[j];
        chain_pass(&c, joint, &curves[j]);
        c.across = c.reach + joint->across;
        c.reach += joint->length;
    }
    return c;
}

/* On from the frame of joint `start`, down to that of `end`. */
CW_INLINE void chain_descend(chain *c, const cw_arm *arm, const cw_curve *curves, uint32_t start,
                             uint32_t end)
{
    while (start != end) {
        uint32_t next = end;
        while (arm->joints[next].parent != start)
            next = arm->joints[next].parent;
        c->across = c->reach += arm->joints[next].length;
        chain_pass(c, &arm->joints[next], &curves[next]);
        start = next;
    }
}

/* A part's tree in the frame of joint `stop`. */
CW_INLINE lane_transform part_place(const cw_arm *arm, const cw_curve *curves,
                                    const cw_arm_part *part, uint32_t stop, lanes time)
{
    lane_transform at = lane_rest(&part->rest);
    for (uint32_t j = part->joint; j != stop; j = arm->joints[j].parent) {
        const lane_transform joint = joint_place(&arm->joints[j], &curves[j], time);
        at = lane_compose(&joint, &at);
    }
    return at;
}

CW_INLINE uint32_t pair_count(const cw_query *query)
{
    return query->scene.object_count > 0 ? query->arm.pair_count : query->arm.own_pair_count;
}

/* The arm's own pairs come first, so that an empty world leaves the rest out. */
CW_INLINE cw_pair pair_at(const cw_query *query, uint32_t pair)
{
    return query->arm.pairs[pair];
}

CW_INLINE uint32_t pair_open_slices(const cw_segment *segment, uint32_t pair)
{
    return segment->culled ? segment->slices[pair] : (uint32_t)CW_ALL_SLICES;
}

CW_INLINE const cw_tree *part_tree(const cw_query *query, uint32_t part)
{
    return &query->arm.parts[part].tree;
}

/* Takes a transform from the frame of the arm's base to that of `g`. */
CW_INLINE lane_transform from_base(const glide *g, const lane_transform *p)
{
    const transform base = transform_of(g->base, g->start);
    const lane_transform bases = lane_transform_of(&base);
    return lane_compose(&bases, p);
}

CW_INLINE lane_transform part_in_scene(const cw_query *query, const cw_segment *segment,
                                       const glide *g, uint32_t part, lanes time)
{
    const cw_arm *arm = &query->arm;
    const lane_transform at =
        part_place(arm, segment->curves, &arm->parts[part], CW_NO_INDEX, time);
    return from_base(g, &at);
}

CW_INLINE void pairing_aim(pairing *p, const cw_query *query, const cw_segment *segment,
                           uint32_t pair)
{
    const cw_arm *arm = &query->arm;
    const cw_pair who = arm->pairs[pair];
    p->ours = &arm->parts[who.part];
    p->other = who.other_part == CW_NO_INDEX ? NULL : &arm->parts[who.other_part];
    p->common = who.common;
    p->curves = segment->curves;
    p->motion.keep += (real)(p->ours->margin + (p->other ? p->other->margin : p->ours->padding));
#if CW_LANES > 1
    p->from = p->to = -1;
#endif
    p->path = chain_climb(arm, p->curves, p->ours, who.common);
    if (p->other)
        chain_descend(&p->path, arm, p->curves, who.common, p->other->joint);
}

CW_INLINE const cw_tree *pairing_ours(const pairing *p, const cw_query *query)
{
    (void)query;
    return &p->ours->tree;
}

CW_OUTLINE void pairing_place_lanes(const pairing *p, const cw_arm *arm, lanes time,
                                    lane_transform *out)
{
    const lane_transform ours = part_place(arm, p->curves, p->ours, p->common, time);
    if (p->other) {
        const lane_transform theirs = part_place(arm, p->curves, p->other, p->common, time);
        *out = lane_relative(&theirs, &ours);
    } else {
        *out = from_base(&p->motion, &ours);
    }
}

CW_INLINE lane_transform pairing_place(const pairing *p, const cw_query *query, lanes time)
{
    lane_transform at;
    pairing_place_lanes(p, &query->arm, time, &at);
    return at;
}

/* With lanes, one pass along the joints serves every later task on the same stretch. */
CW_INLINE lane_transform pairing_place_moments(pairing *p, const cw_query *query, lanes times)
{
#if CW_LANES > 1
    if (p->from < 0 ||
        (p->path.changes != 0 && (p->from != times[AT_START] || p->to != times[AT_END])))
        pairing_place_lanes(p, &query->arm, times, &p->at);
    p->from = times[AT_START];
    p->to = times[AT_END];
    return p->at;
#else
    return pairing_place(p, query, times);
#endif
}

/* The sums have at most 2 CW_MAX_JOINTS terms of a few roundings each, all positive. */
#define CHAIN_UPPER ((real)(1 + 0x1p-10))

/* Seen from our part, only a point that comes within `keep` of it during the stretch could break a
 * proof. Let it be at most r_j + e from each axis. Then its speed is at most speed + e turning, so
 * e <= keep + span (speed + e turning). And since the point is fixed to the far end of the path, e
 * is never more than keep + 3 reach. Each axis being e farther adds e turning^2 to the
 * acceleration. */
CW_INLINE deviations pairing_deviations(const pairing *p, const cw_query *query, real from,
                                        real span)
{
    (void)query, (void)from;
    const chain *c = &p->path;
    const real keep = p->motion.keep;
    const real room = 1 - span * c->turning;
    real extra = keep + 3 * c->reach;
    if (room > (real)0.25)
        extra = real_min((keep + span * c->speed) / room, extra);
    const real share = CHAIN_UPPER / 8 * span * span;
    const deviations both = {
        {{0, 0, 0}, 0, share * c->acceleration},
        {{0, 0, 0}, 0, share * (c->reversed + extra * c->turning * c->turning)}};
    return both;
}

#endif
