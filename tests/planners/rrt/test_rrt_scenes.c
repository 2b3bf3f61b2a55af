/* The RRTs on the outside problems, with the oracle as the judge of their paths. */
#include "oracle/oracle.h"
#include "support/runner.h"

#include <clearway/io.h>
#include <clearway/planner.h>
#include <math.h>

static const char *const problems[] = {"data/rigid/slot.cfg", "data/rigid/warehouse.cfg",
                                       "data/rigid/floorplan.cfg"};
static const char *const planners[] = {"rrt", "rrt-connect", "rrt-star"};

static oracle_body *read_body(const char *path, bool y_up, const double *origin)
{
    const cw_mesh_file_def def = {sizeof def, y_up, false};
    cw_mesh_file *file = NULL;
    cw_mesh_def mesh = CW_MESH_DEF_INIT;
    ASSERT_OK(cw_mesh_file_read(path, &def, &file, &error));
    cw_mesh_file_get_mesh(file, &mesh);
    oracle_body *body = oracle_body_create(&mesh, origin);
    cw_mesh_file_destroy(file);
    return body;
}

static void assert_no_contact(const cw_scene_info *scene, const double *states, size_t count)
{
    oracle_body *robot = read_body(scene->robot_file, scene->y_up, scene->origin);
    oracle_body *world = read_body(scene->world_file, scene->y_up, NULL);
    const oracle_frame still = oracle_frame_of_pose(NULL);
    const size_t dof = cw_robot_dof(scene->robot);
    for (const double *from = states; from < states + (count - 1) * dof; from += dof) {
        const oracle_rigid_track motion =
            oracle_rigid_motion(cw_robot_motion(scene->robot), from, from + dof);
        ck_assert_double_gt(oracle_clearance(robot, &motion.track, world, &still, 2e-9, 1e-9).lower,
                            0);
    }
    oracle_body_destroy(robot);
    oracle_body_destroy(world);
}

START_TEST(each_rrt_solves_each_problem_without_contact)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = shared_path(problems[_i % 3]);
    cw_scene *loaded = NULL;
    cw_scene_info scene = CW_SCENE_INFO_INIT;
    cw_checker *checker = NULL;
    ASSERT_OK(cw_scene_load(&def, &loaded, &error));
    cw_scene_get_info(loaded, &scene);
    ASSERT_OK(cw_checker_create(scene.robot, scene.world, NULL, &checker, &error));

    const cw_plan_parameter samples = {"samples", _i / 3 == 2 ? 1e4 : 2e5};
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = planners[_i / 3];
    request.parameters = &samples;
    request.parameter_count = 1;
    request.start = scene.start;
    request.goal = scene.goal;
    request.volume_lower = scene.lower;
    request.volume_upper = scene.upper;
    request.time_limit = INFINITY;
    cw_plan *plan = NULL;
    cw_plan_info info = CW_PLAN_INFO_INIT;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
    assert_no_contact(&scene, cw_plan_states(plan), info.state_count);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    cw_scene_destroy(loaded);
}
END_TEST

void add_tests(TCase *tests)
{
    shared_path(problems[0]);
    tcase_add_loop_test(tests, each_rrt_solves_each_problem_without_contact, 0, 9);
}
