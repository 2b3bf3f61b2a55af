/* Proving one motion, depth first. On a GPU, all threads of a warp run it together, in step. */
#ifndef CW_COLLIDE_TRAVERSAL_H
#define CW_COLLIDE_TRAVERSAL_H

#include "collide/step.h"

typedef struct walk {
    pairing pair;
    const cw_query *query;
    const cw_course *course;
    claim *stack;
    cw_findings found;
    glide in_scene;
    claim paired; /* one of those that `pair` is for */
    real horizon; /* later times no longer matter */
    cw_goal goal;
    uint32_t height;
    uint32_t unclear;
} walk;

/* The clippings of all children of a box. */
typedef struct clippings {
    real early[CW_TREE_WIDTH], late[CW_TREE_WIDTH], rank[CW_TREE_WIDTH];
    uint32_t unproved; /* a bit for each child */
} clippings;

CW_INLINE void clip_children(clippings *all, const visitor *v, const cw_box *children,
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

CW_INLINE void walk_push(walk *w, claim c)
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

CW_INLINE void walk_leave_open(walk *w, real from, real to)
{
    w->found.open_from = from < w->found.open_from ? from : w->found.open_from;
    w->found.open_to = to > w->found.open_to ? to : w->found.open_to;
    if (w->goal == CW_GOAL_FIRST) {
        w->horizon = (real)w->found.open_from;
        w->found.open_to = 1;
    }
}

CW_INLINE void walk_set_margin(walk *w, double margin)
{
    w->found.margin = margin;
    w->in_scene = glide_make(w->course, w->query, margin);
    pairing_make(&w->pair, w->query, w->course, &w->in_scene, w->paired.pair, w->paired.object);
}

/* Pushes the children that are not proved, the likeliest to settle the goal last. */
CW_INLINE void walk_open(walk *w, const claim *c, bool open_ours, const cw_box *ours,
                         const cw_box *theirs, const bends *bent)
{
    const cw_box *parent = open_ours ? ours : theirs;
    const uint32_t first = box_first(parent);
    visitor v;
    clippings clips;
    step_visit(&v, c, open_ours ? theirs : ours, open_ours, bent, &w->pair, w->query);
    clip_children(&clips, &v,
                  (open_ours ? pairing_ours(&w->pair, w->query)->boxes : w->pair.boxes) + first,
                  box_count(parent));

    const real *rank = w->goal == CW_GOAL_FIRST ? clips.early : clips.rank;
    for (uint32_t left = clips.unproved; left;) {
        uint32_t last = lowest_bit(left);
        for (uint32_t rest = left & (left - 1); rest; rest &= rest - 1)
            last = rank[lowest_bit(rest)] > rank[last] ? lowest_bit(rest) : last;
        left &= ~(1U << last);
        walk_push(w, claim_clipped(claim_on_child(*c, open_ours, first + last), clips.early[last],
                                   clips.late[last]));
    }
}

/* Acts on a contact in the middle of a claim. Returns false if that ends the walk. */
CW_INLINE bool walk_meet(walk *w, claim c, real distance)
{
    if (w->goal == CW_GOAL_FIRST) {
        const bool halves = claim_can_halve(&c);
        c.to = halves ? claim_middle(&c) : c.from;
        walk_leave_open(w, c.to, 1);
        if (halves)
            walk_push(w, c);
        return true;
    }
    if (w->goal == CW_GOAL_NEAREST) {
        /* What is proved for a margin holds for any smaller one. */
        const double margin =
            w->found.margin + (distance - w->pair.motion.keep) - 1.5 * w->query->slack;
        if (margin > 0) {
            walk_set_margin(w, margin);
            walk_push(w, c);
            return true;
        }
    }
    return false;
}

CW_INLINE bool walk_leaves(walk *w, const claim *c)
{
    const cw_hit hit = claim_hit(c, &w->pair, w->query);
    const leaf_outcome out = step_leaves(c, &hit, &w->pair, w->query,
                                         w->goal == CW_GOAL_NEAREST ? EFFORT_EXACT : EFFORT_SEARCH);
    if (out.kind == LEAF_CONTACT) {
        w->found.hit = hit;
        return walk_meet(w, *c, out.distance);
    }
    if (out.kind == LEAF_UNCLEAR) {
        walk_leave_open(w, c->from, c->to);
        return w->goal == CW_GOAL_FIRST || ++w->unclear < UNCLEAR_LIMIT;
    }
    if (out.has_after)
        walk_push(w, out.after);
    if (out.has_before)
        walk_push(w, out.before);
    return true;
}

/* Takes one step. Returns false if that ends the walk. */
CW_INLINE bool walk_step(walk *w, claim c, cw_work *work)
{
    if (!claims_are_akin(&c, &w->paired)) {
        w->paired = c;
        pairing_make(&w->pair, w->query, w->course, &w->in_scene, c.pair, c.object);
    }

    const cw_box *ours = pairing_ours(&w->pair, w->query)->boxes + c.robot_box;
    const cw_box *theirs = w->pair.boxes + c.other_box;
    const bends bent = pairing_bends(&w->pair, w->query, c.from, c.to - c.from);
    const step_kind kind = step_choose(&c, ours, theirs, &bent, &w->pair.motion, w->query);
    if (kind == STEP_LEAVES) {
        work->leaf_steps++;
        return walk_leaves(w, &c);
    }
    if (kind == STEP_ENTER) {
        if (!pair_may_touch(w->query, c.pair, box_first(theirs)))
            walk_push(w, claim_entered(c, theirs));
    } else if (kind == STEP_HALVE) {
        walk_push(w, claim_halve(&c, w->goal != CW_GOAL_FIRST));
        walk_push(w, c);
    } else {
        work->tree_steps++;
        walk_open(w, &c, kind == STEP_OPEN_ROBOT, ours, theirs, &bent);
    }
    return true;
}

/* Tries to prove the times [from, to] of a course, with a stack of `capacity` claims. */
CW_INLINE cw_findings walk_course(const cw_query *query, const cw_course *course, cw_goal goal,
                                  real from, real to, claim *stack, uint32_t capacity,
                                  cw_work *work)
{
    walk w;
    w.query = query;
    w.course = course;
    w.goal = goal;
    w.stack = stack;
    w.height = w.unclear = 0;
    w.horizon = INFINITY;
    const cw_findings nothing = {
        {0, CW_NO_INDEX, 0, 0, 0}, INFINITY, -INFINITY, query->margin, false};
    w.found = nothing;
    uint32_t cursor = pair_count(query);
    claim c;
    if (!claim_next_pair(&c, query, course, &cursor, from, to))
        return nothing;
    w.paired = c;
    walk_set_margin(&w, query->margin);

    bool going = true;
    for (uint64_t steps = 0; going; steps++) {
        w.found.exhausted = steps >= query->work_limit || w.height + CW_TREE_WIDTH > capacity;
        c.to = real_min(c.to, w.horizon);
        going = !w.found.exhausted && (c.from >= w.horizon || walk_step(&w, c, work));
        if (w.height > 0)
            c = stack[--w.height];
        else if (!claim_next_pair(&c, query, course, &cursor, from, to))
            break;
    }
    if (!going)
        walk_leave_open(&w, from, to);
    return w.found;
}

#endif
