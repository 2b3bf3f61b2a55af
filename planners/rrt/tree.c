#include "planners/rrt/tree.h"

#include "base/array.h"
#include "planners/prm/sampler.h"

#include <string.h>

static const double default_range = 0.1;  /* of the space's extent */
static const double partial_share = 0.75; /* of the steps, which change only some coordinates */
static const size_t bridge_tries = 16;    /* in one look for a narrow passage */

bool cw_tree_init(cw_tree *tree, cw_search *search, const double *root)
{
    const size_t dof = search->space.dof;
    const double range = cw_search_parameter(search, "range");
    const double samples = cw_search_parameter(search, "samples");
    *tree = (cw_tree){.search = search,
                      .range = range > 0 ? range : default_range * search->space.extent,
                      .narrow = cw_search_parameter(search, "narrow"),
                      .most_samples = samples > 0 ? (uint64_t)samples : UINT64_MAX,
                      .states = {.dof = dof},
                      .nearest = cw_nearest_create(&search->space),
                      .aim = calloc(dof, sizeof(double)),
                      .step = calloc(dof, sizeof(double)),
                      .passages = {.dof = dof}};
    return cw_search_allocated(search, tree->nearest && tree->aim && tree->step) &&
           cw_tree_add(tree, root, CW_NO_NODE) != CW_NO_NODE;
}

void cw_tree_free(cw_tree *tree)
{
    cw_states_free(&tree->states);
    cw_states_free(&tree->passages);
    cw_nearest_destroy(tree->nearest);
    cw_queue_free(&tree->queue);
    free(tree->parents);
    free(tree->aim);
    free(tree->step);
}

uint32_t cw_tree_add(cw_tree *tree, const double *state, uint32_t parent)
{
    const size_t node = tree->states.count;
    uint32_t *parents = cw_room_for(tree->parents, &tree->capacity, node + 1, sizeof *parents);
    if (parents)
        tree->parents = parents;
    if (!parents || !cw_states_append(&tree->states, state) ||
        !cw_nearest_add(tree->nearest, state)) {
        cw_search_allocated(tree->search, false);
        return CW_NO_NODE;
    }
    parents[node] = parent;
    cw_search_count_nodes(tree->search, 1);
    return (uint32_t)node;
}

uint32_t cw_tree_nearest(const cw_tree *tree, const double *state)
{
    uint32_t node = 0;
    float distance = 0;
    cw_nearest_find(tree->nearest, state, INFINITY, 1, &node, &distance);
    return node;
}

static bool aim_at_passage(cw_tree *tree)
{
    cw_states *passages = &tree->passages;
    if (passages->count == 0)
        cw_sample_bridges(tree->search, &tree->queue, bridge_tries, passages);
    if (passages->count == 0)
        return false;
    memcpy(tree->aim, cw_states_at(passages, --passages->count), passages->dof * sizeof(double));
    return true;
}

/* In a tight place, a step that changes every coordinate at once nearly always hits something, so
 * most steps change only some. */
uint32_t cw_tree_aim(cw_tree *tree)
{
    cw_search *search = tree->search;
    tree->samples++;
    if (!(tree->narrow > 0 && cw_search_random(search) < tree->narrow && aim_at_passage(tree)))
        cw_search_sample(search, tree->aim);
    const uint32_t from = cw_tree_nearest(tree, tree->aim);
    if (cw_search_random(search) < partial_share)
        cw_space_hold_some(&search->space, &search->random, cw_tree_state(tree, from), tree->aim);
    return from;
}

bool cw_tree_steer(cw_tree *tree, uint32_t from, const double *target, double reach)
{
    const cw_space *space = &tree->search->space;
    const double *parent = cw_tree_state(tree, from);
    const double distance = cw_space_distance(space, parent, target);
    if (distance <= reach)
        memcpy(tree->step, target, space->dof * sizeof *target);
    else
        cw_space_interpolate(space, parent, target, reach / distance, tree->step);
    return distance <= reach;
}

static uint32_t take_step(cw_tree *tree, uint32_t from)
{
    const double *parent = cw_tree_state(tree, from);
    const bool clear =
        cw_search_motion_is_free(tree->search, tree->towards_root ? tree->step : parent,
                                 tree->towards_root ? parent : tree->step);
    return clear ? cw_tree_add(tree, tree->step, from) : CW_NO_NODE;
}

/* Most steps of a tree that is hemmed in are blocked. A short one is cheaper to refute and more
 * often free, and then its direction is worth a longer one. */
uint32_t cw_tree_explore(cw_tree *tree)
{
    const uint32_t from = cw_tree_aim(tree);
    const bool arrives = cw_tree_steer(tree, from, tree->aim, tree->range / 2);
    const uint32_t near = take_step(tree, from);
    if (arrives || near == CW_NO_NODE)
        return near;
    cw_tree_steer(tree, near, tree->aim, tree->range);
    const uint32_t far = take_step(tree, near);
    return far == CW_NO_NODE ? near : far;
}

uint32_t cw_tree_connect(cw_tree *tree, uint32_t from, const double *target)
{
    for (uint32_t at = from; at != CW_NO_NODE && cw_search_goes_on(tree->search);) {
        const bool arrives = cw_tree_steer(tree, at, target, tree->range);
        at = take_step(tree, at);
        if (arrives)
            return at;
    }
    return CW_NO_NODE;
}

bool cw_tree_append_branch(const cw_tree *tree, uint32_t node, cw_states *path)
{
    for (uint32_t at = node; at != CW_NO_NODE; at = tree->parents[at])
        if (!cw_search_allocated(tree->search, cw_states_append(path, cw_tree_state(tree, at))))
            return false;
    return true;
}

void cw_tree_answer(const cw_tree *tree, uint32_t node)
{
    cw_states path = {.dof = tree->states.dof};
    if (cw_tree_append_branch(tree, node, &path)) {
        cw_states_reverse(&path);
        cw_search_set_path(tree->search, path.values, path.count);
    }
    cw_states_free(&path);
}
