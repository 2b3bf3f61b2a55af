/* The time for a motion when the world has ten times the triangles, and the same shape. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TURN = 500,    /* motions that one world has before the other's turn */
    MOST_CUTS = 11 /* triangles that one is cut into */
};

/* A mesh in the making, with three vertices of its own for each triangle. */
typedef struct soup {
    double (*corners)[3];
    size_t count;
} soup;

/* Adds the triangle whose corners have these weights of `whole`'s, in ninths. */
static void add_part(soup *s, const double *whole[3], const int weights[3][2])
{
    for (int i = 0; i < 3; i++, s->count++)
        for (int k = 0; k < 3; k++)
            s->corners[s->count][k] = (weights[i][0] * whole[0][k] + weights[i][1] * whole[1][k] +
                                       (9 - weights[i][0] - weights[i][1]) * whole[2][k]) /
                                      9;
}

/* Cuts a triangle into nine like itself; with `more`, one of those is cut into three again. */
static void cut_triangle(soup *s, const double *whole[3], bool more)
{
    for (int a = 0; a < 9; a += 3)
        for (int b = 0; a + b < 9; b += 3) {
            if (a + b > 0 || !more)
                add_part(s, whole, (const int[3][2]){{a, b}, {a + 3, b}, {a, b + 3}});
            if (a + b < 6)
                add_part(s, whole, (const int[3][2]){{a + 3, b}, {a + 3, b + 3}, {a, b + 3}});
        }
    if (more) {
        add_part(s, whole, (const int[3][2]){{0, 0}, {3, 0}, {1, 1}});
        add_part(s, whole, (const int[3][2]){{3, 0}, {0, 3}, {1, 1}});
        add_part(s, whole, (const int[3][2]){{0, 3}, {0, 0}, {1, 1}});
    }
}

/* The problem's world, finer, to be released. */
static cw_world *finer_world(const cw_mesh_def *coarse, size_t *triangles)
{
    soup s = {bench_allocate(3 * MOST_CUTS * coarse->triangle_count, sizeof *s.corners), 0};
    for (size_t t = 0; t < coarse->triangle_count; t++) {
        const double *whole[3];
        for (size_t i = 0; i < 3; i++)
            whole[i] = coarse->vertices + 3 * (size_t)coarse->triangles[3 * t + i];
        cut_triangle(&s, whole, t % 2 == 0);
    }
    uint32_t *indices = bench_allocate(s.count, sizeof *indices);
    for (size_t i = 0; i < s.count; i++)
        indices[i] = (uint32_t)i;

    cw_mesh_def mesh = *coarse;
    mesh.vertices = s.corners[0];
    mesh.vertex_count = s.count;
    mesh.triangles = indices;
    mesh.triangle_count = *triangles = s.count / 3;
    mesh.surfaces = true;
    cw_shape *shape = NULL;
    cw_world *world = NULL;
    MUST(cw_shape_create_mesh(&mesh, &shape, &error));
    MUST(cw_world_create(&world, &error));
    MUST(cw_world_add(world, "finer", shape, NULL, &error));
    cw_shape_release(shape);
    free(indices);
    free(s.corners);
    return world;
}

static void measure(const bench_problem *problem, const bench_options *options, void *context)
{
    size_t triangles = 0;
    bench_problem finer = *problem;
    finer.scene.world = finer_world(&problem->world, &triangles);
    cw_checker *checkers[2] = {bench_checker(problem, CW_BACKEND_CPU, 1),
                               bench_checker(&finer, CW_BACKEND_CPU, 1)};
    double *motions = bench_random_motions(problem, checkers[0], options->count);

    double seconds[2] = {0, 0};
    size_t differ = 0;
    for (size_t done = 0; done < options->count; done += TURN) {
        const size_t count = options->count - done < TURN ? options->count - done : TURN;
        cw_verdict verdicts[2][TURN];
        for (int side = 0; side < 2; side++)
            seconds[side] +=
                bench_prove_motions(checkers[side], motions + done * MOTION, count, verdicts[side]);
        for (size_t i = 0; i < count; i++)
            differ += verdicts[0][i] != verdicts[1][i];
    }
    printf("| %-14s | %9zu | %9zu | %15zu | %9.2fx |\n", problem->scene.name,
           problem->world.triangle_count, triangles, differ, seconds[1] / seconds[0]);
    bench_mean_add(context, seconds[1] / seconds[0]);
    free(motions);
    cw_checker_destroy(checkers[0]);
    cw_checker_destroy(checkers[1]);
    cw_world_release(finer.scene.world);
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "A finer world", "motions a problem", 20000);
    printf("One thread, one motion a call. Verdicts may differ only within the tolerance.\n\n"
           "| Problem        | Triangles |     Finer | Unlike verdicts | Time ratio |\n"
           "|----------------|-----------|-----------|-----------------|------------|\n");
    bench_mean ratio = {0};
    bench_each_problem(&options, false, measure, &ratio);
    printf("\nGeometric mean: %.2fx the time.\n", bench_mean_of(&ratio));
    return 0;
}
