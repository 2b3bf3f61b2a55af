/* A sampling controller's rollouts for the Panda, as meshes and as spheres: short, smooth
 * trajectories from states along a planned path, proved free and within the limits. */
#include "arm_problems.h"
#include "support/random.h"

#include <clearway/planner.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef CW_WITH_CUDA
#include "device.h"
#endif

enum {
    SEGMENTS = 16,
    POINTS = SEGMENTS + 1,
    CPU_SAMPLE = 2000, /* rollouts that the CPU checks, at most */
    REPEATS = 5
};

static const double step_seconds = 0.05;
static const double path_speed = 0.5;         /* rad/s, in joint space */
static const double noise = 2;                /* rad/s^2, the most for each joint in each step */
static const double acceleration_limit = 7.5; /* rad/s^2, the least of the Panda's */

typedef struct settings {
    size_t count;
    bool gpu;
    const char *model;
} settings;

static cw_checker *checker_for(const bench_arm_problem *problem, cw_backend backend)
{
    double limits[CW_MAX_JOINTS];
    for (size_t i = 0; i < CW_MAX_JOINTS; i++)
        limits[i] = acceleration_limit;
    cw_robot *limited = NULL;
    MUST(cw_robot_with_limits(problem->robot, NULL, limits, NULL, &limited, &error));
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = backend;
    cw_checker *checker = NULL;
    MUST(cw_checker_create(limited, problem->world, &def, &checker, &error));
    cw_robot_release(limited);
    return checker;
}

/* It sets out along the motion from `from` to the state after it. */
static void roll_out(uint64_t *seed, const double *from, size_t dof, double *positions,
                     double *velocities)
{
    const double *to = from + dof, share = random_between(seed, 0, 1);
    double squared = 1e-12;
    for (size_t i = 0; i < dof; i++)
        squared += (to[i] - from[i]) * (to[i] - from[i]);
    for (size_t i = 0; i < dof; i++) {
        positions[i] = from[i] + share * (to[i] - from[i]);
        velocities[i] = path_speed * (to[i] - from[i]) / sqrt(squared);
    }
    /* The acceleration goes straight from one draw to the next, so each segment is a true cubic. */
    for (size_t i = 0; i < dof; i++) {
        double before = 0;
        for (size_t at = i; at < SEGMENTS * dof; at += dof) {
            const double h = step_seconds, after = random_between(seed, -noise, noise);
            positions[at + dof] =
                positions[at] + h * (velocities[at] + h * (2 * before + after) / 6);
            velocities[at + dof] = velocities[at] + h * (before + after) / 2;
            before = after;
        }
    }
}

/* The times, then all positions, then all velocities. To be freed. */
static double *draw_rollouts(const bench_arm_problem *problem, cw_checker *checker, size_t count)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = problem->start;
    request.goal = problem->goal;
    cw_plan *plan = NULL;
    MUST(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    if (info.outcome != CW_PLAN_SOLVED)
        bench_fail("no path was found to roll out from");

    const size_t dof = cw_robot_dof(problem->robot), each = POINTS * dof;
    double *numbers = bench_allocate(POINTS + 2 * count * each, sizeof *numbers);
    for (int p = 0; p < POINTS; p++)
        numbers[p] = p * step_seconds;
    uint64_t seed = 1;
    for (size_t n = 0; n < count; n++) {
        const size_t motion = random_bits(&seed) % (info.state_count - 1);
        double *positions = numbers + POINTS + n * each;
        roll_out(&seed, cw_plan_states(plan) + motion * dof, dof, positions,
                 positions + count * each);
    }
    cw_plan_destroy(plan);
    return numbers;
}

static cw_trajectory_def def_of(const double *numbers, size_t count, size_t dof)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    def.point_count = POINTS;
    def.times = numbers;
    def.positions = numbers + POINTS;
    def.velocities = def.positions + count * POINTS * dof;
    return def;
}

static void report(const char *where, double seconds, const uint8_t *verdicts, size_t count)
{
    size_t segments[CW_VERDICT_BLOCKED + 1] = {0}, whole = 0;
    for (size_t n = 0; n < count; n++) {
        bool clear = true;
        for (size_t i = n * SEGMENTS; i < (n + 1) * SEGMENTS; i++) {
            segments[verdicts[i]]++;
            clear &= verdicts[i] == CW_VERDICT_FREE;
        }
        whole += clear;
    }
    printf("- %s, %zu rollouts: %.3f million a second; %.1f%% pass, as do %.1f%% of segments; %zu "
           "undecided.\n",
           where, count, 1e-6 * (double)count / seconds, 100 * (double)whole / (double)count,
           100 * (double)segments[CW_VERDICT_FREE] / (double)(count * SEGMENTS),
           segments[CW_VERDICT_UNDECIDED]);
}

