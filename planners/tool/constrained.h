/* Searching and shortening within constraints, for a search that has a projection. A straight
 * motion of the joints soon leaves them, so motions are made of short steps, each moved back in. */
#ifndef CW_PLANNERS_TOOL_CONSTRAINED_H
#define CW_PLANNERS_TOOL_CONSTRAINED_H

#include "planners/core/search.h"

/* It stands in for RRT-Connect. */
extern const cw_planner_def cw_constrained_connect;

/* Makes the search's motions keep away from the constraints' edges, as far as its ends allow, which
 * leaves room to round their corners. */
void cw_constrained_set_reserve(cw_search *search);

/* Moves a state well into the constraints, if the search has any. False if it does not get in. */
bool cw_constrained_project(cw_search *search, double *state);

/* Replaces stretches of the search's path by shorter ones that `checker` proves. */
void cw_constrained_shortcut(cw_search *search, cw_checker *checker);

#endif
