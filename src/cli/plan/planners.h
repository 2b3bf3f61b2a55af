/* Planners on the command line: listing them, and setting their parameters. */
#ifndef CW_CLI_PLAN_PLANNERS_H
#define CW_CLI_PLAN_PLANNERS_H

#include "cli/options.h"
#include "cli/report.h"

#include <clearway/planner.h>

/* Prints `only`, or every built-in if that is NULL, or adds them to `json` if that is not NULL. */
void cli_list_planners(const cw_planner_def *only, json_t *json);

/* Reads NAME=VALUE. The name in *out is the planner's own string. */
cw_status cli_read_parameter(const cw_planner_def *planner, const char *text,
                             cw_plan_parameter *out, cw_error *error);

#endif
