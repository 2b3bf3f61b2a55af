/* The parts of clearway bench: what a problem file asks for, the runs, and the log. */
#ifndef CW_CLI_BENCH_BENCH_H
#define CW_CLI_BENCH_BENCH_H

#include "cli/setup.h"

#include <clearway/planner.h>

#include <limits.h>
#include <time.h>

enum {
    BENCH_MOST_RUNS = 1000000
};

typedef struct bench_run {
    uint64_t seed;
    cw_plan_info info;
    double length;    /* by OMPL's metric, so that its logs can stand beside ours */
    double megabytes; /* the most that the process grew by */
} bench_run;

/* One planner with its parameters. A problem file may ask for several of a kind. */
typedef struct bench_instance {
    const cw_planner_def *planner;
    char label[NAME_MAX + 1];
    cw_plan_parameter *parameters; /* all of the planner's, in its order */
    bench_run *runs;
    size_t finished;
} bench_instance;

typedef enum bench_saving {
    BENCH_SAVE_NONE,
    BENCH_SAVE_ALL,
    BENCH_SAVE_SHORTEST
} bench_saving;

/* Strings are borrowed from the scene and the arguments. */
typedef struct bench {
    cli_setup setup;
    cw_plan_request request; /* what all runs share; the seed is that of the first */
    uint64_t run_count;
    double megabyte_limit;
    bench_saving saving;
    bool uniform;       /* the file asks for no sampling of narrow passages */
    const char *folder; /* the file's `output`, or NULL */
    bench_instance *instances;
    size_t instance_count;
    json_t *ignored; /* a message for each thing that was asked for and is not done */

    char log[PATH_MAX];
    char path_stem[PATH_MAX]; /* how the names of saved paths begin */
    time_t began;
    double seconds;
    int signal; /* that stopped the runs, or 0 */
} bench;

/* Reads the loaded scene's settings into `job`, and warns of each that cannot be followed. */
cw_status bench_configure(bench *job, cw_error *error);

/* Does the runs and saves their paths. Those that finished stay, also after a failure. From here
 * on, SIGINT and SIGTERM only ask to stop. */
cw_status bench_run_all(bench *job, cw_error *error);

/* Replaces the log, whole or not at all. */
cw_status bench_write_log(const bench *job, cw_error *error);

/* Copies `text` with '_' for all that is not safe in a file name or as one word of a log. */
void bench_word(const char *text, char word[NAME_MAX + 1]);

#endif
