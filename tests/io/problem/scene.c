#include "io/path/folder.h"

#include <clearway/scene_file.h>

#include <math.h>
#include <sys/stat.h>

#define MESHES "[problem]\nrobot = robot.obj\nworld = world.obj\n"
#define FLAT "start.x = -9\nstart.y = 1\nstart.theta = 2\ngoal.x = 1\ngoal.y = 7\ngoal.theta = 0\n"
#define RAISED                                                                                     \
    "start.z = 3\nstart.axis.x = 0\nstart.axis.y = 3\nstart.axis.z = 4\n"                          \
    "goal.z = 1\ngoal.axis.x = 0\ngoal.axis.y = 0\ngoal.axis.z = 0\n"

static cw_scene *scene;
static cw_scene_info info = CW_SCENE_INFO_INIT;

/* The robot's vertices have the mean (11, 21, 30). The world's box is [0, 4] x [0, 5] x [0, 6]. */
static void set_up(void)
{
    enter_folder();
    ck_assert_int_eq(mkdir("in", 0700), 0);
    put_text("in/robot.obj", "v 10 20 30\nv 13 20 30\nv 10 23 30\nf 1 2 3\n");
    put_text("in/world.obj", "v 4 0 0\nv 0 5 0\nv 0 0 6\nf 1 2 3\n");
}

static void tear_down(void)
{
    cw_scene_destroy(scene);
    leave_folder();
}

static cw_status load(const cw_scene_def *def, cw_error *error)
{
    cw_scene_destroy(scene);
    const cw_status status = cw_scene_load(def, &scene, error);
    if (status == CW_OK)
        cw_scene_get_info(scene, &info);
    return status;
}

static cw_status load_problem(const char *text, cw_error *error)
{
    put_text("in/a.cfg", text);
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.problem_file = "in/a.cfg";
    return load(&def, error);
}

static void assert_near(const double *found, const double *expected, int count)
{
    for (int i = 0; i < count; i++)
        ck_assert_double_eq_tol(found[i], expected[i], 1e-9);
}

START_TEST(a_3d_problem_follows_the_rules_of_ompl_app)
{
    ASSERT_OK(load_problem(MESHES FLAT RAISED "volume.min.x = -100\n", &error));
    ck_assert_int_eq(cw_robot_motion(info.robot), CW_MOTION_SLERP);
    assert_near(info.start, (double[]){-9, 1, 3, 0, 0.6 * sin(1), 0.8 * sin(1), cos(1)}, 7);
    assert_near(info.goal, (double[]){1, 7, 1, 0, 0, 0, 1}, 7);
    assert_near(info.origin, (double[]){11, 21, 30}, 3);
    assert_near(info.lower, (double[]){-9, 0, 0}, 3);
    assert_near(info.upper, (double[]){4, 7, 6}, 3);
    ck_assert(info.has_volume && info.y_up && info.surfaces);
    ck_assert_str_eq(info.name, "a.cfg");
}
END_TEST

START_TEST(a_2d_problem_is_shifted_in_x_and_y_alone)
{
    ASSERT_OK(load_problem(MESHES FLAT "volume.min.x=-1\nvolume.min.y=-2\n"
                                       "volume.max.x=30\nvolume.max.y=4\n",
                           &error));
    ck_assert_int_eq(cw_robot_motion(info.robot), CW_MOTION_PLANAR);
    assert_near(info.start, (double[]){-9, 1, 2}, 3);
    assert_near(info.origin, (double[]){11, 21, 0}, 3);
    assert_near(info.lower, (double[]){-9, -2, 0}, 3);
    assert_near(info.upper, (double[]){30, 7, 0}, 3);
}
END_TEST

START_TEST(a_mesh_may_lie_in_the_working_directory)
{
    ck_assert_int_eq(rename("in/world.obj", "world.obj"), 0);
    ASSERT_OK(load_problem(MESHES FLAT, &error));
    ck_assert_str_eq(info.robot_file, "in/robot.obj");
    ck_assert_str_eq(info.world_file, "world.obj");
}
END_TEST

START_TEST(long_and_untidy_lines_are_read_whole)
{
    char detour[601] = "", text[4096];
    for (int i = 0; i < 600; i++)
        detour[i] = i % 2 ? '/' : '.';
    (void)snprintf(
        text, sizeof text,
        "\xef\xbb\xbf# %s control = car\r\n[Problem] # first\r\nname\xc2\xa0=\xc2\xa0'my scene'\r\n"
        "   robot = %srobot.obj # far\r\n\tworld=\"world.obj\" ; near\r\n" FLAT
        "[planner]\nrrt =\nrrt =\ncontrol = elsewhere",
        detour, detour);
    ASSERT_OK(load_problem(text, &error));
    ck_assert_str_eq(info.name, "my scene");
    ck_assert_uint_eq(strlen(info.robot_file), 600 + strlen("in/robot.obj"));
}
END_TEST

