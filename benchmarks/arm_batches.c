/* Batches of motions of the Panda's meshes, against a bookshelf and against itself, on the GPU. */
#include "arm_problems.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef CW_WITH_CUDA
#include "device.h"
#endif

enum {
    CPU_SAMPLE = 20000, /* motions that the CPU checks, at most */
    REPEATS = 3
};

typedef struct settings {
    size_t count;
    bool gpu;
} settings;

static cw_checker *checker_for(const bench_arm_problem *problem, cw_backend backend)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = backend;
    cw_checker *checker = NULL;
    MUST(cw_checker_create(problem->robot, problem->world, &def, &checker, &error));
    return checker;
}

static size_t count_of(cw_verdict verdict, const uint8_t *verdicts, size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += verdicts[i] == verdict;
    return found;
}

#ifdef CW_WITH_CUDA

/* `sample` is the first of the motions, with the CPU's verdicts. The first run warms up. */
static void measure_gpu(const bench_arm_problem *problem, const cw_batch *sample, size_t count)
{
    cw_checker *checker = checker_for(problem, CW_BACKEND_CUDA);
    const size_t bytes = count * sample->stride * sizeof(double);
    struct cudaDeviceProp card;
    void *memory = NULL;
    cudaGetDeviceProperties(&card, 0);
    cudaMalloc(&memory, bytes + count);
    cudaMemcpy(memory, sample->from, bytes, cudaMemcpyHostToDevice);
    finish_on_device();
    cw_batch batch = *sample;
    batch.count = count;
    batch.from = memory;
    batch.to = batch.from + batch.stride / 2;
    batch.verdicts = (uint8_t *)memory + bytes;
    batch.memory = CW_MEMORY_DEVICE;

    double seconds[1 + REPEATS];
    for (int i = 0; i <= REPEATS; i++) {
        const double began = bench_wall_seconds();
        MUST(cw_check_batch(checker, &batch, &error));
        finish_on_device();
        seconds[i] = bench_wall_seconds() - began;
    }
    uint8_t *verdicts = bench_allocate(count, 1);
    cudaMemcpy(verdicts, batch.verdicts, count, cudaMemcpyDeviceToHost);
    cudaFree(memory);
    finish_on_device();
    size_t differ = 0;
    for (size_t i = 0; i < sample->count; i++)
        differ += verdicts[i] != sample->verdicts[i];
    printf(
        "- %s, from device memory: %.1f million a second; %zu undecided, %zu unlike the CPU's.\n",
        card.name, 1e-6 * (double)count / bench_median(seconds + 1, REPEATS),
        count_of(CW_VERDICT_UNDECIDED, verdicts, count), differ);
    free(verdicts);
    cw_checker_destroy(checker);
}

#endif

static void measure(const bench_arm_problem *problem, void *context)
{
    const settings *chosen = context;
    const size_t dof = cw_robot_dof(problem->robot);
    cw_checker *checker = checker_for(problem, CW_BACKEND_CPU);
    cw_batch sample = CW_BATCH_INIT;
    sample.count = chosen->count < CPU_SAMPLE ? chosen->count : CPU_SAMPLE;
    double *motions = bench_arm_motions(checker, chosen->gpu ? chosen->count : sample.count);
    sample.from = motions;
    sample.to = motions + dof;
    sample.stride = 2 * dof;
    sample.verdicts = bench_allocate(sample.count, 1);

    const double began = bench_wall_seconds();
    MUST(cw_check_batch(checker, &sample, &error));
    const double seconds = bench_wall_seconds() - began;
    printf("\n%s:\n- All cores, the first %zu: %.3f million a second; %zu are free.\n",
           problem->name, sample.count, 1e-6 * (double)sample.count / seconds,
           count_of(CW_VERDICT_FREE, sample.verdicts, sample.count));
#ifdef CW_WITH_CUDA
    if (chosen->gpu)
        measure_gpu(problem, &sample, chosen->count);
#endif
    free(sample.verdicts);
    free(motions);
    cw_checker_destroy(checker);
}

int main(int argc, char **argv)
{
    bench_options options =
        bench_begin_arms(argc, argv, "Batches for an arm", "motions of one radian", 1000000);
    if (!*options.problem)
        options.problem = "bookshelf_tall/scene0001";
    cw_error why;
    settings chosen = {options.count, cw_backend_probe(CW_BACKEND_CUDA, &why) == CW_OK};
    if (!chosen.gpu)
        printf("The GPU is skipped: %s.\n", why.message);
    cw_robot *arm = bench_load_arm(&options, "panda", "");
    bench_each_arm_problem(&options, "panda", arm, measure, &chosen);
    cw_robot_release(arm);
    return 0;
}
