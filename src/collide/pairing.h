/* Two bodies that must stay apart: their trees, their relative motion and the clearance that they
 * need. It is for arms where the including file defines CW_ARM, and otherwise for rigid robots. */
#ifndef CW_COLLIDE_PAIRING_H
#define CW_COLLIDE_PAIRING_H

#include "collide/query.h"
#include "collide/required.h"
#include "motion/relative.h"

/* What all pairings of one segment start from. */
typedef struct scene_motion {
    free_joint base;
    required_clearance required; /* but for the other body's uncertainty, and all margins */
    real margin, self_margin;
} scene_motion;

typedef struct pairing {
    relative_motion motion;
    required_clearance required;
    const cw_box *boxes; /* the other's */
    const cw_piece *pieces;
} pairing;

/* The pairs to prove are each a part of the robot, and another part or the world. */
#ifdef CW_ARM

/* The arm's own pairs come first, so that an empty world leaves the rest out. */
CW_INLINE uint32_t pair_count(const cw_query *query)
{
    return query->scene.object_count > 0 ? query->arm.pair_count : query->arm.own_pair_count;
}

#define pair_at(query, pair) ((query)->arm.pairs[pair])
#define part_tree(query, part) (&(query)->arm.parts[part].tree)
#define part_attachment(query, part) (&(query)->arm.parts[part].attachment)

/* The slices of time that the broad phase has left to prove. */
CW_INLINE uint32_t pair_open_slices(const cw_segment *segment, uint32_t pair)
{
    return segment->culled ? segment->slices[pair] : (uint32_t)CW_ALL_SLICES;
}

/* What the links of a pair add to the margin. */
CW_INLINE double pair_margin(const cw_query *query, cw_pair who)
{
    const cw_arm_part *ours = &query->arm.parts[who.part];
    if (who.other_part == CW_NO_INDEX)
        return ours->margin + ours->padding;
    const cw_arm_part *theirs = &query->arm.parts[who.other_part];
    return theirs->lowered ? theirs->margin : ours->margin + theirs->margin;
}

#define part_is_lowered(query, part) ((query)->arm.parts[part].lowered)

/* A part begins with its attachment. */
#define pairing_ours(p, query) ((void)(query), &((const cw_arm_part *)(p)->motion.ours)->tree)

#else

CW_INLINE uint32_t pair_count(const cw_query *query)
{
    return query->scene.object_count > 0;
}

CW_INLINE cw_pair pair_at(const cw_query *query, uint32_t pair)
{
    const cw_pair only = {0, CW_NO_INDEX, CW_NO_INDEX, 0, CW_NO_INDEX, false};
    (void)query, (void)pair;
    return only;
}

#define part_tree(query, part) ((void)(part), &(query)->robot.tree)
#define part_attachment(query, part) ((void)(part), (const cw_attachment *)NULL)
#define pair_open_slices(segment, pair) ((void)(segment), (uint32_t)CW_ALL_SLICES)
#define pair_margin(query, who) 0
#define part_is_lowered(query, part) false
#define pairing_ours(p, query) ((void)(p), &(query)->robot.tree)

#endif

/* In place of an object: the scene's own tree, whose leaves are the objects; another part. */
#define WHOLE_SCENE CW_MAX_OBJECTS
#define OWN_PART (CW_MAX_OBJECTS + 1)

/* The other body's tree, for any `object` but WHOLE_SCENE. */
CW_INLINE const cw_tree *other_tree(const cw_query *query, uint32_t pair, uint32_t object)
{
    return object == OWN_PART ? part_tree(query, pair_at(query, pair).other_part)
                              : &query->scene.objects[object].tree;
}

/* Whether the user lets a pair's link touch an object. */
CW_INLINE bool pair_may_touch(const cw_query *query, uint32_t pair, uint32_t object)
{
    return query->touch_count > 0 && link_may_touch(query, pair_at(query, pair).link, object);
}

/* Whether it may touch it or rests on it: either way, to meet it as it stands is no witness. */
CW_INLINE bool pair_may_meet(const cw_query *query, uint32_t pair, uint32_t object)
{
    return query->touch_count > 0 &&
           find_touch(query, query->touch_count, pair_at(query, pair).link, object);
}

/* The rest of a pair's link on an object of the world, or NULL. */
CW_INLINE const cw_touch *pair_rest(const cw_query *query, uint32_t pair, uint32_t object)
{
    return query->rest_count > 0
               ? find_touch(query, query->rest_count, pair_at(query, pair).link, object)
               : NULL;
}

