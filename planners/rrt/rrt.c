/* RRT (LaValle, 1998): one tree grows from the start. It heads for the goal from new nodes, and not
 * from the nearest, which may be behind a wall and would fail in the same way every time. */
#include "planners/core/registry.h"
#include "planners/rrt/tree.h"

/* Returns the goal's node, or CW_NO_NODE. */
static uint32_t grow_to_goal(cw_search *search, cw_tree *tree)
{
    const double *goal = cw_search_goal(search);
    const double goal_bias = cw_search_parameter(search, "goal_bias");
    uint32_t reached = CW_NO_NODE;
    while (reached == CW_NO_NODE && tree->samples < tree->most_samples &&
           cw_search_goes_on(search)) {
        const uint32_t node = cw_tree_explore(tree);
        if (node == CW_NO_NODE)
            continue;
        if (cw_search_random(search) < goal_bias ||
            cw_space_distance(&search->space, cw_tree_state(tree, node), goal) <= tree->range)
            reached = cw_tree_connect(tree, node, goal);
    }
    return reached;
}

static void solve(cw_search *search)
{
    cw_tree tree;
    if (cw_tree_init(&tree, search, cw_search_start(search))) {
        const uint32_t reached = grow_to_goal(search, &tree);
        if (reached != CW_NO_NODE)
            cw_tree_answer(&tree, reached);
    }
    cw_search_set_figure(search, "samples", (double)tree.samples);
    cw_tree_free(&tree);
}

static const cw_parameter_def parameters[] = {
    CW_TREE_PARAMETERS,
    {"goal_bias", "share of new nodes that head for the goal from afar", 0.05, 0, 1, false}};

const cw_planner_def cw_rrt = {.version = CW_PLUGIN_VERSION,
                               .name = "rrt",
                               .help = "one tree, from the start",
                               .parameters = parameters,
                               .parameter_count = sizeof parameters / sizeof *parameters,
                               .solve = solve};
