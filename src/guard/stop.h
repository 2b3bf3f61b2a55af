/* A stop within an arm's limits, as a series of setpoints. The acceleration first falls evenly to
 * zero: the ramp. The arm then brakes along a straight line in joint space. So however many ticks a
 * stop takes, one cubic and one line hold all its setpoints. Tick 0 is the setpoint that it starts
 * from, and tick -1 the one before. */
#ifndef CW_GUARD_STOP_H
#define CW_GUARD_STOP_H

#include "guard/rate_limit.h"
#include "motion/spline.h"

typedef struct cw_stop {
    cw_setpoint start;
    double ramp;       /* the tick at which the acceleration would be zero */
    double braking;    /* the last tick before braking */
    double hold, rise; /* the deceleration rises for `rise` ticks, and falls from `hold` on */
    double direction[CW_MAX_JOINTS]; /* the velocity at the end of the ramp */
    double origin[CW_MAX_JOINTS];    /* at the tick `braking` */
    double end[CW_MAX_JOINTS];
} cw_stop;

/* The motions that hold a stop's setpoints, and the arrays that they point to. */
typedef struct cw_stop_motions {
    size_t count;
    cw_segment_def defs[2]; /* the line, and any of the ramp before it */
    double first[CW_MAX_JOINTS], corner[CW_MAX_JOINTS], velocities[2 * CW_MAX_JOINTS];
} cw_stop_motions;

/* The ticks of a ramp that loses `share` times the limit on jerk. */
double cw_ramp_ticks(double share);

/* Makes the rest of a stop from its `start`. Returns whether it keeps to the limits on velocity,
 * and takes no joint farther past its others than it is at tick -1; otherwise `breach` says so. */
bool cw_stop_make(cw_stop *stop, const cw_tick_limits *limits, const cw_joint_limits *joints,
                  cw_result *breach);

void cw_stop_position(const cw_stop *stop, size_t dof, double tick, double *position);

/* From a tick to the end. Where a ramp's cubic spans several ticks, the lines between its setpoints
 * are within an eighth of the acceleration of it. */
void cw_stop_get_motions(const cw_stop *stop, size_t dof, double tick, cw_stop_motions *motions);

#endif
