/* From the command line to a scene and its checker: the one place where commands get them. */
#ifndef CW_CLI_SETUP_H
#define CW_CLI_SETUP_H

#include "cli/arm.h"
#include "cli/files.h"
#include "cli/options.h"
#include "cli/report.h"

#include <clearway/assumptions.h>
#include <clearway/io.h>

/* How a command's help explains SCENE. */
#define CLI_SCENE_HELP                                                                             \
    "SCENE is an OMPL.app problem file (PROBLEM.cfg), or --robot FILE --world FILE.\n"             \
    "An arm needs no world.\n"                                                                     \
    "A state is 'x y z qx qy qz qw', or 'x y yaw' for a planar robot, or an arm's\n"               \
    "moving joints in the URDF's order. Lengths are in the meshes' unit and angles\n"              \
    "in radians. A header names the columns, as in '# x y z' or '# pan (deg), lift\n"              \
    "(deg)'; in an option, write NAME=VALUE.\n"

extern const cli_option cli_scene_options[];
extern const cli_option cli_checker_options[];

/* Reads --backend and --threads. */
cw_status cli_read_backend(const cli_arguments *arguments, cw_backend *backend, uint32_t *threads,
                           cw_error *error);

enum {
    CLI_MOST_NOTES = 16
};

/* Start it as {0}, and close it whatever has failed. */
typedef struct cli_setup {
    cw_scene_def scene_def;
    cw_checker_def checker_def;
    bool motion_given;
    double map_time;
    const char *world_files[CLI_MOST_REPEATS];
    cli_arm arm;
    cw_motion_file *motion_file; /* borrowed, or NULL: its start may change the arm */

    cw_scene *scene;
    cw_scene_info info; /* its robot is the one that the options have made of the scene's */
    cw_checker *checker;
    cw_assumptions *assumptions;
    char *notes[CLI_MOST_NOTES]; /* what the command assumes, beyond what the checker does */
    size_t note_count;
    double load_seconds;
} cli_setup;

/* Reads both tables of options, and takes the problem file, if one is due, from the operands. */
cw_status cli_setup_read(cli_setup *setup, cli_arguments *arguments, cw_error *error);

/* Before loading: makes the robot planar if `rows`, which may be NULL, name x, y and yaw, and
 * nothing else says how it moves. */
void cli_setup_choose_motion(cli_setup *setup, const cw_rows *rows, size_t per_row);

/* Loads the scene and makes the checker. */
cw_status cli_setup_load(cli_setup *setup, cw_error *error);

/* cw_rows_to_states for the scene's robot. Tools order an arm's branches differently, so the order
 * in which unnamed columns were taken joins the assumptions, unless the arm is one chain. */
cw_status cli_setup_read_states(cli_setup *setup, cw_rows *rows, size_t per_row, cw_error *error);

/* Adds a sentence to the verdict's assumptions. */
cw_status cli_setup_note(cli_setup *setup, cw_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails if writing `file`, which messages call `what`, could replace a file of the loaded scene. */
cw_status cli_setup_protect(const cli_setup *setup, const char *file, const char *what,
                            cw_error *error);

/* Sets what every report on a scene has. Call it after the work, to name the back end that ran. */
void cli_setup_report(const cli_setup *setup, json_t *json);

/* Goes on with a sentence on what is proved, if the self-margin is not the margin. */
void cli_setup_print_self_margin(const cli_setup *setup, FILE *stream);

/* Prints the line that says what the verdict leaves out, if it leaves anything out. */
void cli_setup_print_assumptions(const cli_setup *setup, FILE *stream);

void cli_setup_close(cli_setup *setup);

#endif
