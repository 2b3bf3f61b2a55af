/* The host of the planners: checks a request, runs its planner, and proves what comes back. */
#include "planners/core/plan.h"

#include "planners/core/bounds.h"
#include "planners/core/guessed.h"
#include "planners/core/registry.h"
#include "planners/core/simplify.h"
#include "planners/core/turns.h"
#include "planners/ik/target.h"
#include "planners/tool/constrained.h"
#include "planners/tool/line.h"
#include "planners/tool/projection.h"

#include "base/clock.h"
#include "base/sized.h"

#include <clearway/arm.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static cw_status validate_goals(const cw_robot *robot, const cw_plan_request *request,
                                cw_error *error)
{
    const size_t count = cw_goal_state_count(request);
    if (count > CW_MAX_GOAL_STATES)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu goal states are too many", count);
    if (count == 0 && request->goal_pose_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the goal is NULL, and there are no goal poses");
    for (size_t i = 0; i < count; i++) {
        char which[64] = "goal";
        if (count > 1)
            (void)snprintf(which, sizeof which, "goal of index %zu", i);
        CW_TRY(validate_end(robot, request->goal + i * cw_robot_dof(robot), which, error));
    }
    if (request->goal_pose_count == 0)
        return CW_OK;
    return cw_ik_read_goals(robot, request->goal_poses, request->goal_pose_count, NULL, error);
}

cw_status cw_plan_validate(const cw_robot *robot, const cw_planner_def *planner,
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
    CW_TRY(validate_goals(robot, request, error));
    if ((request->linear || request->constraint_count > 0) && planner != &cw_rrt_connect)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "the planner '%s' cannot keep to %s: use the default one", planner->name,
                       request->linear ? "a line" : "constraints");
    return request->linear ? cw_line_validate(robot, request, error) : CW_OK;
}

