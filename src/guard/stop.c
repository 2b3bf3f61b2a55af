#include "guard/stop.h"

#include <math.h>
#include <string.h>

#define BRAKING_SHARE 0.999     /* of the limits */
#define POSITION_ROUNDING 1e-12 /* radians or metres */

/* The position after k ticks of a jerk of 1, from rest. */
static double cubic_sum(double k)
{
    return k > 0 ? k * (k + 1) * (k + 2) / 6 : 0;
}

/* The acceleration at tick k is the start's times 1 - k / ramp. */
static void ramp_position(const cw_stop *stop, size_t dof, double k, double *position)
{
    const cw_setpoint *start = &stop->start;
    const double sum = k * (k + 1) / 2 - cubic_sum(k) / stop->ramp;
    for (size_t i = 0; i < dof; i++)
        position[i] = start->position[i] + (k * start->velocity[i] + sum * start->acceleration[i]);
}

/* The derivative of that by k. */
static void ramp_slope(const cw_stop *stop, size_t dof, double k, double *slope)
{
    const double sum = k + 0.5 - (3 * k * k + 6 * k + 2) / (6 * stop->ramp);
    for (size_t i = 0; i < dof; i++)
        slope[i] = stop->start.velocity[i] + sum * stop->start.acceleration[i];
}

/* The decelerations form a trapezium, 1 / hold high, whose sides have a slope of 1 / (hold rise).
 * It is symmetric, so the arm goes half as far as it would have. */
static void braking_position(const cw_stop *stop, size_t dof, double k, double *position)
{
    const double hold = stop->hold, rise = stop->rise, whole = (hold + rise - 2) / 2;
    const double lost = cubic_sum(k) - cubic_sum(k - hold) - cubic_sum(k - rise);
    const double travel = k < 2 * whole ? fmin(k - lost / (hold * rise), whole) : whole;
    for (size_t i = 0; i < dof; i++)
        position[i] = stop->origin[i] + travel * stop->direction[i];
}

void cw_stop_position(const cw_stop *stop, size_t dof, double tick, double *position)
{
    if (tick < stop->braking)
        ramp_position(stop, dof, tick, position);
    else
        braking_position(stop, dof, tick - stop->braking, position);
}

double cw_ramp_ticks(double share)
{
    return fmax(ceil(share * (1 - 4 * CW_RATE_ROUNDING)), 1);
}

/* Whether the jerk lets braking follow the ramp's last acceleration with no tick between them. */
static bool brakes_at_once(const cw_stop *stop, const cw_tick_limits *limits)
{
    for (size_t i = 0; i < limits->dof; i++)
        if (fabs(stop->start.acceleration[i] / stop->ramp +
                 stop->direction[i] / (stop->hold * stop->rise)) > BRAKING_SHARE * limits->jerk[i])
            return false;
    return true;
}

static void shape(cw_stop *stop, const cw_tick_limits *limits)
{
    const size_t dof = limits->dof;
    const cw_setpoint *start = &stop->start;
    stop->ramp = fmin(cw_ramp_ticks(cw_share_of(dof, start->acceleration, limits->jerk)),
                      cw_ramp_ticks(limits->ramp));
    for (size_t i = 0; i < dof; i++)
        stop->direction[i] = start->velocity[i] + start->acceleration[i] * (stop->ramp - 1) / 2;
    const double least_hold = cw_share_of(dof, stop->direction, limits->acceleration);
    const double least_product = cw_share_of(dof, stop->direction, limits->jerk) / BRAKING_SHARE;
    stop->hold = fmax(ceil(fmax(least_hold / BRAKING_SHARE, sqrt(least_product))), 1);
    stop->rise = fmax(ceil(least_product / stop->hold), 1);
    stop->braking = stop->ramp - brakes_at_once(stop, limits);
    ramp_position(stop, dof, stop->braking, stop->origin);
    braking_position(stop, dof, stop->hold + stop->rise, stop->end);
}

static bool note_breach(cw_result *breach, cw_reason reason, const cw_joint_limits *joint,
                        double excess)
{
    *breach = (cw_result)CW_RESULT_INIT;
    breach->verdict = CW_VERDICT_BLOCKED;
    breach->reason = reason;
    breach->link = joint->link;
    breach->distance = excess;
    return false;
}

static bool position_is_within(const cw_stop *stop, const cw_tick_limits *limits,
                               const cw_joint_limits *joints, const double *position,
                               cw_result *breach)
{
    for (size_t i = 0; i < limits->dof; i++) {
        const double before = stop->start.position[i] - stop->start.velocity[i];
        const double lower = fmin(limits->lower[i], before) - POSITION_ROUNDING;
        const double upper = fmax(limits->upper[i], before) + POSITION_ROUNDING;
        if (!(position[i] >= lower && position[i] <= upper))
            return note_breach(breach, CW_REASON_JOINT_LIMIT, &joints[i],
                               fmax(lower - position[i], position[i] - upper));
    }
    return true;
}

bool cw_stop_make(cw_stop *stop, const cw_tick_limits *limits, const cw_joint_limits *joints,
                  cw_result *breach)
{
    shape(stop, limits);
    for (size_t i = 0; i < limits->dof; i++) {
        const double speed = fmax(fabs(stop->start.velocity[i]), fabs(stop->direction[i]));
        const double share = speed / limits->velocity[i];
        if (share > 1 + CW_RATE_ROUNDING)
            return note_breach(breach, CW_REASON_VELOCITY_LIMIT, &joints[i],
                               (share - 1) * joints[i].rates[0]);
    }
    double position[CW_MAX_JOINTS];
    for (size_t tick = 0; (double)tick < stop->ramp; tick++) {
        ramp_position(stop, limits->dof, (double)tick, position);
        if (!position_is_within(stop, limits, joints, position, breach))
            return false;
    }
    return position_is_within(stop, limits, joints, stop->end, breach);
}

/* The steps to the ticks ramp - 1 and ramp are both `direction`, so the line begins before them. */
void cw_stop_get_motions(const cw_stop *stop, size_t dof, double tick, cw_stop_motions *motions)
{
    const double corner = fmax(stop->ramp - 2, tick);
    cw_segment_def *def = motions->defs;
    cw_stop_position(stop, dof, corner, motions->corner);
    *def = segment_between(motions->corner, stop->end);
    def->as_written = true;
    motions->count = 1;
    if (corner == tick)
        return;

    cw_stop_position(stop, dof, tick, motions->first);
    def = &motions->defs[motions->count++];
    *def = segment_between(motions->first, motions->corner);
    def->as_written = true;
    if (corner == tick + 1)
        return;
    ramp_slope(stop, dof, tick, motions->velocities);
    ramp_slope(stop, dof, corner, motions->velocities + dof);
    def->degree = 3;
    def->velocities = motions->velocities;
    def->duration = corner - tick;
}
