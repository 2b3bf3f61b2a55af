/* Batches of each size from host memory, on each back end: does `auto` pick the faster? */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SIZES = 9, /* from 1, each four times the last */
    LARGEST = 1 << 2 * (SIZES - 1),
    SIDES = 3,
    REPEATS = 15,
    WARMING = 100 /* of the largest batches, at most, for `auto` to start the device */
};

static const cw_backend backends[SIDES] = {CW_BACKEND_CPU, CW_BACKEND_CUDA, CW_BACKEND_AUTO};

typedef struct table {
    uint32_t threads;
    int sides; /* 1 without a GPU */
    bench_mean microseconds[SIZES][SIDES];
} table;

static double batch_seconds(cw_checker *checker, const double *motions, size_t count)
{
    static uint8_t verdicts[LARGEST];
    const cw_batch batch = bench_batch(motions, count, verdicts);
    const double began = bench_wall_seconds();
    MUST(cw_check_batch(checker, &batch, &error));
    return bench_wall_seconds() - began;
}

static void warm_up(cw_checker *checker, const double *motions)
{
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    for (int i = 0; i < WARMING && info.backend != CW_BACKEND_CUDA; i++) {
        batch_seconds(checker, motions, LARGEST);
        cw_checker_get_info(checker, &info);
    }
}

static void measure(const bench_problem *problem, const bench_options *options, void *context)
{
    (void)options;
    table *all = context;
    cw_checker *checkers[SIDES] = {NULL};
    for (int side = 0; side < SIDES && side < all->sides; side++)
        checkers[side] = bench_checker(problem, backends[side], all->threads);
    double *motions = bench_random_motions(problem, checkers[all->sides > 1], LARGEST);
    if (all->sides == SIDES)
        warm_up(checkers[2], motions);

    for (size_t size = 0, count = 1; size < SIZES; size++, count *= 4)
        for (int side = 0; side < all->sides; side++) {
            double seconds[REPEATS];
            for (size_t i = 0; i < REPEATS; i++)
                seconds[i] =
                    batch_seconds(checkers[side], motions + i * count % LARGEST * MOTION, count);
            bench_mean_add(&all->microseconds[size][side], 1e6 * bench_median(seconds, REPEATS));
        }
    free(motions);
    for (int side = 0; side < all->sides; side++)
        cw_checker_destroy(checkers[side]);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin(argc, argv, "The choice of back end", "threads", 16);
    static table all = {.sides = SIDES};
    cw_error why;
    if (cw_backend_probe(CW_BACKEND_CUDA, &why) != CW_OK) {
        printf("Only the CPU is measured: %s.\n", why.message);
        all.sides = 1;
    }
    all.threads = (uint32_t)options.count;
    bench_each_problem(&options, false, measure, &all);
    printf(
        "Microseconds for a batch, by the wall clock: the geometric mean of the problems' "
        "medians.\n\n"
        "| Motions |     cpu |    cuda |    auto |\n|---------|---------|---------|---------|\n");
    for (size_t size = 0, count = 1; size < SIZES; size++, count *= 4) {
        printf("| %7zu |", count);
        for (int side = 0; side < all.sides; side++)
            printf(" %7.1f |", bench_mean_of(&all.microseconds[size][side]));
        printf("\n");
    }
    return 0;
}
