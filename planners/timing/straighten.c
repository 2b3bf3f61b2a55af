/* Shortening a route in time. A leg lasts as long as its slowest joint needs, and planners shorten
 * paths by other measures: so a joint may dawdle on one leg and hold up the next. */
#include "planners/timing/route.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LEGS = 8 /* of a stretch that is changed at once */
};

typedef struct stretch {
    size_t legs;
    double states[(MOST_LEGS + 1) * CW_MAX_JOINTS];
} stretch;

static double cruise(const cw_rates *rates, const double *states, size_t legs)
{
    double seconds = 0;
    for (size_t i = 0; i < legs; i++)
        seconds += cw_rates_cruise(rates, states + i * rates->dof, states + (i + 1) * rates->dof);
    return seconds;
}

/* Makes one joint move steadily, in the time that the others take. */
static void spread_joint(const cw_rates *rates, stretch *s, size_t joint)
{
    const size_t dof = rates->dof;
    const double from = s->states[joint], to = s->states[s->legs * dof + joint];
    double reached[MOST_LEGS + 1] = {0};
    for (size_t i = 1; i <= s->legs; i++) {
        s->states[i * dof + joint] = from;
        reached[i] = reached[i - 1] + cruise(rates, s->states + (i - 1) * dof, 1);
    }
    for (size_t i = 1; i < s->legs && reached[s->legs] > 0; i++)
        s->states[i * dof + joint] = from + (to - from) * reached[i] / reached[s->legs];
    s->states[s->legs * dof + joint] = to;
}

/* Begins with the last joint: those near the tip move the arm least, so are the likeliest to have
 * room. */
static void straighten(cw_route *route, cw_room *room, size_t first, size_t legs)
{
    const double worthwhile = 0.99; /* of the time before */
    int refusals_left = 2;
    double *old = cw_states_at(&route->states, first);
    const size_t size = (legs + 1) * route->states.dof * sizeof *old;
    stretch s;
    s.legs = legs;
    for (size_t joint = route->states.dof; joint-- > 0 && refusals_left > 0;) {
        memcpy(s.states, old, size);
        spread_joint(route->rates, &s, joint);
        if (cruise(route->rates, s.states, legs) >= worthwhile * cruise(route->rates, old, legs))
            continue;
        if (cw_room_allows(room, (cw_curve){s.states, legs, 1}, (cw_curve){old, legs, 1}))
            memcpy(old, s.states, size);
        else
            refusals_left--;
    }
}

void cw_route_straighten(cw_route *route, cw_room *room)
{
    const size_t legs = route->states.count - 1;
    size_t first = 0;
    for (; first + MOST_LEGS < legs; first += MOST_LEGS / 2)
        straighten(route, room, first, MOST_LEGS);
    if (legs - first > 1)
        straighten(route, room, first, legs - first);
}
