/* RRT-Connect on guesses. Its samples come from a box round the ends that grows as it goes on, so
 * an easy query gets a path that is nearly short already. */
#ifndef CW_GUESS_CONNECT_H
#define CW_GUESS_CONNECT_H

#include "guess/attempt.h"

#define FIRST_ROOM 0.7F    /* radians, by which the box stands out past the ends at first */
#define RANGE_SHARE 0.5F   /* of the arm's reach: the longest step */
#define PARTIAL_SHARE 0.4F /* of the steps, which change only some coordinates */

/* Nodes are stored in blocks of TEAM_LANES, one coordinate after another. Roots come first. */
typedef struct guess_tree {
    float *blocks;
    float *parents; /* whole numbers; negative for a root */
    uint32_t count;
} guess_tree;

typedef struct connector {
    guess_tree trees[2];
    float *aim, *from, *step; /* a state each */
    float range;
    uint32_t samples;
} connector;

CW_INLINE float *node_values(const attempt *a, const guess_tree *tree, uint32_t node)
{
    return tree->blocks + (size_t)(node / TEAM_LANES) * TEAM_LANES * a->dof + node % TEAM_LANES;
}

CW_INLINE void read_node(const attempt *a, const guess_tree *tree, uint32_t node, float *out)
{
    const float *values = node_values(a, tree, node);
    TEAM_FOR(k, a->dof)
    out[k] = values[(size_t)k * TEAM_LANES];
}

/* A new block is filled with the state, so that it has no lane that could be nearer by chance. */
CW_INLINE uint32_t add_node(const attempt *a, guess_tree *tree, const float *state, float parent)
{
    float *values = node_values(a, tree, tree->count);
    const uint32_t copies = 1 + (tree->count % TEAM_LANES == 0) * (TEAM_LANES - 1);
    TEAM_FOR(k, a->dof)
    for (uint32_t i = 0; i < copies; i++)
        values[k * TEAM_LANES + i] = state[k];
    TEAM_FOR(once, 1)
    tree->parents[tree->count] = parent;
    return tree->count++;
}

CW_INLINE uint32_t nearest_node(attempt *a, const guess_tree *tree, const float *state)
{
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t first = 0; first < tree->count; first += TEAM_LANES) {
        const float *values = node_values(a, tree, first);
        lanes squared = lanes_of(0);
        for (uint32_t k = 0; k < a->dof; k++, values += TEAM_LANES) {
            const lanes change = (team_load(values) - state[k]) * a->coordinates[k].lever;
            squared += change * change;
        }
        for (uint32_t nearer; (nearer = team_less(squared, lanes_of(least)));) {
            nearest = first + lowest_bit(nearer);
            least = team_at(squared, lowest_bit(nearer));
        }
    }
    a->probe.work += tree->count / TEAM_LANES;
    return nearest;
}

CW_INLINE void draw_aim(attempt *a, connector *c)
{
    const float growth =
        real_min(FIRST_ROOM + a->job->growth * (float)c->samples++, (float)(2 * M_PI));
    for (uint32_t k = 0; k < a->dof; k++) {
        const cw_guess_coordinate *coordinate = &a->coordinates[k];
        float least = a->ends[k], most = a->ends[k];
        for (uint32_t end = 1; end <= a->job->goal_count; end++) {
            least = real_min(least, state_at(a, a->ends, end)[k]);
            most = real_max(most, state_at(a, a->ends, end)[k]);
        }
        const float room = real_min(growth, coordinate->wraps ? (float)M_PI : INFINITY);
        least = real_max(least - room * coordinate->turn, coordinate->lower);
        most = real_min(most + room * coordinate->turn, coordinate->upper);
        const float value = least + attempt_random(a) * (most - least);
        TEAM_FOR(once, 1)
        c->aim[k] = value;
    }
}

/* Steps from a node towards the aim, by at most `reach`, and adds as much as looks clear. Returns
 * whether that was all of it; the aim was reached if `*arrived` is then set. */
CW_INLINE bool extend(attempt *a, connector *c, guess_tree *tree, uint32_t *node, float reach,
                      bool *arrived)
{
    read_node(a, tree, *node, c->from);
    const float distance = distance_between(a, c->from, c->aim);
    *arrived = distance <= reach;
    blend_states(a, c->step, c->from, c->aim, *arrived ? 1 : reach / distance);
    if (tree->count == a->job->most_nodes || !looks_clear(a, c->from, c->step))
        return false;
    *node = add_node(a, tree, c->step, (float)*node);
    return true;
}

