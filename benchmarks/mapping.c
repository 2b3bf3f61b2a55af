/* Fusing 640 x 480 frames of a rendered room, and how soon each shows in a query. */
#include "bench.h"
#include "support/render.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WIDTH = 640,
    HEIGHT = 480,
    PIXELS = WIDTH * HEIGHT,
    LAPS = 10
};

static const test_solid ROOM[] = {{SOLID_BOX, {-3, -2.5, 0}, {3, 2.5, 2.6}, 0},
                                  {SOLID_BOX, {-0.4, -0.3, 0}, {0.4, 0.3, 0.7}, 0},
                                  {SOLID_SPHERE, {1, 0.5, 0.3}, {0}, 0.3},
                                  {SOLID_ROD, {-1, 0.6, 0}, {-0.8, 0.5, 2.6}, 0.02}};

typedef struct recording {
    size_t count;
    cw_intrinsics intrinsics;
    double (*poses)[POSE];
    uint16_t *depths; /* in millimetres */
    cw_memory memory;
    bool tracked; /* each pose has errors of its own, as from a tracker */
} recording;

static recording walk_round(size_t count)
{
    test_camera camera = camera_of_size(WIDTH, HEIGHT);
    camera.noise = camera.noise_squared = 0.003;
    camera.holes = 1e-4;
    const recording all = {count,
                           camera.intrinsics,
                           bench_allocate(count, sizeof *all.poses),
                           bench_allocate(count * PIXELS, sizeof *all.depths),
                           CW_MEMORY_HOST,
                           false};
    static float depths[PIXELS];
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * M_PI * (double)i / (double)count;
        look_at((const double[]){1.8 * cos(angle), 1.8 * sin(angle), 1.4},
                (const double[]){0, 0, 0.8}, all.poses[i]);
        render_depth(&camera, all.poses[i], ROOM, sizeof ROOM / sizeof *ROOM, depths);
        for (size_t k = 0; k < PIXELS; k++)
            all.depths[i * PIXELS + k] = (uint16_t)lroundf(depths[k] * 1000);
    }
    return all;
}

static cw_checker *ball_in(cw_world *world, cw_backend backend)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {0.06}, CW_POSE_IDENTITY};
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = backend;
    cw_robot *robot;
    cw_checker *checker;
    MUST(cw_shape_create_primitives(&ball, 1, &rigid.shape, &error));
    MUST(cw_robot_create_rigid(&rigid, &robot, &error));
    MUST(cw_checker_create(robot, world, &def, &checker, &error));
    cw_shape_release(rigid.shape);
    cw_robot_release(robot);
    return checker;
}

static void query_latest(cw_map *map, cw_world *world, cw_checker *checker, bool first)
{
    static const double ends[2][POSE] = {{-0.6, 0, 1, 0, 0, 0, 1}, {0.6, 0, 1, 0, 0, 0, 1}};
    cw_shape *shape;
    cw_result result = CW_RESULT_INIT;
    MUST(cw_map_snapshot(map, CW_UNKNOWN_BLOCKS, &shape, &error));
    MUST(first ? cw_world_add(world, "map", shape, NULL, &error)
               : cw_world_replace(world, "map", shape, &error));
    cw_shape_release(shape);
    MUST(cw_check_motion(checker, ends[0], ends[1], &result, &error));
}

static void measure(const char *name, const recording *all, cw_backend backend, uint32_t threads)
{
    cw_map *map;
    cw_world *world;
    MUST(cw_map_create(NULL, &map, &error));
    MUST(cw_world_create(&world, &error));
    cw_checker *checker = ball_in(world, backend);
    cw_depth_image image = {sizeof image,    NULL, WIDTH,      HEIGHT, 0,
                            CW_DEPTH_UINT16, 1000, all->memory};
    cw_map_frame frame = {sizeof frame, &image, all->intrinsics, .backend = backend,
                          .threads = threads};
    if (all->tracked) {
        frame.position_error = frame.rotation_error = 0.02;
        frame.error_depth = 2;
    }
    const size_t count = LAPS * all->count;
    double *fused = bench_allocate(count, sizeof *fused);
    double *shown = bench_allocate(count, sizeof *shown);
    double *taken = bench_allocate(count, sizeof *taken); /* processor time, after fusing */
    cw_map_info infos[2] = {CW_MAP_INFO_INIT, CW_MAP_INFO_INIT};
    for (size_t i = 0; i < count; i++) {
        image.pixels = all->depths + i % all->count * PIXELS;
        for (int k = 0; k < POSE; k++) /* no two laps are quite the same */
            frame.pose[k] =
                all->poses[i % all->count][k] + (k < 3 ? 0.003 * sin((double)i + k) : 0);
        const double start = bench_wall_seconds();
        MUST(cw_map_fuse(map, &frame, &error));
        fused[i] = 1e3 * (bench_wall_seconds() - start);
        const clock_t before = clock();
        query_latest(map, world, checker, i == 0);
        taken[i] = 1e3 * (double)(clock() - before) / CLOCKS_PER_SEC;
        shown[i] = 1e3 * (bench_wall_seconds() - start);
        cw_map_get_info(map, &infos[i >= all->count]);
    }
    const double medians[2] = {bench_median(fused, count), bench_median(shown, count)};
    printf("| %s | %.3f | %.3f | %.2f | %.2f | %.2f | %.1f | %.2f | %.2f |\n", name, medians[0],
           fused[count * 99 / 100], medians[1], shown[count * 99 / 100], bench_median(taken, count),
           infos[1].free_volume, (double)infos[0].bytes / 1e6, (double)infos[1].bytes / 1e6);
    free(fused);
    free(shown);
    free(taken);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_map_destroy(map);
}

static void measure_cuda(const recording *all)
{
#ifdef CW_WITH_CUDA
    recording there = *all;
    there.memory = CW_MEMORY_DEVICE;
    const size_t bytes = all->count * PIXELS * sizeof *all->depths;
    struct cudaDeviceProp card;
    if (cudaGetDeviceProperties(&card, 0) || cudaMalloc((void **)&there.depths, bytes) ||
        cudaMemcpy(there.depths, all->depths, bytes, cudaMemcpyHostToDevice))
        bench_fail("the frames cannot be sent to the device");
    measure("CUDA, host frames", all, CW_BACKEND_CUDA, 0);
    measure("CUDA, device frames", &there, CW_BACKEND_CUDA, 0);
    printf("\nThe device is an %s.\n", card.name);
    (void)cudaFree(there.depths);
#endif
    (void)all;
}

int main(int argc, char **argv)
{
    const bench_options options =
        bench_begin(argc, argv, "Fusing depth frames", "frames in a lap", 30);
    const recording all = walk_round(options.count);
    puts("\n| Back end | Fuse, ms | 99% | To first query, ms | 99% | Snapshot and query, CPU ms | "
         "Free, m^3 | MB, 1 lap | MB, "
         "10 laps |\n"
         "|---|---|---|---|---|---|---|---|---|");
    if (!options.alone)
        measure("scalar, one thread", &all, CW_BACKEND_SCALAR, 1);
    measure("CPU, one thread", &all, CW_BACKEND_CPU, 1);
    recording tracked = all;
    tracked.tracked = true;
    measure("The same, with tracked poses' errors", &tracked, CW_BACKEND_CPU, 1);
    measure("CPU, all threads", &all, CW_BACKEND_CPU, 0);
    if (cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK)
        measure_cuda(&all);
    free(all.poses);
    free(all.depths);
    return 0;
}
