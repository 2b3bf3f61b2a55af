/* The steps of a proof. Each takes one task and proves it, refutes it, or replaces it by smaller
 * tasks that together cover it. The serial traversal and the GPU's differ only in how they store
 * and order tasks. */
#ifndef CW_COLLIDE_STEP_H
#define CW_COLLIDE_STEP_H

#include "collide/box_test.h"
#include "collide/leaf_test.h"
#include "collide/task.h"

/* Time is halved while the robot's deviation exceeds this share of the size of the box to be
 * opened. */
#define HALVING_DEVIATION ((real)0.0625)

/* Halving proves nothing, so for it no box counts as smaller than this share of the robot's reach.
 */
#define LEAST_SIZE ((real)0x1p-10)

/* The robot's box is opened unless the other is this much thicker. */
#define OPENING_BIAS 1.25F

typedef enum step_kind {
    STEP_ENTER, /* the other box is a leaf of the scene's tree: go on in that object's */
    STEP_HALVE,
    STEP_OPEN_ROBOT,
    STEP_OPEN_OTHER,
    STEP_LEAVES
} step_kind;

/* Any choice is sound; these are the quick ones. */
CW_INLINE step_kind step_choose(const task *c, const cw_box *ours, const cw_box *theirs,
                                const deviations *strays, const required_clearance *required,
                                const cw_query *query)
{
    const bool our_leaf = box_count(ours) == 0;
    const bool their_leaf = box_count(theirs) == 0;
    if (their_leaf && c->object == WHOLE_SCENE)
        return STEP_ENTER;
    if (their_leaf && our_leaf)
        return STEP_LEAVES;
    const bool open_ours =
        their_leaf || (!our_leaf && OPENING_BIAS * box_thickness(ours) > box_thickness(theirs));
    const real size =
        real_max(box_size(open_ours ? ours : theirs), LEAST_SIZE * (real)query->robot.frames.reach);
    const real deviation_size =
        real_max(strays->robot.across + strays->robot.anywhere, strays->other.anywhere / 2);
    if (deviation_size > HALVING_DEVIATION * size + required->error && task_can_halve(c))
        return STEP_HALVE;
    return open_ours ? STEP_OPEN_ROBOT : STEP_OPEN_OTHER;
}

/* Makes a moving box of the box that is not being opened. */
CW_INLINE void step_moving_box(moving_box *v, const task *c, const cw_box *box, bool open_ours,
                               const deviations *strays, pairing *p, const cw_query *query)
{
    lane_transform ends[END_ROWS];
    CW_UNROLL
    for (int row = 0; row < END_ROWS; row++) {
        ends[row] = task_place(c, p, query, row);
        if (open_ours)
            ends[row] = lane_inverse(&ends[row]);
    }
    const deviation own = open_ours ? strays->other : strays->robot;
    const deviation others = open_ours ? strays->robot : strays->other;
    const cw_piece *pieces = open_ours ? p->pieces : pairing_ours(p, query)->pieces;
    const cw_piece *piece = pieces && box_count(box) == 0 ? &pieces[box_first(box)] : NULL;
    moving_box_make(v, box, piece, ends, &p->required, &own, &others);
    if (!pieces && box_count(box) == 0) {
        const cw_tree *cloud =
            open_ours ? other_tree(query, c->pair, c->object) : pairing_ours(p, query);
        moving_box_round(v, (real)spheres_radius(cloud->spheres, box_first(box)));
    }
}

#endif
