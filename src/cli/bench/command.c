/* clearway bench: runs the planners of a problem file, and writes OMPL's benchmark log. */
#include "cli/command.h"
#include "base/output.h"
#include "cli/bench/bench.h"
#include "cli/witness.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    DEFAULT_RUN_COUNT = 10,
    DEFAULT_MEGABYTE_LIMIT = 4096
};

static const cli_option bench_options[] = {
    {"output", "FILE", "the log to write; '-' is standard output", 'o'},
    {"runs", "N", "runs of each planner (run_count, or 10)", 0},
    {"time", "S", "seconds a run (time_limit, or 10)", 0},
    {"seed", "N", "seed of each planner's first run; later ones count up (1)", 0},
    {0}};

static cw_status load(bench *job, cli_arguments *arguments, cw_error *error)
{
    CW_TRY(cli_setup_read(&job->setup, arguments, error));
    CW_TRY(cli_refuse_more_operands(arguments, error));
    if (!job->setup.scene_def.problem_file)
        return CLI_MISUSE(error, "a benchmark needs a start and a goal: give PROBLEM.cfg");
    CW_TRY(cli_setup_load(&job->setup, error));
    const cw_scene_info *scene = &job->setup.info;
    job->request.start = scene->start;
    job->request.goal = scene->goal;
    job->request.volume_lower = scene->lower;
    job->request.volume_upper = scene->upper;
    CW_TRY(bench_configure(job, error));

    CW_TRY(cli_whole_number(arguments, "seed", INT64_MAX - BENCH_MOST_RUNS, &job->request.seed,
                            error));
    CW_TRY(cli_whole_number(arguments, "runs", BENCH_MOST_RUNS, &job->run_count, error));
    if (!job->run_count)
        return CLI_MISUSE(error, "--runs must be at least 1");
    return cli_amount(arguments, "time", false, &job->request.time_limit, error);
}

/* Names the log after the problem, in the file's `output` folder, which it makes. */
static cw_status name_log(bench *job, cw_error *error)
{
    if (!job->folder)
        return CLI_MISUSE(error, "the output is missing: give -o OUT.log");
    const char *problem = job->setup.scene_def.problem_file;
    const int beside = job->folder[0] == '/' ? 0 : (int)(basename(problem) - problem);
    char name[NAME_MAX + 1];
    bench_word(job->setup.info.name, name);
    if (snprintf(job->log, PATH_MAX, "%.*s%s/%s.log", beside, problem, job->folder, name) >=
        PATH_MAX)
        return CLI_MISUSE(error, "%s: the name of the output folder is too long", problem);
    for (char *slash = job->log; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(job->log, 0777) != 0 && errno != EEXIST)
            return CW_FAIL(error, CW_ERROR_FILE, "%s: cannot make the folder: %s", job->log,
                           strerror(errno));
    }
    return CW_OK;
}

/* Paths lie beside the log or, if that is a stream, in the working directory. */
static void name_paths(bench *job)
{
    struct stat status;
    if (cli_is_stdout(job->log) || (stat(job->log, &status) == 0 && !S_ISREG(status.st_mode))) {
        bench_word(job->setup.info.name, job->path_stem);
        return;
    }
    memcpy(job->path_stem, job->log, sizeof job->log);
    char *dot = strrchr(job->path_stem, '.');
    if (dot && strcmp(dot, ".log") == 0)
        *dot = '\0';
}

static cw_status settle_output(bench *job, const cli_arguments *arguments, cw_error *error)
{
    const char *given = cli_value(arguments, "output");
    if (!given)
        CW_TRY(name_log(job, error));
    else if (snprintf(job->log, PATH_MAX, "%s", cli_stream_or_file(given, "/dev/stdout")) >=
             PATH_MAX)
        return CLI_MISUSE(error, "the name of the output is too long");
    if (cli_is_stdout(job->log) && cli_value(arguments, "json"))
        return CLI_MISUSE(error, "the log and --json cannot both go to standard output");
    CW_TRY(cli_setup_protect(&job->setup, job->log, "log", error));
    name_paths(job);
    return cw_output_try(job->log, error);
}

/* Names a start or goal that is not free, with which no run could succeed. */
static cw_status check_ends(const bench *job, bool *both_free, json_t *json, cw_error *error)
{
    const double *ends[] = {job->request.start, job->request.goal};
    *both_free = true;
    for (int i = 0; i < 2 && *both_free; i++) {
        cw_result result = CW_RESULT_INIT;
        CW_TRY(cw_check_state(job->setup.checker, ends[i], &result, error));
        *both_free = result.verdict == CW_VERDICT_FREE;
        if (*both_free)
            continue;
        cli_print(stderr, "no benchmark: the %s is %s: ", i ? "goal" : "start",
                  cw_verdict_name(result.verdict));
        cli_witness_print(stderr, job->setup.checker, &result, false);
        if (json)
            cli_json_set(json, "witness", cli_witness_json(job->setup.checker, &result));
    }
    return CW_OK;
}

