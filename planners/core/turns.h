/* Running a planner for a set of goals, whether or not it knows of sets. */
#ifndef CW_PLANNERS_CORE_TURNS_H
#define CW_PLANNERS_CORE_TURNS_H

#include "planners/core/search.h"

/* Runs the search's planner until it has a path, gives up, or must stop. */
void cw_run_planner(cw_search *search);

#endif
