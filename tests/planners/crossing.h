/* A problem for the planners: a rod must pass a wall at x = 0 through a gap. */
#ifndef TESTS_PLANNERS_CROSSING_H
#define TESTS_PLANNERS_CROSSING_H

#include "support/runner.h"

#include <clearway/planner.h>

typedef struct answer {
    cw_plan *plan;
    cw_plan_info info;
    const double *states;
} answer;

/* The rod is 1.2 long. */
cw_checker *rod_and_wall(cw_motion motion, double gap, double margin, uint32_t threads);

/* A request with no time limit, in a volume that leaves no way round the wall. */
cw_plan_request crossing(cw_motion motion);

/* Plans, and fails unless it has that outcome. The caller destroys the plan. */
answer expect(cw_plan_outcome outcome, cw_checker *checker, const cw_plan_request *request);

/* Fails unless the oracle finds the path clear of the latest wall, and it stays in the volume. */
void assert_clear(const answer *got, cw_motion motion, size_t dof, double margin);

#endif
