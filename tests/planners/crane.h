/* A problem for the planners: an arm must fold to swing past either of two sheets. Its joints are
 * "turn" (continuous), "slide" (prismatic, 0 to 0.3) and "bend" (revolute, -2.5 to 2.5). */
#ifndef TESTS_PLANNERS_CRANE_H
#define TESTS_PLANNERS_CRANE_H

#include "support/runner.h"

CW_BEGIN_DECLS

/* Both ends are stretched out, with the slide at its limit. */
extern const double crane_start[3];
extern const double crane_goal[3];

cw_checker *crane_checker(void);

/* Fails unless the path joins the ends within the limits, and the oracle finds it clear. */
void assert_crane_path(const double *states, size_t count);

CW_END_DECLS

#endif