static const struct {
    const char *text;
    cw_status status;
    const char *message;
} refusals[] = {
    {MESHES "control = blimp\n" FLAT, CW_ERROR_UNSUPPORTED, "a.cfg: line 4: 'control = blimp'"},
    {MESHES "statespace = dubins\n" FLAT, CW_ERROR_UNSUPPORTED, "line 4: 'statespace = dubins'"},
    {MESHES FLAT "goal.z = 1\n", CW_ERROR_FORMAT, "'start.z' is missing"},
    {MESHES "start.x = 1,5\n", CW_ERROR_FORMAT, "line 4: '1,5' is not a number"},
    {MESHES "start.x = nan\n", CW_ERROR_FORMAT, "line 4: 'nan' is not a finite"},
    {MESHES "start.x = 1e300\n", CW_ERROR_LIMIT, "line 4: 'start.x' is past"},
    {MESHES FLAT "start.x = 2\n", CW_ERROR_FORMAT, "line 10: 'start.x' already"},
    {MESHES "start.x 2\n" FLAT, CW_ERROR_FORMAT, "line 4: expected"},
    {MESHES RAISED "start.x=0\nstart.y=0\nstart.theta=0\ngoal.x=0\ngoal.y=0\ngoal.theta=1\n",
     CW_ERROR_FORMAT, "'goal.axis' is zero"},
    {"[problem]\nrobot = absent.obj\n", CW_ERROR_FILE, "line 2: the robot file 'absent.obj'"},
    {"", CW_ERROR_FORMAT, "a.cfg: no 'robot'"},
};

START_TEST(a_bad_problem_is_refused_with_its_cause)
{
    ASSERT_FAILS(load_problem(refusals[_i].text, &error), refusals[_i].status,
                 refusals[_i].message);
    ck_assert_ptr_null(scene);
}
END_TEST

START_TEST(two_meshes_keep_their_origins_and_are_solids)
{
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "in/robot.obj";
    ASSERT_FAILS(load(&def, &error), CW_ERROR_ARGUMENT, "world file");
    def.world_file = "in/world.obj";
    def.motion = CW_MOTION_RATIONAL;
    ASSERT_OK(load(&def, &error));
    ck_assert_int_eq(cw_robot_motion(info.robot), CW_MOTION_RATIONAL);
    assert_near(info.origin, (double[]){0, 0, 0}, 3);
    ck_assert(!info.start && !info.goal && !info.has_volume && !info.y_up && !info.surfaces);
}
END_TEST

#define SLIDE(name, parent)                                                                        \
    "<link name='" name "'/><joint name='" name "' type='prismatic'><parent link='" parent         \
    "'/><child link='" name "'/><limit lower='0' upper='1'/></joint>"
#define JOINTS(names, values) "{joint_state: {name: [" names "], position: [" values "]}}\n"

/* Only `lift` is in the group. */
static cw_scene_def put_arm(void)
{
    put_text("arm.urdf",
             "<robot name='r'><link name='base'><collision><geometry><sphere radius='0.1'/>"
             "</geometry></collision></link>" SLIDE("lift", "base") SLIDE("a", "lift")
                 SLIDE("b", "lift") SLIDE("c", "lift") SLIDE("d", "lift") "</robot>");
    put_text("arm.srdf", "<robot name='r'><group name='g'><joint name='lift'/></group></robot>");
    cw_scene_def def = CW_SCENE_DEF_INIT;
    def.robot_file = "arm.urdf";
    def.srdf_file = "arm.srdf";
    return def;
}

static void assert_held(size_t index, double value, bool assumed)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    ASSERT_OK(cw_robot_get_link(info.robot, index, &link, &error));
    ck_assert(link.held && link.offset == value && link.value_assumed == assumed);
}

START_TEST(an_arm_needs_no_world)
{
    const cw_scene_def def = put_arm();
    ASSERT_OK(load(&def, &error));
    ck_assert(!cw_world_get_bounds(info.world, (double[3]){0}, (double[3]){0}));
    ck_assert_str_eq(info.name, "arm.urdf");
    ck_assert_str_eq(info.world_file, "");
}
END_TEST

/* The group is given, and then it is the request's. */
START_TEST(a_hold_outranks_the_request_which_outranks_the_latest_scene)
{
    cw_scene_def def = put_arm();
    put_text("one.yaml", "world: {}\nrobot_state: " JOINTS("a, b, c", "0.1, 0.1, 0.1"));
    put_text("two.yaml", "world: {}\nrobot_state: " JOINTS("a, b, c", "0.2, 0.2, 0.2"));
    put_text("request.yaml",
             "group_name: g\nstart_state: " JOINTS(
                 "lift, a, b", "0, 0.3, 0.3") "goal_constraints: [{joint_constraints: "
                                              "[{joint_name: lift, position: 1}, "
                                              "{joint_name: a, position: 0.3}]}]");
    def.group = _i ? NULL : "g";
    def.world_file = "one.yaml";
    def.more_world_files = (const char *[]){"in/world.obj", "two.yaml"};
    def.more_world_count = 2;
    def.request_file = "request.yaml";
    def.held = &(cw_held_joint){"a", 0.4};
    def.held_count = 1;
    ASSERT_OK(load(&def, &error));
    ck_assert(cw_robot_dof(info.robot) == 1 && info.start[0] == 0 && info.goal[0] == 1);
    assert_held(2, 0.4, false);
    assert_held(3, 0.3, false);
    assert_held(4, 0.2, false);
    assert_held(5, 0, true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_3d_problem_follows_the_rules_of_ompl_app);
    tcase_add_test(tests, a_2d_problem_is_shifted_in_x_and_y_alone);
    tcase_add_test(tests, a_mesh_may_lie_in_the_working_directory);
    tcase_add_test(tests, long_and_untidy_lines_are_read_whole);
    tcase_add_loop_test(tests, a_bad_problem_is_refused_with_its_cause, 0,
                        sizeof refusals / sizeof *refusals);
    tcase_add_test(tests, two_meshes_keep_their_origins_and_are_solids);
    tcase_add_test(tests, an_arm_needs_no_world);
    tcase_add_loop_test(tests, a_hold_outranks_the_request_which_outranks_the_latest_scene, 0, 2);
}
