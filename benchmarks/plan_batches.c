/* Many proved plans in one call, on the host's cores and on a GPU; and the hardest problems, one at
 * a time. A batch is made in the first scene of each family, between states near its start and its
 * goal. */
#include "arm_problems.h"
#include "base/clock.h"
#include "base/random.h"

#include <clearway/planner.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PROBLEMS = 1024,
    SEEDS = 5,
    REPEATS = 3
};

static const double scatter = 0.2; /* radians, in each joint */

typedef struct run {
    size_t queries;
    bool has_device;
    double seconds[2], worst[2]; /* of the batches, on the CPU and on the GPU */
    size_t batches, problems;
    double alone[MOST_PROBLEMS][2];
} run;

static cw_checker *checker_on(const bench_arm_problem *problem, int device)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = device ? CW_BACKEND_CUDA : CW_BACKEND_CPU;
    cw_checker *checker;
    MUST(cw_checker_create(problem->robot, problem->world, &def, &checker, &error));
    return checker;
}

/* Free states that the centre is joined to, so that each query has an answer. One within the
 * tolerance of a contact is left out, since another query may call it blocked. */
static double *states_near(cw_checker *checker, const double *centre, size_t count, uint64_t seed)
{
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    double *states = malloc(count * dof * sizeof *states), pair[2 * CW_MAX_JOINTS];
    if (!states)
        bench_fail("out of memory");
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    cw_checker_get_info(checker, &info);
    cw_random random = {seed};
    memcpy(pair, centre, dof * sizeof *pair);
    for (size_t found = 0; found < count;) {
        const double size = cw_random_real(&random, 0, scatter);
        for (size_t k = 0; k < dof; k++)
            states[found * dof + k] = pair[dof + k] =
                centre[k] + cw_random_real(&random, -size, size);
        cw_result result = CW_RESULT_INIT;
        MUST(cw_check_path(checker, pair, 2, NULL, &result, &error));
        double clearance;
        MUST(cw_check_clearance(checker, pair + dof, NULL, 4 * info.tolerance, &clearance, &error));
        found += result.verdict == CW_VERDICT_FREE && clearance > info.tolerance;
    }
    return states;
}

/* Returns the least time of a few runs, after one that starts the back end. */
static double time_batch(cw_checker *checker, const cw_plan_request *request, size_t count)
{
    cw_plan **plans = malloc(count * sizeof(cw_plan *));
    if (!plans)
        bench_fail("out of memory");
    double least = INFINITY, length = 0;
    size_t solved = 0;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double began = cw_clock();
        MUST(cw_plan_batch(checker, request, count, plans, &error));
        least = fmin(least, repeat > 0 ? cw_clock() - began : INFINITY);
        for (size_t i = 0; i < count; i++) {
            cw_plan_info info = CW_PLAN_INFO_INIT;
            cw_plan_get_info(plans[i], &info);
            solved += repeat == 0 && info.outcome == CW_PLAN_SOLVED;
            length += repeat == 0 ? info.length / (double)count : 0;
            cw_plan_destroy(plans[i]);
        }
    }
    free(plans);
    printf(" %9.0f %7zu %7.2f", (double)count / least, solved, length);
    return least;
}

static void run_batches(const bench_arm_problem *problem, run *r)
{
    cw_checker *checker = checker_on(problem, 0);
    double *starts = states_near(checker, problem->start, r->queries, 1);
    double *goals = states_near(checker, problem->goal, r->queries, 2);
    cw_checker_destroy(checker);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = starts;
    request.goal = goals;
    printf("%-18.*s", (int)strcspn(problem->name, "/"), problem->name);
    for (int device = 0; device <= r->has_device; device++) {
        checker = checker_on(problem, device);
        const double seconds = time_batch(checker, &request, r->queries);
        r->seconds[device] += seconds;
        r->worst[device] = fmax(r->worst[device], seconds);
        cw_checker_destroy(checker);
    }
    printf("\n");
    r->batches++;
    free(starts);
    free(goals);
}

/* The mean over some seeds, after a plan that starts the back end. */
static double time_alone(const bench_arm_problem *problem, int device)
{
    cw_checker *checker = checker_on(problem, device);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = problem->start;
    request.goal = problem->goal;
    double seconds = 0;
    for (request.seed = 0; request.seed <= SEEDS; request.seed++) {
        cw_plan *plan;
        const double began = cw_clock();
        MUST(cw_plan_create(checker, &request, &plan, &error));
        seconds += request.seed > 0 ? (cw_clock() - began) / SEEDS : 0;
        cw_plan_destroy(plan);
    }
    cw_checker_destroy(checker);
    return seconds;
}

static void visit(const bench_arm_problem *problem, void *context)
{
    run *r = context;
    if (strstr(problem->name, "0001."))
        run_batches(problem, r);
    if (!r->has_device || r->problems == MOST_PROBLEMS)
        return;
    for (int device = 0; device < 2; device++)
        r->alone[r->problems][device] = time_alone(problem, device);
    r->problems++;
}

static int hardest_first(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void print_summary(run *r)
{
    for (int device = 0; device <= r->has_device && r->batches > 0; device++)
        printf("%s: %.0f plans a second, and %.0f in the worst scene\n", device ? "GPU" : "CPU",
               (double)(r->batches * r->queries) / r->seconds[device],
               (double)r->queries / r->worst[device]);
    qsort(r->alone, r->problems, sizeof *r->alone, hardest_first);
    const size_t hardest = r->problems / 10;
    double means[2] = {0, 0};
    for (size_t i = 0; i < 2 * hardest; i++)
        means[i % 2] += r->alone[i / 2][i % 2] / (double)hardest;
    if (hardest > 0)
        printf("The hardest tenth, one at a time: %.2f ms on one core, %.2f ms on the GPU\n",
               1e3 * means[0], 1e3 * means[1]);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin_arms(argc, argv, "Batches of plans", "queries", 10000);
    static const char *const robots[] = {"panda", "ur5"};
    static run r;
    for (size_t i = 0; i < sizeof robots / sizeof *robots; i++) {
        r = (run){options.count, cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK, .batches = 0};
        printf("\n%-18s   CPU a s  Solved  Length   GPU a s  Solved  Length\n", robots[i]);
        cw_robot *arm = bench_load_arm(&options, robots[i], "");
        bench_each_arm_problem(&options, robots[i], arm, visit, &r);
        print_summary(&r);
        cw_robot_release(arm);
    }
    return 0;
}
