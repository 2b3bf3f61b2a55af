/* A guard's tick at 1 kHz, for the Panda's meshes in a bookshelf. A random policy sends the arm to
 * and past the problem's goal, so that it often brakes for the shelves and presses on them.
 *
 * If CLEARWAY_OLD names the command of release 0.1.0, that checks free motions in the same scene.
 */
#include "arm_problems.h"
#include "support/random.h"

#include <clearway/trajectory_file.h>

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICKS_A_TARGET = 700,
    OLD_MOTIONS = 4000
};

static double old_seconds_for(const char *command, const bench_options *options,
                              const bench_arm_problem *problem, FILE *motions)
{
    char urdf[PATH_MAX], srdf[PATH_MAX], scene[PATH_MAX];
    (void)snprintf(urdf, PATH_MAX, "%s/panda/panda.urdf", options->data);
    (void)snprintf(srdf, PATH_MAX, "%s/panda/panda.srdf", options->data);
    (void)snprintf(scene, PATH_MAX, "%s/panda/problems/%s", options->data, problem->name);
    const char *words[] = {command,   "check",     "--robot",   urdf,         "--srdf", srdf,
                           "--world", scene,       "--motions", "/dev/stdin", "--json", "--threads",
                           "1",       "--backend", "cpu",       NULL};
    FILE *answer = tmpfile();
    posix_spawn_file_actions_t files;
    pid_t child;
    if (!answer || fflush(motions) || posix_spawn_file_actions_init(&files) ||
        posix_spawn_file_actions_adddup2(&files, fileno(motions), STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&files, fileno(answer), STDOUT_FILENO) ||
        posix_spawn(&child, command, &files, NULL, (char **)words, environ) ||
        waitpid(child, NULL, 0) < 0)
        bench_fail("the command that CLEARWAY_OLD names cannot be run");
    posix_spawn_file_actions_destroy(&files);
    static char text[32 * OLD_MOTIONS];
    rewind(answer);
    text[fread(text, 1, sizeof text - 1, answer)] = 0;
    (void)fclose(answer);
    const char *key = strstr(text, "\"check_seconds\":");
    if (!key)
        bench_fail("release 0.1.0 gave no time");
    return strtod(strchr(key, ':') + 1, NULL);
}

/* The mean time of one free motion of a radian. */
static double old_free_motion_seconds(const char *command, const bench_options *options,
                                      const bench_arm_problem *problem, cw_checker *checker)
{
    const size_t dof = cw_robot_dof(problem->robot);
    double *motions = bench_arm_motions(checker, OLD_MOTIONS);
    FILE *table = tmpfile();
    if (!table)
        bench_fail("there is no room for a temporary file");
    size_t count = 0;
    for (const double *from = motions; from < motions + 2 * dof * OLD_MOTIONS; from += 2 * dof) {
        cw_result result = CW_RESULT_INIT;
        MUST(cw_check_motion(checker, from, from + dof, &result, &error));
        for (size_t k = 0; result.verdict == CW_VERDICT_FREE && k < 2 * dof; k++)
            (void)fprintf(table, "%.17g%c", from[k], k + 1 < 2 * dof ? ' ' : '\n');
        count += result.verdict == CW_VERDICT_FREE;
    }
    const double seconds = old_seconds_for(command, options, problem, table);
    (void)fclose(table);
    free(motions);
    return seconds / (double)count;
}

static void drive(cw_guard *guard, const bench_arm_problem *problem, size_t ticks, double *seconds,
                  size_t *actions)
{
    const size_t dof = cw_robot_dof(problem->robot);
    double at[CW_MAX_JOINTS], target[CW_MAX_JOINTS];
    uint64_t seed = 1;
    for (size_t tick = 0; tick < ticks; tick++) {
        if (tick % TICKS_A_TARGET == 0) {
            const double share = random_between(&seed, 0.3, 1.4);
            for (size_t i = 0; i < dof; i++)
                target[i] = problem->start[i] + share * (problem->goal[i] - problem->start[i]) +
                            random_between(&seed, -0.4, 0.4);
        }
        cw_guard_step step = CW_GUARD_STEP_INIT;
        const double began = bench_wall_seconds();
        MUST(cw_guard_tick(guard, tick ? at : NULL, target, at, &step, &error));
        seconds[tick] = bench_wall_seconds() - began;
        actions[step.action]++;
    }
}

static void measure(const bench_arm_problem *problem, void *context)
{
    const bench_options *options = context;
    const size_t ticks = options->count;
    cw_checker *checker;
    MUST(cw_checker_create(problem->robot, problem->world, NULL, &checker, &error));
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = 0.001;
    cw_guard *guard;
    MUST(cw_guard_create(checker, &def, problem->start, &guard, &error));
    double *seconds = bench_allocate(ticks, sizeof *seconds);
    size_t actions[CW_GUARD_PASSED + 1] = {0};
    drive(guard, problem, ticks, seconds, actions);

    const double median = bench_median(seconds, ticks), tail = seconds[ticks - 1 - ticks / 100];
    const size_t hindered = actions[CW_GUARD_STOPPED] + actions[CW_GUARD_SLOWED];
    printf("| %-30s | %7.0f%% | %6.1f | %6.1f | %6.1f |", problem->name,
           100 * (double)hindered / (double)ticks, 1e6 * median, 1e6 * tail,
           1e6 * seconds[ticks - 1 - ticks / 10000]);
    const char *old = getenv("CLEARWAY_OLD");
    if (old && !options->alone)
        printf(" %5.1f |", tail / old_free_motion_seconds(old, options, problem, checker));
    printf("\n");
    free(seconds);
    cw_guard_destroy(guard);
    cw_checker_destroy(checker);
}

int main(int argc, char **argv)
{
    bench_options options = bench_begin_arms(argc, argv, "A guard's tick", "ticks", 100000);
    if (!*options.problem)
        options.problem = "bookshelf_tall/scene000";
    char file[PATH_MAX];
    (void)snprintf(file, sizeof file, "%s/panda/joint_limits.yaml", options.data);
    cw_robot *arm = bench_load_arm(&options, "panda", ""), *limited;
    MUST(cw_limits_file_load(file, arm, &limited, &error));
    printf("Microseconds by the wall clock. The last column is the 99th percentile over 0.1.0's "
           "check of a free motion.\n\n"
           "| Problem                        | Hindered | Median |   99th | 99.99th | Ratio |\n"
           "|--------------------------------|----------|--------|--------|---------|-------|\n");
    bench_each_arm_problem(&options, "panda", limited, measure, &options);
    cw_robot_release(limited);
    cw_robot_release(arm);
    return 0;
}
