#include "planners/prm/roadmap.h"

#include "planners/core/plan.h"
#include "planners/prm/prm.h"

#include "base/sized.h"

#include <clearway/inspect.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_TRIES = 1024, /* in a batch */
    MOST_TRIES = 1 << 16,
    MOST_TRIES_IN_VAIN = 1000000
};

/* Each way, of a sliding joint without limits. A roadmap outlives its world, so this is fixed. */
#define UNLIMITED_TRAVEL 10.0

static cw_status set_volume(cw_roadmap *roadmap, const cw_roadmap_def *def, cw_error *error)
{
    for (size_t i = 0, axis = 0; i < roadmap->space.dof && axis < 3; i++) {
        cw_coordinate *position = &roadmap->space.coordinates[i];
        if (position->kind != CW_COORDINATE_POSITION)
            continue;
        if (!def->volume_lower || !def->volume_upper)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "a roadmap for this robot needs a volume");
        position->lower = roadmap->lower[axis] = def->volume_lower[axis];
        position->upper = roadmap->upper[axis] = def->volume_upper[axis];
        if (!(-CW_MAX_COORDINATE <= position->lower && position->lower <= position->upper &&
              position->upper <= CW_MAX_COORDINATE))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the volume's %s runs from %g to %g",
                           position->name, position->lower, position->upper);
        axis++;
    }
    cw_space_bound_joints(&roadmap->space, NULL, NULL, UNLIMITED_TRAVEL);
    cw_space_measure(&roadmap->space);
    return CW_OK;
}

cw_status cw_roadmap_create(cw_checker *checker, const cw_roadmap_def *def, cw_roadmap **out,
                            cw_error *error)
{
    if (out)
        *out = NULL;
    if (!out || !checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the checker or the place for the roadmap is NULL");
    CW_REQUIRE_STRUCT(cw_roadmap_def, def, error);
    cw_roadmap_def asked = *def;
    cw_roadmap *roadmap = malloc(sizeof *roadmap);
    if (!roadmap)
        return CW_OUT_OF_MEMORY(error, "making a roadmap");
    *roadmap = (cw_roadmap){.checker = checker,
                            .random = {asked.seed},
                            .world = cw_world_fingerprint(cw_checker_world(checker))};
    cw_status status = cw_space_init(&roadmap->space, cw_checker_robot(checker), error);
    roadmap->roadmap_graph = CW_ROADMAP_GRAPH(&roadmap->space);
    if (status == CW_OK)
        status = set_volume(roadmap, &asked, error);
    if (status == CW_OK)
        *out = roadmap;
    else
        cw_roadmap_destroy(roadmap);
    return status;
}

void cw_roadmap_destroy(cw_roadmap *roadmap)
{
    if (!roadmap)
        return;
    cw_roadmap_graph_free(&roadmap->roadmap_graph);
    cw_space_free(&roadmap->space);
    free(roadmap);
}

void cw_roadmap_get_info(const cw_roadmap *roadmap, cw_roadmap_info *info)
{
    cw_roadmap_info ours = CW_ROADMAP_INFO_INIT;
    ours.nodes = roadmap->roadmap_graph.graph.states.count;
    ours.edges = roadmap->roadmap_graph.graph.edge_count;
    memcpy(ours.volume_lower, roadmap->lower, sizeof roadmap->lower);
    memcpy(ours.volume_upper, roadmap->upper, sizeof roadmap->upper);
    CW_FILL_STRUCT(info, ours);
}

/* What was blocked in another world may be free in this one. */
static void follow_world(cw_roadmap *roadmap)
{
    const uint64_t world = cw_world_fingerprint(cw_checker_world(roadmap->checker));
    const cw_graph *graph = &roadmap->roadmap_graph.graph;
    for (size_t i = 0; world != roadmap->world && i < graph->edge_count; i++)
        memset(graph->edges[i].marks, CW_MARK_UNKNOWN, sizeof graph->edges[i].marks);
    roadmap->world = world;
}

static void add_nodes(cw_search *search, cw_roadmap_graph *roadmap_graph, size_t wanted)
{
    const size_t *count = &roadmap_graph->graph.states.count;
    const size_t goal = *count + wanted;
    for (size_t in_vain = 0; *count < goal && search->status == CW_OK;) {
        const size_t before = *count;
        const size_t hoped = FEWEST_TRIES + 2 * (goal - before);
        const size_t tries = hoped < MOST_TRIES ? hoped : MOST_TRIES;
        cw_roadmap_graph_sample(search, roadmap_graph, tries, goal - before);
        in_vain = *count > before ? 0 : in_vain + tries;
        if (in_vain >= MOST_TRIES_IN_VAIN && search->status == CW_OK)
            search->status = CW_FAIL(search->error, CW_ERROR_LIMIT,
                                     "%zu tries found no free state in the volume", in_vain);
    }
}

static cw_status read_growth(const cw_roadmap *roadmap, const cw_roadmap_growth *growth,
                             cw_roadmap_growth *asked, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_roadmap_growth, growth, error);
    *asked = *growth;
    if (asked->nodes > INT32_MAX - roadmap->roadmap_graph.graph.states.count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a roadmap holds at most %d nodes", INT32_MAX);
    if (asked->neighbours < 1 || asked->neighbours > CW_MOST_NEIGHBOURS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "neighbours must be from 1 to %d, not %u",
                       CW_MOST_NEIGHBOURS, asked->neighbours);
    if (!(asked->narrow >= 0 && asked->narrow <= 1))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "narrow must be from 0 to 1, not %g",
                       asked->narrow);
    return CW_OK;
}

