/* What the parts of `clearway plan` share. */
#ifndef CW_CLI_PLAN_JOB_H
#define CW_CLI_PLAN_JOB_H

#include "cli/constraints.h"
#include "cli/plan/goals.h"
#include "cli/timing.h"

#include <clearway/roadmap.h>

typedef struct plan_job {
    cli_setup setup;
    const char *output;
    const char *proof_file; /* NULL without --proof */
    bool to_stdout;
    cw_motion_file *before; /* in place of `start`, the motion that ends there; or NULL */
    double end_of_before[CW_MAX_JOINTS];
    cw_rows *start; /* these three are NULL unless their options are given */
    cw_rows *goal;
    cw_rows *volume;
    cli_goal_poses goal_poses;
    double *goals_within_limits; /* NULL unless a request has several goal states */
    cli_constraints constraints;
    cw_planner *planner;
    const char *roadmap_file; /* NULL without --roadmap, as is the next */
    cw_roadmap *roadmap;
    cw_plan_parameter parameters[CLI_MOST_REPEATS + 1];
    cw_plan_request request;
    cw_plan *plan; /* NULL if an end is outside the joint limits */
    cw_plan_info info;
    cw_result obstruction;
    bool timed; /* the output is a trajectory */
    cli_timing timing;
    double clearance; /* of an arm's path, if that is the output */
} plan_job;

/* Prints how the plan went, and puts it in `json` if that is not NULL. */
void plan_report(const plan_job *job, json_t *json);

#endif
