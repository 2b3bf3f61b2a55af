/* A rigid robot against one tree of the world. See pairing.h. */
#ifndef CW_MOTION_RELATIVE_FREE_H
#define CW_MOTION_RELATIVE_FREE_H

#include "motion/base_motion.h"

typedef struct pairing {
    glide motion;
    const cw_box *boxes; /* the other's */
    const cw_piece *pieces;
} pairing;

CW_INLINE uint32_t pair_count(const cw_query *query)
{
    return query->scene.object_count > 0;
}

CW_INLINE cw_pair pair_at(const cw_query *query, uint32_t pair)
{
    const cw_pair only = {0, CW_NO_INDEX, CW_NO_INDEX, 0, CW_NO_INDEX};
    (void)query, (void)pair;
    return only;
}

CW_INLINE uint32_t pair_open_slices(const cw_segment *segment, uint32_t pair)
{
    (void)segment, (void)pair;
    return CW_ALL_SLICES;
}

CW_INLINE const cw_tree *part_tree(const cw_query *query, uint32_t part)
{
    (void)part;
    return &query->robot.tree;
}

CW_INLINE lane_transform part_in_scene(const cw_query *query, const cw_segment *segment,
                                       const glide *g, uint32_t part, lanes time)
{
    (void)segment, (void)part;
    return glide_place(g, &query->robot, time);
}

CW_INLINE void pairing_aim(pairing *p, const cw_query *query, const cw_segment *segment,
                           uint32_t pair)
{
    (void)p, (void)query, (void)segment, (void)pair;
}

CW_INLINE const cw_tree *pairing_ours(const pairing *p, const cw_query *query)
{
    (void)p;
    return &query->robot.tree;
}

CW_INLINE lane_transform pairing_place(const pairing *p, const cw_query *query, lanes time)
{
    return glide_place(&p->motion, &query->robot, time);
}

CW_INLINE lane_transform pairing_place_moments(pairing *p, const cw_query *query, lanes times)
{
    return pairing_place(p, query, times);
}

CW_INLINE deviations pairing_deviations(const pairing *p, const cw_query *query, real from,
                                        real span)
{
    return glide_deviations(&p->motion, &query->robot, from, span);
}

#endif
