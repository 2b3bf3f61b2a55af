/* The time to build a roadmap with every edge proved, and then to answer the problem's query. */
#include "bench.h"

#include "planners/prm/neighbours.h"

#include <clearway/roadmap.h>
#include <stdio.h>

enum {
    RUNS = 5 /* on a GPU; the CPU gets one */
};

/* The latest search for neighbours, which lies between sampling and proving the edges. */
static double neighbours_began, neighbours_ended;

/* The linker's --wrap option sets these names. NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(cw_neighbours_find) __real_cw_neighbours_find;

bool __wrap_cw_neighbours_find(cw_neighbours *index, const cw_states *states, const double *queries,
                               size_t count, size_t most, uint32_t *rows)
{
    neighbours_began = bench_wall_seconds();
    const bool found = __real_cw_neighbours_find(index, states, queries, count, most, rows);
    neighbours_ended = bench_wall_seconds();
    return found;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static cw_roadmap *build(const cw_scene_info *scene, cw_checker *checker, size_t nodes,
                         uint64_t seed)
{
    const cw_roadmap_def def = {sizeof def, scene->lower, scene->upper, seed};
    cw_roadmap_growth growth = CW_ROADMAP_GROWTH_INIT;
    growth.nodes = nodes;
    cw_roadmap *roadmap = NULL;
    MUST(cw_roadmap_create(checker, &def, &roadmap, &error));
    MUST(cw_roadmap_grow(roadmap, &growth, &error));
    return roadmap;
}

/* Prints the time, with the roadmap kept from growing. */
static void query(const cw_scene_info *scene, cw_roadmap *roadmap)
{
    const cw_plan_parameter no_growth = {"samples", 1};
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = scene->start;
    request.goal = scene->goal;
    request.parameters = &no_growth;
    request.parameter_count = 1;
    request.simplify = false;
    cw_plan *plan = NULL;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    MUST(cw_roadmap_plan(roadmap, &request, &plan, &error));
    cw_plan_get_info(plan, &info);
    printf(" %.1f%s |\n", 1e3 * info.plan_seconds,
           info.outcome == CW_PLAN_SOLVED ? "" : " (no path)");
    cw_plan_destroy(plan);
}

static void measure(const bench_problem *problem, size_t nodes, cw_backend backend, uint64_t runs)
{
    /* One check starts the device and sends it the meshes. */
    const cw_scene_info *scene = &problem->scene;
    cw_checker *checker = bench_checker(problem, backend, 0);
    cw_result result = CW_RESULT_INIT;
    MUST(cw_check_state(checker, scene->start, &result, &error));
    for (uint64_t seed = 1; seed <= runs; seed++) {
        const double began = bench_wall_seconds();
        cw_roadmap *roadmap = build(scene, checker, nodes, seed);
        const double ended = bench_wall_seconds();
        cw_roadmap_info info = CW_ROADMAP_INFO_INIT;
        cw_roadmap_get_info(roadmap, &info);
        printf("| %s | %s | %zu | %.0f | %.0f | %.0f | %.0f |", scene->name,
               cw_backend_name(backend), info.edges, 1e3 * (neighbours_began - began),
               1e3 * (neighbours_ended - neighbours_began), 1e3 * (ended - neighbours_ended),
               1e3 * (ended - began));
        query(scene, roadmap);
        cw_roadmap_destroy(roadmap);
    }
    cw_checker_destroy(checker);
}

static void visit(const bench_problem *problem, const bench_options *options, void *context)
{
    (void)context;
    const bool has_device = cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK;
    if (has_device)
        measure(problem, options->count, CW_BACKEND_CUDA, RUNS);
    if (!has_device || !options->alone)
        measure(problem, options->count, CW_BACKEND_CPU, 1);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "Roadmaps", "nodes with 16 neighbours each", 100000);
    puts("\nTimes are in milliseconds, and each row has its own seed.\n\n"
         "| Problem | Back end | Free edges | Sampling | Neighbours | Edges | Total | Query |\n"
         "|---|---|--:|--:|--:|--:|--:|--:|");
    bench_each_problem(&options, true, visit, NULL);
    return 0;
}
