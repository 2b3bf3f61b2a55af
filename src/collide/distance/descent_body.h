/* The functions of a cw_descent, in the including file's number type. */
#include "collide/distance/box_gap.h"
#include "collide/distance/descent.h"

#ifdef CW_SIMD
#include "collide/cpu/hull.h"
#endif

enum {
    DESCENT_STACK = 2 * CW_TREE_DEPTH * CW_TREE_WIDTH /* each level of each tree leaves fewer */
};

/* A box of each tree. */
typedef struct box_task {
    uint32_t ours, theirs;
    real gap, rank;
} box_task;

typedef struct child_gaps {
    real gap[CW_TREE_WIDTH], rank[CW_TREE_WIDTH];
    uint32_t near; /* a bit for each child that may be within reach */
} child_gaps;

CW_INLINE transform pair_transform(const cw_tree_pair *pair)
{
    const transform at = {vec_from_doubles(pair->at[0]), vec_from_doubles(pair->at[1]),
                          vec_from_doubles(pair->at[2]), vec_from_doubles(pair->at[3])};
    return at;
}

/* Bounds the rounding of a gap, and of a reach that one can exceed. */
CW_INLINE real pair_error(const cw_tree_pair *pair)
{
    return CW_GAP_ROUNDOFFS * CW_ROUNDOFF * (real)pair->size;
}

CW_INLINE real pair_reach_upper(const cw_tree_pair *pair)
{
    return (real)(pair->reach < pair->size ? pair->reach : INFINITY) + pair_error(pair);
}

/* From what `box` of `tree` holds, placed by `at`, to each child. */
CW_INLINE void bound_children(child_gaps *all, const cw_tree *tree, const cw_box *box,
                              const transform *at, const cw_box *children, uint32_t count,
                              real reach)
{
    placed_box placed;
    placed_box_make(&placed, tree, box, at);
    uint32_t far = 0;
    for (uint32_t i = 0; i < (CW_LANES == 1 ? count : CW_TREE_WIDTH); i += CW_LANES) {
        const lane_box child = lane_box_load(children + i);
        lanes rank;
        const lanes gap =
            box_gap_lower(&placed, &child, reach, CW_LANES > 1 ? (1U << count) - 1 : 1, &rank);
        lanes_store(all->gap + i, gap);
        lanes_store(all->rank + i, rank);
        far |= lanes_less(lanes_of(reach), gap) << i;
    }
    all->near = ~far & ((1U << count) - 1);
}

static void bound_boxes(const cw_tree_pair *pair, const cw_box *boxes, uint32_t count,
                        double lower[CW_TREE_WIDTH])
{
    const transform at = pair_transform(pair);
    child_gaps all;
    bound_children(&all, pair->ours, pair->ours->boxes, &at, boxes, count, INFINITY);
    for (uint32_t i = 0; i < count; i++)
        lower[i] = all.gap[i] - pair_error(pair);
}

/* Pushes the children that are near, the likeliest last, and returns the new top. */
CW_INLINE box_task *push_children(box_task *top, box_task parent, bool of_ours, uint32_t first,
                                  const child_gaps *all)
{
    box_task *const bottom = top;
    for (uint32_t left = all->near; left; left &= left - 1) {
        const uint32_t i = lowest_bit(left);
        const box_task child = {of_ours ? first + i : parent.ours,
                                of_ours ? parent.theirs : first + i, all->gap[i], all->rank[i]};
        box_task *place = top++;
        for (; place > bottom && place[-1].rank < child.rank; place--)
            *place = place[-1];
        *place = child;
    }
    return top;
}

/* A short search in float rules out most pieces whose boxes are within reach. */
CW_INLINE bool leaves_may_be_near(const cw_tree_pair *pair, const transform *at, const cw_box *ours,
                                  const cw_box *theirs, real reach)
{
#ifdef CW_SIMD
    const convex_body first = {NULL, convex_load(pair->ours, box_first(ours))};
    const convex_body second = {NULL, convex_load(pair->theirs, box_first(theirs))};
    const vec way =
        vec_sub(place_point(at, vec_from_floats(ours->centre)), vec_from_floats(theirs->centre));
    const real enough = reach + first.piece.radius + second.piece.radius;
    return !(find_core_gap(&first, at, &second, direction_or_any(way), enough, CW_ROUNDOFF).gap >
             enough);
#else
    (void)pair, (void)at, (void)ours, (void)theirs, (void)reach;
    return true;
#endif
}

CW_INLINE transform transform_inverse(const transform *p)
{
    const lane_transform all = lane_transform_of(p);
    const lane_transform back = lane_inverse(&all);
    return transform_in_lane(&back, 0);
}

/* Depth first, opening the larger box of each two. */
static bool descend(cw_tree_pair *pair, cw_work *work, uint64_t work_limit)
{
    const transform at = pair_transform(pair), back = transform_inverse(&at);
    real reach = pair_reach_upper(pair);
    box_task stack[DESCENT_STACK];
    stack[0] = (box_task){0, 0, 0, 0};
    for (box_task *top = stack + 1; top > stack;) {
        const box_task task = *--top;
        if (task.gap > reach)
            continue;
        if (work->tree_steps + work->leaf_steps >= work_limit)
            return false;
        const cw_box *ours = pair->ours->boxes + task.ours;
        const cw_box *theirs = pair->theirs->boxes + task.theirs;
        if (box_count(ours) == 0 && box_count(theirs) == 0) {
            work->leaf_steps++;
            if (leaves_may_be_near(pair, &at, ours, theirs, reach) &&
                !pair->measure(pair, box_first(ours), box_first(theirs)))
                return true;
            reach = pair_reach_upper(pair);
            continue;
        }
        work->tree_steps++;
        const bool open_ours =
            box_count(theirs) == 0 || (box_count(ours) > 0 && box_size(ours) > box_size(theirs));
        const cw_box *parent = open_ours ? ours : theirs;
        const cw_box *children = (open_ours ? pair->ours : pair->theirs)->boxes + box_first(parent);
        child_gaps all;
        bound_children(&all, open_ours ? pair->theirs : pair->ours, open_ours ? theirs : ours,
                       open_ours ? &back : &at, children, box_count(parent), reach);
        top = push_children(top, task, open_ours, box_first(parent), &all);
    }
    return true;
}
