/* cw_time_path: shapes a route, times it, and proves the trajectory as a whole. */
#include "planners/core/plan.h"
#include "planners/timing/route.h"
#include "planners/timing/spline.h"

#include "base/sized.h"

#include <clearway/timing.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct timing {
    cw_checker *checker;
    const cw_timing_request *request;
    cw_rates rates;
    cw_route route;
    const cw_constraints *constraints;
    double start; /* in whole nanoseconds */
    bool shorten;
    cw_error *error;
} timing;

static void drop_repeats(cw_route *route)
{
    const double no_time = 1e-100; /* far from where a leg's speeds would underflow */
    cw_states *states = &route->states;
    size_t kept = 1;
    for (size_t i = 1; i < states->count; i++) {
        const double *state = cw_states_at(states, i);
        if (cw_rates_cruise(route->rates, cw_states_at(states, kept - 1), state) > no_time)
            memmove(cw_states_at(states, kept++), state, states->dof * sizeof *state);
    }
    states->count = kept;
}

static double extent_of(const cw_states *states)
{
    double extent = 0;
    for (size_t i = 0; i < states->count * states->dof; i++)
        extent = fmax(extent, fabs(states->values[i]));
    return extent;
}

/* Makes the route that of the request, with a stop at every corner. */
static cw_status follow_path(timing *t)
{
    const cw_robot *robot = cw_checker_robot(t->checker);
    cw_route *route = &t->route;
    const size_t count = t->request->state_count;
    free(route->corners);
    route->corners = calloc(count, sizeof *route->corners);
    if (!route->corners ||
        !cw_states_splice(&route->states, 0, route->states.count, t->request->states, count))
        return CW_OUT_OF_MEMORY(t->error, "timing a path");
    cw_robot_unwind(robot, route->states.values, count);
    const double speed = t->request->speed, acceleration = t->request->acceleration;
    cw_rates_read(&t->rates, robot, speed, acceleration > 0 ? sqrt(acceleration) : speed,
                  extent_of(&route->states));
    drop_repeats(route);
    cw_route_measure(route, 0, count);
    return CW_OK;
}

/* Shortcuts would leave nothing of such a path. */
static bool is_round_trip(const cw_states *states)
{
    const double near = 1e-3;
    const double *first = cw_states_at(states, 0), *last = cw_states_at(states, states->count - 1);
    for (size_t i = 0; i < states->dof; i++)
        if (fabs(last[i] - first[i]) > near)
            return false;
    return true;
}

static cw_status count_left_out(timing *t, cw_room *room)
{
    if (!t->shorten || !t->request->left_out)
        return CW_OK;
    cw_states path = {.dof = t->route.states.dof};
    if (!cw_states_splice(&path, 0, 0, t->request->states, t->request->state_count))
        return CW_OUT_OF_MEMORY(t->error, "timing a path");
    cw_robot_unwind(cw_checker_robot(t->checker), path.values, path.count);
    *t->request->left_out = cw_route_count_left_out(&t->route, room, &path);
    cw_states_free(&path);
    return CW_OK;
}

static bool follows_line(const timing *t)
{
    for (size_t i = 0; i < t->constraints->count; i++)
        if (t->constraints->regions[i].def.kind == CW_CONSTRAINT_LINE)
            return true;
    return false;
}

static cw_status smooth(timing *t, cw_room *room)
{
    CW_TRY(follow_path(t));
    t->shorten = t->request->shorten && !follows_line(t) && !is_round_trip(&t->route.states);
    cw_route_thin(&t->route, room, t->shorten);
    if (t->shorten)
        cw_route_straighten(&t->route, room);
    drop_repeats(&t->route);
    cw_route_measure(&t->route, 0, t->route.states.count);
    cw_route_blend(&t->route, room, t->shorten);
    return room->status;
}

/* Frees the points, and leaves *out NULL unless their trajectory is proved. */
static cw_status prove(timing *t, cw_checker *checker, cw_points *points, cw_trajectory **out,
                       cw_result *result)
{
    CW_TRY(cw_points_finish(points, cw_checker_robot(checker), out, t->error));
    const cw_status status = cw_check_trajectory(checker, *out, NULL, result, t->error);
    if (status != CW_OK || result->verdict != CW_VERDICT_FREE ||
        cw_constraints_prove_trajectory(t->constraints, *out).verdict != CW_VERDICT_FREE) {
        cw_trajectory_destroy(*out);
        *out = NULL;
    }
    return status;
}

static cw_status prove_route(timing *t, cw_checker *checker, cw_trajectory **out, cw_result *result)
{
    cw_points points = cw_points_begin(t->route.states.dof, t->start);
    cw_route_set_speeds(&t->route);
    cw_route_add_points(&t->route, &points);
    return prove(t, checker, &points, out, result);
}

/* A spline's knots are sums of its legs, so it cannot tell apart the ends of a very short one. */
static bool suits_spline(const cw_route *route)
{
    const double least_share = 1e-9;
    double whole = 0, least = INFINITY;
    for (size_t i = 0; i + 1 < route->states.count; i++) {
        whole += route->corners[i].length;
        least = route->corners[i].length < least ? route->corners[i].length : least;
    }
    return route->states.count > 1 && least > least_share * fmax(whole, route->rates->briefest);
}

static cw_status prove_spline(timing *t, cw_trajectory **out, cw_result *result)
{
    CW_TRY(follow_path(t));
    if (!suits_spline(&t->route))
        return CW_OK;
    cw_points points = cw_points_begin(t->route.states.dof, t->start);
    cw_spline_add_points(&t->rates, &t->route.states, &points);
    return prove(t, t->checker, &points, out, result);
}

