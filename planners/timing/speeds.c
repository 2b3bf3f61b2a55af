/* Timing a route whose shape is settled, which is a problem in one dimension. */
#include "planners/timing/route.h"

#include <math.h>

/* The straight part of a leg, and the speeds at its ends. */
typedef struct run {
    const cw_rates *rates;
    cw_effort effort;
    double length;
    double from, to;
} run;

static run run_after(const cw_route *route, size_t corner)
{
    const cw_corner *at = &route->corners[corner];
    return (run){route->rates, at->leg, at->length - at->width - at[1].width, at->speed,
                 at[1].speed};
}

/* The length in which the speed rises from one to the other. */
static double run_up(const run *r, double slow, double fast)
{
    return (slow + fast) / 2 * cw_quickest_change(r->rates, r->effort, fast - slow).seconds;
}

static bool can_reach(const run *r, double speed)
{
    return run_up(r, fmin(r->from, r->to), speed) <= r->length;
}

static bool can_peak(const run *r, double speed)
{
    return run_up(r, r->from, speed) + run_up(r, r->to, speed) <= r->length;
}

/* The greatest speed that fits, from `least`, which does, to `most`. */
static double fastest(const run *r, bool (*fits)(const run *, double), double least, double most)
{
    const double close_enough = 0.9999;
    const int most_steps = 1100; /* halving gets from 1 to any double */
    if (fits(r, most))
        return most;
    for (int i = 0; i < most_steps && least < close_enough * most; i++) {
        const double middle = (least + most) / 2;
        if (fits(r, middle))
            least = middle;
        else
            most = middle;
    }
    return least;
}

void cw_route_set_speeds(cw_route *route)
{
    cw_corner *corners = route->corners;
    const size_t legs = route->states.count - 1;
    for (size_t i = 0; i <= legs; i++)
        corners[i].speed =
            corners[i].width > 0 ? cw_arch_share(corners[i].turn, 2 * corners[i].width) : 0;
    for (size_t i = legs; i-- > 0;) {
        const run r = run_after(route, i);
        if (r.from > r.to)
            corners[i].speed = fastest(&r, can_reach, r.to, r.from);
    }
    for (size_t i = 0; i < legs; i++) {
        const run r = run_after(route, i);
        if (r.to > r.from)
            corners[i + 1].speed = fastest(&r, can_reach, r.from, r.to);
    }
}

cw_straight cw_route_straight(const cw_route *route, size_t corner)
{
    const run r = run_after(route, corner);
    cw_straight s = {.speed = fastest(&r, can_peak, fmax(r.from, r.to), 1)};
    s.rise = cw_quickest_change(r.rates, r.effort, s.speed - r.from);
    s.fall = cw_quickest_change(r.rates, r.effort, s.speed - r.to);
    const double changing = run_up(&r, r.from, s.speed) + run_up(&r, r.to, s.speed);
    s.cruise = (r.length - changing) / s.speed;
    if (s.cruise < r.rates->briefest && changing > 0) {
        /* Too brief to be a segment: the changes take it up. */
        s.rise.seconds *= r.length / changing;
        s.fall.seconds *= r.length / changing;
        s.cruise = 0;
    }
    return s;
}
