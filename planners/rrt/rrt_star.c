/* RRT* (Karaman and Frazzoli, 2011), with k nearest neighbours: each new node takes the parent that
 * gives it the shortest branch, and then adopts the neighbours whose branches it shortens.
 *
 * The tree begins as RRT-Connect's path, since rewiring is wasted until there is a path. From then
 * on it skips states that cannot lie on a shorter one (Gammell, Srinivasa and Barfoot, 2014). */
#include "base/array.h"
#include "planners/core/prover.h"
#include "planners/core/registry.h"
#include "planners/rrt/rrt_connect.h"
#include "planners/rrt/tree.h"

enum {
    MOST_NEAREST = 128, /* more than 2^31 nodes ask for */
    PATH_REACH = 2,     /* nodes of the path, each way, that are neighbours of a step off it */
    MOST_NEIGHBOURS = MOST_NEAREST + 2 * PATH_REACH
};

/* Steps off the path spread evenly over these octaves of the way to a uniform state. */
static const double first_octave = 2;
static const double last_octave = 8;

typedef struct branch {
    double cost; /* the length from the root: never less than the parent's, so no cycle can form */
    double edge; /* the length from the parent */
    uint32_t first_child;
    uint32_t next_sibling;
} branch;

typedef struct star {
    cw_search *search;
    cw_prover *prover;
    cw_tree tree;
    branch *branches;
    size_t capacity;
    uint32_t goal;
    double path_bias;
    bool informed;
    uint64_t rewirings;
    size_t neighbour_count; /* of the tree's step */
    uint32_t neighbours[MOST_NEIGHBOURS];
    float chords[MOST_NEIGHBOURS]; /* no more than their distances, and at hand */
} star;

static double distance_to(const star *grown, uint32_t node, const double *state)
{
    return cw_space_distance(&grown->search->space, cw_tree_state(&grown->tree, node), state);
}

static void attach(star *grown, uint32_t node, uint32_t parent, double edge)
{
    branch *branches = grown->branches;
    grown->tree.parents[node] = parent;
    branches[node].edge = edge;
    branches[node].cost = branches[parent].cost + edge;
    branches[node].next_sibling = branches[parent].first_child;
    branches[parent].first_child = node;
}

static void detach(star *grown, uint32_t node)
{
    uint32_t *link = &grown->branches[grown->tree.parents[node]].first_child;
    while (*link != node)
        link = &grown->branches[*link].next_sibling;
    *link = grown->branches[node].next_sibling;
}

/* Brings up to date the cost of every node below `top`. */
static void pass_cost_down(star *grown, uint32_t top)
{
    branch *branches = grown->branches;
    const uint32_t *parents = grown->tree.parents;
    for (uint32_t at = top;;) {
        if (branches[at].first_child != CW_NO_NODE) {
            at = branches[at].first_child;
        } else {
            while (at != top && branches[at].next_sibling == CW_NO_NODE)
                at = parents[at];
            if (at == top)
                return;
            at = branches[at].next_sibling;
        }
        branches[at].cost = branches[parents[at]].cost + branches[at].edge;
    }
}

/* Makes a branch with no children for `node`. False if the search has failed. */
static bool add_branch(star *grown, size_t node)
{
    branch *branches = cw_room_for(grown->branches, &grown->capacity, node + 1, sizeof *branches);
    if (!branches) {
        cw_search_allocated(grown->search, false);
        return false;
    }
    grown->branches = branches;
    branches[node] = (branch){.first_child = CW_NO_NODE, .next_sibling = CW_NO_NODE};
    return true;
}

/* Returns CW_NO_NODE if the search has failed. */
static uint32_t add_node(star *grown, const double *state, uint32_t parent)
{
    const uint32_t node = cw_tree_add(&grown->tree, state, parent);
    if (node == CW_NO_NODE || !add_branch(grown, node))
        return CW_NO_NODE;
    attach(grown, node, parent, distance_to(grown, parent, state));
    return node;
}

