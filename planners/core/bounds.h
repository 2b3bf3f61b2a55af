/* The bounds of a search's space, where the robot has none of its own. */
#ifndef CW_PLANNERS_CORE_BOUNDS_H
#define CW_PLANNERS_CORE_BOUNDS_H

#include "planners/core/search.h"

/* Makes the space anew, to hold the start, the request's goal states and the goals found so far.
 * Returns false if the search has failed. */
bool cw_search_set_bounds(cw_search *search);

#endif