/* Whether a pair's part rests on the other body, for any `object` but WHOLE_SCENE. */
CW_INLINE bool pair_rests(const cw_query *query, uint32_t pair, uint32_t object)
{
    return object == OWN_PART ? part_is_lowered(query, pair_at(query, pair).other_part)
                              : pair_rest(query, pair, object) != NULL;
}

/* Where an object of the world is for this pair: lowered, if its link rests on it. */
CW_INLINE const cw_fixed_pose *pair_object_pose(const cw_query *query, uint32_t pair,
                                                uint32_t object)
{
    const cw_touch *rest = pair_rest(query, pair, object);
    return rest ? &rest->lowered : &query->scene.objects[object].pose;
}

CW_INLINE scene_motion scene_motion_make(const cw_segment *segment, const cw_query *query,
                                         double margin)
{
    const double distance = query->robot.tree.uncertainty + segment->error;
    const double size =
        segment->scale + margin + query->beyond + distance + query->scene.uncertainty;
    const scene_motion made = {free_joint_of(segment),
                               {(real)distance, (real)(CW_GAP_ROUNDOFFS * CW_ROUNDOFF * size)},
                               (real)margin,
                               (real)(query->self_margin < 0 ? margin : query->self_margin)};
    return made;
}

/* The margin between two parts. To one robot of a cell, another is an obstacle too. */
CW_INLINE real own_pair_margin(const scene_motion *in_scene, bool of_two_robots)
{
    return of_two_robots && in_scene->margin > in_scene->self_margin ? in_scene->margin
                                                                     : in_scene->self_margin;
}

/* All the margins of a pair. The scene's own tree has its objects as they stand, so what is clear
 * of it must be clear by their lift too. */
CW_INLINE real pairing_margin(const cw_query *query, const scene_motion *in_scene, uint32_t pair,
                              uint32_t object)
{
    const cw_pair who = pair_at(query, pair);
    const real links = (real)pair_margin(query, who);
    if (object == WHOLE_SCENE)
        return in_scene->margin + links + (real)query->most_lift;
    const bool rests = pair_rests(query, pair, object);
    if (object == OWN_PART)
        return (rests ? (real)query->rest_margin : own_pair_margin(in_scene, who.of_two_robots)) +
               links;
    return rests ? (real)query->rest_margin : in_scene->margin + links;
}

CW_INLINE void pairing_make(pairing *p, const cw_query *query, const cw_segment *segment,
                            const scene_motion *in_scene, uint32_t pair, uint32_t object)
{
    const cw_pair who = pair_at(query, pair);
    p->motion.base = in_scene->base;
    p->required = in_scene->required;
    if (object == WHOLE_SCENE) {
        p->required.distance += (real)query->scene.uncertainty;
        p->boxes = query->scene.boxes;
        p->pieces = NULL;
    } else {
        const cw_tree *tree = other_tree(query, pair, object);
        p->required.distance += (real)(object == OWN_PART ? &query->robot.tree : tree)->uncertainty;
        if (object != OWN_PART)
            free_joint_enter(&p->motion.base, pair_object_pose(query, pair, object));
        p->boxes = tree->boxes;
        p->pieces = tree->pieces;
    }
    p->required.distance += pairing_margin(query, in_scene, pair, object);
    relative_make(&p->motion, &query->robot.frames, segment, part_attachment(query, who.part),
                  who.other_part == CW_NO_INDEX ? NULL : part_attachment(query, who.other_part),
                  who.common);
    p->required.distance += relative_tracking_upper(&p->motion, &query->robot.frames);
}

/* The robot's tree in the other's frame. */
CW_INLINE transform pairing_at(const pairing *p, const cw_query *query, real time)
{
    const lane_transform at = relative_transform(&p->motion, &query->robot.frames, lanes_of(time));
    return transform_in_lane(&at, 0);
}

/* Only a point that comes within the required clearance could break a proof. */
CW_INLINE deviations pairing_deviations(const pairing *p, const cw_query *query, real from,
                                        real span)
{
    return relative_deviations(&p->motion, &query->robot.frames, from, span, p->required.distance);
}

/* Where slice `k` of the motion begins. Every number type agrees on it. */
CW_INLINE float slice_start(uint32_t k)
{
    return (float)k / CW_SLICES;
}

#endif
