/* The runs of a benchmark, with their progress and their saved paths. */
#include "cli/bench/bench.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct run_watch {
    double megabytes_before;
    double megabyte_limit;
    bench_run *run;
    bool interrupted;
} run_watch;

/* NaN if the system does not tell. */
static double resident_megabytes(void)
{
    FILE *stream = fopen("/proc/self/statm", "re");
    if (!stream)
        return NAN;
    char line[256], *resident = fgets(line, sizeof line, stream);
    (void)fclose(stream);
    if (!resident)
        return NAN;
    (void)strtod(line, &resident);
    return strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static bool watch_run(void *context, const cw_plan_info *progress)
{
    (void)progress;
    run_watch *watch = context;
    bench_run *run = watch->run;
    run->megabytes = fmax(run->megabytes, resident_megabytes() - watch->megabytes_before);
    watch->interrupted = cli_stopping_signal();
    return !watch->interrupted && run->megabytes <= watch->megabyte_limit;
}

/* OMPL's distance in SE(2) and SE(3): how far the origin goes, plus half of the turn. */
static double ompl_distance(const cw_robot *robot, const double *a, const double *b)
{
    const double across = hypot(b[0] - a[0], b[1] - a[1]);
    if (cw_robot_motion(robot) == CW_MOTION_PLANAR)
        return across + fabs(remainder(b[2] - a[2], 2 * M_PI)) / 2;
    const double cosine = fabs(a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6]);
    return hypot(across, b[2] - a[2]) + acos(fmin(cosine, 1));
}

static bool is_shortest(const bench_instance *instance, const bench_run *latest)
{
    for (const bench_run *run = instance->runs; run < latest; run++)
        if (run->info.outcome == CW_PLAN_SOLVED && run->length <= latest->length)
            return false;
    return true;
}

/* The instance's number is in the name, since labels may repeat. */
static cw_status save_path(const bench *job, const bench_instance *instance, const cw_plan *plan,
                           cw_error *error)
{
    const bench_run *run = &instance->runs[instance->finished - 1];
    if (job->saving == BENCH_SAVE_NONE || run->info.outcome != CW_PLAN_SOLVED ||
        (job->saving == BENCH_SAVE_SHORTEST && !is_shortest(instance, run)))
        return CW_OK;
    char label[NAME_MAX + 1], which[32] = "shortest", file[PATH_MAX + 2 * NAME_MAX];
    bench_word(instance->label, label);
    if (job->saving == BENCH_SAVE_ALL)
        (void)snprintf(which, sizeof which, "%zu", instance->finished);
    (void)snprintf(file, sizeof file, "%s_%td_%.64s_%s.path", job->path_stem,
                   instance - job->instances + 1, label, which);
    return cw_path_write(file, job->setup.info.robot, cw_plan_states(plan), run->info.state_count,
                         error);
}

static void finish_run(const bench *job, bench_instance *instance, const cw_plan *plan)
{
    const cw_robot *robot = job->setup.info.robot;
    const size_t dof = cw_robot_dof(robot);
    const double *states = cw_plan_states(plan);
    bench_run *run = &instance->runs[instance->finished++];
    cw_plan_get_info(plan, &run->info);
    for (size_t i = 1; i < run->info.state_count; i++)
        run->length += ompl_distance(robot, states + (i - 1) * dof, states + i * dof);
    (void)fprintf(stderr, "%s, run %zu of %" PRIu64 ": %s in %.3g s%s\n", instance->label,
                  instance->finished, job->run_count,
                  run->info.outcome == CW_PLAN_SOLVED ? "solved" : "no path",
                  run->info.plan_seconds,
                  run->megabytes > job->megabyte_limit ? ", stopped by mem_limit" : "");
}

/* A run that a signal cut short would falsify the statistics, so it is dropped. */
static cw_status run_once(const bench *job, bench_instance *instance, cw_error *error)
{
    bench_run *run = &instance->runs[instance->finished];
    *run = (bench_run){.seed = job->request.seed + instance->finished, .info = CW_PLAN_INFO_INIT};
    (void)malloc_trim(0); /* or pages that an earlier run freed would hide this one's growth */
    run_watch watch = {resident_megabytes(), job->megabyte_limit, run, false};
    cw_plan_request request = job->request;
    request.planner = instance->planner->name;
    request.parameters = instance->parameters;
    request.parameter_count = instance->planner->parameter_count;
    request.seed = run->seed;
    request.callback = watch_run;
    request.context = &watch;

    cw_plan *plan;
    CW_TRY(cw_plan_create(job->setup.checker, &request, &plan, error));
    cw_status status = CW_OK;
    if (!watch.interrupted) {
        finish_run(job, instance, plan);
        status = save_path(job, instance, plan, error);
    }
    cw_plan_destroy(plan);
    return status;
}

static cw_status run_instance(const bench *job, bench_instance *instance, cw_error *error)
{
    instance->runs = calloc(job->run_count, sizeof *instance->runs);
    if (!instance->runs)
        return CW_OUT_OF_MEMORY(error, "listing the runs");
    (void)fprintf(stderr, "%s, planner %td of %zu: up to %g s a run\n", instance->label,
                  instance - job->instances + 1, job->instance_count, job->request.time_limit);
    while (instance->finished < job->run_count && !cli_stopping_signal())
        CW_TRY(run_once(job, instance, error));
    return CW_OK;
}

cw_status bench_run_all(bench *job, cw_error *error)
{
    cli_defer_signals();

    job->began = time(NULL);
    const double began = cw_clock();
    cw_status status = CW_OK;
    for (size_t i = 0; i < job->instance_count && status == CW_OK && !cli_stopping_signal(); i++)
        status = run_instance(job, &job->instances[i], error);
    job->seconds = cw_clock() - began;
    job->signal = cli_stopping_signal();
    return status;
}