/* Adds a row to `rows` or, if that is NULL, prints one. */
static void summarise(const bench_instance *instance, json_t *rows, FILE *stream)
{
    size_t solved = 0;
    double seconds = 0, length = 0;
    for (size_t i = 0; i < instance->finished; i++) {
        solved += instance->runs[i].info.outcome == CW_PLAN_SOLVED;
        seconds += instance->runs[i].info.plan_seconds / (double)instance->finished;
        length += instance->runs[i].length;
    }
    length = solved ? length / (double)solved : NAN;
    if (!rows) {
        cli_print(stream, "%s: solved %zu of %zu, mean time %.3g s", instance->label, solved,
                  instance->finished, seconds);
        if (solved)
            cli_print(stream, ", mean length %.4g", length);
        (void)fputc('\n', stream);
        return;
    }
    json_t *row = json_object();
    cli_json_set(row, "name", cli_json_text(instance->label));
    cli_json_set(row, "planner", json_string(instance->planner->name));
    cli_json_set(row, "runs", json_integer((json_int_t)instance->finished));
    cli_json_set(row, "solved", json_integer((json_int_t)solved));
    cli_json_set(row, "mean_seconds", json_real(seconds));
    cli_json_set(row, "mean_length", json_real(length));
    (void)json_array_append_new(rows, row);
}

static void report_results(const bench *job, json_t *json)
{
    const bool written = job->instances[0].finished;
    FILE *stream = cli_is_stdout(job->log) ? stderr : stdout;
    json_t *rows = json ? json_array() : NULL;
    for (size_t i = 0; i < job->instance_count && job->instances[i].finished; i++)
        summarise(&job->instances[i], rows, stream);
    if (job->signal)
        cli_say("interrupted: %s", written ? "the log has the finished runs" : "no run finished");
    if (json) {
        cli_setup_report(&job->setup, json);
        cli_json_set(json, "log", cli_json_text(written ? job->log : NULL));
        cli_json_set(json, "planners", rows);
        cli_json_set(json, "ignored", json_incref(job->ignored));
        cli_json_set(json, "interrupted", json_boolean(job->signal));
    } else if (written) {
        cli_print(stream, "wrote %s\n", job->log);
        if (json_array_size(job->ignored))
            cli_print(stream,
                      "%zu of the problem file's lines could not be followed: see the "
                      "warnings, or the log\n",
                      json_array_size(job->ignored));
    }
}

static cw_status benchmark(bench *job, cli_arguments *arguments, cli_report *report,
                           cw_error *error)
{
    CW_TRY(load(job, arguments, error));
    CW_TRY(settle_output(job, arguments, error));
    bool ends_free;
    CW_TRY(check_ends(job, &ends_free, report->json, error));
    const cw_status status = ends_free ? bench_run_all(job, error) : CW_OK;
    if (job->instances[0].finished) {
        CW_TRY(bench_write_log(job, error));
        report->exit_status = CLI_EXIT_YES;
        if (status != CW_OK)
            cli_say("%s has the runs that finished before this failure:", job->log);
    }
    CW_TRY(status);
    if (job->signal)
        report->exit_status = CLI_EXIT_SIGNAL + job->signal;
    report_results(job, report->json);
    return CW_OK;
}

static cw_status run(cli_arguments *arguments, cli_report *report, cw_error *error)
{
    json_decref(cli_json_start()); /* so that no note can be lost for want of memory */
    bench job = {.request = CW_PLAN_REQUEST_INIT,
                 .run_count = DEFAULT_RUN_COUNT,
                 .megabyte_limit = DEFAULT_MEGABYTE_LIMIT,
                 .ignored = json_array()};
    const cw_status status = benchmark(&job, arguments, report, error);
    for (size_t i = 0; i < job.instance_count; i++) {
        free(job.instances[i].runs);
        free(job.instances[i].parameters);
    }
    free(job.instances);
    json_decref(job.ignored);
    cli_setup_close(&job.setup);
    return status;
}

const cli_command cli_bench_command = {
    .name = "bench",
    .summary = "run a problem file's planners, and write OMPL's benchmark log",
    .description =
        "Usage: clearway bench PROBLEM.cfg -o OUT.log [OPTION...]\n\n"
        "Runs the [planner] section of an OMPL.app problem file (without one, rrt-connect)\n"
        "as its [benchmark] section says, and writes a log for ompl_benchmark_statistics.\n"
        "A planner, parameter or setting that Clearway lacks is named in a warning.\n"
        "Ctrl-C keeps the runs that have finished.\n\n"
        "Exit status: 0 if the log was written; 1 if the start or goal is not free;\n"
        "2 for bad input or a missing device.\n",
    .syntax = {{bench_options, cli_scene_options, cli_checker_options}},
    .run = run};
