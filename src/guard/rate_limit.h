/* Following a command within an arm's limits. Time is counted in ticks, so a velocity is a first
 * difference of setpoints, an acceleration a second, and a jerk a third. */
#ifndef CW_GUARD_RATE_LIMIT_H
#define CW_GUARD_RATE_LIMIT_H

#include <clearway/arm.h>

/* A share of a limit by which rounding may take a difference past it. */
#define CW_RATE_ROUNDING 1e-9

/* Where there is no limit, it is infinite; but each acceleration has one. */
typedef struct cw_tick_limits {
    size_t dof;
    double lower[CW_MAX_JOINTS], upper[CW_MAX_JOINTS];
    double velocity[CW_MAX_JOINTS], acceleration[CW_MAX_JOINTS], jerk[CW_MAX_JOINTS];
    double ramp; /* the most ticks that a joint takes to lose its greatest acceleration */
} cw_tick_limits;

/* The latest of a series of setpoints, or of commands. */
typedef struct cw_setpoint {
    double position[CW_MAX_JOINTS], velocity[CW_MAX_JOINTS], acceleration[CW_MAX_JOINTS];
} cw_setpoint;

/* The greatest share of its limit that any value has. */
double cw_share_of(size_t dof, const double *values, const double *limits);

void cw_setpoint_rest(cw_setpoint *setpoint, size_t dof, const double *position);

/* Writes what follows `last` if the next position is this. `next` may be `last`. */
void cw_setpoint_advance(const cw_setpoint *last, size_t dof, const double *position,
                         cw_setpoint *next);

/* Takes a command into its series. A jump that no arm could follow says nothing of where the next
 * will be, so it leaves no velocity or acceleration. */
void cw_note_command(const cw_tick_limits *limits, const double *position, cw_setpoint *command);

/* Writes the next position after `last` on the way to the command. Returns whether it is the
 * command's own. */
bool cw_follow_command(const cw_tick_limits *limits, const cw_setpoint *last,
                       const cw_setpoint *command, double *position);

#endif
