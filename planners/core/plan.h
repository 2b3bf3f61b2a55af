#ifndef CW_PLANNERS_CORE_PLAN_H
#define CW_PLANNERS_CORE_PLAN_H

#include <clearway/plugin.h>
#include <clearway/roadmap.h>

/* Validates a request of full size, runs the planner, and proves its path. A PRM works on
 * `roadmap`, unless that is NULL. *out is written only on success. */
cw_status cw_plan_run(cw_checker *checker, const cw_planner_def *planner, cw_roadmap *roadmap,
                      const cw_plan_request *request, cw_plan **out, cw_error *error);

#endif