/* The parts were proved one by one, but the whole is cut up otherwise, and where the path passes
 * within the tolerance either verdict may come of that. A finer tolerance settles it. */
static cw_status prove_finely(timing *t, cw_trajectory **out, cw_result *result)
{
    const double finer = 1.0 / 32;
    const int refinements = 3;
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(t->checker, &info);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = info.margin;
    def.self_margin = info.self_margin;
    def.tolerance = info.tolerance;
    def.backend = CW_BACKEND_CPU;
    def.threads = info.threads;
    cw_status status = CW_OK;
    for (int i = 0; i < refinements && status == CW_OK && !*out; i++) {
        cw_checker *fine = NULL;
        def.tolerance *= finer;
        status = cw_checker_create(cw_checker_robot(t->checker), cw_checker_world(t->checker), &def,
                                   &fine, t->error);
        if (status == CW_ERROR_ARGUMENT) /* doubles can resolve no more */
            return CW_OK;
        if (status == CW_OK)
            status = prove_route(t, fine, out, result);
        cw_checker_destroy(fine);
    }
    return status;
}

static cw_status time_free_path(timing *t, cw_room *room, cw_trajectory **out, cw_result *result)
{
    if (follows_line(t))
        CW_TRY(prove_spline(t, out, result));
    if (*out)
        return CW_OK;
    CW_TRY(smooth(t, room));
    CW_TRY(count_left_out(t, room));
    CW_TRY(prove_route(t, t->checker, out, result));
    if (*out)
        return CW_OK;
    if (t->request->left_out)
        *t->request->left_out = 0;
    CW_TRY(follow_path(t));
    CW_TRY(prove_route(t, t->checker, out, result));
    return *out ? CW_OK : prove_finely(t, out, result);
}

static cw_status validate(const cw_checker *checker, const cw_timing_request *request,
                          cw_error *error)
{
    if (!checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker is NULL");
    if (!request->states || request->state_count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the path has no states");
    if (!(request->speed > 0 && request->speed <= 1))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the speed is %g; it must be above 0 and at most 1", request->speed);
    if (request->acceleration != 0 &&
        !(request->acceleration >= 1e-18 && request->acceleration <= 1))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the share of acceleration is %g; it must be 0, or from 1e-18 to 1",
                       request->acceleration);
    if (!isfinite(request->clearance))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the clearance is %g; it must be a length",
                       request->clearance);
    if (!(request->pause >= 0 && isfinite(request->pause)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the pause is %g s; it must be 0 or more",
                       request->pause);
    if (request->speed < 1e-9)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the speed is %g, which is too slow to time",
                       request->speed);
    return cw_timing_validate_robot(cw_checker_robot(checker), error);
}

static cw_status take_plan(cw_timing_request *request, const cw_checker *checker, cw_error *error)
{
    const cw_plan *plan = request->plan;
    if (plan->info.outcome != CW_PLAN_SOLVED)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the plan has no path to time: its outcome is %s",
                       cw_plan_outcome_name(plan->info.outcome));
    if (checker && plan->path.dof != cw_robot_dof(cw_checker_robot(checker)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the plan is for a robot with other joints");
    request->states = plan->path.values;
    request->state_count = plan->path.count;
    request->constraints = cw_plan_constraints(plan, &request->constraint_count);
    return CW_OK;
}

static cw_status time_path(cw_checker *checker, const cw_timing_request *request,
                           cw_trajectory **out, cw_result *result, cw_error *error)
{
    const cw_robot *robot = cw_checker_robot(checker);
    cw_room room;
    timing t = {
        .checker = checker, .request = request, .constraints = &room.constraints, .error = error};
    if (request->after)
        CW_TRY(cw_points_time_after(request->after, robot, request->states, request->pause,
                                    &t.start, error));
    t.route = (cw_route){&t.rates, {.dof = cw_robot_dof(robot)}, NULL};
    cw_status status = cw_room_open(&room, checker, request, result, error);
    const bool path_free = status == CW_OK && result->verdict == CW_VERDICT_FREE;
    if (path_free)
        status = time_free_path(&t, &room, out, result);
    if (*out && request->after) {
        cw_trajectory *next = *out;
        *out = NULL;
        status = cw_points_join(request->after, next, out, error);
        cw_trajectory_destroy(next);
    }
    if (!*out && (path_free || status != CW_OK)) {
        const bool overworked = result->reason == CW_REASON_WORK_LIMIT;
        *result = (cw_result)CW_RESULT_INIT;
        if (status == CW_OK)
            result->reason = overworked ? CW_REASON_WORK_LIMIT : CW_REASON_PRECISION_LIMIT;
    }
    cw_room_close(&room);
    cw_states_free(&t.route.states);
    free(t.route.corners);
    return status;
}

cw_status cw_time_path(cw_checker *checker, const cw_timing_request *request, cw_trajectory **out,
                       cw_result *result, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the trajectory is NULL");
    *out = NULL;
    CW_REQUIRE_STRUCT(cw_result, result, error);
    *result = (cw_result)CW_RESULT_INIT;
    CW_REQUIRE_STRUCT(cw_timing_request, request, error);
    cw_timing_request asked = *request;
    if (asked.plan)
        CW_TRY(take_plan(&asked, checker, error));
    CW_TRY(validate(checker, &asked, error));
    if (request->left_out)
        *request->left_out = 0;
    return time_path(checker, &asked, out, result, error);
}
