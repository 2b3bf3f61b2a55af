/* What to suggest for a start or a goal that is blocked. */
#ifndef CW_CLI_HINTS_H
#define CW_CLI_HINTS_H

#include "cli/setup.h"

#include <clearway/checker.h>

/* For the result of a state, the "start" or the "goal": suggests --rest if that would part the two
 * bodies, and with it each further --rest that the state needs. Failing that, it suggests --allow
 * for links that touch each other, or for one that never moves and touches an object. `state` is
 * NULL if it is not known. */
void cli_suggest(const cw_checker *checker, const cw_result *result, const double *state,
                 const char *where);

/* The same for the start, where the robot stands. So it also says what to do if a cloud may show
 * the robot itself, or if a map has not seen the space that it takes up. */
void cli_suggest_for_start(const cli_setup *setup, const cw_result *result, const double *state);

#endif
