/* One tick: take up the world, try the command and then slower steps, or else follow the stop. */
#include "guard/guard.h"

#include "base/sized.h"

#include <string.h>

/* A command past a limit is moved this far inside it, in radians or metres. A stop along a line
 * takes as long as its slowest joint, so one that crept up to its limit would hinder the others. */
#define LIMIT_ROOM 1e-4

/* A refused step is halved until it is within this many tolerances of the stop's. With a long
 * period, even a first step from rest is centimetres. */
#define LEAST_STEP 8.0
#define MOST_HALVINGS 16

/* An arm whose steps are refused for work by turns only creeps. At this shortage it brakes, so that
 * it can prove a corridor from rest. */
#define MOST_SHORTAGE 24U
#define SHORTAGE_A_REFUSAL 3U

static cw_status take_up_world(cw_guard *guard, cw_error *error)
{
    bool changed = false;
    cw_status status = CW_OK;
    if (!guard->manual_refresh) {
        changed = !cw_world_is_as(guard->checker->world, guard->checker->snapshot);
        status = changed ? cw_checker_refresh(guard->checker, error) : CW_OK;
    } else if (atomic_load(&guard->refresh_failed)) {
        status = CW_FAIL(error, CW_ERROR_ARGUMENT,
                         "the guard's last refresh failed, so it does not know the world");
        changed = true;
    } else if (atomic_load(&guard->offered) & CW_OFFER_IS_NEW) {
        guard->taken = atomic_exchange(&guard->offered, guard->taken) & ~CW_OFFER_IS_NEW;
        guard->prover.checker = guard->checker = guard->checkers[guard->taken];
        changed = true;
    }
    if (changed) {
        guard->stop_is_proved = guard->margins_fit = false;
        guard->corridor.length = 0;
    }
    return status;
}

static bool is_at_rest(const cw_guard *guard)
{
    for (size_t i = 0; i < guard->limits.dof; i++)
        if (guard->last.position[i] != guard->stop->end[i] || guard->last.velocity[i] != 0)
            return false;
    return true;
}

/* For the rest of this tick. */
static void end_proofs(cw_guard *guard)
{
    guard->prover.work_limit = 0;
}

static void raise_margins(cw_guard *guard, double tick)
{
    const double *margins = guard->prover.margins;
    const double from_world = margins[CW_FROM_WORLD], from_self = margins[CW_FROM_SELF];
    cw_margins_raise(&guard->prover, guard->stop, tick);
    if (margins[CW_FROM_WORLD] > from_world || margins[CW_FROM_SELF] > from_self)
        guard->corridor.length = 0;
}

/* Brings the margins and the stop's proof up to date. */
static void review_stop(cw_guard *guard, cw_result *obstruction)
{
    cw_guard_prover *prover = &guard->prover;
    const bool was_proved = guard->stop_is_proved;
    if (!guard->margins_fit && is_at_rest(guard)) {
        guard->margins_fit = cw_margins_fit(prover, guard->last.position);
        guard->stop_is_proved |= guard->margins_fit;
    } else if (!guard->stop_is_proved) {
        guard->stop_is_proved = cw_prove_stop(prover, guard->stop, guard->tick);
    }
    if (!guard->stop_is_proved)
        *obstruction = prover->result;
    else if (!was_proved)
        raise_margins(guard, guard->tick);
}

/* What a joint has to go from the last setpoint to a value. */
static double change_to(const cw_guard *guard, size_t i, double value)
{
    const double change = value - guard->last.position[i];
    const bool wraps = guard->checker->robot->coordinates[i].kind == CW_COORDINATE_CIRCULAR;
    return wraps ? remainder(change, 2 * M_PI) : change;
}

static bool is_valid(const cw_guard *guard, const double *state, cw_result *obstruction)
{
    if (cw_robot_validate_state(guard->checker->robot, state, NULL) == CW_OK)
        return true;
    *obstruction = CW_NO_RESULT;
    obstruction->reason = CW_REASON_BAD_STATE;
    return false;
}

static bool has_followed(const cw_guard *guard, const double *state, cw_result *obstruction)
{
    if (!is_valid(guard, state, obstruction))
        return false;
    for (size_t i = 0; i < guard->limits.dof; i++) {
        const double excess = fabs(change_to(guard, i, state[i])) - guard->tracking[i];
        if (excess <= CW_LIMIT_ROUNDING)
            continue;
        *obstruction = CW_NO_RESULT;
        obstruction->reason = CW_REASON_TRACKING;
        obstruction->link = guard->checker->robot->body.frames.limits[i].link;
        obstruction->distance = excess;
        return false;
    }
    return true;
}

