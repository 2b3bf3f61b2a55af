/* From a caller's states to the kernels' floats, and back. */
#ifndef CW_GUESS_STATES_H
#define CW_GUESS_STATES_H

#include "guess/job.h"

#include <clearway/guess.h>

/* Validates `count` packed states. Continuous joints are taken within half a turn of `near`, unless
 * that is NULL. */
cw_status cw_guess_narrow(const cw_robot *robot, const double *states, size_t count,
                          const double *near, float *out, cw_error *error);

/* `start` and `goal` take the place of the first and the last state. */
cw_status cw_guess_widen(const cw_robot *robot, const cw_guess_outcome *outcome,
                         const float *states, const double *start, const double *goal,
                         cw_guessed_path *out, cw_error *error);

#endif
