/* The bodies of a search at its state: where each is, and what each two must keep. Doubles only. */
#ifndef CW_COLLIDE_DISTANCE_BODIES_H
#define CW_COLLIDE_DISTANCE_BODIES_H

#include "collide/contain.h"
#include "collide/distance/descent.h"
#include "collide/segment.h"
#include "motion/posture.h"

#ifdef CW_ARM
#define own_pair_count(query) ((query)->arm.own_pair_count)
#define part_hull(query, part) ((query)->arm.hulls ? (query)->arm.hulls[part] : NULL)
#else
#define own_pair_count(query) ((void)(query), 0U)
#define part_hull(query, part) ((void)(query), (void)(part), (const struct cw_hull *)NULL)
#endif

typedef struct bodies {
    const cw_query *query;
    cw_segment segment; /* which stands still */
    double error;       /* bounds the rounding of a distance in double */
    cw_line lines[CW_MAX_JOINTS];
    posture posture;
} bodies;

static void bodies_place(bodies *b, const cw_query *query, const double *state)
{
    const cw_segment_def def = segment_between(state, state);
    b->query = query;
    b->segment.curves = (cw_curves){b->lines, NULL};
    b->segment.slices = NULL;
    query_segment(&b->segment, query, &def, 0);
    b->error = b->segment.error + scene_motion_make(&b->segment, query, 0).required.error;
    posture_make(&b->posture, &query->robot.frames, &b->segment, state);
}

CW_INLINE placed_tree bodies_part(const bodies *b, uint32_t part)
{
    return (placed_tree){part_tree(b->query, part),
                         posture_place(&b->posture, part_attachment(b->query, part))};
}

/* `other` is an object, or OWN_PART. */
CW_INLINE placed_tree bodies_other(const bodies *b, uint32_t pair, uint32_t other)
{
    return other == OWN_PART ? bodies_part(b, pair_at(b->query, pair).other_part)
                             : place_object_for(b->query, pair, other);
}

/* What a proof without a margin would keep between two bodies, as in pairing_make. For WHOLE_SCENE,
 * it is the most for any object. */
CW_INLINE double bodies_kept(const bodies *b, uint32_t pair, uint32_t other)
{
    const cw_query *query = b->query;
    const cw_pair who = pair_at(query, pair);
    const double own = query->robot.tree.uncertainty;
    double kept = b->error + own;
    if (other == WHOLE_SCENE)
        kept += pair_margin(query, who) + query->scene.uncertainty;
    else if (other == OWN_PART)
        kept += pair_margin(query, who) + own;
    else if (pair_rests(query, pair, other))
        kept += query->scene.objects[other].tree.uncertainty;
    else
        kept += pair_margin(query, who) + query->scene.objects[other].tree.uncertainty;
    if (!query->robot.frames.has_tracking)
        return kept;
    relative_motion motion;
    relative_make(&motion, &query->robot.frames, &b->segment, part_attachment(query, who.part),
                  other == OWN_PART ? part_attachment(query, who.other_part) : NULL, who.common);
    return kept + relative_tracking_upper(&motion, &query->robot.frames);
}

/* Sets where our tree is, in a frame whose contents are within `radius` of its origin. */
CW_INLINE void tree_pair_place(cw_tree_pair *trees, const cw_tree *ours, const transform *at,
                               double radius)
{
    trees->ours = ours;
    vec_store(trees->at[0], at->x);
    vec_store(trees->at[1], at->y);
    vec_store(trees->at[2], at->z);
    vec_store(trees->at[3], at->origin);
    trees->size = vec_length(at->origin) + ours->radius + radius;
}

/* Two bodies, each in the scene's frame, and ours in the other's. */
typedef struct body_pair {
    placed_tree ours, theirs;
    transform at;
} body_pair;

static void body_pair_make(body_pair *p, cw_tree_pair *trees, const bodies *b, uint32_t pair,
                           uint32_t other)
{
    const cw_pair who = pair_at(b->query, pair);
    p->ours = bodies_part(b, who.part);
    p->theirs = bodies_other(b, pair, other);
    const transform *viewer = &p->theirs.at, *ours = &p->ours.at;
    p->at = (transform){unplace_direction(viewer, ours->x), unplace_direction(viewer, ours->y),
                        unplace_direction(viewer, ours->z), unplace_point(viewer, ours->origin)};
    tree_pair_place(trees, p->ours.tree, &p->at, p->theirs.tree->radius);
    trees->theirs = p->theirs.tree;
    trees->our_hull = part_hull(b->query, who.part);
    trees->their_hull = other == OWN_PART ? part_hull(b->query, who.other_part) : NULL;
}

#endif