/* Notes the command, the short way round and within the limits. Returns whether it was within. */
static bool read_command(cw_guard *guard, const double *command)
{
    const cw_tick_limits *limits = &guard->limits;
    double position[CW_MAX_JOINTS];
    bool within = true;
    for (size_t i = 0; i < limits->dof; i++) {
        const double last = guard->last.position[i], change = change_to(guard, i, command[i]);
        position[i] = change == command[i] - last ? command[i] : last + change;
        if (position[i] >= limits->lower[i] && position[i] <= limits->upper[i])
            continue;
        const double room = fmin(LIMIT_ROOM, (limits->upper[i] - limits->lower[i]) / 2);
        position[i] = fmin(fmax(position[i], limits->lower[i] + room), limits->upper[i] - room);
        within = false;
    }
    cw_note_command(limits, position, &guard->command);
    return within;
}

/* Makes the stop after a step to `position`. Returns whether it is within the limits. */
static bool make_trial(cw_guard *guard, const double *position, cw_result *breach)
{
    cw_setpoint_advance(&guard->last, guard->limits.dof, position, &guard->trial->start);
    return cw_stop_make(guard->trial, &guard->limits, guard->checker->robot->body.frames.limits,
                        breach);
}

static void take_trial(cw_guard *guard, bool cramped)
{
    cw_stop *trial = guard->trial;
    guard->trial = guard->stop;
    guard->stop = trial;
    guard->tick = 0;
    guard->stop_is_proved = guard->margins_fit = true;
    guard->cramped = cramped;
}

static bool stands(const cw_guard *guard, const cw_setpoint *setpoint)
{
    for (size_t i = 0; i < guard->limits.dof; i++)
        if (setpoint->velocity[i] != 0 || setpoint->acceleration[i] != 0)
            return false;
    return true;
}

/* Takes the step to `position` if that and a stop after it are proved. Unless it `may_leave`, that
 * stop must have room at its end. */
static bool try_step(cw_guard *guard, const double *position, bool may_leave)
{
    if (!make_trial(guard, position, &guard->prover.result))
        return false;
    if (guard->stop_is_proved && guard->margins_fit && stands(guard, &guard->trial->start)) {
        take_trial(guard, guard->cramped); /* it is a state of the last stop */
        return true;
    }
    const cw_stop_proof proof =
        guard->unhindered && cw_prove_roomy_stop(&guard->prover, guard->trial)
            ? CW_STOP_ROOMY
            : cw_prove_new_stop(&guard->prover, guard->trial,
                                may_leave && (guard->cramped || is_at_rest(guard)));
    guard->unhindered = proof == CW_STOP_ROOMY && guard->tick == 0 && may_leave;
    if (proof != CW_STOP_REFUSED)
        take_trial(guard, proof == CW_STOP_CRAMPED);
    return proof != CW_STOP_REFUSED;
}

/* Writes the next position in the corridor's line, if the command leads that way. */
static bool head_along(const cw_guard *guard, double *position)
{
    cw_setpoint along;
    if (!cw_corridor_project(&guard->corridor, &guard->last, &guard->command, &along))
        return false;
    cw_follow_command(&guard->limits, &guard->last, &along, position);
    return true;
}

/* Takes a step from rest straight towards the command, and proves a corridor for those after it. */
static bool enter_corridor(cw_guard *guard, double *position)
{
    if (!stands(guard, &guard->last)) { /* its last acceleration would bend the step */
        end_proofs(guard);
        return false;
    }
    guard->shortage = 0;
    if (!cw_corridor_aim(&guard->corridor, guard->last.position, guard->command.position) ||
        !head_along(guard, position) || !try_step(guard, position, true))
        return false;
    raise_margins(guard, -1); /* `too_near` is yet to tell of this step */
    cw_prove_corridor(&guard->prover, &guard->corridor);
    end_proofs(guard);
    return true;
}

/* Writes a position only if it takes the step. */
static bool follow_corridor(cw_guard *guard, double *position)
{
    double next[CW_MAX_JOINTS];
    cw_result breach;
    if (guard->corridor.length == 0 || !head_along(guard, next) ||
        !make_trial(guard, next, &breach) || !cw_corridor_holds(&guard->corridor, guard->trial))
        return false;
    take_trial(guard, true);
    guard->shortage = 1;
    memcpy(position, next, guard->limits.dof * sizeof *next);
    end_proofs(guard); /* a raised margin would close the corridor */
    return true;
}

/* Returns whether what is left between them is worth halving again. */
static bool halve_step(const cw_guard *guard, const double *braked, double *position)
{
    double travel = 0;
    for (size_t i = 0; i < guard->limits.dof; i++) {
        position[i] = (position[i] + braked[i]) / 2;
        travel += fabs(position[i] - braked[i]) * guard->checker->robot->coordinates[i].lever;
    }
    return travel > LEAST_STEP * guard->checker->query.tolerance;
}

