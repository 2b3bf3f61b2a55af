/* A task: that the contents of two boxes stay apart for an interval of time. */
#ifndef CW_COLLIDE_TASK_H
#define CW_COLLIDE_TASK_H

#include "collide/pairing.h"
#include "shape/tree.h"

typedef struct task {
    real from, to;
    uint32_t robot_box;
    uint32_t other_box;
    uint32_t object;
    uint32_t pair;
} task;

/* Makes the task on the roots of the next pair below `*cursor` that has any of [from, to] left to
 * prove. Returns false if there is none. The cursor starts at pair_count. */
CW_INLINE bool task_next_pair(task *c, const cw_query *query, const cw_segment *segment,
                              uint32_t *cursor, real from, real to)
{
    while (*cursor > 0) {
        const uint32_t pair = --*cursor;
        const uint32_t slices = pair_open_slices(segment, pair);
        if (!slices)
            continue;
        const bool one_object = query->scene.object_count == 1 && query->touch_count == 0;
        const uint32_t world = one_object ? 0U : WHOLE_SCENE;
        const task roots = {real_max(from, slice_start(lowest_bit(slices))),
                            real_min(to, slice_start(highest_bit(slices) + 1)),
                            0,
                            0,
                            pair_at(query, pair).other_part == CW_NO_INDEX ? world : OWN_PART,
                            pair};
        *c = roots;
        if (roots.from <= roots.to)
            return true;
    }
    return false;
}

/* Whether two tasks are about the same two trees. */
CW_INLINE bool tasks_share_pairing(const task *a, const task *b)
{
    return a->object == b->object && a->pair == b->pair;
}

CW_INLINE real task_middle(const task *c)
{
    return (c->from + c->to) * (real)0.5;
}

CW_INLINE real task_time(const task *c, int when)
{
    if (when == AT_MIDDLE)
        return task_middle(c);
    return when == AT_START ? c->from : c->to;
}

/* Places the robot's tree at the moments of a row. */
CW_INLINE lane_transform task_place(const task *c, pairing *p, const cw_query *query, int row)
{
#if CW_LANES > 1
    const lanes times = {task_time(c, row), task_time(c, row + 1), task_time(c, row + 2)};
#else
    const lanes times = task_time(c, row);
#endif
    return relative_moments(&p->motion, &query->robot.frames, times);
}

/* Whether both halves of the interval are shorter than it, and long enough to matter. */
CW_INLINE bool task_can_halve(const task *c)
{
    const real middle = task_middle(c);
    return c->from < middle && middle < c->to && c->to > CW_ROUNDOFF * CW_ROUNDOFF;
}

/* What is left of a task once the shares `early` and `late` of its interval are proved. */
CW_INLINE task task_clipped(task c, real early, real late)
{
    const real span = c.to - c.from;
    const real slop = CW_TIME_SLOP * c.to;
    const real from = real_max(c.from + early * span - slop, c.from);
    c.to = real_min(c.to - late * span + slop, c.to);
    c.from = real_min(from, c.to);
    return c;
}

/* The same task, on child `box` of the opened box. */
CW_INLINE task task_on_child(task c, bool open_ours, uint32_t box)
{
    c.robot_box = open_ours ? box : c.robot_box;
    c.other_box = open_ours ? c.other_box : box;
    return c;
}

/* Keeps one half and returns the other. A planner's motion starts from a free state, so a search
 * for any contact does best to keep the later half. */
CW_INLINE task task_halve(task *c, bool keep_later)
{
    const real middle = task_middle(c);
    task other = *c;
    if (keep_later)
        c->from = other.to = middle;
    else
        c->to = other.from = middle;
    return other;
}

/* The same task, on the root of the object that `leaf` of the scene's tree stands for. */
CW_INLINE task task_entered(task c, const cw_box *leaf)
{
    c.object = box_first(leaf);
    c.other_box = 0;
    return c;
}

#endif
