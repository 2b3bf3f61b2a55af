/* RRT-Connect against OMPL's with FCL. The oracle judges every path of both. */
#include "oracle/oracle.h"
#include "peer.h"

#include <clearway/planner.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double time_limit = 10; /* seconds */

typedef struct judge {
    const cw_robot *model;
    oracle_body *robot;
    oracle_body *world;
    double precision;
} judge;

/* One side's runs on one problem. */
typedef struct record {
    size_t solved;
    size_t colliding;
    double *seconds;
} record;

typedef struct summary {
    bench_mean milliseconds;
    bench_mean ratio;
    size_t colliding;
} summary;

static void judge_path(const judge *by, const double *states, size_t count, record *runs)
{
    const size_t dof = cw_robot_dof(by->model);
    const oracle_frame still = oracle_frame_of_pose(NULL);
    bool clear = true;
    for (size_t i = 1; i < count && clear; i++, states += dof) {
        const oracle_rigid_track motion =
            oracle_rigid_motion(cw_robot_motion(by->model), states, states + dof);
        const oracle_bracket clearance = oracle_clearance(by->robot, &motion.track, by->world,
                                                          &still, 2 * by->precision, by->precision);
        clear = clearance.lower > 0;
    }
    runs->solved += count > 0;
    runs->colliding += !clear;
}

/* Returns the thread's CPU time. */
static double run_clearway(const cw_scene_info *scene, cw_checker *checker, uint64_t seed,
                           bool simplify, cw_plan **plan)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = scene->start;
    request.goal = scene->goal;
    request.volume_lower = scene->lower;
    request.volume_upper = scene->upper;
    request.seed = seed;
    request.time_limit = time_limit;
    request.simplify = simplify;
    const double began = bench_thread_seconds();
    MUST(cw_plan_create(checker, &request, plan, &error));
    return bench_thread_seconds() - began;
}

/* Judges and destroys a plan. */
static void judge_plan(const judge *by, cw_plan *plan, record *runs)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    judge_path(by, cw_plan_states(plan), info.state_count, runs);
    cw_plan_destroy(plan);
}

static double run_peer(peer *other, const judge *by, record *runs)
{
    size_t count = 0;
    const double began = bench_thread_seconds();
    double *path = peer_plan(other, time_limit, &count);
    const double seconds = bench_thread_seconds() - began;
    judge_path(by, path, count, runs);
    free(path);
    return seconds;
}

static void measure(const bench_problem *problem, const bench_options *options, void *context)
{
    summary *all = context;
    const size_t count = options->count;
    cw_checker *checker = bench_checker(problem, CW_BACKEND_CPU, 1);
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    const judge by = {problem->scene.robot,
                      oracle_body_create(&problem->robot, problem->scene.origin),
                      oracle_body_create(&problem->world, NULL), 1e-4 * info.tolerance};
    if (!by.robot || !by.world)
        bench_fail("out of memory");
    peer *other = options->alone ? NULL : peer_create(problem);

    double *seconds = bench_allocate(count, 3 * sizeof *seconds);
    record raw = {.seconds = seconds};
    record shortened = {.seconds = seconds + count};
    record peers = {.seconds = seconds + 2 * count};
    for (size_t i = 0; i < count; i++) {
        cw_plan *plan = NULL;
        raw.seconds[i] = run_clearway(&problem->scene, checker, i + 1, false, &plan);
        judge_plan(&by, plan, &raw);
        shortened.seconds[i] = run_clearway(&problem->scene, checker, i + 1, true, &plan);
        judge_plan(&by, plan, &shortened);
        if (other)
            peers.seconds[i] = run_peer(other, &by, &peers);
    }

    const double median = 1e3 * bench_median(raw.seconds, count);
    printf("| %-14s | %6zu | %9.2f | %10.1f | %13.2f | %7zu |", problem->scene.name, raw.solved,
           median, 1e3 * raw.seconds[count - 1], 1e3 * bench_median(shortened.seconds, count),
           raw.colliding + shortened.colliding);
    bench_mean_add(&all->milliseconds, median);
    all->colliding += raw.colliding + shortened.colliding;
    if (other) {
        const double peer_median = 1e3 * bench_median(peers.seconds, count);
        printf(" %11zu | %7.0f | %12zu | %5.1fx |", peers.solved, peer_median, peers.colliding,
               peer_median / median);
        bench_mean_add(&all->ratio, peer_median / median);
    }
    printf("\n");
    free(seconds);
    peer_destroy(other);
    oracle_body_destroy(by.robot);
    oracle_body_destroy(by.world);
    cw_checker_destroy(checker);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin(argc, argv, "RRT-Connect", "seeds a problem", 20);
    printf("Times are the thread's CPU time, with a limit of %g s by the wall clock. \"Shortened\" "
           "is the median with\nsimplifying; the ratio leaves that out on both sides. An "
           "independent check counts the paths that collide.\n\n"
           "| Problem        | Solved | Median ms | Slowest ms | Shortened, ms | Collide |%s\n"
           "|----------------|--------|-----------|------------|---------------|---------|%s\n",
           time_limit, options.alone ? "" : " Peer solved | Peer ms | Peer collide |  Ratio |",
           options.alone ? "" : "-------------|---------|--------------|--------|");
    summary all = {0};
    bench_each_problem(&options, true, measure, &all);
    printf("\nGeometric mean: %.2f ms", bench_mean_of(&all.milliseconds));
    if (!options.alone)
        printf(", %.1fx as fast as OMPL's RRTConnect with FCL", bench_mean_of(&all.ratio));
    printf(".\n");
    return all.colliding != 0;
}
