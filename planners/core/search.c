#include "planners/core/search.h"

#include "planners/core/registry.h"
#include "planners/tool/projection.h"

#include "base/clock.h"
#include "base/fail.h"

#include <clearway/guess.h>

#include <math.h>
#include <string.h>

enum {
    AUDIT_PERIOD = 8
};

static const double finishing_share = 0.05; /* of the time limit, to shorten and prove a path */

const double *cw_search_start(const cw_search *search)
{
    return search->request->start;
}

const double *cw_search_goal(const cw_search *search)
{
    return cw_search_goal_at(search, search->goals.chosen);
}

size_t cw_search_goal_count(cw_search *search)
{
    search->goals.planner_sees_all = true;
    return search->goals.rows.count;
}

const double *cw_search_goal_at(const cw_search *search, size_t index)
{
    return index < search->goals.rows.count ? cw_states_at(&search->goals.rows, index) : NULL;
}

const cw_space *cw_search_space(const cw_search *search)
{
    return &search->space;
}

cw_checker *cw_search_checker(const cw_search *search)
{
    return search->checker;
}

static void report(cw_search *search, double now)
{
    cw_plan_info progress = search->info;
    const double solved = search->solved > 0 ? search->solved : now;
    progress.plan_seconds = solved - search->began;
    progress.simplify_seconds = now - solved;
    search->cancelled = !search->request->callback(search->request->context, &progress);
    search->next_report = cw_clock() + CW_REPORT_INTERVAL;
}

bool cw_search_goes_on(cw_search *search)
{
    if (search->status != CW_OK || search->cancelled)
        return false;
    const double now = cw_clock();
    if (search->request->callback && now >= search->next_report)
        report(search, now);
    const bool improving = search->path.count > 0 && search->solved == 0;
    const double share = improving ? 1 - finishing_share : 1;
    search->timed_out = now - search->began >= share * search->request->time_limit;
    search->polls++;
    const bool turn_is_over = search->end_of_turn > 0 && search->path.count == 0 &&
                              cw_search_work(search) >= search->end_of_turn;
    return !search->cancelled && !search->timed_out && !turn_is_over;
}

void cw_search_fail(cw_search *search, cw_status status, const char *message)
{
    if (search->status == CW_OK)
        search->status = cw_error_set(search->error, status == CW_OK ? CW_ERROR_ARGUMENT : status,
                                      "%s: %s", search->planner->name, message);
}

bool cw_search_allocated(cw_search *search, bool succeeded)
{
    if (!succeeded && search->status == CW_OK)
        search->status = CW_OUT_OF_MEMORY(search->error, "planning");
    return succeeded;
}

double cw_search_parameter(cw_search *search, const char *name)
{
    const cw_plan_request *request = search->request;
    for (size_t i = request->parameter_count; i-- > 0;)
        if (strcmp(request->parameters[i].name, name) == 0)
            return request->parameters[i].value;
    const cw_parameter_def *parameter = cw_planner_parameter(search->planner, name);
    if (parameter)
        return parameter->default_value;
    cw_error cause;
    cw_error_set(&cause, CW_ERROR_NOT_FOUND, "it reads a parameter '%s' that it does not declare",
                 name);
    cw_search_fail(search, cause.status, cause.message);
    return 0;
}

double cw_search_random(cw_search *search)
{
    return cw_random_real(&search->random, 0, 1);
}

void cw_search_sample(cw_search *search, double *out)
{
    cw_space_sample(&search->space, &search->random, out);
}

static bool keeps_to_constraints(const cw_search *search, const double *from, const double *to)
{
    return !search->projection || !to ||
           cw_constraints_allow_motion(&search->projection->constraints, from, to);
}

bool cw_search_proves(cw_search *search, cw_checker *checker, const double *from, const double *to,
                      cw_result *witness)
{
    cw_result result = CW_RESULT_INIT;
    if (search->status == CW_OK && keeps_to_constraints(search, from, to)) {
        search->info.checks++;
        search->status = cw_check_motion(checker, from, to ? to : from, &result, search->error);
    }
    if (witness)
        *witness = result;
    return search->status == CW_OK && result.verdict == CW_VERDICT_FREE;
}

