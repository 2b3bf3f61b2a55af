/* RRT-Connect (Kuffner and LaValle, 2000): a tree grows from each end, and after each new node the
 * other tree heads straight for it. The smaller tree is the one to grow, since it is the one that
 * is hemmed in. */
#include "planners/rrt/rrt_connect.h"

#include "planners/core/registry.h"

void cw_trees_answer(const cw_tree trees[2], const uint32_t met[2])
{
    cw_search *search = trees[0].search;
    cw_states path = {.dof = search->space.dof};
    const bool began = cw_tree_append_branch(&trees[0], trees[0].parents[met[0]], &path);
    cw_states_reverse(&path);
    if (began && cw_tree_append_branch(&trees[1], met[1], &path))
        cw_search_set_path(search, path.values, path.count);
    cw_states_free(&path);
}

static void grow_until_joined(cw_search *search, cw_tree trees[2])
{
    const size_t more_roots = trees[1].states.count - 1;
    while (trees[0].samples + trees[1].samples < trees[0].most_samples &&
           cw_search_goes_on(search)) {
        const int side = trees[1].states.count < trees[0].states.count + more_roots;
        uint32_t met[2];
        met[side] = cw_tree_explore(&trees[side]);
        if (met[side] == CW_NO_NODE)
            continue;
        const double *target = cw_tree_state(&trees[side], met[side]);
        met[!side] = cw_tree_connect(&trees[!side], cw_tree_nearest(&trees[!side], target), target);
        if (met[!side] != CW_NO_NODE) {
            cw_trees_answer(trees, met);
            return;
        }
    }
}

bool cw_trees_plant(cw_tree trees[2], cw_search *search)
{
    bool planted = cw_tree_init(&trees[0], search, cw_search_start(search)) &&
                   cw_tree_init(&trees[1], search, cw_search_goal_at(search, 0));
    trees[1].towards_root = true;
    for (size_t i = 1; planted && i < cw_search_goal_count(search); i++)
        planted = cw_tree_add(&trees[1], cw_search_goal_at(search, i), CW_NO_NODE) != CW_NO_NODE;
    return planted;
}

uint64_t cw_connect_ends(cw_search *search)
{
    cw_tree trees[2] = {{0}};
    if (cw_trees_plant(trees, search))
        grow_until_joined(search, trees);
    const uint64_t samples = trees[0].samples + trees[1].samples;
    cw_tree_free(&trees[0]);
    cw_tree_free(&trees[1]);
    return samples;
}

static void solve(cw_search *search)
{
    cw_search_set_figure(search, "samples", (double)cw_connect_ends(search));
}

static const cw_parameter_def parameters[] = {CW_TREE_PARAMETERS};

const cw_planner_def cw_rrt_connect = {.version = CW_PLUGIN_VERSION,
                                       .name = "rrt-connect",
                                       .help = "a tree from each end; quick to a first path",
                                       .parameters = parameters,
                                       .parameter_count = sizeof parameters / sizeof *parameters,
                                       .solve = solve};
