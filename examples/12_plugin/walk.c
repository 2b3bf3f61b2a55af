/* A planner plugin. It walks from the start by free motions to random states, until it sees the
 * goal, and begins again if the walk gets long. The host shortens and proves the path. */
#include <clearway/plugin.h>

#include <stdlib.h>
#include <string.h>

/* Walks on from the first state of `path`. Returns the number of states once the last is the goal,
 * or else 0. */
static size_t walk(cw_search *search, double *path, size_t most_steps)
{
    const cw_space *space = cw_search_space(search);
    const size_t dof = cw_space_dof(space);
    const double *goal = cw_search_goal(search);
    for (size_t steps = 0; steps < most_steps && cw_search_goes_on(search);) {
        const double *here = path + steps * dof;
        double *next = path + (steps + 1) * dof;
        double *after = next + dof;
        cw_search_sample(search, after);
        cw_space_interpolate(space, here, after, cw_search_random(search), next);
        if (!cw_search_motion_is_free(search, here, next))
            continue;
        steps++;
        cw_search_count_nodes(search, 1);
        if (cw_search_motion_is_free(search, next, goal)) {
            memcpy(after, goal, dof * sizeof *goal);
            return steps + 2;
        }
    }
    return 0;
}

static void solve(cw_search *search)
{
    const size_t row = cw_space_dof(cw_search_space(search)) * sizeof(double);
    const size_t most_steps = (size_t)cw_search_parameter(search, "steps");
    double *path = calloc(most_steps + 2, row);
    if (!path) {
        cw_search_fail(search, CW_ERROR_MEMORY, "out of memory");
        return;
    }
    memcpy(path, cw_search_start(search), row);
    size_t count = 0;
    for (size_t walks = 1; count == 0 && cw_search_goes_on(search); walks++) {
        count = walk(search, path, most_steps);
        cw_search_set_figure(search, "walks", (double)walks);
    }
    if (count > 0)
        cw_search_set_path(search, path, count);
    free(path);
}

const cw_planner_def *cw_plugin_entry(void)
{
    static const cw_parameter_def parameters[] = {{.name = "steps",
                                                   .help = "begin again after this many steps",
                                                   .default_value = 20,
                                                   .least = 1,
                                                   .most = 1e6,
                                                   .whole = true}};
    static const cw_planner_def planner = {.version = CW_PLUGIN_VERSION,
                                           .name = "walk",
                                           .help = "random walks from the start",
                                           .parameters = parameters,
                                           .parameter_count = 1,
                                           .solve = solve};
    return &planner;
}
