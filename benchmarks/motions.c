/* One thread, one motion a call: Clearway's proof against the peer's sampling. */
#include "peer.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TURN = 1000,    /* the two sides take turns of this many motions, so both meet the same noise */
    ENLARGEMENT = 2 /* of the robots, for the second table */
};

typedef struct tally {
    double seconds;
    double peer_seconds;
    size_t verdicts[3];
    size_t peer_missed; /* blocked motions that it called free */
    size_t disputed;    /* free motions in which it found a collision */
} tally;

typedef struct means {
    bench_mean microseconds;
    bench_mean ratio;
    size_t disputed;
} means;

static void take_turns(cw_checker *checker, peer *other, const double *motions, size_t count,
                       tally *sum)
{
    cw_verdict verdicts[TURN];
    sum->seconds += bench_prove_motions(checker, motions, count, verdicts);
    for (size_t i = 0; i < count; i++)
        sum->verdicts[verdicts[i]]++;
    if (!other)
        return;

    const double began = bench_thread_seconds();
    for (size_t i = 0; i < count; i++, motions += MOTION) {
        const bool passed = peer_calls_free(other, motions, motions + POSE);
        sum->peer_missed += passed && verdicts[i] == CW_VERDICT_BLOCKED;
        sum->disputed += !passed && verdicts[i] == CW_VERDICT_FREE;
    }
    sum->peer_seconds += bench_thread_seconds() - began;
}

static void measure(const bench_problem *problem, const bench_options *options, void *context)
{
    means *all = context;
    const size_t count = options->count;
    cw_checker *checker = bench_checker(problem, CW_BACKEND_CPU, 1);
    peer *other = options->alone ? NULL : peer_create(problem);
    double *motions = bench_random_motions(problem, checker, count);

    cw_checker_info before = CW_CHECKER_INFO_INIT;
    cw_checker_info after = CW_CHECKER_INFO_INIT;
    tally sum = {0};
    cw_checker_get_info(checker, &before);
    for (size_t done = 0; done < count; done += TURN)
        take_turns(checker, other, motions + done * MOTION,
                   count - done < TURN ? count - done : TURN, &sum);
    cw_checker_get_info(checker, &after);

    const double each = 1 / (double)count;
    printf("| %-14s | %4.1f%% | %9zu | %10.1f | %10.1f | %11.2f |", problem->scene.name,
           100 * each * sum.verdicts[CW_VERDICT_FREE], sum.verdicts[CW_VERDICT_UNDECIDED],
           each * (after.tree_steps - before.tree_steps),
           each * (after.leaf_steps - before.leaf_steps), 1e6 * each * sum.seconds);
    bench_mean_add(&all->microseconds, 1e6 * each * sum.seconds);
    if (other) {
        printf(" %7.1f | %5.1fx | %18zu |", 1e6 * each * sum.peer_seconds,
               sum.peer_seconds / sum.seconds, sum.peer_missed);
        bench_mean_add(&all->ratio, sum.peer_seconds / sum.seconds);
    }
    printf("\n");
    all->disputed += sum.disputed;
    free(motions);
    peer_destroy(other);
    cw_checker_destroy(checker);
}

static void measure_enlarged(const bench_problem *problem, const bench_options *options,
                             void *context)
{
    bench_visit_enlarged(problem, ENLARGEMENT, options, measure, context);
}

/* Returns how many motions were called free and found to collide. */
static size_t print_table(const bench_options *options, bench_visit *visit)
{
    printf("\n| Problem        |  Free | Undecided | Tree steps | Leaf steps | Clearway µs |%s\n"
           "|----------------|-------|-----------|------------|------------|-------------|%s\n",
           options->alone ? "" : " Peer µs |  Ratio | Peer's false frees |",
           options->alone ? "" : "---------|--------|--------------------|");
    means all = {0};
    bench_each_problem(options, false, visit, &all);
    printf("\nGeometric mean: %.2f µs", bench_mean_of(&all.microseconds));
    if (!options->alone)
        printf(", %.1fx as fast as the peer", bench_mean_of(&all.ratio));
    printf(".\n");
    return all.disputed;
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "One thread, one motion a call", "motions a problem", 10000);
    printf("Times are the thread's CPU time. The peer is OMPL's DiscreteMotionValidator with FCL, "
           "at 1%%.\n");
    size_t disputed = print_table(&options, measure);
    printf("\n## Among clutter\n\nEach robot is %d times as large, so most motions are blocked.\n",
           ENLARGEMENT);
    disputed += print_table(&options, measure_enlarged);
    if (disputed)
        printf("FAULT: the peer found a collision in %zu motions called free.\n", disputed);
    return disputed != 0;
}
