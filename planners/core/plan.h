#ifndef CW_PLANNERS_CORE_PLAN_H
#define CW_PLANNERS_CORE_PLAN_H

#include "planners/core/figures.h"
#include "planners/core/states.h"

#include <clearway/plugin.h>
#include <clearway/roadmap.h>

struct cw_plan {
    cw_plan_info info;
    cw_result obstruction;
    cw_states path;
    cw_figures figures;
    cw_constraint *constraints; /* it owns the names of their links */
    size_t constraint_count;
};

cw_status cw_plan_validate(const cw_robot *robot, const cw_planner_def *planner,
                           const cw_plan_request *request, cw_error *error);

/* Validates a request of full size, runs the planner, and proves its path. A PRM works on
 * `roadmap`, unless that is NULL. *out is written only on success. */
cw_status cw_plan_run(cw_checker *checker, const cw_planner_def *planner, cw_roadmap *roadmap,
                      const cw_plan_request *request, cw_plan **out, cw_error *error);

#endif
