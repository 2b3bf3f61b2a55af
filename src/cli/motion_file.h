/* A command's file of motion: the rows of a path, or a trajectory. */
#ifndef CW_CLI_MOTION_FILE_H
#define CW_CLI_MOTION_FILE_H

#include "cli/setup.h"

#define CLI_START_OPTION                                                                           \
    {                                                                                              \
        "start", "\"STATE\"", "where the robot rests when a trajectory is sent", 0                 \
    }

/* Start it as {0}, and close it whatever has failed. Once it is loaded, just one of `rows` and
 * `trajectory` is set. */
typedef struct cli_motion {
    const char *name;
    cw_motion_file *file;
    cw_rows *rows; /* a path's states; they are the file's */
    cw_trajectory *trajectory;
} cli_motion;

/* After cli_setup_read: reads the file `name`, which may be "-", and loads the scene with the robot
 * that the file asks for. `start` is the value of --start, or NULL. What a trajectory leaves open
 * joins the assumptions. */
cw_status cli_motion_load(cli_motion *motion, cli_setup *setup, const char *name, const char *start,
                          cw_error *error);

/* Its two halves, for a command that has work to do between them: before cli_setup_load, when a
 * table's `rows` are set but are not yet states, and after it. */
cw_status cli_motion_open(cli_motion *motion, cli_setup *setup, const char *name, cw_error *error);
cw_status cli_motion_read(cli_motion *motion, cli_setup *setup, const char *start, cw_error *error);

/* After cli_setup_load: the last state of a path or a trajectory. */
cw_status cli_read_last_state(cli_setup *setup, cw_motion_file *file, double state[CW_MAX_JOINTS],
                              cw_error *error);

/* The file's line for a row or a point; 0 for a start that comes before a trajectory's points. */
size_t cli_motion_line(const cli_motion *motion, size_t point);

/* Adds to the assumptions which of the robot's limits on velocity, acceleration and jerk are not
 * known. cli_motion_read does so for a trajectory. */
cw_status cli_note_unknown_limits(cli_setup *setup, cw_error *error);

void cli_motion_close(cli_motion *motion);

#endif
