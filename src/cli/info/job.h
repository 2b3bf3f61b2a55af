/* What clearway info finds, and its two forms: JSON, and text that is printed from that. */
#ifndef CW_CLI_INFO_JOB_H
#define CW_CLI_INFO_JOB_H

#include "cli/setup.h"

#include <clearway/link_pairs.h>

typedef struct info_job {
    cli_setup given;    /* the robot as the options give it */
    cli_setup written;  /* the same, with the SRDF once that is written */
    cli_setup *setup;   /* the later of those two that is loaded */
    const char *output; /* NULL without --write-srdf */
    cw_robot *bare;     /* the URDF without an SRDF */
    cw_link_pairs *pairs;
    double state[CW_MAX_JOINTS];      /* at which pairs touch */
    double best_state[CW_MAX_JOINTS]; /* a free one, or that with the fewest pairs touching */
    bool is_free;
    cw_link_pairs *best_pairs; /* in that state, unless it is free */
} info_job;

void info_describe(const info_job *job, json_t *json);

void info_print(const json_t *json);

#endif
