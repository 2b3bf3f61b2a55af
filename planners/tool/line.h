/* Straight moves of a tool: see `linear` in cw_plan_request. */
#ifndef CW_PLANNERS_TOOL_LINE_H
#define CW_PLANNERS_TOOL_LINE_H

#include "planners/core/search.h"

/* For a request that is otherwise valid. */
cw_status cw_line_validate(const cw_robot *robot, const cw_plan_request *request, cw_error *error);

/* Tries the goals in their order, from a free start, and returns whether the search has a proved
 * path; `line` is then the one that it keeps to. If not, the search's outcome and `obstruction` are
 * those of the move that got furthest. */
bool cw_line_plan(cw_search *search, cw_constraint *line, cw_result *obstruction);

#endif