static bool reaches_step(star *grown, uint32_t from)
{
    const cw_tree *tree = &grown->tree;
    return cw_prover_edge_is_free(grown->prover, from, cw_tree_state(tree, from),
                                  (uint32_t)tree->states.count, tree->step);
}

/* In d dimensions, the path tends to the shortest if k > e (1 + 1 / d) log n. A state's
 * numbers are a little more than its dimensions, which the spare tenth covers. */
static void find_neighbours(star *grown)
{
    const cw_tree *tree = &grown->tree;
    const double wanted =
        1.1 * M_E * (1 + 1 / (double)tree->states.dof) * log((double)tree->states.count + 1);
    const size_t known = grown->neighbour_count;
    grown->neighbour_count += cw_nearest_find(tree->nearest, tree->step, tree->range,
                                              (size_t)fmin(ceil(wanted), MOST_NEAREST),
                                              grown->neighbours + known, grown->chords + known);
}

/* Tries the neighbours that would better `proved`, the best first, until one reaches the step. */
static uint32_t choose_parent(star *grown, uint32_t proved)
{
    const double *step = grown->tree.step;
    const double to_beat = grown->branches[proved].cost + distance_to(grown, proved, step);
    double costs[MOST_NEIGHBOURS];
    uint32_t nodes[MOST_NEIGHBOURS];
    size_t count = 0;
    for (size_t i = 0; i < grown->neighbour_count; i++) {
        nodes[count] = grown->neighbours[i];
        const double cost = grown->branches[nodes[count]].cost;
        if (cost + grown->chords[i] >= to_beat)
            continue;
        costs[count] = cost + distance_to(grown, nodes[count], step);
        if (costs[count] < to_beat)
            count++;
    }
    while (count > 0) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = costs[i] < costs[best] ? i : best;
        if (reaches_step(grown, nodes[best]))
            return nodes[best];
        costs[best] = costs[--count];
        nodes[best] = nodes[count];
    }
    return proved;
}

static void adopt_neighbours(star *grown, uint32_t node)
{
    const cw_tree *tree = &grown->tree;
    const double cost = grown->branches[node].cost;
    for (size_t i = 0; i < grown->neighbour_count; i++) {
        const uint32_t other = grown->neighbours[i];
        if (cost + grown->chords[i] >= grown->branches[other].cost)
            continue;
        const double edge = distance_to(grown, other, tree->step);
        if (cost + edge < grown->branches[other].cost &&
            cw_prover_edge_is_free(grown->prover, node, tree->step, other,
                                   cw_tree_state(tree, other))) {
            detach(grown, other);
            attach(grown, other, node, edge);
            pass_cost_down(grown, other);
            grown->rewirings++;
        }
    }
}

/* Where nodes are dense, the nearest give only short, crooked edges. The path's own nodes on
 * either side of a segment let one new node replace a whole corner. */
static void list_path_nodes(star *grown, size_t segments_to_goal)
{
    uint32_t at = grown->goal;
    for (size_t back = 0; at != CW_NO_NODE && back <= segments_to_goal + PATH_REACH; back++) {
        if (back + PATH_REACH > segments_to_goal) {
            grown->chords[grown->neighbour_count] = 0;
            grown->neighbours[grown->neighbour_count++] = at;
        }
        at = grown->tree.parents[at];
    }
}

/* As cw_tree_aim, but a short way off a random point of the path. */
static uint32_t aim_near_path(star *grown)
{
    cw_search *search = grown->search;
    cw_tree *tree = &grown->tree;
    const size_t segment = cw_random_index(&search->random, search->path.count - 1);
    list_path_nodes(grown, search->path.count - 2 - segment);
    const double *from = cw_states_at(&search->path, segment);
    double *on_path = search->scratch;
    double *afar = search->scratch + search->space.dof;
    cw_space_interpolate(&search->space, from, from + search->space.dof, cw_search_random(search),
                         on_path);
    cw_search_sample(search, afar);
    const double share = exp2(-cw_random_real(&search->random, first_octave, last_octave));
    cw_space_interpolate(&search->space, on_path, afar, share, tree->aim);
    tree->samples++;
    return cw_tree_nearest(tree, tree->aim);
}

