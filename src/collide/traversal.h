/* Proving one motion, depth first. On a GPU, all threads of a warp run it together, in step. */
#ifndef CW_COLLIDE_TRAVERSAL_H
#define CW_COLLIDE_TRAVERSAL_H

#include "collide/step.h"

typedef struct traversal {
    pairing pair;
    const cw_query *query;
    const cw_segment *segment;
    task *stack;
    cw_outcome found;
    scene_motion in_scene;
    task paired;  /* one of those that `pair` is for */
    real horizon; /* later times no longer matter */
    cw_goal goal;
    uint32_t height;
    uint32_t unclear;
} traversal;

/* The clippings of all children of a box. */
typedef struct clippings {
    real early[CW_TREE_WIDTH], late[CW_TREE_WIDTH], rank[CW_TREE_WIDTH];
    uint32_t unproved; /* a bit for each child */
} clippings;

CW_INLINE void clip_children(clippings *all, const moving_box *v, const cw_box *children,
                             uint32_t count)
{
    uint32_t proved = 0;
#ifdef __CUDACC__
    const lane_box child = lane_box_load(children + threadIdx.x % CW_TREE_WIDTH);
    const clipping clip = clip_boxes(v, &child, CW_LANES > 1 ? (1U << count) - 1 : 1);
    proved = __ballot_sync(~0U, clipping_proved(&clip));
    for (uint32_t i = 0; i < count; i++) {
        all->early[i] = __shfl_sync(~0U, clip.early, i);
        all->late[i] = __shfl_sync(~0U, clip.late, i);
        all->rank[i] = __shfl_sync(~0U, clip.rank, i);
    }
#else
    for (uint32_t i = 0; i < (CW_LANES == 1 ? count : CW_TREE_WIDTH); i += CW_LANES) {
        const lane_box child = lane_box_load(children + i);
        const clipping clip = clip_boxes(v, &child, CW_LANES > 1 ? (1U << count) - 1 : 1);
        proved |= clipping_proved(&clip) << i;
        lanes_store(all->early + i, clip.early);
        lanes_store(all->late + i, clip.late);
        lanes_store(all->rank + i, clip.rank);
    }
#endif
    all->unproved = ~proved & ((1U << count) - 1);
}

CW_INLINE void traversal_push(traversal *w, task c)
{
#ifdef __CUDACC__
    /* The stack is shared: no thread may still be reading what is replaced, or read too soon. */
    __syncwarp();
    if (threadIdx.x % 32 == 0)
        w->stack[w->height] = c;
    __syncwarp();
    w->height++;
#else
    w->stack[w->height++] = c;
#endif
}

CW_INLINE void traversal_leave_open(traversal *w, real from, real to)
{
    w->found.open_from = from < w->found.open_from ? from : w->found.open_from;
    w->found.open_to = to > w->found.open_to ? to : w->found.open_to;
    if (w->goal == CW_GOAL_FIRST) {
        w->horizon = (real)w->found.open_from;
        w->found.open_to = 1;
    }
}

CW_INLINE void traversal_set_margin(traversal *w, double margin)
{
    w->found.margin = margin;
    w->in_scene = scene_motion_make(w->segment, w->query, margin);
    pairing_make(&w->pair, w->query, w->segment, &w->in_scene, w->paired.pair, w->paired.object);
}

CW_INLINE task task_on_clipping(const task *c, bool open_ours, uint32_t first,
                                const clippings *clips, uint32_t child)
{
    return task_clipped(task_on_child(*c, open_ours, first + child), clips->early[child],
                        clips->late[child]);
}

/* Pushes the children that are not proved, the likeliest to reach the goal last. */
CW_INLINE void traversal_open(traversal *w, const task *c, bool open_ours, const cw_box *ours,
                              const cw_box *theirs, const deviations *strays)
{
    const cw_box *parent = open_ours ? ours : theirs;
    const uint32_t first = box_first(parent);
    moving_box v;
    clippings clips;
    step_moving_box(&v, c, open_ours ? theirs : ours, open_ours, strays, &w->pair, w->query);
    clip_children(&clips, &v,
                  (open_ours ? pairing_ours(&w->pair, w->query)->boxes : w->pair.boxes) + first,
                  box_count(parent));

    const real *rank = w->goal == CW_GOAL_FIRST ? clips.early : clips.rank;
    if (!clips.unproved)
        return;
    uint32_t best = lowest_bit(clips.unproved);
    for (uint32_t left = clips.unproved; left &= left - 1;) {
        /* Swapped without a branch, which no processor could predict. */
        const uint32_t next = lowest_bit(left);
        const uint32_t swap = (next ^ best) & (0U - (rank[next] < rank[best]));
        best ^= swap;
        traversal_push(w, task_on_clipping(c, open_ours, first, &clips, next ^ swap));
    }
    traversal_push(w, task_on_clipping(c, open_ours, first, &clips, best));
}

