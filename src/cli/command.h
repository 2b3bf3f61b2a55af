/* A command of the program. To add one, define it in a file of its own and list it in main.c. */
#ifndef CW_CLI_COMMAND_H
#define CW_CLI_COMMAND_H

#include "cli/options.h"
#include "cli/report.h"

typedef struct cli_command {
    const char *name;
    const char *summary;     /* one line, for the program's help */
    const char *description; /* the command's help, before its options */
    cli_syntax syntax;
    /* Whatever it has put in `report` counts only if it returns CW_OK. */
    cw_status (*run)(cli_arguments *arguments, cli_report *report, cw_error *error);
} cli_command;

extern const cli_command cli_bench_command;
extern const cli_command cli_check_command;
extern const cli_command cli_info_command;
extern const cli_command cli_map_command;
extern const cli_command cli_plan_command;
extern const cli_command cli_time_command;
extern const cli_command cli_verify_command;
extern const cli_command cli_view_command;

#endif
