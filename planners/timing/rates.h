/* The joints' limits, and how long they make a change of velocity last. */
#ifndef CW_PLANNERS_TIMING_RATES_H
#define CW_PLANNERS_TIMING_RATES_H

#include <clearway/arm.h>

/* The limits to work to: a little within the robot's, to leave room for rounding. */
typedef struct cw_rates {
    size_t dof;
    double velocity[CW_MAX_JOINTS];
    double acceleration[CW_MAX_JOINTS];
    double jerk[CW_MAX_JOINTS]; /* may be infinite */
    double briefest;            /* seconds that any segment lasts, at least */
    double gentlest;            /* seconds, at least, in which an acceleration builds up */
} cw_rates;

/* What a given change of velocity asks of the joints: the seconds that it takes at their greatest
 * acceleration, and the square seconds at their greatest jerk. Both scale with the change. */
typedef struct cw_effort {
    double acceleration, jerk;
} cw_effort;

/* A change of velocity. With no `ramp`, the acceleration is one arch of a parabola. Otherwise it
 * rises for that many seconds, holds, and falls as it rose. */
typedef struct cw_change {
    double seconds, ramp;
} cw_change;

/* For a robot that cw_timing_validate_robot accepts. Velocities scale with `speed`, accelerations
 * with the square of `pace` and jerks with its cube. No joint's value is larger than `extent`. */
void cw_rates_read(cw_rates *rates, const cw_robot *robot, double speed, double pace,
                   double extent);

/* The seconds that a straight motion takes at full speed. */
double cw_rates_cruise(const cw_rates *rates, const double *from, const double *to);

/* Of the change between two velocities. A NULL `from` is rest. */
cw_effort cw_rates_effort(const cw_rates *rates, const double *from, const double *to);

/* The seconds of the briefest arch that makes a change. */
double cw_arch_seconds(cw_effort effort);

/* The greatest share of a change that an arch of `seconds` / share can make. */
double cw_arch_share(cw_effort effort, double seconds);

/* The quickest way to make a share of a change. It never takes longer for a smaller share. */
cw_change cw_quickest_change(const cw_rates *rates, cw_effort effort, double share);

#endif