/* Whether `count` states are a free path. If they are not, the plan's outcome is `otherwise`. */
static bool proves(cw_search *search, cw_plan *plan, const double *states, size_t count,
                   cw_plan_outcome otherwise)
{
    if (search->status != CW_OK)
        return false;
    cw_result result;
    if (cw_search_proves_path(search, states, count, &result))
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
    memcpy(cw_states_at(path, path->count - 1), cw_search_goal(search), path->dof * sizeof(double));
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

/* The search may have kept a reserve, which the answer need not. */
static bool proves_constraints(cw_search *search, const double *states, size_t count,
                               cw_plan_outcome otherwise)
{
    if (!search->projection)
        return true;
    cw_constraints whole = search->projection->constraints;
    whole.reserve = 0;
    if (cw_constraints_prove_path(&whole, states, count).verdict == CW_VERDICT_FREE)
        return true;
    search->info.outcome = otherwise;
    return false;
}

static bool proves_path(cw_search *search, cw_plan *plan)
{
    const cw_states *path = &search->path;
    unwind_path(search);
    if (!proves_constraints(search, path->values, path->count, CW_PLAN_NOT_PROVED))
        return false;
    return (search->status == CW_OK && cw_proofs_cover(&search->proofs, search->checker, path)) ||
           proves(search, plan, path->values, path->count, CW_PLAN_NOT_PROVED);
}

/* No planner finds a shorter path to a goal than the straight motion. */
static void go_straight(cw_search *search, size_t most_goals)
{
    const size_t dof = search->space.dof;
    double *ends = search->scratch;
    memcpy(ends, search->request->start, dof * sizeof *ends);
    for (size_t i = 0; i < most_goals && i < search->goals.rows.count && search->path.count == 0;
         i++) {
        memcpy(ends + dof, cw_search_goal_at(search, i), dof * sizeof *ends);
        if (cw_search_motion_is_free(search, ends, ends + dof))
            cw_search_set_path(search, ends, 2);
    }
}

static cw_guessed find_path(cw_search *search)
{
    const bool guesses = cw_guesses_serve(search->space.robot, search->planner, search->request);
    if (search->projection)
        cw_constrained_set_reserve(search);
    go_straight(search, guesses ? 1 : CW_GUESS_MOST_GOALS);
    const cw_guessed guessed =
        guesses && search->path.count == 0 ? cw_guess_a_path(search) : CW_GUESSED_NOTHING;
    if (search->path.count == 0)
        cw_run_planner(search);
    return guessed;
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
    if (!cw_goals_find(search, &plan->obstruction) ||
        (search->goals.ik && !cw_search_set_bounds(search)))
        return false;
    cw_guessed guessed = cw_search_goes_on(search) ? find_path(search) : CW_GUESSED_NOTHING;
    if (path->count == 0) {
        search->info.outcome = why_no_path(search);
        return false;
    }
    if (guessed == CW_GUESSED_NOTHING && !proves_path(search, plan))
        return false;
    if (!search->request->simplify || guessed == CW_GUESSED_ROOMY ||
        (path->count == 2 && cw_robot_motion(search->space.robot) != CW_MOTION_JOINTS))
        return true;
    search->solved = cw_clock();
    if (guessed == CW_GUESSED_NOTHING && !search->projection)
        guessed = cw_guess_a_shorter_path(search);
    if (guessed != CW_GUESSED_ROOMY)
        cw_simplify(search, guessed == CW_GUESSED_CRAMPED);
    search->info.simplify_seconds += cw_clock() - search->solved;
    return guessed == CW_GUESSED_ROOMY || proves_path(search, plan);
}

static void keep_constraints(cw_search *search, cw_plan *plan, const cw_constraint *line)
{
    const size_t own = search->request->constraint_count, count = own + (line != NULL);
    if (count == 0)
        return;
    plan->constraints = calloc(count, sizeof *plan->constraints);
    bool copied = plan->constraints;
    for (size_t i = 0; copied && i < count; i++) {
        cw_constraint *copy = &plan->constraints[plan->constraint_count++];
        *copy = line && i == own ? *line : search->projection->constraints.regions[i].def;
        copy->link = strdup(copy->link);
        copied = copy->link;
    }
    cw_search_allocated(search, copied);
}

static bool answer(cw_search *search, cw_plan *plan)
{
    const cw_plan_request *request = search->request;
    if (!proves(search, plan, request->start, 1, CW_PLAN_START_NOT_FREE) ||
        !proves_constraints(search, request->start, 1, CW_PLAN_START_BREAKS_CONSTRAINT))
        return false;
    cw_constraint line;
    if (request->linear ? !cw_line_plan(search, &line, &plan->obstruction) : !solve(search, plan))
        return false;
    if (!request->linear)
        search->info.goal = cw_goal_index(&search->goals, search->goals.chosen);
    keep_constraints(search, plan, request->linear ? &line : NULL);
    return true;
}

static cw_status fill_plan(cw_search *search, cw_plan *plan)
{
    const cw_plan_request *request = search->request;
    if (request->constraint_count > 0) {
        CW_TRY(cw_projection_create(cw_checker_robot(search->checker), request->constraints,
                                    request->constraint_count, request->start, &search->projection,
                                    search->error));
        search->planner = &cw_constrained_connect;
    }
    if (!cw_search_set_bounds(search))
        return search->status;
    search->scratch = calloc(search->space.dof, CW_SCRATCH_STATES * sizeof(double));
    if (!search->scratch)
        return CW_OUT_OF_MEMORY(search->error, "planning");
    plan->obstruction = (cw_result)CW_RESULT_INIT;
    search->path.dof = search->space.dof;
    if (!answer(search, plan))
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
    CW_TRY(cw_plan_validate(cw_checker_robot(checker), planner, request, error));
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
                        .guesses_mislead =
                            cw_robot_motion(cw_checker_robot(checker)) != CW_MOTION_JOINTS,
                        .error = error};
    const cw_status status = fill_plan(&search, plan);
    free(search.scratch);
    cw_goals_free(&search.goals);
    cw_projection_destroy(search.projection);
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
    for (size_t i = 0; i < plan->constraint_count; i++)
        free((char *)plan->constraints[i].link);
    free(plan->constraints);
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

const cw_constraint *cw_plan_constraints(const cw_plan *plan, size_t *count)
{
    *count = plan->constraint_count;
    return plan->constraints;
}

const char *cw_plan_outcome_name(cw_plan_outcome outcome)
{
    static const char *const names[] = {
        [CW_PLAN_TIMED_OUT] = "timed_out",
        [CW_PLAN_SOLVED] = "solved",
        [CW_PLAN_CANCELLED] = "cancelled",
        [CW_PLAN_START_NOT_FREE] = "start_not_free",
        [CW_PLAN_GOAL_NOT_FREE] = "goal_not_free",
        [CW_PLAN_NOT_PROVED] = "not_proved",
        [CW_PLAN_GAVE_UP] = "gave_up",
        [CW_PLAN_OUT_OF_REACH] = "out_of_reach",
        [CW_PLAN_START_BREAKS_CONSTRAINT] = "start_breaks_constraint",
        [CW_PLAN_GOAL_BREAKS_CONSTRAINT] = "goal_breaks_constraint",
        [CW_PLAN_LINE_BLOCKED] = "line_blocked",
        [CW_PLAN_LINE_SINGULAR] = "line_singular",
        [CW_PLAN_LINE_BREAKS_CONSTRAINT] = "line_breaks_constraint",
        [CW_PLAN_LINE_OTHER_POSTURE] = "line_other_posture",
    };
    return (size_t)outcome < sizeof names / sizeof *names ? names[outcome] : "unknown";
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
