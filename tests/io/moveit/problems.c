/* The MotionBenchMaker problems of the Panda and the UR5. */
#include "support/runner.h"

#include <clearway/io.h>

#include <glob.h>
#include <stdio.h>

static const char *path_of(const char *robot, const char *rest, const char *ending)
{
    char relative[256];
    (void)snprintf(relative, sizeof relative, "data/arms/%s/%s%s", robot, rest, ending);
    return shared_path(relative);
}

static void assert_free_within_limits(cw_checker *checker, const double *state, const char *file)
{
    const cw_robot *arm = cw_checker_robot(checker);
    for (size_t i = 0; i < cw_robot_dof(arm); i++) {
        cw_coordinate joint = CW_COORDINATE_INIT;
        ASSERT_OK(cw_robot_get_coordinate(arm, i, &joint, &error));
        ck_assert_msg(state[i] >= joint.lower && state[i] <= joint.upper, "%s: %s", file,
                      joint.name);
    }
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_motion(checker, state, state, &result, &error));
    ck_assert_msg(result.verdict == CW_VERDICT_FREE, "%s has an end that is not free", file);
}

START_TEST(every_problem_loads_with_free_ends)
{
    const char *name = _i ? "ur5" : "panda";
    cw_urdf_def urdf = CW_URDF_DEF_INIT;
    urdf.urdf_file = path_of(name, name, ".urdf");
    urdf.srdf_file = path_of(name, name, ".srdf");
    cw_robot *robot;
    ASSERT_OK(cw_urdf_load(&urdf, &robot, &error));
    glob_t scenes;
    glob_t requests;
    ck_assert_int_eq(glob(path_of(name, "problems/*/scene*", ".yaml"), 0, NULL, &scenes), 0);
    ck_assert_int_eq(glob(path_of(name, "problems/*/request*", ".yaml"), 0, NULL, &requests), 0);
    ck_assert(scenes.gl_pathc == 140 && requests.gl_pathc == 140);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        const cw_moveit_scene_def def = {sizeof def, scenes.gl_pathv[i], robot, false, NULL, 0,
                                         false};
        cw_world *world;
        cw_robot *arm;
        cw_checker *checker;
        double ends[2][7];
        ASSERT_OK(cw_world_create(&world, &error));
        ASSERT_OK(cw_moveit_load_scene(&def, world, &arm, &error));
        ASSERT_OK(cw_moveit_load_request(requests.gl_pathv[i], arm, ends[0], ends[1], &error));
        ck_assert(cw_world_get_bounds(world, (double[3]){0}, (double[3]){0}));
        ASSERT_OK(cw_checker_create(arm, world, NULL, &checker, &error));
        for (int k = 0; k < 2; k++)
            assert_free_within_limits(checker, ends[k], requests.gl_pathv[i]);
        cw_checker_destroy(checker);
        cw_robot_release(arm);
        cw_world_release(world);
    }
    globfree(&scenes);
    globfree(&requests);
    cw_robot_release(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    (void)shared_path("data/arms");
    tcase_add_loop_test(tests, every_problem_loads_with_free_ends, 0, 2);
}
