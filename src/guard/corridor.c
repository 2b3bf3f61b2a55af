#include "guard/corridor.h"

#include <math.h>

static double dot(size_t dof, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < dof; i++)
        sum += a[i] * b[i];
    return sum;
}

static void subtract(size_t dof, const double *a, const double *b, double *difference)
{
    for (size_t i = 0; i < dof; i++)
        difference[i] = a[i] - b[i];
}

static double travel_between(const cw_corridor *corridor, const double *a, const double *b)
{
    double travel = 0;
    for (size_t i = 0; i < corridor->dof; i++)
        travel += fabs(a[i] - b[i]) * corridor->coordinates[i].lever;
    return travel;
}

/* The length along the corridor of a change of state. */
static double length_of(const cw_corridor *corridor, const double *change)
{
    const double *direction = corridor->direction;
    return dot(corridor->dof, change, direction) / dot(corridor->dof, direction, direction);
}

static double length_to(const cw_corridor *corridor, const double *state)
{
    double change[CW_MAX_JOINTS];
    subtract(corridor->dof, state, corridor->origin, change);
    return length_of(corridor, change);
}

bool cw_corridor_aim(cw_corridor *corridor, const double *from, const double *towards)
{
    const double travel = travel_between(corridor, from, towards);
    corridor->length = 0;
    if (!(travel > corridor->width))
        return false;
    for (size_t i = 0; i < corridor->dof; i++) {
        corridor->origin[i] = from[i];
        corridor->direction[i] = (towards[i] - from[i]) / travel;
    }
    return true;
}

void cw_corridor_point(const cw_corridor *corridor, double length, double *state)
{
    for (size_t i = 0; i < corridor->dof; i++)
        state[i] = corridor->origin[i] + length * corridor->direction[i];
}

bool cw_corridor_project(const cw_corridor *corridor, const cw_setpoint *last,
                         const cw_setpoint *command, cw_setpoint *along)
{
    const size_t dof = corridor->dof;
    double gap[CW_MAX_JOINTS] = {0};
    subtract(dof, command->position, last->position, gap);
    const double ahead = length_of(corridor, gap);
    if (!(ahead > 0 && 2 * ahead * dot(dof, gap, corridor->direction) > dot(dof, gap, gap)))
        return false;
    const double velocity = length_of(corridor, command->velocity);
    const double acceleration = length_of(corridor, command->acceleration);
    cw_corridor_point(corridor, length_to(corridor, command->position), along->position);
    for (size_t i = 0; i < dof; i++) {
        along->velocity[i] = velocity * corridor->direction[i];
        along->acceleration[i] = acceleration * corridor->direction[i];
    }
    return true;
}

static bool holds_state(const cw_corridor *corridor, const double *state)
{
    double nearest[CW_MAX_JOINTS];
    const double length = fmin(fmax(length_to(corridor, state), 0), corridor->length);
    cw_corridor_point(corridor, length, nearest);
    return travel_between(corridor, state, nearest) <= corridor->width;
}

/* It is convex, and after its ramp a stop is a line. */
bool cw_corridor_holds(const cw_corridor *corridor, const cw_stop *stop)
{
    double state[CW_MAX_JOINTS];
    for (int tick = -1; tick <= (int)stop->ramp; tick++) {
        cw_stop_position(stop, corridor->dof, tick, state);
        if (!holds_state(corridor, state))
            return false;
    }
    return holds_state(corridor, stop->end);
}
