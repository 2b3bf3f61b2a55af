#include "guard/rate_limit.h"

#include <math.h>
#include <string.h>

/* Shares of the limits. What braking leaves is for correcting its course. */
#define OWN_SHARE 0.999 /* for setpoints that are not the command */
#define BRAKING_SHARE 0.8
#define RAMP_SHARE 0.5

/* Ramps before braking is in full force. An arm that is still gaining speed needs over one. */
#define BRAKING_DELAY 1.25

double cw_share_of(size_t dof, const double *values, const double *limits)
{
    double most = 0;
    for (size_t i = 0; i < dof; i++) {
        const double share = fabs(values[i]) / limits[i];
        most = share > most ? share : most;
    }
    return most;
}

void cw_setpoint_rest(cw_setpoint *setpoint, size_t dof, const double *position)
{
    memcpy(setpoint->position, position, dof * sizeof *position);
    memset(setpoint->velocity, 0, dof * sizeof *position);
    memset(setpoint->acceleration, 0, dof * sizeof *position);
}

void cw_setpoint_advance(const cw_setpoint *last, size_t dof, const double *position,
                         cw_setpoint *next)
{
    for (size_t i = 0; i < dof; i++) {
        const double velocity = position[i] - last->position[i];
        next->acceleration[i] = velocity - last->velocity[i];
        next->velocity[i] = velocity;
        next->position[i] = position[i];
    }
}

static bool is_within(size_t dof, const double *values, const double *limits)
{
    return cw_share_of(dof, values, limits) <= 1 + CW_RATE_ROUNDING;
}

void cw_note_command(const cw_tick_limits *limits, const double *position, cw_setpoint *command)
{
    const size_t dof = limits->dof;
    cw_setpoint_advance(command, dof, position, command);
    if (cw_share_of(dof, command->velocity, limits->velocity) > 2)
        cw_setpoint_rest(command, dof, position);
    if (!is_within(dof, command->acceleration, limits->acceleration))
        memset(command->acceleration, 0, dof * sizeof *position);
}

/* Whether the command keeps to the limits after `last`, and could do so if it went on as it goes.
 * Passing one that the arm is still catching up with would overshoot it. */
static bool can_pass(const cw_tick_limits *limits, const cw_setpoint *last,
                     const cw_setpoint *command)
{
    const double room = 1 + CW_RATE_ROUNDING;
    for (size_t i = 0; i < limits->dof; i++) {
        const double velocity = command->position[i] - last->position[i];
        const double acceleration = velocity - last->velocity[i];
        const double most = limits->acceleration[i] * room, jerk = limits->jerk[i] * room;
        if (!(fabs(velocity) <= limits->velocity[i] * room && fabs(acceleration) <= most &&
              fabs(acceleration - last->acceleration[i]) <= jerk &&
              fabs(velocity - command->velocity[i]) <= fmin(most, jerk / 4) &&
              fabs(acceleration - command->acceleration[i]) <= jerk / 4))
            return false;
    }
    return true;
}

/* Adds to `rates` what closes `gaps` soonest and in a straight line, if the rates may change by a
 * share of `limits` in a tick, and begin to after `delay` ticks. At a rate of s limits, that takes
 * s (delay + 1/2) + s^2 / (2 share) of them. */
static void close_gaps(size_t dof, const double *gaps, const double *limits, double share,
                       double delay, double *rates)
{
    const double lead = delay + 0.5;
    const double root = sqrt(lead * lead + 2 * cw_share_of(dof, gaps, limits) / share);
    const double gain = fmin(2 / (lead + root), 1);
    for (size_t i = 0; i < dof; i++)
        rates[i] += gain * gaps[i];
}

/* Scales all alike, which keeps their direction. */
static void scale_within(size_t dof, double *values, const double *limits)
{
    const double scale = OWN_SHARE / fmax(cw_share_of(dof, values, limits), OWN_SHARE);
    for (size_t i = 0; i < dof; i++)
        values[i] *= scale;
}

static void head_for(const cw_tick_limits *limits, const cw_setpoint *last,
                     const cw_setpoint *command, double *position)
{
    const size_t dof = limits->dof;
    double gaps[CW_MAX_JOINTS] = {0}, velocity[CW_MAX_JOINTS], change[CW_MAX_JOINTS];
    for (size_t i = 0; i < dof; i++) {
        velocity[i] = command->velocity[i];
        gaps[i] = command->position[i] - last->position[i] - velocity[i];
    }
    close_gaps(dof, gaps, limits->acceleration, BRAKING_SHARE, BRAKING_DELAY * limits->ramp,
               velocity);
    const bool at_full_speed = cw_share_of(dof, velocity, limits->velocity) > OWN_SHARE;
    scale_within(dof, velocity, limits->velocity);

    for (size_t i = 0; i < dof; i++) {
        change[i] = at_full_speed ? 0 : command->acceleration[i];
        gaps[i] = velocity[i] - last->velocity[i] - change[i];
    }
    close_gaps(dof, gaps, limits->jerk, RAMP_SHARE, 0, change);
    scale_within(dof, change, limits->acceleration);

    for (size_t i = 0; i < dof; i++)
        change[i] -= last->acceleration[i];
    scale_within(dof, change, limits->jerk);
    for (size_t i = 0; i < dof; i++)
        position[i] = last->position[i] + (last->velocity[i] + last->acceleration[i] + change[i]);
}

bool cw_follow_command(const cw_tick_limits *limits, const cw_setpoint *last,
                       const cw_setpoint *command, double *position)
{
    const bool passes = can_pass(limits, last, command);
    if (passes)
        memcpy(position, command->position, limits->dof * sizeof *position);
    else
        head_for(limits, last, command, position);
    return passes;
}
