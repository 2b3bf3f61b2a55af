/* RRT-Connect, for planners that begin from a first path. */
#ifndef CW_PLANNERS_RRT_RRT_CONNECT_H
#define CW_PLANNERS_RRT_RRT_CONNECT_H

#include "planners/core/search.h"

/* Sets the search's path, if it finds one, and returns the samples that it used. The search's
 * planner must declare CW_TREE_PARAMETERS. */
uint64_t cw_connect_ends(cw_search *search);

#endif
