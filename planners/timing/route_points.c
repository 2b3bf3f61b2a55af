/* From a timed route to a trajectory's points.
 *
 * Times are rounded to nanoseconds first, and positions then follow from the velocities, so that
 * each segment is the polynomial that was meant, however brief. The few nanoradians by which this
 * misses a stop are spread smoothly over the whole run from the stop before. */
#include "planners/timing/route.h"

#include <math.h>
#include <string.h>

static const double at_rest[CW_MAX_JOINTS];

static double *last_of(const cw_states *states)
{
    return cw_states_at(states, states->count - 1);
}

/* Adds a segment whose velocity is the cubic between its ends. */
static void advance(cw_points *p, double time, const double *velocity, const double *acceleration)
{
    if (p->out_of_memory)
        return;
    const double h = time - *last_of(&p->times), *q = last_of(&p->positions);
    const double *v = last_of(&p->velocities), *a = last_of(&p->accelerations);
    double position[CW_MAX_JOINTS];
    for (size_t i = 0; i < p->positions.dof; i++)
        position[i] = q[i] + h * ((v[i] + velocity[i]) / 2 + h * (a[i] - acceleration[i]) / 12);
    cw_points_append(p, time, position, velocity, acceleration);
}

/* Adds the two points between which the acceleration holds, and returns the time of the end. */
static double add_ramps(cw_points *p, cw_change change, const double *to)
{
    const double start = *last_of(&p->times), risen = cw_points_tick(p, change.ramp);
    const double falls = cw_points_tick(p, change.seconds - 2 * change.ramp),
                 end = cw_points_tick(p, change.ramp);
    const double *from = last_of(&p->velocities);
    double acceleration[CW_MAX_JOINTS] = {0};
    double first[CW_MAX_JOINTS] = {0}, second[CW_MAX_JOINTS] = {0};
    for (size_t i = 0; i < p->positions.dof; i++) {
        acceleration[i] = 2 * (to[i] - from[i]) / ((end - start) + (falls - risen));
        first[i] = from[i] + acceleration[i] * (risen - start) / 2;
        second[i] = to[i] - acceleration[i] * (end - falls) / 2;
    }
    advance(p, risen, first, acceleration);
    advance(p, falls, second, acceleration);
    return end;
}

/* Changes the velocity to a share of `full`. */
static void add_change(cw_points *p, cw_change change, const double *full, double share)
{
    if (change.seconds == 0 || p->out_of_memory)
        return;
    double velocity[CW_MAX_JOINTS] = {0};
    for (size_t i = 0; share > 0 && i < p->positions.dof; i++)
        velocity[i] = share * full[i];
    const double end =
        change.ramp > 0 ? add_ramps(p, change, velocity) : cw_points_tick(p, change.seconds);
    advance(p, end, velocity, at_rest);
}

/* Bends the run since the last stop by a quintic, so that it ends exactly at `state`. */
static void stop_at(cw_points *p, const double *state)
{
    const size_t dof = p->positions.dof, last = p->times.count - 1;
    const double start = p->times.values[p->last_stop], span = p->times.values[last] - start;
    double *end = last_of(&p->positions);
    for (size_t row = p->last_stop + 1; row < last; row++) {
        const double s = (p->times.values[row] - start) / span, r = 1 - s;
        for (size_t i = 0; i < dof; i++) {
            const double miss = state[i] - end[i];
            cw_states_at(&p->positions, row)[i] += miss * s * s * s * (10 - 15 * s + 6 * s * s);
            cw_states_at(&p->velocities, row)[i] += miss * 30 * s * s * r * r / span;
            cw_states_at(&p->accelerations, row)[i] += miss * 60 * s * r * (r - s) / (span * span);
        }
    }
    memcpy(end, state, dof * sizeof *end);
    p->last_stop = last;
}

/* Adds the blend before a leg, if it has one, and the leg. */
static void add_leg(cw_points *p, const cw_route *route, size_t corner)
{
    const cw_corner *at = &route->corners[corner];
    const cw_straight straight = cw_route_straight(route, corner);
    double full[CW_MAX_JOINTS];
    (void)cw_route_velocity(route, corner, full);
    if (at->width > 0)
        add_change(p, (cw_change){2 * at->width / at->speed, 0}, full, at->speed);
    add_change(p, straight.rise, full, straight.speed);
    add_change(p, (cw_change){straight.cruise, 0}, full, straight.speed);
    add_change(p, straight.fall, full, at[1].speed);
    if (at[1].width == 0 && !p->out_of_memory)
        stop_at(p, cw_states_at(&route->states, corner + 1));
}

void cw_route_add_points(const cw_route *route, cw_points *p)
{
    cw_points_append(p, cw_points_tick(p, 0), route->states.values, at_rest, at_rest);
    for (size_t i = 0; i + 1 < route->states.count; i++)
        add_leg(p, route, i);
}
