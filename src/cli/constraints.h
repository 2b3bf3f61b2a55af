/* What a link keeps to while the arm moves: the options of `plan` and `time`, and their reports. */
#ifndef CW_CLI_CONSTRAINTS_H
#define CW_CLI_CONSTRAINTS_H

#include "cli/setup.h"

#include <clearway/planner.h>

extern const cli_option cli_constraint_options[];

typedef struct cli_constraints {
    cw_constraint items[CW_MAX_CONSTRAINTS + 1]; /* their links' names are the robot's */
    size_t count;
    bool linear;
    cw_constraint line; /* its link, which may be NULL, its distance and its angle */
} cli_constraints;

/* Once the scene is loaded: takes its request's constraints, and adds those of the options. */
cw_status cli_constraints_read(cli_constraints *constraints, const cli_arguments *arguments,
                               cli_setup *setup, cw_error *error);

/* With --linear, adds the line between two states to the items. */
cw_status cli_constraints_add_line(cli_constraints *constraints, const cw_robot *arm,
                                   const double *from, const double *to, cw_error *error);

/* Says what is proved of each: in `json` or, if that is NULL, in a line on `stream`. */
void cli_constraints_report(const cw_constraint *items, size_t count, FILE *stream, json_t *json);

#endif
