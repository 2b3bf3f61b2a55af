/* The things that move beside the robot in clearway check, and what is said of them. */
#ifndef CW_CLI_CHECK_MOVERS_H
#define CW_CLI_CHECK_MOVERS_H

#include "cli/check/mover.h"

extern const cli_option check_mover_options[];

/* Start it as {0}, and close it whatever has failed. */
typedef struct check_movers {
    size_t count;
    check_mover each[CLI_MOST_REPEATS];
    cw_mover defs[CLI_MOST_REPEATS];
    const char *names[CLI_MOST_REPEATS];
    uint32_t met; /* the one that the result tells of, or CW_NO_INDEX */
} check_movers;

/* After cli_setup_read: reads the options, and lets --allow name the movers. */
cw_status check_movers_read(check_movers *movers, cli_setup *setup, const cli_arguments *arguments,
                            cw_error *error);

/* After the scene is loaded: reads their files, and adds to the assumptions. `trajectory` is the
 * robot's, or NULL for a path. */
cw_status check_movers_load(check_movers *movers, cli_setup *setup, const cw_trajectory *trajectory,
                            cw_error *error);

/* Whether a result of cw_check_among_movers is a contact with one of them. */
bool check_movers_block(const check_movers *movers, const cw_result *result);

/* For such a result: as cli_witness_print_timed and cli_witness_json. */
void check_movers_print(const check_movers *movers, const cw_checker *checker,
                        const cw_result *result);
json_t *check_movers_json(const check_movers *movers, const cw_checker *checker,
                          const cw_result *result);

void check_movers_close(check_movers *movers);

#endif
