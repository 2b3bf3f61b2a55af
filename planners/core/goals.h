/* The states that a search may end at: the request's own, and solutions for its poses. */
#ifndef CW_PLANNERS_CORE_GOALS_H
#define CW_PLANNERS_CORE_GOALS_H

#include "planners/core/states.h"

#include <clearway/plugin.h>

/* Starts as zeros. */
typedef struct cw_goals {
    /* A free state each, the nearest to the start first. After it come its distance, and the index
     * of the request's goal that it meets, as in cw_plan_info.goal. */
    cw_states rows;
    size_t chosen;           /* the row that cw_search_goal gives; where the path ends, if any */
    struct cw_ik_solver *ik; /* NULL without poses */
    unsigned stage;          /* how often it has been asked for more */
    bool some_wait;          /* solutions are left out of the rows until the next stage */
    bool planner_sees_all;   /* it has asked for their number */
} cw_goals;

static inline size_t cw_goal_state_count(const cw_plan_request *request)
{
    return request->goal ? request->goal_count + (request->goal_count == 0) : 0;
}

static inline double cw_goal_distance(const cw_goals *goals, size_t row)
{
    return cw_states_at(&goals->rows, row)[goals->rows.dof - 2];
}

static inline size_t cw_goal_index(const cw_goals *goals, size_t row)
{
    return (size_t)cw_states_at(&goals->rows, row)[goals->rows.dof - 1];
}

/* Finds the first goals. Without any it returns false, and sets the search's outcome, and
 * `obstruction` if that is why. */
bool cw_goals_find(cw_search *search, cw_result *obstruction);

/* Seeks more solutions for the poses, for twice as long as before. They may displace old ones. */
void cw_goals_find_more(cw_search *search);

void cw_goals_free(cw_goals *goals);

#endif
