/* The host of the planners: checks a request, runs its planner, and proves what comes back. */
#include "planners/core/plan.h"

#include "planners/core/simplify.h"

#include "base/clock.h"
#include "base/sized.h"

#include <clearway/arm.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct cw_plan {
    cw_plan_info info;
    cw_result obstruction;
    cw_states path;
    cw_figures figures;
};

static cw_status validate_end(const cw_robot *robot, const double *state, const char *which,
                              cw_error *error)
{
    cw_error cause;
    if (!state)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s is NULL", which);
    if (cw_robot_validate_state(robot, state, &cause) != CW_OK)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s is not valid: %s", which, cause.message);
    cw_result breach = CW_RESULT_INIT;
    if (cw_check_limits(robot, state, &breach))
        return CW_OK;
    cw_link_def link = CW_LINK_DEF_INIT;
    CW_TRY(cw_robot_get_link(robot, breach.link, &link, error));
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "the %s has joint '%s' %.6g outside its limits of %.15g and %.15g", which,
                   link.joint, breach.distance, link.lower, link.upper);
}

static cw_status validate_request(const cw_robot *robot, const cw_planner_def *planner,
                                  const cw_plan_request *request, cw_error *error)
{
    if (request->parameter_count && !request->parameters)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the parameters are NULL");
    for (size_t i = 0; i < request->parameter_count; i++)
        CW_TRY(cw_planner_validate_parameter(planner, &request->parameters[i], error));
    if (!(request->time_limit > 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the time limit must be positive, not %g",
                       request->time_limit);
    if (!(request->clearance <= CW_MAX_COORDINATE))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the clearance cannot be %g", request->clearance);
    if (!request->volume_lower != !request->volume_upper)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the volume has only one of its two corners");
    CW_TRY(validate_end(robot, request->start, "start", error));
    return validate_end(robot, request->goal, "goal", error);
}

/* How far outside the world's box the robot's origin must go to pass in any attitude, doubled. */
static double room_to_pass(const cw_search *search)
{
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(search->checker, &checker);
    double radius = 0;
    for (size_t i = 0; i < search->space.dof; i++)
        if (search->space.coordinates[i].kind != CW_COORDINATE_POSITION)
            radius = fmax(radius, search->space.coordinates[i].lever);
    return 2 * (radius + checker.margin + checker.tolerance + checker.uncertainty);
}

/* How far a joint without limits may have to slide to go round the whole world. */
static double travel_to_pass(const cw_search *search)
{
    double lower[3] = {0, 0, 0}, upper[3] = {0, 0, 0};
    cw_world_get_bounds(cw_checker_world(search->checker), lower, upper);
    return hypot(hypot(upper[0] - lower[0], upper[1] - lower[1]), upper[2] - lower[2]) +
           room_to_pass(search);
}

/* Gives the position coordinates, and joints without limits, their bounds. */
static cw_status set_volume(cw_search *search, cw_error *error)
{
    const cw_plan_request *request = search->request;
    double world_lower[3] = {INFINITY, INFINITY, INFINITY};
    double world_upper[3] = {-INFINITY, -INFINITY, -INFINITY};
    const double *lower = request->volume_lower;
    const double *upper = request->volume_upper;
    double room = 0;
    if (!lower) {
        cw_world *world = cw_checker_world(search->checker);
        if (!cw_world_get_enclosure(world, world_lower, world_upper)) {
            cw_world_get_bounds(world, world_lower, world_upper);
            room = room_to_pass(search);
        }
        lower = world_lower;
        upper = world_upper;
    }
    for (size_t i = 0, axis = 0; i < search->space.dof && axis < 3; i++) {
        cw_coordinate *position = &search->space.coordinates[i];
        if (position->kind != CW_COORDINATE_POSITION)
            continue;
        if (request->volume_lower &&
            !(lower[axis] <= upper[axis] && isfinite(upper[axis] - lower[axis])))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the volume's %s runs from %g to %g",
                           position->name, lower[axis], upper[axis]);
        const double least = fmin(lower[axis], fmin(request->start[i], request->goal[i]));
        const double most = fmax(upper[axis], fmax(request->start[i], request->goal[i]));
        position->lower = fmax(least - room, -CW_MAX_COORDINATE);
        position->upper = fmin(most + room, CW_MAX_COORDINATE);
        axis++;
    }
    cw_space_bound_joints(&search->space, request->start, request->goal, travel_to_pass(search));
    cw_space_measure(&search->space);
    return CW_OK;
}

/* Whether `count` states are a free path. If they are not, the plan's outcome is `otherwise`. */
static bool proves(cw_search *search, cw_plan *plan, const double *states, size_t count,
                   cw_plan_outcome otherwise)
{
    if (search->status != CW_OK)
        return false;
    cw_result result = CW_RESULT_INIT;
    search->info.checks += count > 1 ? count - 1 : 1;
    search->status = cw_check_path(search->checker, states, count, NULL, &result, search->error);
    if (search->status == CW_OK && result.verdict == CW_VERDICT_FREE)
        return true;
    search->info.outcome = otherwise;
    plan->obstruction = result;
    return false;
}

/* Planners take continuous joints the short way, and controllers follow rows as they are written.
 * Rounding may leave a half turn a little over one, and then it is cut in two. */
