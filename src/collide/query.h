/* What a query reads and what it finds, on any back end. Nothing here depends on a kernel's number
 * type. */
#ifndef CW_COLLIDE_QUERY_H
#define CW_COLLIDE_QUERY_H

#include "collide/pair_table.h"
#include "model/robot/parts.h"
#include "model/world/layout.h"
#include "motion/segment.h"
#include "motion/spline.h"

#include <clearway/checker.h>

enum {
    CW_SLICES = 7, /* of time, in the broad phase */
    CW_ALL_SLICES = (1 << CW_SLICES) - 1
};

/* A link that rests on an object, or else may touch it at any depth. */
typedef struct cw_touch {
    uint32_t link, object; /* CW_NO_INDEX stands for all that it does not rest on */
    cw_fixed_pose lowered; /* for a rest: where the link meets the object, less the offset */
} cw_touch;

/* The trajectories whose segments are a batch's motions, in place of its pairs of states. */
typedef struct cw_timed_motions {
    cw_spline spline; /* it has no points if there are none */
    uint32_t first;   /* the segment that is motion 0 */
    bool limited;     /* a breach of limits blocks a segment */
} cw_timed_motions;

/* All that a query needs besides its states. */
typedef struct cw_query {
    cw_body robot;
    cw_arm arm;
    cw_layout scene;
    const cw_touch *touches;
    uint32_t touch_count;
    uint32_t rest_count; /* the first touches */
    double margin;
    double self_margin; /* if it is negative, an arm's own pairs have `margin` too */
    double rest_margin; /* what every pair keeps, for the sake of closed cracks */
    double most_lift;   /* no object is lowered by more */
    double beyond;      /* bounds that, plus how much `self_margin` exceeds `margin` */
    double tolerance;   /* the widest crack that leaves a solid closed */
    double slack;       /* pieces within this of the required clearance are a witness */
    uint64_t work_limit;
    cw_timed_motions timed;
} cw_query;

/* The first of `count` touches that is of this link and object, or NULL. */
CW_INLINE const cw_touch *find_touch(const cw_query *query, uint32_t count, uint32_t link,
                                     uint32_t object)
{
    for (uint32_t i = 0; i < count; i++) {
        const cw_touch *touch = &query->touches[i];
        if (touch->link == link && (touch->object == object || touch->object == CW_NO_INDEX))
            return touch;
    }
    return NULL;
}

/* Whether the user lets a link touch an object at any depth. */
CW_INLINE bool link_may_touch(const cw_query *query, uint32_t link, uint32_t object)
{
    const cw_touch *touch = find_touch(query, query->touch_count, link, object);
    return touch && touch >= query->touches + query->rest_count;
}

/* What a traversal is looking for. */
typedef enum cw_goal {
    CW_GOAL_ANY,    /* any contact */
    CW_GOAL_FIRST,  /* the earliest one */
    CW_GOAL_NEAREST /* the least clearance: each contact lowers the margin */
} cw_goal;

/* Two pieces that seem to be in contact. */
typedef struct cw_hit {
    double time;
    uint32_t object; /* CW_NO_INDEX if there is no hit */
    uint32_t robot_piece;
    uint32_t other_piece;
    uint32_t pair;
} cw_hit;

/* What a traversal found. Of the times that it was given, those outside [open_from, open_to] are
 * proved clear; all are if open_from > open_to. */
typedef struct cw_outcome {
    cw_hit hit;
    double open_from;
    double open_to;
    double margin;  /* the one that the proof holds for */
    bool exhausted; /* it stopped at the work limit, or with a full stack */
} cw_outcome;

typedef struct cw_work {
    uint64_t tree_steps;
    uint64_t leaf_steps;
} cw_work;

#endif