cw_status cw_roadmap_grow(cw_roadmap *roadmap, const cw_roadmap_growth *growth, cw_error *error)
{
    if (!roadmap)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the roadmap is NULL");
    cw_roadmap_growth asked = CW_ROADMAP_GROWTH_INIT;
    CW_TRY(read_growth(roadmap, growth, &asked, error));
    follow_world(roadmap);
    cw_roadmap_graph *roadmap_graph = &roadmap->roadmap_graph;
    roadmap_graph->neighbours = asked.neighbours;
    roadmap_graph->narrow = asked.narrow;
    roadmap_graph->index.threads = asked.threads;
    roadmap_graph->lazy = roadmap_graph->hurried = false;

    cw_plan_request endless = CW_PLAN_REQUEST_INIT;
    endless.time_limit = INFINITY;
    cw_search search = {.request = &endless,
                        .planner = &cw_prm,
                        .checker = roadmap->checker,
                        .space = roadmap->space,
                        .random = roadmap->random,
                        .scratch = calloc(roadmap->space.dof, CW_SCRATCH_STATES * sizeof(double)),
                        .error = error};
    if (cw_search_allocated(&search, search.scratch != NULL))
        add_nodes(&search, roadmap_graph, asked.nodes);
    cw_roadmap_graph_connect(&search, roadmap_graph);
    roadmap->random = search.random;
    cw_queue_free(&roadmap_graph->queue);
    free(search.scratch);
    return search.status;
}

/* The planners' host reports an end that is missing or not valid. */
static cw_status check_inside(const cw_space *space, const double *state, const char *which,
                              cw_error *error)
{
    const bool valid = state && cw_robot_validate_state(space->robot, state, NULL) == CW_OK;
    const cw_coordinate *breach = valid ? cw_space_breach(space, state) : NULL;
    if (breach)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the %s is outside the roadmap's volume: %s must be from %g to %g", which,
                       breach->name, breach->lower, breach->upper);
    return CW_OK;
}

static cw_status find_prm(const char *name, const cw_planner_def **planner, cw_error *error)
{
    static const cw_planner_def *const prms[] = {&cw_prm, &cw_lazy_prm, &cw_prm_star};
    for (size_t i = 0; i < sizeof prms / sizeof(cw_planner_def *); i++) {
        *planner = prms[i];
        if (strcmp(name, prms[i]->name) == 0)
            return CW_OK;
    }
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "'%s' cannot use a roadmap; %s, %s and %s can", name,
                   cw_prm.name, cw_lazy_prm.name, cw_prm_star.name);
}

cw_status cw_roadmap_plan(cw_roadmap *roadmap, const cw_plan_request *request, cw_plan **out,
                          cw_error *error)
{
    if (out)
        *out = NULL;
    if (!roadmap || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the roadmap or the place for the plan is NULL");
    CW_REQUIRE_STRUCT(cw_plan_request, request, error);
    cw_plan_request asked = *request;
    const cw_planner_def *planner = NULL;
    CW_TRY(find_prm(asked.planner ? asked.planner : cw_prm.name, &planner, error));
    CW_TRY(check_inside(&roadmap->space, asked.start, "start", error));
    for (size_t i = 0; i < cw_goal_state_count(&asked) && i < CW_MAX_GOAL_STATES; i++)
        CW_TRY(check_inside(&roadmap->space, asked.goal + i * roadmap->space.dof, "goal", error));
    follow_world(roadmap);
    asked.volume_lower = roadmap->lower;
    asked.volume_upper = roadmap->upper;
    return cw_plan_run(roadmap->checker, planner, roadmap, &asked, out, error);
}
