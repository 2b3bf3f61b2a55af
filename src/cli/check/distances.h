/* clearway check --distances: the nearest pairs at each row of a path, or point of a trajectory. */
#ifndef CW_CLI_CHECK_DISTANCES_H
#define CW_CLI_CHECK_DISTANCES_H

#include "cli/check/job.h"

/* Gives them in `json`, or as text if that is NULL. */
cw_status check_report_distances(const check_job *job, json_t *json, cw_error *error);

#endif
