/* OMPL's benchmark log, as ompl_benchmark_statistics reads it. */
#include "cli/bench/bench.h"

#include "base/output.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>

/* Places in the list of OMPL's planner statuses that put_header writes. */
enum {
    STATUS_UNKNOWN = 0,
    STATUS_TIMEOUT = 4,
    STATUS_EXACT = 6
};

void bench_word(const char *text, char word[NAME_MAX + 1])
{
    (void)snprintf(word, NAME_MAX + 1, "%s", text);
    for (char *at = word; *at; at++)
        if ((unsigned char)*at < 128 && !isalnum(*at) && !strchr("-+.", *at))
            *at = '_';
}

/* The reader needs UTF-8, and counts lines. */
static void put_line(FILE *log, const char *prefix, const char *text)
{
    json_t *valid = cli_json_text(text);
    (void)fputs(prefix, log);
    for (const char *at = json_string_value(valid); *at; at++)
        (void)fputc(iscntrl((unsigned char)*at) ? ' ' : *at, log);
    (void)fputc('\n', log);
    json_decref(valid);
}

static void put_setup(FILE *log, const bench *job)
{
    cw_checker_info checker = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(job->setup.checker, &checker);
    (void)fputs("<<<|\n", log);
    put_line(log, "problem: ", job->setup.scene_def.problem_file);
    put_line(log, "robot: ", job->setup.info.robot_file);
    put_line(log, "world: ", job->setup.info.world_file);
    (void)fprintf(log, "margin: %.9g\ntolerance: %.9g\nsolids: %s\nback end: %s\n", checker.margin,
                  checker.tolerance, job->setup.info.surfaces ? "no" : "yes",
                  cw_backend_name(checker.backend));
    for (size_t i = 0; i < json_array_size(job->ignored); i++)
        put_line(log, "ignored: ", json_string_value(json_array_get(job->ignored, i)));
    (void)fputs("|>>>\n", log);
}

static void put_header(FILE *log, const bench *job)
{
    char word[NAME_MAX + 1], date[32] = "";
    (void)fprintf(log, "Clearway version %s\n", cw_version());
    bench_word(job->setup.info.name, word);
    put_line(log, "Experiment ", word);
    (void)fputs("0 experiment properties\n", log);

    struct utsname machine = {0};
    (void)uname(&machine);
    bench_word(machine.nodename[0] ? machine.nodename : "unknown", word);
    put_line(log, "Running on ", word);
    struct tm local;
    if (localtime_r(&job->began, &local))
        (void)strftime(date, sizeof date, "%F %T", &local);
    put_line(log, "Starting at ", date);
    put_setup(log, job);
    (void)fprintf(log,
                  "%" PRIu64 " is the random seed\n%.9g seconds per run\n%.9g MB per run\n"
                  "%" PRIu64 " runs per planner\n%.9g seconds spent to collect the data\n"
                  "1 enum type\n"
                  "status|Unknown status|Invalid start|Invalid goal|Unrecognized goal type|Timeout|"
                  "Approximate solution|Exact solution|Crash\n",
                  job->request.seed, job->request.time_limit, job->megabyte_limit, job->run_count,
                  job->seconds);
}

/* The columns of put_run. OMPL keeps `solution length` for a path that is not simplified. */
static void put_columns(FILE *log, bool simplified)
{
    const char *prefix = simplified ? "simplified " : "";
    (void)fprintf(log,
                  "%d properties for each run\n"
                  "time REAL\nmemory REAL\nstatus ENUM\nsolved BOOLEAN\ngraph states INTEGER\n"
                  "collision checks INTEGER\nrun seed INTEGER\n"
                  "%ssolution length REAL\n%ssolution segments INTEGER\n%s",
                  9 + simplified, prefix, prefix, simplified ? "simplification time REAL\n" : "");
}

static void put_run(FILE *log, const bench_run *run, bool simplified)
{
    const cw_plan_info *info = &run->info;
    const bool solved = info->outcome == CW_PLAN_SOLVED;
    const bool stopped = info->outcome == CW_PLAN_TIMED_OUT || info->outcome == CW_PLAN_CANCELLED;
    const int failure = stopped ? STATUS_TIMEOUT : STATUS_UNKNOWN;
    (void)fprintf(log, "%.9g; %.9g; %d; %d; %" PRIu64 "; %" PRIu64 "; %" PRIu64 "; ",
                  info->plan_seconds, run->megabytes, solved ? STATUS_EXACT : failure, solved,
                  info->nodes, info->checks, run->seed);
    if (solved)
        (void)fprintf(log, "%.9g; %zu; ", run->length, info->state_count - 1);
    else
        (void)fputs("; ; ", log);
    if (simplified)
        (void)fprintf(log, "%.9g; ", info->simplify_seconds);
    (void)fputc('\n', log);
}

static void put_instance(FILE *log, const bench_instance *instance, bool simplified)
{
    put_line(log, "", instance->label);
    (void)fprintf(log, "%zu common properties\nplanner = %s\n",
                  instance->planner->parameter_count + 1, instance->planner->name);
    for (size_t i = 0; i < instance->planner->parameter_count; i++)
        (void)fprintf(log, "%s = %.9g\n", instance->parameters[i].name,
                      instance->parameters[i].value);
    put_columns(log, simplified);
    (void)fprintf(log, "%zu runs\n", instance->finished);
    for (size_t i = 0; i < instance->finished; i++)
        put_run(log, &instance->runs[i], simplified);
    (void)fputs(".\n", log);
}

static cw_status put_log(FILE *log, const void *context, cw_error *error)
{
    (void)error;
    const bench *job = context;
    size_t begun = 0;
    while (begun < job->instance_count && job->instances[begun].finished)
        begun++;
    put_header(log, job);
    (void)fprintf(log, "%zu planners\n", begun);
    for (size_t i = 0; i < begun; i++)
        put_instance(log, &job->instances[i], job->request.simplify);
    return CW_OK;
}

cw_status bench_write_log(const bench *job, cw_error *error)
{
    return cw_output_write(job->log, put_log, job, error);
}
