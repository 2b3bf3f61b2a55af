/* Loading the problems, and drawing motions in them. */
#include "bench.h"
#include "support/random.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cw_mesh_file *read_mesh(const char *path, bool y_up, cw_mesh_def *mesh)
{
    cw_mesh_file_def def = CW_MESH_FILE_DEF_INIT;
    def.y_up = y_up;
    cw_mesh_file *file = NULL;
    MUST(cw_mesh_file_read(path, &def, &file, &error));
    cw_mesh_file_get_mesh(file, mesh);
    return file;
}

void bench_each_problem(const bench_options *options, bool planar, bench_visit *visit,
                        void *context)
{
    char pattern[PATH_MAX];
    glob_t found;
    const int length =
        snprintf(pattern, sizeof pattern, "%s/*%s*.cfg", options->data, options->problem);
    if (length >= PATH_MAX || glob(pattern, 0, NULL, &found) != 0)
        bench_fail("the data folder has no such .cfg file");
    size_t visited = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        cw_scene_def def = CW_SCENE_DEF_INIT;
        def.problem_file = found.gl_pathv[i];
        cw_scene *scene = NULL;
        MUST(cw_scene_load(&def, &scene, &error));
        bench_problem problem = {CW_SCENE_INFO_INIT, CW_MESH_DEF_INIT, CW_MESH_DEF_INIT};
        cw_scene_info *info = &problem.scene;
        cw_scene_get_info(scene, info);
        if (planar || cw_robot_dof(info->robot) == POSE) {
            cw_mesh_file *robot = read_mesh(info->robot_file, info->y_up, &problem.robot);
            cw_mesh_file *world = read_mesh(info->world_file, info->y_up, &problem.world);
            visit(&problem, options, context);
            visited++;
            cw_mesh_file_destroy(robot);
            cw_mesh_file_destroy(world);
        }
        cw_scene_destroy(scene);
    }
    globfree(&found);
    if (!visited)
        bench_fail("none of the chosen problems is 3D");
}

void bench_visit_enlarged(const bench_problem *problem, double factor, const bench_options *options,
                          bench_visit *visit, void *context)
{
    bench_problem large = *problem;
    const double *origin = problem->scene.origin;
    double *vertices = bench_allocate(large.robot.vertex_count, sizeof(double[3]));
    for (size_t i = 0; i < 3 * large.robot.vertex_count; i++)
        vertices[i] = origin[i % 3] + factor * (problem->robot.vertices[i] - origin[i % 3]);
    large.robot.vertices = vertices;
    large.robot.surfaces = problem->scene.surfaces;

    cw_rigid_def def = CW_RIGID_DEF_INIT;
    def.motion = cw_robot_motion(problem->scene.robot);
    memcpy(def.origin, origin, sizeof def.origin);
    MUST(cw_shape_create_mesh(&large.robot, &def.shape, &error));
    MUST(cw_robot_create_rigid(&def, &large.scene.robot, &error));
    visit(&large, options, context);
    cw_robot_release(large.scene.robot);
    cw_shape_release(def.shape);
    free(vertices);
}

cw_checker *bench_checker(const bench_problem *problem, cw_backend backend, uint32_t threads)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = backend;
    def.threads = threads;
    cw_checker *checker = NULL;
    MUST(cw_checker_create(problem->scene.robot, problem->scene.world, &def, &checker, &error));
    return checker;
}

static void draw_pose(const cw_scene_info *scene, uint64_t *seed, double *pose)
{
    for (int axis = 0; axis < 3; axis++)
        pose[axis] = random_between(seed, scene->lower[axis], scene->upper[axis]);
    random_unit(seed, 4, pose + 3);
}

static double distance_between(const double *a, const double *b)
{
    const double x = a[0] - b[0];
    const double y = a[1] - b[1];
    const double z = a[2] - b[2];
    return sqrt(x * x + y * y + z * z);
}

static void draw_second_pose(const cw_scene_info *scene, uint64_t *seed, double *motion)
{
    const double wanted = 0.2 * (distance_between(scene->lower, scene->upper) + M_PI / 2);
    double *second = motion + POSE;
    double distance = 0;
    while (distance < wanted) {
        draw_pose(scene, seed, second);
        double cosine = 0;
        for (int i = 3; i < POSE; i++)
            cosine += motion[i] * second[i];
        distance = distance_between(motion, second) + acos(fmin(1, fabs(cosine)));
    }
    cw_robot_interpolate(scene->robot, motion, second, wanted / distance, second);
}

double *bench_random_motions(const bench_problem *problem, cw_checker *checker, size_t count)
{
    double *motions = bench_allocate(count, MOTION * sizeof *motions);
    uint8_t *verdicts = bench_allocate(count, 1);
    uint64_t seed = 1;
    for (size_t kept = 0, drawn = 0; kept < count;) {
        if (drawn > 1000 * (kept + 1000))
            bench_fail("hardly any pose of this problem is free");

        /* Draw a first pose for each motion still wanted, and keep those that are free. */
        double *candidates = motions + kept * MOTION;
        cw_batch batch = CW_BATCH_INIT;
        batch.count = count - kept;
        batch.from = candidates;
        batch.stride = MOTION;
        batch.verdicts = verdicts;
        for (size_t i = 0; i < batch.count; i++, drawn++)
            draw_pose(&problem->scene, &seed, candidates + i * MOTION);
        MUST(cw_check_batch(checker, &batch, &error));
        for (size_t i = 0; i < batch.count; i++) {
            if (verdicts[i] != CW_VERDICT_FREE)
                continue;
            double *motion = motions + kept++ * MOTION;
            memmove(motion, candidates + i * MOTION, POSE * sizeof *motion);
            draw_second_pose(&problem->scene, &seed, motion);
        }
    }
    free(verdicts);
    return motions;
}

double bench_prove_motions(cw_checker *checker, const double *motions, size_t count,
                           cw_verdict *verdicts)
{
    cw_result result = CW_RESULT_INIT;
    cw_error error;
    const double began = bench_thread_seconds();
    for (size_t i = 0; i < count; i++, motions += MOTION) {
        if (cw_check_motion(checker, motions, motions + POSE, &result, &error) != CW_OK)
            bench_fail(error.message);
        verdicts[i] = result.verdict;
    }
    return bench_thread_seconds() - began;
}

cw_batch bench_batch(const double *motions, size_t count, uint8_t *verdicts)
{
    cw_batch batch = CW_BATCH_INIT;
    batch.count = count;
    batch.from = motions;
    batch.to = motions + POSE;
    batch.stride = MOTION;
    batch.verdicts = verdicts;
    return batch;
}