/* The limits on differences are convex, so they hold between a refused step and the stop's. */
static bool try_slower_steps(cw_guard *guard, double *position)
{
    double braked[CW_MAX_JOINTS];
    cw_stop_position(guard->stop, guard->limits.dof, guard->tick + 1, braked);
    bool goes_on = true;
    for (int halvings = 0; goes_on && halvings < MOST_HALVINGS; halvings++) {
        goes_on = halve_step(guard, braked, position);
        /* A step this like the refused one would not be found to be leaving either. */
        if (try_step(guard, position, goes_on || halvings > 0))
            return true;
    }
    return false;
}

/* Writes the position of a new step, or returns CW_GUARD_STOPPED. */
static cw_guard_action follow(cw_guard *guard, const double *command, double *position,
                              cw_result *obstruction)
{
    const bool within = read_command(guard, command);
    const bool may_be_late = guard->prover.work_limit > guard->work_limit;
    if (guard->shortage > 0 && may_be_late && enter_corridor(guard, position))
        return CW_GUARD_LIMITED;
    if (guard->shortage >= MOST_SHORTAGE && guard->work_limit_at_rest > guard->work_limit)
        end_proofs(guard);
    const bool passes = cw_follow_command(&guard->limits, &guard->last, &guard->command, position);
    if (try_step(guard, position, true)) {
        guard->shortage -= guard->shortage > 0;
        return passes && within ? CW_GUARD_PASSED : CW_GUARD_LIMITED;
    }
    if (guard->stop_is_proved)
        *obstruction = guard->prover.result;
    if (guard->prover.result.reason == CW_REASON_WORK_LIMIT) {
        if (follow_corridor(guard, position))
            return CW_GUARD_SLOWED;
        guard->shortage += guard->shortage < MOST_SHORTAGE ? SHORTAGE_A_REFUSAL : 0;
    }
    return try_slower_steps(guard, position) ? CW_GUARD_SLOWED : CW_GUARD_STOPPED;
}

/* Writes a position only if the action is that of a new step. */
static cw_guard_action choose(cw_guard *guard, const double *state, const double *command,
                              double *position, cw_result *obstruction)
{
    review_stop(guard, obstruction);
    if (state && !has_followed(guard, state, obstruction))
        return CW_GUARD_UNPROVED;
    if (guard->work_owed > 0 && is_at_rest(guard))
        end_proofs(guard);
    cw_guard_action action = CW_GUARD_STOPPED;
    if (command && is_valid(guard, command, obstruction))
        action = follow(guard, command, position, obstruction);
    if (action > CW_GUARD_SLOWED) {
        *obstruction = CW_NO_RESULT;
        obstruction->verdict = CW_VERDICT_FREE;
    }
    return guard->stop_is_proved ? action : CW_GUARD_UNPROVED;
}

cw_status cw_guard_tick(cw_guard *guard, const double *state, const double *command,
                        double *setpoint, cw_guard_step *step, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_guard_step, step, error);
    *step = (cw_guard_step)CW_GUARD_STEP_INIT;
    if (!guard || !setpoint)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the guard or the place for the setpoint is NULL");
    const size_t dof = guard->limits.dof;
    double position[CW_MAX_JOINTS];
    const bool may_be_late = guard->work_owed == 0 && is_at_rest(guard);
    guard->prover.work = (cw_work){0, 0};
    guard->prover.work_limit = may_be_late ? guard->work_limit_at_rest : guard->work_limit;
    const cw_status status = take_up_world(guard, error);
    if (status == CW_OK) {
        step->obstruction.verdict = CW_VERDICT_FREE;
        step->action = choose(guard, state, command, position, &step->obstruction);
    }
    if (step->action <= CW_GUARD_STOPPED)
        cw_stop_position(guard->stop, dof, ++guard->tick, position);
    step->too_near = cw_margins_are_lowered(&guard->prover);
    /* For the next tick, with the work that the step has left. */
    if (guard->stop_is_proved && !is_at_rest(guard))
        raise_margins(guard, guard->tick);
    cw_setpoint_advance(&guard->last, dof, position, &guard->last);
    memcpy(setpoint, position, dof * sizeof *position);
    step->at_rest = is_at_rest(guard);
    step->object = cw_checker_object_name(guard->checker, step->obstruction.object);
    step->work = guard->prover.work.tree_steps + guard->prover.work.leaf_steps;
    const bool was_late = may_be_late && guard->work_limit_at_rest > guard->work_limit;
    const uint64_t owed = was_late ? step->work : guard->work_owed;
    guard->work_owed = owed > guard->work_limit ? owed - guard->work_limit : 0;
    return status;
}
