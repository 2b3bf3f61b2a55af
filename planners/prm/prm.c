/* PRM (Kavraki, Svestka, Latombe and Overmars, 1996), Lazy PRM (Bohlin and Kavraki, 2000) and PRM*
 * (Karaman and Frazzoli, 2011). Each adds nodes in rounds, and looks for a path between rounds. */
#include "planners/prm/prm.h"

#include "planners/prm/roadmap.h"

/* Searches wait until the graph has grown by this factor, so that they cost little beside it. */
static const double growth_between_searches = 1.2;

static void look_for_path(cw_search *search, cw_roadmap_graph *roadmap_graph,
                          const uint32_t ends[2])
{
    cw_states path = {.dof = search->space.dof};
    if (cw_roadmap_graph_route(search, roadmap_graph, ends, &path) &&
        (!search->path.count || cw_space_path_length(&search->space, &path) < search->info.length))
        cw_search_set_path(search, path.values, path.count);
    cw_states_free(&path);
}

static void grow_and_look(cw_search *search, cw_roadmap_graph *roadmap_graph, bool improving)
{
    const double samples = cw_search_parameter(search, "samples");
    const size_t most = samples > 0 ? (size_t)samples : SIZE_MAX;
    const size_t *count = &roadmap_graph->graph.states.count;
    const double narrow = roadmap_graph->narrow;
    uint32_t ends[2];
    if (!cw_roadmap_graph_add_ends(search, roadmap_graph, ends))
        return;
    for (;;) {
        look_for_path(search, roadmap_graph, ends);
        const bool solved = search->path.count > 0;
        if ((solved && !improving) || *count >= most || !cw_search_goes_on(search))
            return;
        roadmap_graph->narrow = solved ? 0 : narrow;
        const double due =
            solved || roadmap_graph->lazy ? growth_between_searches * (double)*count : 0;
        do
            cw_roadmap_graph_extend(search, roadmap_graph, most - *count);
        while ((double)*count < due && *count < most && cw_search_goes_on(search));
    }
}

static void solve_on(cw_search *search, cw_roadmap_graph *roadmap_graph)
{
    const bool star = search->planner == &cw_prm_star;
    roadmap_graph->neighbours = (size_t)cw_search_parameter(search, "neighbours");
    roadmap_graph->narrow = cw_search_parameter(search, "narrow");
    roadmap_graph->index.threads = (uint32_t)cw_search_parameter(search, "threads");
    roadmap_graph->lazy = search->planner == &cw_lazy_prm;
    roadmap_graph->hurried = true;
    if (star)
        roadmap_graph->prover = cw_prover_create(
            search, (cw_certificate_use)cw_search_parameter(search, "certificates"));
    grow_and_look(search, roadmap_graph, star);
    cw_search_set_figure(search, "edges", (double)roadmap_graph->graph.edge_count);
    cw_prover_destroy(roadmap_graph->prover);
    roadmap_graph->prover = NULL;
}

static void solve(cw_search *search)
{
    cw_roadmap *roadmap = search->roadmap;
    if (roadmap) {
        /* Its random numbers are continued, so that no two plans draw the same nodes. */
        search->random = roadmap->random;
        solve_on(search, &roadmap->roadmap_graph);
        roadmap->random = search->random;
    } else {
        cw_roadmap_graph roadmap_graph = CW_ROADMAP_GRAPH(&search->space);
        solve_on(search, &roadmap_graph);
        cw_roadmap_graph_free(&roadmap_graph);
    }
}

// clang-format off
#define SHARED_PARAMETERS                                                                          \
    {"samples", "the most nodes; 0 sets no limit", 0, 0, INT32_MAX, true},                         \
    {"narrow", "the share of tries spent on narrow passages, until there is a path", 0.5, 0, 1,    \
     false},                                                                                       \
    {"threads", "threads that look for neighbours; 0 picks one per core", 0, 0, 1024, true}
// clang-format on

static const cw_parameter_def parameters[] = {
    {"neighbours", "nodes that each new one is joined to", 16, 1, CW_MOST_NEIGHBOURS, true},
    SHARED_PARAMETERS};

static const cw_parameter_def star_parameters[] = {
    {"neighbours", "nodes that each new one is joined to; 0 grows with the roadmap", 0, 0,
     CW_MOST_NEIGHBOURS, true},
    SHARED_PARAMETERS,
    {"certificates", "0 never, 1 where they pay, 2 always", CW_CERTIFICATES_WHERE_THEY_PAY,
     CW_CERTIFICATES_OFF, CW_CERTIFICATES_ALWAYS, true}};

const cw_planner_def cw_prm = {CW_PLUGIN_VERSION,
                               "prm",
                               "a roadmap, with its edges checked in batches",
                               parameters,
                               sizeof parameters / sizeof *parameters,
                               solve};

const cw_planner_def cw_lazy_prm = {CW_PLUGIN_VERSION,
                                    "lazy-prm",
                                    "a roadmap whose edges are checked when a path needs them",
                                    parameters,
                                    sizeof parameters / sizeof *parameters,
                                    solve};

const cw_planner_def cw_prm_star = {CW_PLUGIN_VERSION,
                                    "prm-star",
                                    "a roadmap that goes on shortening the path",
                                    star_parameters,
                                    sizeof star_parameters / sizeof *star_parameters,
                                    solve};
