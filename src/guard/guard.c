/* Making a guard, and giving it worlds. */
#include "guard/guard.h"

#include "base/lock.h"
#include "base/sized.h"

#include <stdlib.h>

#define LEAST_PERIOD 1e-5 /* seconds; in less, doubles cannot hold a jerk */
#define LONGEST_RAMP 1e4  /* ticks */
#define STEPS_A_SECOND 4e6
#define LEAST_STEPS 4e3
#define STEPS_AT_REST 1e6
#define CORRIDOR_WIDTH 1e-3 /* tolerances; far less than proofs leave for rounding */

const char *cw_guard_action_name(cw_guard_action action)
{
    static const char *const names[] = {"unproved", "stopped", "slowed", "limited", "passed"};
    return (unsigned)action <= CW_GUARD_PASSED ? names[action] : "unknown";
}

static cw_status read_limits(cw_guard *guard, const cw_robot *robot, double period, cw_error *error)
{
    const cw_frame_tree *frames = &robot->body.frames;
    cw_tick_limits *limits = &guard->limits;
    if (!is_articulated(frames))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a guard needs an arm, and this robot is rigid");
    if (frames->held_excess > CW_LIMIT_ROUNDING)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "joint '%s' is held outside its limits",
                       robot->definition.links[frames->held_link].joint);
    limits->dof = robot->dof;
    for (size_t i = 0; i < robot->dof; i++) {
        const cw_joint_limits *joint = &frames->limits[i];
        const cw_coordinate *coordinate = &robot->coordinates[i];
        if (coordinate->kind == CW_COORDINATE_QUATERNION)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "a guard cannot stop a floating joint's '%s'",
                           coordinate->name);
        if (!isfinite(joint->rates[1]))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "joint '%s' has no limit on its acceleration, so no stop can be "
                           "proved; a URDF gives none, but a joint_limits.yaml does",
                           coordinate->name);
        limits->lower[i] = joint->lower;
        limits->upper[i] = joint->upper;
        limits->velocity[i] = joint->rates[0] * period;
        limits->acceleration[i] = joint->rates[1] * period * period;
        limits->jerk[i] = joint->rates[2] * period * period * period;
        limits->ramp = fmax(limits->ramp, limits->acceleration[i] / limits->jerk[i]);
        if (!(limits->ramp <= LONGEST_RAMP && limits->acceleration[i] > 0))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "joint '%s' would take over %g ticks to reach its acceleration",
                           coordinate->name, LONGEST_RAMP);
        guard->tracking[i] = robot->definition.links[joint->link].tracking;
    }
    return CW_OK;
}

static cw_status make_checkers(cw_guard *guard, const cw_checker *like, cw_robot *robot,
                               cw_error *error)
{
    cw_checker_def def = like->def;
    def.backend = def.backend == CW_BACKEND_SCALAR ? def.backend : CW_BACKEND_CPU;
    for (int i = 0; i < (guard->manual_refresh ? CW_GUARD_CHECKERS : 1); i++)
        CW_TRY(cw_checker_create(robot, like->world, &def, &guard->checkers[i], error));
    guard->latest = guard->prover.checker = guard->checker = guard->checkers[0];
    guard->spare = 1;
    atomic_init(&guard->offered, 2);
    atomic_init(&guard->refresh_failed, false);
    return CW_OK;
}

/* Where a stop's ramp is proved as a cubic, the tracking errors also cover how far the lines
 * between its setpoints are from that. */
static cw_status equip(cw_guard *guard, const cw_checker *like, cw_error *error)
{
    if (cw_ramp_ticks(guard->limits.ramp) <= 2)
        return make_checkers(guard, like, like->robot, error);
    double tracking[CW_MAX_JOINTS];
    for (size_t i = 0; i < guard->limits.dof; i++)
        tracking[i] = guard->tracking[i] + guard->limits.acceleration[i] / 7;
    cw_robot *robot;
    CW_TRY(cw_robot_with_tracking(like->robot, tracking, &robot, error));
    const cw_status status = make_checkers(guard, like, robot, error);
    cw_robot_release(robot);
    return status;
}