static void unwind_path(cw_search *search)
{
    cw_states *path = &search->path;
    const cw_robot *robot = search->space.robot;
    memcpy(cw_states_at(path, path->count - 1), search->request->goal, path->dof * sizeof(double));
    cw_robot_unwind(robot, path->values, path->count);
    for (size_t i = path->count - 1; i > 0; i--) {
        const double *from = cw_states_at(path, i - 1), *to = cw_states_at(path, i);
        if (cw_robot_long_step(robot, from, to) == CW_NO_INDEX)
            continue;
        for (size_t k = 0; k < path->dof; k++)
            search->scratch[k] = (from[k] + to[k]) / 2;
        cw_search_allocated(search, cw_states_splice(path, i, 0, search->scratch, 1));
    }
}

static bool proves_path(cw_search *search, cw_plan *plan)
{
    const cw_states *path = &search->path;
    unwind_path(search);
    return (search->status == CW_OK && cw_proofs_cover(&search->proofs, search->checker, path)) ||
           proves(search, plan, path->values, path->count, CW_PLAN_NOT_PROVED);
}

/* No planner finds a shorter path than the straight motion. */
static void find_path(cw_search *search)
{
    const size_t dof = search->space.dof;
    double *ends = search->scratch;
    memcpy(ends, search->request->start, dof * sizeof *ends);
    memcpy(ends + dof, search->request->goal, dof * sizeof *ends);
    if (cw_search_motion_is_free(search, ends, ends + dof))
        cw_search_set_path(search, ends, 2);
    else
        search->planner->solve(search);
}

static cw_plan_outcome why_no_path(const cw_search *search)
{
    if (search->cancelled)
        return CW_PLAN_CANCELLED;
    return search->timed_out ? CW_PLAN_TIMED_OUT : CW_PLAN_GAVE_UP;
}

/* Returns whether the search has a proved path. The planner's own is proved first, so that
 * shortening cannot hide its fault. */
static bool solve(cw_search *search, cw_plan *plan)
{
    const cw_states *path = &search->path;
    if (!proves(search, plan, search->request->start, 1, CW_PLAN_START_NOT_FREE) ||
        !proves(search, plan, search->request->goal, 1, CW_PLAN_GOAL_NOT_FREE))
        return false;
    if (cw_search_goes_on(search))
        find_path(search);
    if (path->count == 0) {
        search->info.outcome = why_no_path(search);
        return false;
    }
    if (!proves_path(search, plan))
        return false;
    if (!search->request->simplify ||
        (path->count == 2 && cw_robot_motion(search->space.robot) != CW_MOTION_JOINTS))
        return true;
    search->solved = cw_clock();
    cw_simplify(search);
    search->info.simplify_seconds = cw_clock() - search->solved;
    return proves_path(search, plan);
}

static cw_status fill_plan(cw_search *search, cw_plan *plan)
{
    CW_TRY(cw_space_init(&search->space, cw_checker_robot(search->checker), search->error));
    CW_TRY(set_volume(search, search->error));
    search->scratch = calloc(search->space.dof, CW_SCRATCH_STATES * sizeof(double));
    if (!search->scratch)
        return CW_OUT_OF_MEMORY(search->error, "planning");
    plan->obstruction = (cw_result)CW_RESULT_INIT;
    search->path.dof = search->space.dof;
    if (!solve(search, plan))
        cw_states_free(&search->path);
    cw_search_note_path(search);
    plan->path = search->path;
    plan->figures = search->figures;
    plan->info = search->info;
    plan->info.plan_seconds = cw_clock() - search->began - plan->info.simplify_seconds;
    return search->status;
}

cw_status cw_plan_run(cw_checker *checker, const cw_planner_def *planner, cw_roadmap *roadmap,
                      const cw_plan_request *request, cw_plan **out, cw_error *error)
{
    CW_TRY(validate_request(cw_checker_robot(checker), planner, request, error));
    cw_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return CW_OUT_OF_MEMORY(error, "planning");
    cw_search search = {.request = request,
                        .planner = planner,
                        .checker = checker,
                        .roadmap = roadmap,
                        .random = {request->seed},
                        .info = CW_PLAN_INFO_INIT,
                        .began = cw_clock(),
                        .error = error};
    const cw_status status = fill_plan(&search, plan);
    free(search.scratch);
    cw_states_free(&search.proofs.ends);
    cw_space_free(&search.space);
    if (status == CW_OK)
        *out = plan;
    else
        cw_plan_destroy(plan);
    return status;
}

cw_status cw_plan_create(cw_checker *checker, const cw_plan_request *request, cw_plan **out,
                         cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the plan is NULL");
    *out = NULL;
    if (!checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker is NULL");
    CW_REQUIRE_STRUCT(cw_plan_request, request, error);
    cw_plan_request asked = *request;
    cw_planner *planner = NULL;
    CW_TRY(cw_planner_open(asked.planner, &planner, error));
    const cw_status status =
        cw_plan_run(checker, cw_planner_get_def(planner), NULL, &asked, out, error);
    cw_planner_close(planner);
    return status;
}

void cw_plan_destroy(cw_plan *plan)
{
    if (!plan)
        return;
    cw_states_free(&plan->path);
    cw_figures_free(&plan->figures);
    free(plan);
}

void cw_plan_get_info(const cw_plan *plan, cw_plan_info *info)
{
    CW_FILL_STRUCT(info, plan->info);
}

const double *cw_plan_states(const cw_plan *plan)
{
    return plan->path.values;
}

const char *cw_plan_figure(const cw_plan *plan, size_t index, double *value)
{
    if (index >= plan->figures.count)
        return NULL;
    *value = plan->figures.items[index].value;
    return plan->figures.items[index].name;
}

void cw_plan_get_obstruction(const cw_plan *plan, cw_result *result)
{
    CW_FILL_STRUCT(result, plan->obstruction);
}
