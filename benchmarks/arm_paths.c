/* What a user gets from planning for an arm with default options: the time, the length and the
 * least clearance, beside the same without keeping clear. */
#include "arm_problems.h"

#include <clearway/planner.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_PROBLEMS = 1024
};

typedef struct series {
    double clearance; /* of the request */
    size_t count;
    double seconds[MOST_PROBLEMS], lengths[MOST_PROBLEMS], states[MOST_PROBLEMS];
    double clearances[MOST_PROBLEMS];
    double shares[MOST_PROBLEMS]; /* of what the ends and the default allow */
} series;

static double least_clearance(cw_checker *checker, const double *states, size_t count, double limit)
{
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    for (size_t i = 0; i == 0 || i + 1 < count; i++)
        MUST(cw_check_clearance(checker, states + i * dof,
                                count > 1 ? states + (i + 1) * dof : NULL, limit, &limit, &error));
    return limit;
}

static double joint_length(const double *states, size_t count, size_t dof)
{
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        double squared = 0;
        for (size_t k = i * dof; k < (i + 1) * dof; k++)
            squared += pow(states[k] - states[k - dof], 2);
        length += sqrt(squared);
    }
    return length;
}

static void plan_one(const bench_arm_problem *problem, series *s)
{
    cw_checker *checker;
    MUST(cw_checker_create(problem->robot, problem->world, NULL, &checker, &error));
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = problem->start;
    request.goal = problem->goal;
    request.clearance = s->clearance;
    cw_plan *plan;
    const double began = bench_thread_seconds();
    MUST(cw_plan_create(checker, &request, &plan, &error));
    s->seconds[s->count] = bench_thread_seconds() - began;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    if (info.outcome != CW_PLAN_SOLVED)
        bench_fail(problem->name);

    const double wanted = 0.005 * cw_robot_reach(problem->robot);
    const double allowed = least_clearance(checker, problem->goal, 1,
                                           least_clearance(checker, problem->start, 1, wanted));
    const double least =
        least_clearance(checker, cw_plan_states(plan), info.state_count, 4 * wanted);
    s->lengths[s->count] =
        joint_length(cw_plan_states(plan), info.state_count, cw_robot_dof(problem->robot));
    s->states[s->count] = (double)info.state_count;
    s->clearances[s->count] = least;
    s->shares[s->count++] = least / allowed;
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
}

static void plan_both(const bench_arm_problem *problem, void *context)
{
    series *both = context;
    for (int i = 0; i < 2 && both[i].count < MOST_PROBLEMS; i++)
        plan_one(problem, &both[i]);
}

static void print_series(const char *robot, series *s)
{
    double length = 0;
    size_t cramped = 0;
    for (size_t i = 0; i < s->count; i++) {
        length += s->lengths[i] / (double)s->count;
        cramped += s->shares[i] < 0.45;
    }
    const double seconds = bench_median(s->seconds, s->count);
    const double clearance = bench_median(s->clearances, s->count);
    printf("%-6s %-8s %9.2f %9.1f %7.2f %7.0f %10.2f %9.2f %8zu of %zu\n", robot,
           s->clearance < 0 ? "default" : "none", 1e3 * seconds, 1e3 * s->seconds[s->count - 1],
           length, bench_median(s->states, s->count), 1e3 * clearance, 1e3 * s->clearances[0],
           cramped, s->count);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin_arms(argc, argv, "Paths for arms", "nothing", 1);
    printf("CPU time to plan and simplify, mean length in radians, and least clearance. A path is "
           "cramped\nif it keeps under 45%% of what its ends and the default allow.\n\n"
           "Robot  Asked    Median ms  Worst ms  Length  States  Median mm  Worst mm  Cramped\n");
    static const char *const robots[] = {"panda", "ur5"};
    static series both[2];
    for (size_t r = 0; r < sizeof robots / sizeof *robots; r++) {
        memset(both, 0, sizeof both);
        both[0].clearance = -1;
        cw_robot *arm = bench_load_arm(&options, robots[r], "");
        bench_each_arm_problem(&options, robots[r], arm, plan_both, both);
        for (int i = 0; i < 2 && both[i].count > 0; i++)
            print_series(robots[r], &both[i]);
        cw_robot_release(arm);
    }
    return 0;
}