/* In a tight place, a step that changes every coordinate nearly always hits something, so many
 * change only some. Returns whether the tree has grown; its last node is then the aim. */
CW_INLINE bool explore(attempt *a, connector *c, guess_tree *tree)
{
    draw_aim(a, c);
    uint32_t node = nearest_node(a, tree, c->aim);
    const float *values = node_values(a, tree, node);
    if (attempt_random(a) < PARTIAL_SHARE) {
        const uint64_t held = cw_random_next(&a->random);
        TEAM_FOR(k, a->dof)
        if (held >> k % 64 & 1)
            c->aim[k] = values[(size_t)k * TEAM_LANES];
    }
    bool arrived;
    if (!extend(a, c, tree, &node, c->range / 2, &arrived))
        return false;
    if (!arrived)
        extend(a, c, tree, &node, c->range, &arrived);
    read_node(a, tree, node, c->aim);
    return true;
}

/* Returns whether the tree has reached the aim, with its last node. */
CW_INLINE bool reach_aim(attempt *a, connector *c, guess_tree *tree)
{
    uint32_t node = nearest_node(a, tree, c->aim);
    bool arrived = false;
    while (extend(a, c, tree, &node, c->range, &arrived))
        if (arrived)
            return true;
    return false;
}

CW_INLINE uint32_t branch_length(const guess_tree *tree)
{
    uint32_t count = 1;
    for (uint32_t node = tree->count - 1; tree->parents[node] >= 0; count++)
        node = (uint32_t)tree->parents[node];
    return count;
}

/* Joins the branches to the trees' last nodes, which are one state. Returns the goal. */
CW_INLINE uint32_t join_branches(attempt *a, const connector *c)
{
    const uint32_t middle = branch_length(&c->trees[0]) - 1;
    const uint32_t count = middle + branch_length(&c->trees[1]);
    a->count = count <= CW_PATH_ROOM - 2 ? count : 0;
    uint32_t node = 0;
    for (int side = 0; side < 2 && a->count > 0; side++) {
        const guess_tree *tree = &c->trees[side];
        node = tree->count - 1;
        for (uint32_t place = middle;; place += side ? 1 : -1) {
            read_node(a, tree, node, state_at(a, a->path, place));
            if (tree->parents[node] < 0)
                break;
            node = (uint32_t)tree->parents[node];
        }
    }
    return node;
}

/* Whether the straight motion to some goal looks clear, which is then the path. */
CW_INLINE bool go_straight(attempt *a, cw_guess_outcome *found)
{
    for (uint32_t goal = 0; goal < a->job->goal_count; goal++)
        if (looks_clear(a, a->ends, state_at(a, a->ends, goal + 1))) {
            copy_states(a, a->path, a->ends, 1);
            copy_states(a, state_at(a, a->path, 1), state_at(a, a->ends, goal + 1), 1);
            a->count = 2;
            found->goal = goal;
            return true;
        }
    return false;
}

/* It gives up once it has done more work than `*most_work`, which other attempts may lower. */
CW_INLINE void connect_ends(attempt *a, cw_guess_outcome *found, const volatile uint64_t *most_work)
{
    if (go_straight(a, found))
        return;
    connector c;
    for (int side = 0; side < 2; side++) {
        c.trees[side].blocks = attempt_take(a, (size_t)a->job->most_nodes * a->dof);
        c.trees[side].parents = attempt_take(a, a->job->most_nodes);
        c.trees[side].count = 0;
    }
    c.aim = attempt_take(a, a->dof);
    c.from = attempt_take(a, a->dof);
    c.step = attempt_take(a, a->dof);
    c.range = RANGE_SHARE * a->job->model.reach;
    c.samples = 0;
    for (uint32_t end = 0; end <= a->job->goal_count; end++)
        add_node(a, &c.trees[end > 0], state_at(a, a->ends, end), -1);
    while (!team_less(lanes_of(0), lanes_of((float)(a->probe.work > *most_work)))) {
        const int side = c.trees[1].count < c.trees[0].count + a->job->goal_count - 1;
        if (c.trees[side].count == a->job->most_nodes)
            break;
        if (explore(a, &c, &c.trees[side]) && reach_aim(a, &c, &c.trees[!side])) {
            found->goal = join_branches(a, &c);
            break;
        }
    }
    found->nodes = c.trees[0].count + c.trees[1].count;
    found->samples = c.samples;
}

#endif
