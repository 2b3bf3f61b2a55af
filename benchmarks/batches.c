/* Batches: on the GPU from device memory and from the host's, and on the CPU's cores. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    CPU_SAMPLE = 50000, /* motions that the CPU checks, at most */
    SMALL_BATCH = 1024,
    SMALL_REPEATS = 101,
    REPEATS = 3
};

typedef struct means {
    bool gpu;
    bench_mean scaling;
    bench_mean device_rate;
    bench_mean round_trip;
} means;

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

static double host_seconds(cw_checker *checker, cw_batch batch)
{
    const double began = bench_wall_seconds();
    MUST(cw_check_batch(checker, &batch, &error));
    return bench_wall_seconds() - began;
}

/* Millions of motions a second. */
static double cpu_rate(const bench_problem *problem, uint32_t threads, cw_batch batch)
{
    cw_checker *checker = bench_checker(problem, CW_BACKEND_CPU, threads);
    double seconds[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        seconds[i] = host_seconds(checker, batch);
    cw_checker_destroy(checker);
    return 1e-6 * batch.count / bench_median(seconds, REPEATS);
}

#ifdef CW_WITH_CUDA

static void must(cudaError_t status)
{
    if (status != cudaSuccess)
        bench_fail(cudaGetErrorString(status));
}

static void print_card(void)
{
    struct cudaDeviceProp card;
    must(cudaGetDeviceProperties(&card, 0));
    printf("The GPU is an %s.\n", card.name);
}

/* Millions of motions a second, between two events on the stream. The first run warms up. */
static double device_rate(cw_checker *checker, const double *motions, size_t count,
                          uint8_t *verdicts)
{
    const size_t bytes = count * MOTION * sizeof *motions;
    void *memory = NULL;
    must(cudaMalloc(&memory, bytes + count));
    must(cudaMemcpy(memory, motions, bytes, cudaMemcpyHostToDevice));
    cw_batch batch = bench_batch(memory, count, (uint8_t *)memory + bytes);
    batch.memory = CW_MEMORY_DEVICE;

    cudaEvent_t began = NULL;
    cudaEvent_t ended = NULL;
    must(cudaEventCreate(&began));
    must(cudaEventCreate(&ended));
    double milliseconds[1 + REPEATS];
    for (int i = 0; i <= REPEATS; i++) {
        float elapsed = 0;
        must(cudaEventRecord(began, NULL));
        MUST(cw_check_batch(checker, &batch, &error));
        must(cudaEventRecord(ended, NULL));
        must(cudaEventSynchronize(ended));
        must(cudaEventElapsedTime(&elapsed, began, ended));
        milliseconds[i] = elapsed;
    }
    must(cudaMemcpy(verdicts, batch.verdicts, count, cudaMemcpyDeviceToHost));
    must(cudaEventDestroy(began));
    must(cudaEventDestroy(ended));
    must(cudaFree(memory));
    return 1e-3 * count / bench_median(milliseconds + 1, REPEATS);
}

/* The median microseconds for a small batch from host memory and back, of new motions each time. */
static double round_trip(cw_checker *checker, const double *motions, size_t count)
{
    const size_t size = at_most(count, SMALL_BATCH);
    uint8_t verdicts[SMALL_BATCH];
    double seconds[SMALL_REPEATS];
    for (size_t i = 0; i < SMALL_REPEATS; i++) {
        const double *part = motions + i % (count / size) * size * MOTION;
        seconds[i] = host_seconds(checker, bench_batch(part, size, verdicts));
    }
    return 1e6 * bench_median(seconds, SMALL_REPEATS);
}

/* `sample` is the first of the motions, with the CPU's verdicts. */
static void measure_gpu(cw_checker *checker, const cw_batch *sample, size_t count, means *all)
{
    uint8_t *verdicts = bench_allocate(count, 1);
    const double rate = device_rate(checker, sample->from, count, verdicts);
    const double trip = round_trip(checker, sample->from, count);
    size_t undecided = 0;
    size_t differ = 0;
    for (size_t i = 0; i < count; i++) {
        undecided += verdicts[i] == CW_VERDICT_UNDECIDED;
        differ += i < sample->count && verdicts[i] != sample->verdicts[i];
    }
    printf(" %7.1f | %9zu | %10zu | %13.0f |", rate, undecided, differ, trip);
    bench_mean_add(&all->device_rate, rate);
    bench_mean_add(&all->round_trip, trip);
    free(verdicts);
}

#endif

static void measure(const bench_problem *problem, const bench_options *options, void *context)
{
    means *all = context;
    const size_t sampled = at_most(options->count, CPU_SAMPLE);
    const size_t count = all->gpu ? options->count : sampled;
    cw_checker *checker = bench_checker(problem, all->gpu ? CW_BACKEND_CUDA : CW_BACKEND_CPU, 0);
    double *motions = bench_random_motions(problem, checker, count);
    const cw_batch sample = bench_batch(motions, sampled, bench_allocate(sampled, 1));

    const double cores = cpu_rate(problem, 0, sample);
    printf("| %-14s | %9.3f |", problem->scene.name, cores);
    if (!options->alone) {
        const double one = cpu_rate(problem, 1, sample);
        printf(" %8.3f | %4.1fx |", one, cores / one);
        bench_mean_add(&all->scaling, cores / one);
    }
#ifdef CW_WITH_CUDA
    if (all->gpu)
        measure_gpu(checker, &sample, count, all);
#endif
    printf("\n");
    free(sample.verdicts);
    free(motions);
    cw_checker_destroy(checker);
}

int main(int argc, char **argv)
{
    const bench_options options = bench_begin(argc, argv, "Batches", "motions a problem", 1000000);
    cw_error why;
    means all = {.gpu = cw_backend_probe(CW_BACKEND_CUDA, &why) == CW_OK};
    if (!all.gpu)
        printf("The GPU is skipped: %s.\n", why.message);
#ifdef CW_WITH_CUDA
    if (all.gpu)
        print_card();
#endif
    printf("Rates are millions of motions a second. The CPU checks the first %zu, by the wall "
           "clock.\n",
           at_most(options.count, CPU_SAMPLE));
    if (all.gpu)
        printf(
            "The GPU's verdicts may differ from those only within the tolerance. A round trip is "
            "%zu motions from host memory and back.\n",
            at_most(options.count, SMALL_BATCH));
    printf("\n| Problem        | All cores |%s%s\n|----------------|-----------|%s%s\n",
           options.alone ? "" : " One core | Ratio |",
           all.gpu ? "     GPU | Undecided | Unlike CPU | Round trip µs |" : "",
           options.alone ? "" : "----------|-------|",
           all.gpu ? "---------|-----------|------------|---------------|" : "");
    bench_each_problem(&options, false, measure, &all);
    if (!options.alone)
        printf("\nGeometric mean: all cores are %.1fx one.\n", bench_mean_of(&all.scaling));
    if (all.gpu)
        printf("\nGeometric means on the GPU: %.1f million motions a second; %.0f µs a round "
               "trip.\n",
               bench_mean_of(&all.device_rate), bench_mean_of(&all.round_trip));
    return 0;
}
