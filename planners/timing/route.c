#include "planners/timing/route.h"

#include <math.h>

double cw_route_velocity(const cw_route *route, size_t corner, double *velocity)
{
    const double *from = cw_states_at(&route->states, corner), *to = from + route->states.dof;
    const double length = cw_rates_cruise(route->rates, from, to);
    for (size_t i = 0; i < route->states.dof; i++)
        velocity[i] = length > 0 ? (to[i] - from[i]) / length : 0;
    return length;
}

void cw_route_measure(cw_route *route, size_t first, size_t last)
{
    double before[CW_MAX_JOINTS], after[CW_MAX_JOINTS];
    for (size_t i = first; i <= last && i + 1 < route->states.count; i++) {
        cw_corner *corner = &route->corners[i];
        corner->length = cw_route_velocity(route, i, after);
        corner->leg = cw_rates_effort(route->rates, NULL, after);
        if (i == 0)
            continue;
        (void)cw_route_velocity(route, i - 1, before);
        corner->turn = cw_rates_effort(route->rates, before, after);
    }
}

/* How much of a leg the corner at one end needs, to be passed at full speed. At an end of the
 * route, that is the run in which the arm gathers speed. */
static double claim(const cw_route *route, size_t corner, size_t leg)
{
    if (corner == 0 || corner + 1 == route->states.count)
        return cw_quickest_change(route->rates, route->corners[leg].leg, 1).seconds / 2;
    return fmax(cw_arch_seconds(route->corners[corner].turn) / 2, route->rates->briefest);
}

/* Two blends always leave a straight between them, long enough to be a segment. */
static double share_of_leg(const cw_route *route, size_t corner, size_t leg)
{
    const double length = route->corners[leg].length - 2 * route->rates->briefest;
    const double claims = claim(route, leg, leg) + claim(route, leg + 1, leg);
    return claim(route, corner, leg) * fmin(1, length / claims);
}

double cw_route_wanted_width(const cw_route *route, size_t corner)
{
    if (corner == 0 || corner + 1 == route->states.count)
        return 0;
    const double width =
        fmin(share_of_leg(route, corner, corner - 1), share_of_leg(route, corner, corner));
    return 2 * width >= route->rates->briefest ? width : 0;
}
