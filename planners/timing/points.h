/* A trajectory's points, as they are gathered. */
#ifndef CW_PLANNERS_TIMING_POINTS_H
#define CW_PLANNERS_TIMING_POINTS_H

#include "planners/core/states.h"

#include <clearway/trajectory.h>

typedef struct cw_points {
    cw_states times, positions, velocities, accelerations;
    double nanoseconds; /* the clock, which is whole */
    size_t last_stop;
    bool out_of_memory;
} cw_points;

/* None yet, with the clock at `nanoseconds`. */
cw_points cw_points_begin(size_t dof, double nanoseconds);

/* Moves the clock on by about `seconds`, and returns the new time. */
double cw_points_tick(cw_points *p, double seconds);

void cw_points_append(cw_points *p, double time, const double *position, const double *velocity,
                      const double *acceleration);

/* Makes the trajectory, and frees the points. Fails with CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
cw_status cw_points_finish(cw_points *p, cw_robot *robot, cw_trajectory **out, cw_error *error);

/* The whole nanosecond at which a trajectory from `start` begins, `pause` seconds after another.
 * Fails with CW_ERROR_ARGUMENT unless that one ends there, at rest. */
cw_status cw_points_time_after(const cw_trajectory *before, const cw_robot *robot,
                               const double *start, double pause, double *nanoseconds,
                               cw_error *error);

/* The points of two such trajectories, unchanged, as one. Fails as cw_points_finish does. */
cw_status cw_points_join(const cw_trajectory *before, const cw_trajectory *next,
                         cw_trajectory **out, cw_error *error);

#endif
