#include "planners/timing/rates.h"

#include "base/fail.h"

#include <clearway/timing.h>

#include <float.h>
#include <math.h>

static const double headroom = 1e-3; /* the share of each limit that is left to rounding */

/* An arch that changes a velocity by 1 in time 1 peaks at this acceleration and this jerk. */
static const double arch_acceleration = 1.5, arch_jerk = 6;

static cw_link_def joint_of(const cw_robot *robot, size_t coordinate)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    (void)cw_robot_get_link(robot, cw_robot_coordinate_link(robot, coordinate), &link, NULL);
    return link;
}

static bool is_limit(double limit)
{
    return limit > 0 && isfinite(limit);
}

cw_status cw_timing_validate_robot(const cw_robot *robot, cw_error *error)
{
    if (!robot || cw_robot_motion(robot) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "only an arm's path can be timed");
    for (size_t i = 0; i < cw_robot_dof(robot); i++) {
        const cw_link_def link = joint_of(robot, i);
        if (!is_limit(link.max_velocity) || !is_limit(link.max_acceleration))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "joint '%s' has no %s limit, without which a path cannot be timed",
                           link.joint ? link.joint : link.name,
                           is_limit(link.max_velocity) ? "acceleration" : "velocity");
    }
    return CW_OK;
}

void cw_rates_read(cw_rates *rates, const cw_robot *robot, double speed, double pace, double extent)
{
    /* An error e in the end of a quintic of h seconds adds up to 6 e / h^2 to its acceleration, and
     * 60 e / h^3 to its jerk. So the rounding of positions bounds how brief it can be. */
    const double error = 4 * DBL_EPSILON * extent / headroom;
    rates->dof = cw_robot_dof(robot);
    rates->briefest = 1e-3;
    rates->gentlest = 0.01 / pace;
    for (size_t i = 0; i < rates->dof; i++) {
        const cw_link_def link = joint_of(robot, i);
        const double jerk = is_limit(link.max_jerk) ? link.max_jerk : INFINITY;
        rates->velocity[i] = (1 - headroom) * link.max_velocity * speed;
        rates->acceleration[i] = (1 - headroom) * link.max_acceleration * pace * pace;
        rates->jerk[i] = (1 - headroom) * jerk * pace * pace * pace;
        rates->briefest = fmax(rates->briefest, sqrt(6 * error / rates->acceleration[i]));
        rates->briefest = fmax(rates->briefest, cbrt(60 * error / rates->jerk[i]));
    }
    rates->gentlest = fmax(rates->gentlest, rates->briefest);
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

double cw_rates_cruise(const cw_rates *rates, const double *from, const double *to)
{
    double seconds = 0;
    for (size_t i = 0; i < rates->dof; i++)
        seconds = larger(seconds, fabs(to[i] - from[i]) / rates->velocity[i]);
    return seconds;
}

cw_effort cw_rates_effort(const cw_rates *rates, const double *from, const double *to)
{
    cw_effort effort = {0, 0};
    for (size_t i = 0; i < rates->dof; i++) {
        const double change = fabs(to[i] - (from ? from[i] : 0));
        effort.acceleration = larger(effort.acceleration, change / rates->acceleration[i]);
        effort.jerk = larger(effort.jerk, change / rates->jerk[i]);
    }
    return effort;
}

double cw_arch_seconds(cw_effort effort)
{
    return larger(arch_acceleration * effort.acceleration, sqrt(arch_jerk * effort.jerk));
}

double cw_arch_share(cw_effort effort, double seconds)
{
    if (seconds >= cw_arch_seconds(effort))
        return 1;
    return fmin(sqrt(seconds / (arch_acceleration * effort.acceleration)),
                cbrt(seconds * seconds / (arch_jerk * effort.jerk)));
}

cw_change cw_quickest_change(const cw_rates *rates, cw_effort effort, double share)
{
    if (share == 0)
        return (cw_change){0, 0};
    const cw_effort part = {share * effort.acceleration, share * effort.jerk};
    const double arch = larger(cw_arch_seconds(part), rates->briefest);
    const double ramp = larger(effort.jerk / effort.acceleration, rates->gentlest);
    const double held = larger(part.acceleration, ramp + rates->briefest) + ramp;
    return held < arch ? (cw_change){held, ramp} : (cw_change){arch, 0};
}