#ifdef CW_WITH_CUDA

/* `sample` is the first of the rollouts, with the CPU's verdicts. The first run warms up. */
static void measure_gpu(const bench_arm_problem *problem, const cw_trajectory_batch *sample,
                        size_t count)
{
    cw_checker *checker = checker_for(problem, CW_BACKEND_CUDA);
    const size_t dof = cw_robot_dof(problem->robot);
    const size_t bytes = (1 + 2 * count * dof) * POINTS * sizeof(double);
    struct cudaDeviceProp card;
    void *memory = NULL;
    cudaGetDeviceProperties(&card, 0);
    cudaMalloc(&memory, bytes + count * SEGMENTS);
    cudaMemcpy(memory, sample->def->times, bytes, cudaMemcpyHostToDevice);
    finish_on_device();
    const cw_trajectory_def def = def_of(memory, count, dof);
    cw_trajectory_batch batch = *sample;
    batch.count = count;
    batch.def = &def;
    batch.verdicts = (uint8_t *)memory + bytes;
    batch.memory = CW_MEMORY_DEVICE;

    double seconds[1 + REPEATS];
    for (int i = 0; i <= REPEATS; i++) {
        const double began = bench_wall_seconds();
        MUST(cw_check_trajectories(checker, &batch, &error));
        finish_on_device();
        seconds[i] = bench_wall_seconds() - began;
    }
    uint8_t *verdicts = bench_allocate(count, SEGMENTS);
    cudaMemcpy(verdicts, batch.verdicts, count * SEGMENTS, cudaMemcpyDeviceToHost);
    cudaFree(memory);
    finish_on_device();
    size_t differ = 0;
    for (size_t i = 0; i < sample->count * SEGMENTS; i++)
        differ += verdicts[i] != sample->verdicts[i];
    report(card.name, bench_median(seconds + 1, REPEATS), verdicts, count);
    printf("  That is from device memory. %zu segments are unlike the CPU's.\n", differ);
    free(verdicts);
    cw_checker_destroy(checker);
}

#endif

static void measure(const bench_arm_problem *problem, void *context)
{
    const settings *chosen = context;
    cw_checker *checker = checker_for(problem, CW_BACKEND_CPU);
    cw_trajectory_batch sample = CW_TRAJECTORY_BATCH_INIT;
    sample.count = chosen->count < CPU_SAMPLE ? chosen->count : CPU_SAMPLE;
    const size_t count = chosen->gpu ? chosen->count : sample.count;
    double *numbers = draw_rollouts(problem, checker, count);
    const cw_trajectory_def def = def_of(numbers, count, cw_robot_dof(problem->robot));
    sample.def = &def;
    sample.verdicts = bench_allocate(sample.count, SEGMENTS);

    printf("\n%s, %s:\n", problem->name, chosen->model);
    const double began = bench_wall_seconds();
    MUST(cw_check_trajectories(checker, &sample, &error));
    report("All cores", bench_wall_seconds() - began, sample.verdicts, sample.count);
#ifdef CW_WITH_CUDA
    if (chosen->gpu)
        measure_gpu(problem, &sample, count);
#endif
    free(sample.verdicts);
    free(numbers);
    cw_checker_destroy(checker);
}

int main(int argc, char **argv)
{
    bench_options options = bench_begin_arms(argc, argv, "Rollouts for an arm",
                                             "rollouts of 16 cubic segments", 100000);
    if (!*options.problem)
        options.problem = "bookshelf_tall/scene0001";
    cw_error why;
    settings chosen = {options.count, cw_backend_probe(CW_BACKEND_CUDA, &why) == CW_OK, NULL};
    if (!chosen.gpu)
        printf("The GPU is skipped: %s.\n", why.message);
    for (int spheres = 0; spheres < 2; spheres++) {
        chosen.model = spheres ? "spheres" : "meshes";
        cw_robot *arm = bench_load_arm(&options, "panda", spheres ? "_spherized" : "");
        bench_each_arm_problem(&options, "panda", arm, measure, &chosen);
        cw_robot_release(arm);
    }
    return 0;
}
