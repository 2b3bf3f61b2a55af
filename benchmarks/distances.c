/* The nearest pair and its gradient, for the world and for the arm itself, against Pinocchio with
 * Coal. The states are free and unrelated: half are uniform, and half are near a problem's goal. */
#include "distance_peer.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

#define NEAR_GOAL 0.3 /* radians, in each joint */
#define ENOUGH 0.01   /* seconds, after which a set of states is not repeated */
#define TICK 0.001    /* radians, in each joint */

enum {
    REPEATS = 3 /* of the whole set of states; each state counts with its least time */
};

typedef struct timing {
    double total, worst;
} timing;

typedef struct tally {
    const bench_options *options;
    distance_peer *peers[DISTANCE_METHODS];
    uint64_t seed;
    size_t count;
    timing ours, world, ticks, theirs[DISTANCE_METHODS];
    double least_ratio[DISTANCE_METHODS];   /* of any one scene */
    double distance_off[DISTANCE_METHODS];  /* the most */
    size_t gradients_off[DISTANCE_METHODS]; /* by more than 1e-3 in some joint */
} tally;

typedef struct answer {
    double distances[2];
    double gradients[2][CW_MAX_JOINTS];
} answer;

typedef struct sample {
    double state[CW_MAX_JOINTS];
    answer ours, theirs;
    double seconds;
} sample;

static void draw_free_state(tally *t, const bench_arm_problem *problem, cw_checker *checker,
                            bool near_goal, double *state)
{
    cw_result result = CW_RESULT_INIT;
    while (result.verdict != CW_VERDICT_FREE) {
        for (size_t k = 0; k < cw_robot_dof(problem->robot); k++) {
            cw_link_def link = CW_LINK_DEF_INIT;
            MUST(cw_robot_get_link(problem->robot, cw_robot_coordinate_link(problem->robot, k),
                                   &link, &error));
            state[k] = near_goal
                           ? problem->goal[k] + random_between(&t->seed, -NEAR_GOAL, NEAR_GOAL)
                           : random_between(&t->seed, link.lower, link.upper);
        }
        MUST(cw_check_state(checker, state, &result, &error));
    }
}

typedef void measure_fn(void *with, sample *s);

static void measure_world(void *checker, sample *s)
{
    cw_distance nearest = CW_DISTANCE_INIT;
    MUST(cw_distance_to_world(checker, s->state, INFINITY, &nearest, s->ours.gradients[0], &error));
    s->ours.distances[0] = nearest.distance;
}

static void measure_ours(void *checker, sample *s)
{
    measure_world(checker, s);
    cw_distance nearest = CW_DISTANCE_INIT;
    MUST(cw_distance_to_self(checker, s->state, INFINITY, &nearest, s->ours.gradients[1], &error));
    s->ours.distances[1] = nearest.distance;
}

static void measure_theirs(void *peer, sample *s)
{
    distance_peer_measure(peer, s->state, s->theirs.distances, s->theirs.gradients);
}

/* Returns the seconds for all the states. */
static double time_states(timing *sum, measure_fn *measure, void *with, sample *samples,
                          size_t count)
{
    const double start = bench_thread_seconds();
    for (int repeat = 0; repeat < REPEATS && (!repeat || bench_thread_seconds() - start < ENOUGH);
         repeat++)
        for (sample *s = samples; s < samples + count; s++) {
            const double began = bench_thread_seconds();
            measure(with, s);
            const double seconds = bench_thread_seconds() - began;
            s->seconds = repeat == 0 || seconds < s->seconds ? seconds : s->seconds;
        }
    double total = 0;
    for (const sample *s = samples; s < samples + count; s++) {
        total += s->seconds;
        sum->worst = s->seconds > sum->worst ? s->seconds : sum->worst;
    }
    sum->total += total;
    return total;
}

static void compare(tally *t, int method, const sample *s, size_t dof)
{
    for (int own = 0; own < 2; own++) {
        t->distance_off[method] =
            fmax(t->distance_off[method], fabs(s->ours.distances[own] - s->theirs.distances[own]));
        bool off = false;
        for (size_t k = 0; k < dof; k++)
            off |= fabs(s->ours.gradients[own][k] - s->theirs.gradients[own][k]) > 1e-3;
        t->gradients_off[method] += off;
    }
}

static void visit(const bench_arm_problem *problem, void *context)
{
    tally *t = context;
    const size_t count = t->options->count, dof = cw_robot_dof(problem->robot);
    cw_checker *checker = NULL;
    MUST(cw_checker_create(problem->robot, problem->world, NULL, &checker, &error));
    sample *samples = bench_allocate(count, sizeof *samples);
    for (size_t i = 0; i < count; i++)
        draw_free_state(t, problem, checker, i % 2, samples[i].state);
    t->count += count;

    time_states(&t->world, measure_world, checker, samples, count);
    const double ours = time_states(&t->ours, measure_ours, checker, samples, count);
    for (int method = 0; method < DISTANCE_METHODS && t->peers[method]; method++) {
        distance_peer_set_problem(t->peers[method], problem);
        const double theirs =
            time_states(&t->theirs[method], measure_theirs, t->peers[method], samples, count);
        t->least_ratio[method] = fmin(t->least_ratio[method], theirs / ours);
        for (size_t i = 0; i < count; i++)
            compare(t, method, &samples[i], dof);
    }

    for (size_t i = 0; i < count * dof; i++)
        samples[i / dof].state[i % dof] =
            problem->goal[i % dof] + TICK * floor((double)i / (double)dof);
    time_states(&t->ticks, measure_ours, checker, samples, count);
    free(samples);
    cw_checker_destroy(checker);
}

static void print_timing(const char *name, const timing *time, size_t count)
{
    printf("  %-38s %9.1f %9.1f", name, 1e6 * time->total / (double)count, 1e6 * time->worst);
}

static void print_tally(const tally *t, const char *robot)
{
    static const char *const names[] = {"Pinocchio with Coal", "the same, pruned by boxes",
                                        "the same, pruned, on convex hulls"};
    printf("\n%-40s %9s %9s %7s %12s %13s %16s\n", robot, "mean, us", "worst", "ratio",
           "worst scene", "most off, m", "other gradients");
    print_timing("Clearway", &t->ours, t->count);
    printf("\n");
    print_timing("the world alone", &t->world, t->count);
    printf("\n");
    print_timing("in small steps from the goal", &t->ticks, t->count);
    printf("\n");
    for (int method = 0; method < DISTANCE_METHODS && t->peers[method]; method++) {
        print_timing(names[method], &t->theirs[method], t->count);
        printf(" %7.1f %12.1f %13.1e %9zu/%zu\n", t->theirs[method].total / t->ours.total,
               t->least_ratio[method], t->distance_off[method], t->gradients_off[method],
               2 * t->count);
    }
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin_arms(argc, argv, "Distances with gradients", "states in each scene", 2);
    static const char *const robots[] = {"panda", "ur5"};
    for (int i = 0; i < 2; i++) {
        cw_robot *arm = bench_load_arm(&options, robots[i], "");
        tally t = {.options = &options, .seed = 1};
        for (int method = 0; method < DISTANCE_METHODS && !options.alone; method++) {
            t.peers[method] = distance_peer_create(arm, (distance_method)method);
            t.least_ratio[method] = INFINITY;
        }
        bench_each_arm_problem(&options, robots[i], arm, visit, &t);
        print_tally(&t, robots[i]);
        for (int method = 0; method < DISTANCE_METHODS; method++)
            distance_peer_destroy(t.peers[method]);
        cw_robot_release(arm);
    }
    return 0;
}
