/* One --moving or --other-arm: from the option's value to a robot and its trajectory. */
#ifndef CW_CLI_CHECK_MOVER_H
#define CW_CLI_CHECK_MOVER_H

#include "cli/setup.h"

#include <clearway/movers.h>

/* Start it as {0}, and close it whatever has failed. */
typedef struct check_mover {
    bool is_arm;
    const char *value; /* of its option */
    char *text;        /* a copy of that, cut into the next four */
    const char *name, *body, *track;
    const char *pose; /* NULL if there is none */
    cw_robot *robot;
    cw_trajectory *trajectory;
} check_mover;

/* Reads [NAME=]BODY:TRACK[@POSE], but none of its files. */
cw_status check_mover_parse(check_mover *mover, bool is_arm, const char *value, cw_error *error);

/* What follows "NAME:" in a setting, if that is this arm's name; or else NULL. */
const char *check_mover_setting(const check_mover *mover, const char *setting);

/* Reads its files, as the loaded scene's were read, and describes it in `def`. */
cw_status check_mover_load(check_mover *mover, const cli_setup *setup, cw_mover *def,
                           cw_error *error);

void check_mover_close(check_mover *mover);

#endif
