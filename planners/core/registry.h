/* The built-in planners, and what every planner's definition must satisfy. */
#ifndef CW_PLANNERS_CORE_REGISTRY_H
#define CW_PLANNERS_CORE_REGISTRY_H

#include <clearway/planner.h>

extern const cw_planner_def cw_rrt;
extern const cw_planner_def cw_rrt_connect;
extern const cw_planner_def cw_rrt_star;

/* NULL if the planner has none of that name. */
const cw_parameter_def *cw_planner_parameter(const cw_planner_def *planner, const char *name);

#endif
