/* RRT-Connect, for planners that begin from a first path. */
#ifndef CW_PLANNERS_RRT_RRT_CONNECT_H
#define CW_PLANNERS_RRT_RRT_CONNECT_H

#include "planners/core/search.h"
#include "planners/rrt/tree.h"

/* The first tree's root is the start, and each goal is a root of the second. False if the search
 * has failed. Free them either way. */
bool cw_trees_plant(cw_tree trees[2], cw_search *search);

/* Gives the search its path. `met` is a node of each tree, with one state that is not the start. */
void cw_trees_answer(const cw_tree trees[2], const uint32_t met[2]);

/* Sets the search's path, if it finds one, and returns the samples that it used. The search's
 * planner must declare CW_TREE_PARAMETERS. */
uint64_t cw_connect_ends(cw_search *search);

#endif