static void choose_work_limits(cw_guard *guard, const cw_guard_def *def)
{
    const double steps = fmax(STEPS_A_SECOND * def->period, LEAST_STEPS);
    const uint64_t given = def->work_limit;
    guard->work_limit = given ? given : (uint64_t)steps;
    guard->work_limit_at_rest = given ? given : (uint64_t)fmax(steps, STEPS_AT_REST);
}

cw_status cw_guard_create(const cw_checker *checker, const cw_guard_def *def, const double *state,
                          cw_guard **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the guard is NULL");
    *out = NULL;
    if (!checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker is NULL");
    CW_REQUIRE_STRUCT(cw_guard_def, def, error);
    if (!(def->period >= LEAST_PERIOD && def->period <= 1))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the period is %g; it must be from %g to 1 second",
                       def->period, LEAST_PERIOD);
    cw_guard *guard = calloc(1, sizeof *guard);
    if (!guard)
        return CW_OUT_OF_MEMORY(error, "making a guard");
    pthread_mutex_init(&guard->spare_lock, NULL);
    guard->manual_refresh = def->manual_refresh;
    guard->stop = &guard->stops[0];
    guard->trial = &guard->stops[1];
    choose_work_limits(guard, def);
    cw_status status = read_limits(guard, checker->robot, def->period, error);
    if (status == CW_OK)
        status = equip(guard, checker, error);
    if (status == CW_OK)
        status = cw_guard_reset(guard, state, error);
    if (status == CW_OK)
        *out = guard;
    else
        cw_guard_destroy(guard);
    return status;
}

void cw_guard_destroy(cw_guard *guard)
{
    if (!guard)
        return;
    for (int i = 0; i < CW_GUARD_CHECKERS; i++)
        cw_checker_destroy(guard->checkers[i]);
    pthread_mutex_destroy(&guard->spare_lock);
    free(guard);
}

/* An arm may have strayed past a limit, but no joint by a whole turn. */
static cw_status refuse_degrees(const cw_robot *robot, const double *state, cw_error *error)
{
    for (size_t i = 0; i < robot->dof; i++) {
        const cw_joint_limits *joint = &robot->body.frames.limits[i];
        if (robot->definition.links[joint->link].kind == CW_JOINT_REVOLUTE &&
            fmax(joint->lower - state[i], state[i] - joint->upper) > 2 * M_PI)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "joint '%s' is at %g, over a turn outside its limits: give radians",
                           robot->coordinates[i].name, state[i]);
    }
    return CW_OK;
}

cw_status cw_guard_reset(cw_guard *guard, const double *state, cw_error *error)
{
    if (!guard)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the guard is NULL");
    const cw_robot *robot = guard->checker->robot;
    CW_TRY(cw_robot_validate_state(robot, state, error));
    CW_TRY(refuse_degrees(robot, state, error));
    cw_setpoint_rest(&guard->last, robot->dof, state);
    guard->stop->start = guard->command = guard->last;
    cw_result no_breach;
    cw_stop_make(guard->stop, &guard->limits, robot->body.frames.limits, &no_breach);
    guard->tick = 0;
    guard->unhindered = guard->stop_is_proved = guard->margins_fit = false;
    guard->shortage = 0;
    guard->corridor = (cw_corridor){.dof = robot->dof,
                                    .coordinates = robot->coordinates,
                                    .width = CORRIDOR_WIDTH * guard->checker->query.tolerance};
    cw_margins_restore(&guard->prover);
    return CW_OK;
}

static cw_status offer_world(cw_guard *guard, cw_error *error)
{
    if (cw_world_is_as(guard->latest->world, guard->latest->snapshot))
        return CW_OK;
    CW_TRY(cw_checker_refresh(guard->checkers[guard->spare], error));
    guard->latest = guard->checkers[guard->spare];
    guard->spare =
        atomic_exchange(&guard->offered, guard->spare | CW_OFFER_IS_NEW) & ~CW_OFFER_IS_NEW;
    return CW_OK;
}

cw_status cw_guard_refresh(cw_guard *guard, cw_error *error)
{
    if (!guard)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the guard is NULL");
    if (!guard->manual_refresh)
        return CW_OK;
    cw_lock(&guard->spare_lock);
    const cw_status status = offer_world(guard, error);
    atomic_store(&guard->refresh_failed, status != CW_OK);
    cw_unlock(&guard->spare_lock);
    return status;
}
