/* Follows a trajectory as a controller does, with quintics that share no code with the library. */
#ifndef TESTS_PLANNERS_TIMING_FOLLOW_H
#define TESTS_PLANNERS_TIMING_FOLLOW_H

#include "support/runner.h"

enum {
    DOF = 3
};

/* For each of velocity, acceleration and jerk, a limit for each joint; 0 is none. */
typedef struct rate_limits {
    double most[3][DOF];
} rate_limits;

cw_trajectory_def points_of(const cw_trajectory *trajectory);

double duration_of(const cw_trajectory *trajectory);

/* A derivative of a joint, from 0 to 3, at a share of the way through a segment. */
double follow(const cw_trajectory_def *def, size_t segment, size_t joint, int derivative,
              double share);

/* Fails unless it runs from rest to rest, at whole nanoseconds, within the limits. */
void assert_runs_within(const cw_trajectory *trajectory, const rate_limits *limits);

#endif
