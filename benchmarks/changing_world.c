/* Changing a world of many objects: the CPU time of each change, and of the query after it. */
#include "bench.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOVES = 20000,
    NAME_BYTES = 24
};

/* Balls of radius 0.1, about one in each unit of volume. */
typedef struct crowd {
    uint64_t seed;
    size_t count;
    char (*names)[NAME_BYTES];
    double (*poses)[POSE];
    cw_shape *ball;
    cw_world *world;
    cw_checker *checker;
} crowd;

static void scatter(crowd *c, double *pose)
{
    for (int k = 0; k < 3; k++)
        pose[k] = random_between(&c->seed, 0, cbrt((double)c->count));
    random_unit(&c->seed, 4, pose + 3);
}

static void query(crowd *c)
{
    double state[POSE];
    cw_result result = CW_RESULT_INIT;
    scatter(c, state);
    MUST(cw_check_state(c->checker, state, &result, &error));
}

static void add(crowd *c, size_t i)
{
    MUST(cw_world_add(c->world, c->names[i], c->ball, c->poses[i], &error));
}

static void only_query(crowd *c, size_t i)
{
    (void)i;
    query(c);
}

static void nudge(crowd *c, size_t i)
{
    c->poses[i][0] += random_between(&c->seed, -0.05, 0.05);
    MUST(cw_world_move(c->world, c->names[i], c->poses[i], &error));
    query(c);
}

static void throw_anywhere(crowd *c, size_t i)
{
    scatter(c, c->poses[i]);
    nudge(c, i);
}

static void take_away(crowd *c, size_t i)
{
    MUST(cw_world_remove(c->world, c->names[i], &error));
}

/* Prints the mean microseconds of a step, which takes the objects in turn. */
static void time_steps(crowd *c, void (*step)(crowd *, size_t), size_t steps)
{
    const double began = bench_thread_seconds();
    for (size_t i = 0; i < steps; i++)
        step(c, i % c->count);
    printf(" %9.1f |", (bench_thread_seconds() - began) * 1e6 / (double)steps);
}

static void measure(cw_shape *ball, cw_robot *robot, size_t count)
{
    crowd c = {1,
               count,
               bench_allocate(count, NAME_BYTES),
               bench_allocate(count, sizeof *c.poses),
               ball,
               NULL,
               NULL};
    for (size_t i = 0; i < count; i++) {
        (void)snprintf(c.names[i], NAME_BYTES, "%llx", (unsigned long long)random_bits(&c.seed));
        scatter(&c, c.poses[i]);
    }
    MUST(cw_world_create(&c.world, &error));
    MUST(cw_checker_create(robot, c.world, NULL, &c.checker, &error));
    printf("| %7zu |", count);
    time_steps(&c, add, count);
    time_steps(&c, only_query, 1);
    time_steps(&c, only_query, MOVES);
    time_steps(&c, nudge, MOVES);
    time_steps(&c, throw_anywhere, MOVES);
    time_steps(&c, take_away, count);
    printf("\n");
    cw_checker_destroy(c.checker);
    cw_world_release(c.world);
    free(c.names);
    free(c.poses);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "A changing world", "objects in the largest world", 100000);
    const cw_primitive sphere = {
        .kind = CW_PRIMITIVE_SPHERE, .size = {0.1}, .pose = CW_POSE_IDENTITY};
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    cw_robot *robot = NULL;
    MUST(cw_shape_create_primitives(&sphere, 1, &rigid.shape, &error));
    MUST(cw_robot_create_rigid(&rigid, &robot, &error));
    printf("Mean microseconds. A build is the first query after adding; moves include a query.\n\n"
           "| Objects |       Add |     Build |     Query | Near move |  Far move |    Remove |\n"
           "|---------|-----------|-----------|-----------|-----------|-----------|-----------|\n");
    for (size_t count = 100; count <= options.count; count *= 10)
        measure(rigid.shape, robot, count);
    cw_robot_release(robot);
    cw_shape_release(rigid.shape);
    return 0;
}
