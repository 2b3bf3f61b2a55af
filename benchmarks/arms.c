/* RRT-Connect for arms, against OMPL with FCL. The sides take turns at each problem. FCL judges a
 * path for each problem of the mesh models. */
#include "arm_peer.h"

#include <clearway/planner.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double time_limit = 60;       /* seconds, by the wall clock */
static const double ompl_time_limit = 0.1; /* seconds of the thread's time */

typedef struct series {
    double *values;
    size_t count;
} series;

/* One model of one robot, on all of its problems. */
typedef struct trial {
    size_t seeds;
    arm_peer *fcl; /* may be NULL */
    bool with_ompl;
    size_t problems, solved, blocked_ends, faults, ompl_solved;
    series seconds, checks, ompl_seconds;
} trial;

/* Returns room for `count` more values. */
static double *extend(series *list, size_t count)
{
    double *values = realloc(list->values, (list->count + count) * sizeof *values);
    if (!values)
        bench_fail("out of memory");
    list->values = values;
    list->count += count;
    return values + list->count - count;
}

/* Frees the values. */
static double take_median(series *list)
{
    const double median = list->count ? bench_median(list->values, list->count) : NAN;
    free(list->values);
    *list = (series){0};
    return median;
}

static void note_fault(trial *all, const bench_arm_problem *problem, const char *what)
{
    (void)fprintf(stderr, "%s: %s\n", problem->name, what);
    all->faults++;
}

static void judge(trial *all, const bench_arm_problem *problem, const cw_plan *plan,
                  const cw_plan_info *info)
{
    if (info->outcome == CW_PLAN_SOLVED) {
        all->solved++;
        if (all->fcl && !arm_peer_clears(all->fcl, cw_plan_states(plan), info->state_count))
            note_fault(all, problem, "FCL finds a collision on the path");
    } else if (info->outcome == CW_PLAN_START_NOT_FREE || info->outcome == CW_PLAN_GOAL_NOT_FREE) {
        const double *end = info->outcome == CW_PLAN_GOAL_NOT_FREE ? problem->goal : problem->start;
        all->blocked_ends++;
        if (all->fcl && !arm_peer_collides(all->fcl, end))
            note_fault(all, problem, "FCL finds no collision at the end that is not free");
    }
}

/* Returns the last seed's plan, to be destroyed, and its `info`. */
static cw_plan *run_clearway(trial *all, const bench_arm_problem *problem, cw_plan_info *info)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = CW_BACKEND_CPU;
    def.threads = 1;
    cw_checker *checker = NULL;
    MUST(cw_checker_create(problem->robot, problem->world, &def, &checker, &error));
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = problem->start;
    request.goal = problem->goal;
    request.time_limit = time_limit;
    request.simplify = false;
    cw_plan *plan = NULL;
    for (size_t i = 0; i < all->seeds; i++) {
        cw_plan_destroy(plan);
        request.seed = all->problems * all->seeds + i + 1;
        const double began = bench_thread_seconds();
        MUST(cw_plan_create(checker, &request, &plan, &error));
        const double seconds = bench_thread_seconds() - began;
        cw_plan_get_info(plan, info);
        if (info->outcome == CW_PLAN_START_NOT_FREE || info->outcome == CW_PLAN_GOAL_NOT_FREE)
            break;
        if (info->outcome != CW_PLAN_SOLVED)
            note_fault(all, problem, "no path was found");
        *extend(&all->seconds, 1) = seconds;
        *extend(&all->checks, 1) = (double)info->checks;
    }
    cw_checker_destroy(checker);
    return plan;
}

static void run_ompl(trial *all, const bench_arm_problem *problem)
{
    const double began = bench_thread_seconds();
    all->ompl_solved += arm_peer_plan(all->fcl, problem, ompl_time_limit);
    *extend(&all->ompl_seconds, 1) = bench_thread_seconds() - began;
}

static void measure(const bench_arm_problem *problem, void *context)
{
    trial *all = context;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan *plan = run_clearway(all, problem, &info);
    const bool solved = info.outcome == CW_PLAN_SOLVED;
    if (all->fcl)
        arm_peer_set_problem(all->fcl, problem);
    if (all->with_ompl && solved)
        run_ompl(all, problem);
    judge(all, problem, plan, &info);
    cw_plan_destroy(plan);
    all->problems++;
}

/* Prints a row, and returns the number of faults. */
static size_t run_trial(const bench_options *options, const char *robot, bool meshes, trial all)
{
    cw_robot *arm = bench_load_arm(options, robot, meshes ? "" : "_spherized");
    all.seeds = options->count;
    all.fcl = meshes && !options->alone ? arm_peer_create(arm) : NULL;
    bench_each_arm_problem(options, robot, arm, measure, &all);

    const double median = take_median(&all.seconds);
    printf("| %-5s %-7s | %3zu of %3zu | %12zu | %6zu | %9.3f | %6.0f |", robot,
           meshes ? "meshes" : "spheres", all.solved, all.problems, all.blocked_ends, all.faults,
           1e3 * median, take_median(&all.checks));
    if (all.with_ompl) {
        const size_t tried = all.ompl_seconds.count;
        const double theirs = take_median(&all.ompl_seconds);
        printf(" %.1fx as fast as OMPL with FCL (%.1f ms; it solves %zu of %zu).", theirs / median,
               1e3 * theirs, all.ompl_solved, tried);
    }
    printf(" |\n");
    arm_peer_destroy(all.fcl);
    cw_robot_release(arm);
    return all.faults;
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin_arms(argc, argv, "Arms", "seeds a problem", 5);
    printf("Medians on one thread, without simplifying. OMPL runs once a problem, for "
           "at most %g s.\nA fault is a run without a path, or a path or "
           "blocked end on which FCL disagrees.\n\n"
           "| Model         |     Solved | Blocked ends | Faults | Median ms | Checks | Peers |\n"
           "|---------------|------------|--------------|--------|-----------|--------|-------|\n",
           ompl_time_limit);
    size_t faults = run_trial(&options, "panda", false, (trial){0});
    faults += run_trial(&options, "panda", true, (trial){.with_ompl = !options.alone});
    faults += run_trial(&options, "ur5", true, (trial){0});
    return faults != 0;
}
