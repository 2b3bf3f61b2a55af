/* OMPL's own RRTConnect with the adapter, against the same with FCL. */
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

static const double time_limit = 10; /* seconds */

typedef struct side {
    size_t solved;
    size_t proved;
    double milliseconds; /* the median */
} side;

typedef struct summary {
    bench_mean ratio;
    size_t unproved;
} summary;

static side run_side(const bench_problem *problem, size_t count, bool adapted)
{
    peer *planner = peer_create(problem);
    if (adapted)
        peer_use_clearway(planner);
    cw_checker *checker = bench_checker(problem, CW_BACKEND_CPU, 1);
    double *seconds = bench_allocate(count, sizeof *seconds);
    side runs = {0};
    for (size_t i = 0; i < count; i++) {
        size_t length = 0;
        const double began = bench_thread_seconds();
        double *path = peer_plan(planner, time_limit, &length);
        seconds[i] = bench_thread_seconds() - began;
        cw_result result = CW_RESULT_INIT;
        if (path)
            MUST(cw_check_path(checker, path, length, NULL, &result, &error));
        runs.solved += path != NULL;
        runs.proved += result.verdict == CW_VERDICT_FREE;
        free(path);
    }
    runs.milliseconds = 1e3 * bench_median(seconds, count);
    free(seconds);
    cw_checker_destroy(checker);
    peer_destroy(planner);
    return runs;
}

static void measure(const bench_problem *problem, const bench_options *options, void *context)
{
    summary *all = context;
    const side ours = run_side(problem, options->count, true);
    all->unproved += ours.solved - ours.proved;
    printf("| %-14s | %6zu | %6zu | %9.2f |", problem->scene.name, ours.solved, ours.proved,
           ours.milliseconds);
    if (!options->alone) {
        const side fcl = run_side(problem, options->count, false);
        const double ratio = fcl.milliseconds / ours.milliseconds;
        printf(" %10zu | %10zu | %7.1f | %5.1fx |", fcl.solved, fcl.proved, fcl.milliseconds,
               ratio);
        bench_mean_add(&all->ratio, ratio);
    }
    printf("\n");
    (void)fflush(stdout);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "OMPL's RRTConnect with the adapter", "seeds a problem", 20);
    printf("Times are the thread's CPU time, with a limit of %g s by the wall clock. \"Proved\" "
           "counts the paths that\ncw_check_path finds free.\n\n"
           "| Problem        | Solved | Proved | Median ms |%s\n"
           "|----------------|--------|--------|-----------|%s\n",
           time_limit, options.alone ? "" : " FCL solved | FCL proved |  FCL ms |  Ratio |",
           options.alone ? "" : "------------|------------|---------|--------|");
    summary all = {0};
    bench_each_problem(&options, true, measure, &all);
    if (!options.alone)
        printf("\nGeometric mean: %.1fx as fast as with FCL.\n", bench_mean_of(&all.ratio));
    return all.unproved != 0;
}
