/* Timing a path and writing the trajectory, for `time` and `plan --limits`. */
#ifndef CW_CLI_TIMING_H
#define CW_CLI_TIMING_H

#include "cli/setup.h"

#include <clearway/timing.h>

extern const cli_option cli_timing_options[];

/* Start it as {0}, and close it whatever has failed. */
typedef struct cli_timing {
    const char *output;
    cw_timing_request request;
    bool speed_given;
    cw_result result;
    cw_trajectory *trajectory; /* NULL unless one was proved and written */
    double seconds;
    double clearance;
} cli_timing;

/* Reads its options and --no-simplify, and refuses an output that cannot hold times. */
cw_status cli_timing_read(cli_timing *timing, const cli_arguments *arguments, cw_error *error);

/* Once the scene is loaded: refuses a robot whose path cannot be timed, before any work. Without
 * --speed, takes the scaling factors of the request or of the limits file. */
cw_status cli_timing_prepare(cli_timing *timing, cli_setup *setup, cw_error *error);

/* Times the path and, if that gives a trajectory, writes it. */
cw_status cli_timing_run(cli_timing *timing, cli_setup *setup, const double *states, size_t count,
                         cw_error *error);

/* Of a trajectory that was written. The text is the rest of a sentence, without a newline. */
void cli_timing_print(const cli_timing *timing, const cli_setup *setup, FILE *stream);
void cli_timing_report(const cli_timing *timing, const cli_setup *setup, json_t *json);

void cli_timing_close(cli_timing *timing);

#endif