static bool might_shorten(const star *grown, const double *state)
{
    return distance_to(grown, 0, state) + distance_to(grown, grown->goal, state) <
           grown->branches[grown->goal].cost;
}

static void take_sample(star *grown)
{
    cw_tree *tree = &grown->tree;
    grown->neighbour_count = 0;
    const uint32_t from = cw_search_random(grown->search) < grown->path_bias ? aim_near_path(grown)
                                                                             : cw_tree_aim(tree);
    cw_tree_steer(tree, from, tree->aim, tree->range);
    if ((grown->informed && !might_shorten(grown, tree->step)) || !reaches_step(grown, from))
        return;
    find_neighbours(grown);
    const uint32_t node = add_node(grown, tree->step, choose_parent(grown, from));
    if (node != CW_NO_NODE)
        adopt_neighbours(grown, node);
}

/* Makes the search's path the tree's one branch. False if the search has failed. */
static bool start_from_path(star *grown)
{
    const cw_states *path = &grown->search->path;
    if (!cw_tree_init(&grown->tree, grown->search, path->values) || !add_branch(grown, 0))
        return false;
    for (size_t i = 1; i < path->count && grown->goal != CW_NO_NODE; i++)
        grown->goal = add_node(grown, cw_states_at(path, i), grown->goal);
    return grown->goal != CW_NO_NODE;
}

static void shorten(star *grown)
{
    cw_search *search = grown->search;
    cw_tree *tree = &grown->tree;
    double answered = grown->branches[grown->goal].cost;
    cw_search_set_figure(search, "first_length", answered);
    while (tree->samples < tree->most_samples && cw_search_goes_on(search)) {
        take_sample(grown);
        if (grown->branches[grown->goal].cost < answered) {
            answered = grown->branches[grown->goal].cost;
            cw_tree_answer(tree, grown->goal);
        }
    }
    cw_search_set_figure(search, "tree_length", answered);
    cw_search_set_figure(search, "rewirings", (double)grown->rewirings);
}

static void solve(cw_search *search)
{
    const uint64_t samples = cw_connect_ends(search);
    cw_search_set_figure(search, "samples", (double)samples);
    if (search->path.count == 0)
        return;
    const cw_certificate_use use = (cw_certificate_use)cw_search_parameter(search, "certificates");
    star grown = {.search = search,
                  .prover = cw_prover_create(search, use),
                  .path_bias = cw_search_parameter(search, "path_bias"),
                  .informed = cw_search_parameter(search, "informed") != 0};
    if (grown.prover && start_from_path(&grown)) {
        grown.tree.samples = samples;
        shorten(&grown);
        cw_search_set_figure(search, "samples", (double)grown.tree.samples);
    }
    cw_prover_destroy(grown.prover);
    cw_tree_free(&grown.tree);
    free(grown.branches);
}

static const cw_parameter_def parameters[] = {
    CW_TREE_PARAMETERS,
    {"path_bias", "share of samples drawn near the best path", 0.2, 0, 1, false},
    {"informed", "1 skips samples that cannot shorten the path", 1, 0, 1, true},
    {"certificates", "0 never uses them, 1 where they pay, 2 always",
     CW_CERTIFICATES_WHERE_THEY_PAY, CW_CERTIFICATES_OFF, CW_CERTIFICATES_ALWAYS, true}};

const cw_planner_def cw_rrt_star = {.version = CW_PLUGIN_VERSION,
                                    .name = "rrt-star",
                                    .help = "shortens the path until time or samples run out",
                                    .parameters = parameters,
                                    .parameter_count = sizeof parameters / sizeof *parameters,
                                    .solve = solve};