/* Acts on a contact in the middle of a task. Returns false if that ends the traversal. */
CW_INLINE bool traversal_contact(traversal *w, task c, real distance)
{
    if (w->goal == CW_GOAL_FIRST) {
        const bool halves = task_can_halve(&c);
        c.to = halves ? task_middle(&c) : c.from;
        traversal_leave_open(w, c.to, 1);
        if (halves)
            traversal_push(w, c);
        return true;
    }
    if (w->goal == CW_GOAL_NEAREST && !pair_rests(w->query, c.pair, c.object)) {
        /* What is proved for a margin holds for any smaller one. */
        const double margin =
            w->found.margin + (distance - w->pair.required.distance) - 1.5 * w->query->slack;
        if (margin > 0) {
            traversal_set_margin(w, margin);
            traversal_push(w, c);
            return true;
        }
    }
    return false;
}

CW_INLINE bool traversal_leaves(traversal *w, const task *c)
{
    const cw_hit hit = task_hit(c, &w->pair, w->query);
    const leaf_outcome out = step_leaves(c, &hit, &w->pair, w->query,
                                         w->goal == CW_GOAL_NEAREST ? EFFORT_EXACT : EFFORT_SEARCH);
    if (out.kind == LEAF_CONTACT) {
        w->found.hit = hit;
        return traversal_contact(w, *c, out.distance);
    }
    if (out.kind == LEAF_UNCLEAR) {
        traversal_leave_open(w, c->from, c->to);
        return w->goal == CW_GOAL_FIRST || ++w->unclear < UNCLEAR_LIMIT;
    }
    if (out.has_after)
        traversal_push(w, out.after);
    if (out.has_before)
        traversal_push(w, out.before);
    return true;
}

/* Takes one step. Returns false if that ends the traversal. */
CW_INLINE bool traversal_step(traversal *w, task c, cw_work *work)
{
    if (!tasks_share_pairing(&c, &w->paired)) {
        w->paired = c;
        pairing_make(&w->pair, w->query, w->segment, &w->in_scene, c.pair, c.object);
    }

    const cw_box *ours = pairing_ours(&w->pair, w->query)->boxes + c.robot_box;
    const cw_box *theirs = w->pair.boxes + c.other_box;
    const deviations strays = pairing_deviations(&w->pair, w->query, c.from, c.to - c.from);
    const step_kind kind = step_choose(&c, ours, theirs, &strays, &w->pair.required, w->query);
    if (kind == STEP_LEAVES) {
        work->leaf_steps++;
        return traversal_leaves(w, &c);
    }
    if (kind == STEP_ENTER) {
        if (!pair_may_touch(w->query, c.pair, box_first(theirs)))
            traversal_push(w, task_entered(c, theirs));
    } else if (kind == STEP_HALVE) {
        traversal_push(w, task_halve(&c, w->goal != CW_GOAL_FIRST));
        traversal_push(w, c);
    } else {
        work->tree_steps++;
        traversal_open(w, &c, kind == STEP_OPEN_ROBOT, ours, theirs, &strays);
    }
    return true;
}

/* Tries to prove the times [from, to] of a segment, with a stack of `capacity` tasks. Unless
 * `first` is NULL, that task is tried before all others, as well as they. */
CW_INLINE cw_outcome traverse_segment(const cw_query *query, const cw_segment *segment,
                                      cw_goal goal, real from, real to, const task *first,
                                      task *stack, uint32_t capacity, cw_work *work)
{
    traversal w;
    w.query = query;
    w.segment = segment;
    w.goal = goal;
    w.stack = stack;
    w.height = w.unclear = 0;
    w.horizon = INFINITY;
    const cw_outcome nothing = {
        {0, CW_NO_INDEX, 0, 0, 0}, INFINITY, -INFINITY, query->margin, false};
    w.found = nothing;
    uint32_t cursor = pair_count(query);
    task c;
    if (first)
        c = *first;
    else if (!task_next_pair(&c, query, segment, &cursor, from, to))
        return nothing;
    w.paired = c;
    traversal_set_margin(&w, query->margin);

    bool going = true;
    for (uint64_t steps = 0; going; steps++) {
        w.found.exhausted = steps >= query->work_limit || w.height + CW_TREE_WIDTH > capacity;
        c.to = real_min(c.to, w.horizon);
        going = !w.found.exhausted && (c.from >= w.horizon || traversal_step(&w, c, work));
        if (w.height > 0)
            c = stack[--w.height];
        else if (!task_next_pair(&c, query, segment, &cursor, from, to))
            break;
    }
    if (!going)
        traversal_leave_open(&w, from, to);
    return w.found;
}

#endif