bool cw_search_proves_path(cw_search *search, const double *states, size_t count,
                           cw_result *witness)
{
    cw_result result = CW_RESULT_INIT;
    if (search->status == CW_OK) {
        search->info.checks += count > 1 ? count - 1 : 1;
        search->status =
            cw_check_path(search->checker, states, count, NULL, &result, search->error);
    }
    if (witness)
        *witness = result;
    return search->status == CW_OK && result.verdict == CW_VERDICT_FREE;
}

bool cw_search_state_is_free(cw_search *search, const double *state)
{
    return cw_search_proves(search, search->checker, state, NULL, NULL);
}

/* Whether the guess that a motion is blocked can stand for a check. The first few are put to the
 * test, and then some, and after one that is wrong none counts. So no passage stays closed. */
static bool seems_blocked(cw_search *search, const double *from, const double *to)
{
    double time = -1;
    if (search->status == CW_OK && !search->guesses_mislead)
        search->status = cw_guess_contact(search->checker, from, to, &time, search->error);
    if (time < 0)
        return false;
    const uint64_t count = search->guessed_blocked++;
    if (count >= AUDIT_PERIOD && count % AUDIT_PERIOD != 0) {
        search->info.checks++;
        return true;
    }
    search->guesses_mislead = cw_search_proves(search, search->checker, from, to, NULL);
    return !search->guesses_mislead;
}

bool cw_search_motion_is_free(cw_search *search, const double *from, const double *to)
{
    cw_proofs *proofs = &search->proofs;
    proofs->ends.dof = search->space.dof;
    return !seems_blocked(search, from, to) &&
           cw_search_proves(search, search->checker, from, to, NULL) &&
           cw_search_allocated(search, cw_proofs_add(proofs, search->checker, from, to));
}

/* The number of the goal that is this very state, or else their count. */
static size_t find_goal(const cw_search *search, const double *state)
{
    size_t index = 0;
    while (index < search->goals.rows.count &&
           memcmp(state, cw_search_goal_at(search, index), search->space.dof * sizeof *state) != 0)
        index++;
    return index;
}

static cw_status validate_path(const cw_search *search, const double *states, size_t count,
                               cw_error *error)
{
    const cw_space *space = &search->space;
    const size_t row = space->dof * sizeof *states;
    if (!states || count < 2)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "its path has fewer than two states");
    if (memcmp(states, search->request->start, row) != 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "its path does not begin at the start");
    if (find_goal(search, states + (count - 1) * space->dof) == search->goals.rows.count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "its path does not end at the goal");
    for (size_t i = 1; i + 1 < count; i++) {
        cw_error cause;
        if (cw_robot_validate_state(space->robot, states + i * space->dof, &cause) != CW_OK)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "state %zu of its path is not valid: %s", i,
                           cause.message);
        const cw_coordinate *breach = cw_space_breach(space, states + i * space->dof);
        if (breach)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "state %zu of its path is out of bounds: %s must be from %g to %g", i,
                           breach->name, breach->lower, breach->upper);
    }
    return CW_OK;
}

void cw_search_note_path(cw_search *search)
{
    search->info.state_count = search->path.count;
    search->info.length = cw_space_path_length(&search->space, &search->path);
}

void cw_search_set_path(cw_search *search, const double *states, size_t count)
{
    cw_error cause;
    cw_states *path = &search->path;
    if (validate_path(search, states, count, &cause) != CW_OK) {
        cw_search_fail(search, cause.status, cause.message);
    } else if (cw_search_allocated(search, cw_states_splice(path, 0, path->count, states, count))) {
        search->goals.chosen = find_goal(search, cw_states_at(path, count - 1));
        search->info.outcome = CW_PLAN_SOLVED;
        cw_search_note_path(search);
    }
}

void cw_search_count_nodes(cw_search *search, uint64_t added)
{
    search->info.nodes += added;
}

void cw_search_set_figure(cw_search *search, const char *name, double value)
{
    if (cw_is_plain_name(name) && isfinite(value))
        cw_search_allocated(search, cw_figures_set(&search->figures, name, value));
    else
        cw_search_fail(search, CW_ERROR_ARGUMENT,
                       "a figure needs a name of a-z, 0-9 and _, and a finite value");
}
