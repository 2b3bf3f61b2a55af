/* Two bodies that must stay apart, as one sees the other. The traversal knows robots through this
 * alone. It is for arms where the including file defines CW_ARM, and otherwise for rigid robots.
 * Each kind provides:
 *
 *   pair_count, pair_at   the pairs to prove: a part of the robot, and another or the world
 *   pair_open_slices         the slices of time that are still to be proved for one
 *   part_tree             a part's tree
 *   part_in_scene         where that tree is, at each lane's time
 *   pairing_aim           completes a pairing whose glide and other tree are set
 *   pairing_ours          the tree of the robot's part
 *   pairing_place         that tree in the other's frame, at each lane's time
 *   pairing_place_moments the same, for a row of a stretch's moments
 *   pairing_deviations         how far each strays from its chords in the other's frame */
#ifndef CW_COLLIDE_PAIRING_H
#define CW_COLLIDE_PAIRING_H

#ifdef CW_ARM
#include "motion/relative_articulated.h"
#define CW_FOR_ROBOT(name) name##_arm
#else
#include "motion/relative_free.h"
#define CW_FOR_ROBOT(name) name##_rigid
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
    for (uint32_t i = 0; i < query->touch_count; i++)
        if (query->touches[i].object == object &&
            query->touches[i].link == pair_at(query, pair).link)
            return true;
    return false;
}

CW_INLINE void pairing_make(pairing *p, const cw_query *query, const cw_segment *segment,
                            const glide *in_scene, uint32_t pair, uint32_t object)
{
    p->motion = *in_scene;
    if (object == WHOLE_SCENE) {
        p->motion.keep += (real)query->scene.uncertainty;
        p->boxes = query->scene.boxes;
        p->pieces = NULL;
    } else {
        const cw_tree *tree = other_tree(query, pair, object);
        if (object == OWN_PART)
            p->motion.keep += (real)query->robot.tree.uncertainty;
        else
            glide_enter(&p->motion, &query->scene.objects[object]);
        p->boxes = tree->boxes;
        p->pieces = tree->pieces;
    }
    pairing_aim(p, query, segment, pair);
}

CW_INLINE transform pairing_at(const pairing *p, const cw_query *query, real time)
{
    const lane_transform at = pairing_place(p, query, lanes_of(time));
    return transform_in_lane(&at, 0);
}

/* Where slice `k` of the motion begins. Every number type agrees on it. */
CW_INLINE float slice_start(uint32_t k)
{
    return (float)k / CW_SLICES;
}

#endif
