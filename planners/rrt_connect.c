/* RRT-Connect (Kuffner and LaValle, 2000): a tree grows from each end, and after each new node the
 * other tree heads straight for it. The smaller tree is the one to grow, since it is the one that
 * is hemmed in. */
#include "grow.h"
#include "nearest.h"
#include "registry.h"
#include "search.h"

#include <math.h>

#define NO_NODE UINT32_MAX

static const double default_range = 0.1; /* of the space's extent */

typedef struct node {
    uint32_t parent;
} node;

typedef struct tree {
    bool towards_root; /* the robot travels this tree's edges from child to parent */
    cw_states states;
    cw_nearest *nearest;
    node *nodes;
    size_t capacity;
} tree;

typedef struct growth {
    cw_search *search;
    double range;
    tree trees[2]; /* from the start and from the goal */
    double *target;
    double *step;
} growth;

static uint32_t add_node(cw_search *search, tree *to, const double *state, node added)
{
    const size_t index = to->states.count;
    node *nodes = cw_room_for(to->nodes, &to->capacity, index + 1, sizeof *nodes);
    if (nodes)
        to->nodes = nodes;
    if (!nodes || !cw_states_append(&to->states, state) || !cw_nearest_add(to->nearest, state)) {
        cw_search_allocated(search, false);
        return NO_NODE;
    }
    nodes[index] = added;
    search->info.nodes++;
    return (uint32_t)index;
}

static uint32_t nearest_node(const tree *in, const double *state)
{
    uint32_t index = 0;
    float distance = 0;
    cw_nearest_find(in->nearest, state, INFINITY, 1, &index, &distance);
    return index;
}

static bool edge_is_free(cw_search *search, const tree *in, const double *parent,
                         const double *child)
{
    return in->towards_root ? cw_search_motion_is_free(search, child, parent)
                            : cw_search_motion_is_free(search, parent, child);
}

/* Takes one step from a node towards `target`. Returns the new node, or NO_NODE. */
static uint32_t extend(growth *grown, tree *in, uint32_t from, const double *target, bool *arrived)
{
    cw_search *search = grown->search;
    const double *parent = cw_states_at(&in->states, from);
    const double distance = cw_space_distance(&search->space, parent, target);
    *arrived = distance <= grown->range;
    const double *child = target;
    if (!*arrived) {
        cw_space_interpolate(&search->space, parent, target, grown->range / distance, grown->step);
        child = grown->step;
    }
    if (!cw_search_state_is_free(search, child) || !edge_is_free(search, in, parent, child))
        return NO_NODE;
    return add_node(search, in, child, (node){from});
}

/* Steps towards `target` until blocked. Returns the node that equals it, or NO_NODE. */
static uint32_t connect(growth *grown, tree *in, const double *target)
{
    uint32_t at = nearest_node(in, target);
    bool arrived = false;
    while (at != NO_NODE && !arrived)
        at = cw_search_goes_on(grown->search) ? extend(grown, in, at, target, &arrived) : NO_NODE;
    return at;
}

static bool append_branch(cw_states *path, const tree *in, uint32_t from)
{
    for (uint32_t at = from; at != NO_NODE; at = in->nodes[at].parent)
        if (!cw_states_append(path, cw_states_at(&in->states, at)))
            return false;
    return true;
}

/* `met` is a node of each tree, with one state; neither is a root. */
static void write_path(growth *grown, const uint32_t met[2], cw_states *path)
{
    const tree *trees = grown->trees;
    const bool began = append_branch(path, &trees[0], trees[0].nodes[met[0]].parent);
    cw_states_reverse(path);
    cw_search_allocated(grown->search, began && append_branch(path, &trees[1], met[1]));
}

/* Takes a step towards a random state. In a tight place, a step that changes every coordinate at
 * once nearly always hits something, so half of the steps change only some. */
static uint32_t explore(growth *grown, tree *in)
{
    cw_search *search = grown->search;
    cw_space_sample(&search->space, &search->random, grown->target);
    const uint32_t from = nearest_node(in, grown->target);
    if (cw_random_index(&search->random, 2))
        cw_space_hold_some(&search->space, &search->random, cw_states_at(&in->states, from),
                           grown->target);
    bool arrived = false;
    return extend(grown, in, from, grown->target, &arrived);
}

static void grow_until_joined(growth *grown, cw_states *path)
{
    tree *trees = grown->trees;
    while (cw_search_goes_on(grown->search)) {
        const int side = trees[1].states.count < trees[0].states.count;
        uint32_t met[2];
        met[side] = explore(grown, &trees[side]);
        if (met[side] == NO_NODE)
            continue;
        met[!side] = connect(grown, &trees[!side], cw_states_at(&trees[side].states, met[side]));
        if (met[!side] != NO_NODE) {
            write_path(grown, met, path);
            return;
        }
    }
}

static bool plant(cw_search *search, tree *planted, const double *root)
{
    planted->states.dof = search->space.dof;
    planted->nearest = cw_nearest_create(&search->space);
    return cw_search_allocated(search, planted->nearest != NULL) &&
           add_node(search, planted, root, (node){NO_NODE}) != NO_NODE;
}

static void solve(cw_search *search)
{
    cw_states found = {.dof = search->space.dof};
    cw_states *path = &found;
    const double range = cw_search_parameter(search, "range");
    const size_t dof = search->space.dof;
    growth grown = {.search = search,
                    .range = range > 0 ? range : default_range * search->space.extent,
                    .trees = {{.towards_root = false}, {.towards_root = true}},
                    .target = search->scratch,
                    .step = search->scratch + dof};
    if (plant(search, &grown.trees[0], search->request->start) &&
        plant(search, &grown.trees[1], search->request->goal))
        grow_until_joined(&grown, path);
    if (path->count)
        cw_search_set_path(search, path->values, path->count);
    cw_states_free(path);
    for (int side = 0; side < 2; side++) {
        cw_states_free(&grown.trees[side].states);
        cw_nearest_destroy(grown.trees[side].nearest);
        free(grown.trees[side].nodes);
    }
}

static const cw_parameter_def parameters[] = {
    {"range", "the longest step; 0 picks a tenth of the space's extent", 0, 0, INFINITY, false}};

const cw_planner_def cw_rrt_connect = {CW_PLUGIN_VERSION,
                                       "rrt-connect",
                                       "a tree from each end; the quickest to a first path",
                                       parameters,
                                       sizeof parameters / sizeof *parameters,
                                       solve};
