/* The least clearance of the path or trajectory that a command has made for an arm. */
#ifndef CW_CLI_LEAST_CLEARANCE_H
#define CW_CLI_LEAST_CLEARANCE_H

#include "cli/setup.h"

/* No more than this is measured, which keeps it quick. */
double cli_clearance_limit(const cli_setup *setup);

/* Of `count` >= 2 packed states. */
cw_status cli_clearance_of_path(const cli_setup *setup, const double *states, size_t count,
                                double *clearance, cw_error *error);

/* Prints a clause that goes on from a sentence. */
void cli_clearance_print(const cli_setup *setup, double clearance, FILE *stream);

void cli_clearance_report(const cli_setup *setup, double clearance, json_t *json);

#endif
