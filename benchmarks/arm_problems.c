#include "arm_problems.h"
#include "support/random.h"

#include <clearway/moveit_file.h>
#include <clearway/urdf_file.h>
#include <getopt.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

bench_options bench_begin_arms(int argc, char **argv, const char *title, const char *counted,
                               size_t default_count)
{
    bench_options options = bench_begin(argc, argv, title, counted, default_count);
    if (optind == argc)
        options.data = "../shared/data/arms";
    return options;
}

static void must_fit(int length)
{
    if (length >= PATH_MAX)
        bench_fail("the data folder's path is too long");
}

cw_robot *bench_load_arm(const bench_options *options, const char *robot, const char *model)
{
    char urdf[PATH_MAX];
    char srdf[PATH_MAX];
    must_fit(snprintf(urdf, PATH_MAX, "%s/%s/%s%s.urdf", options->data, robot, robot, model));
    must_fit(snprintf(srdf, PATH_MAX, "%s/%s/%s.srdf", options->data, robot, robot));
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = urdf;
    def.srdf_file = srdf;
    cw_robot *arm = NULL;
    MUST(cw_urdf_load(&def, &arm, &error));
    return arm;
}

static void load_problem(const char *scene, const cw_robot *arm, bench_arm_problem *problem)
{
    cw_moveit_scene_def def = CW_MOVEIT_SCENE_DEF_INIT;
    def.file = scene;
    def.robot = arm;
    MUST(cw_world_create(&problem->world, &error));
    MUST(cw_moveit_load_scene(&def, problem->world, &problem->robot, &error));

    char request[PATH_MAX];
    const char *slash = strrchr(scene, '/');
    must_fit(snprintf(request, PATH_MAX, "%.*s/request%s", (int)(slash - scene), scene,
                      slash + strlen("/scene")));
    MUST(cw_moveit_load_request(request, problem->robot, problem->start, problem->goal, &error));
}

void bench_each_arm_problem(const bench_options *options, const char *robot, const cw_robot *arm,
                            bench_arm_visit *visit, void *context)
{
    char pattern[PATH_MAX];
    must_fit(snprintf(pattern, PATH_MAX, "%s/%s/problems/*/scene*.yaml", options->data, robot));
    const size_t folder_length = strlen(pattern) - strlen("*/scene*.yaml");
    glob_t found;
    size_t visited = 0;
    if (glob(pattern, 0, NULL, &found) != 0)
        bench_fail("the data folder has no problems for an arm");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        bench_arm_problem problem = {.name = found.gl_pathv[i] + folder_length};
        if (!strstr(problem.name, options->problem))
            continue;
        load_problem(found.gl_pathv[i], arm, &problem);
        visit(&problem, context);
        visited++;
        cw_robot_release(problem.robot);
        cw_world_release(problem.world);
    }
    globfree(&found);
    if (!visited)
        bench_fail("no arm's problem has such a name");
}

const cw_primitive *bench_primitive_of(const cw_shape *shape)
{
    cw_shape_contents contents = CW_SHAPE_CONTENTS_INIT;
    cw_shape_get_contents(shape, &contents);
    if (contents.kind == CW_SHAPE_MESH)
        return NULL;
    if (contents.kind != CW_SHAPE_PRIMITIVES || contents.count != 1)
        bench_fail("the peers take only meshes and single primitives");
    return contents.primitives;
}

double *bench_arm_motions(cw_checker *checker, size_t count)
{
    const cw_robot *arm = cw_checker_robot(checker);
    const size_t dof = cw_robot_dof(arm);
    double *motions = bench_allocate(count, 2 * dof * sizeof *motions);
    uint64_t seed = 1;
    for (size_t kept = 0, drawn = 0; kept < count; drawn++) {
        if (drawn > 1000 * (kept + 1000))
            bench_fail("hardly any state of this problem is free");
        double *from = motions + 2 * dof * kept;
        double *to = from + dof;
        double squared = 0;
        for (size_t i = 0; i < dof; i++) {
            cw_coordinate joint = CW_COORDINATE_INIT;
            MUST(cw_robot_get_coordinate(arm, i, &joint, &error));
            from[i] = random_between(&seed, joint.lower, joint.upper);
            to[i] = random_between(&seed, joint.lower, joint.upper);
            squared += (to[i] - from[i]) * (to[i] - from[i]);
        }
        cw_result result = CW_RESULT_INIT;
        MUST(cw_check_state(checker, from, &result, &error));
        if (result.verdict == CW_VERDICT_FREE && squared >= 1) {
            cw_robot_interpolate(arm, from, to, 1 / sqrt(squared), to);
            kept++;
        }
    }
    return motions;
}
