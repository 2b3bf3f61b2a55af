/* Reading and writing JointTrajectory messages and tables with times. */
#include "io/trajectory/turret.h"

#include <math.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static cw_robot *arm;

static void set_up(void)
{
    enter_folder();
    arm = load_turret(NULL);
}

static void tear_down(void)
{
    cw_robot_release(arm);
    leave_folder();
}

static cw_trajectory *read_text(cw_robot *robot, const char *text, cw_trajectory_def *def)
{
    cw_trajectory *trajectory;
    put_text("move", text);
    ASSERT_OK(cw_trajectory_file_read("move", robot, &trajectory, &error));
    *def = (cw_trajectory_def)CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, def);
    return trajectory;
}

/* Each has one point, at 1.5 s, with pan at pi / 2 and at pi rad/s, and grip at 0.05 m. */
#define LISTS "positions: [0.05, 1.5707963267948966, 0], velocities: [0, 3.141592653589793, 0]"
#define BARE                                                                                       \
    "{joint_names: [grip, pan, roll], points: [{" LISTS                                            \
    ", time_from_start: {sec: 1, nanosec: 500000000}}]}"
static const char *const spellings[] = {
    BARE "\n---\n",
    "joint_trajectory: " BARE "\nmulti_dof_joint_trajectory: {joint_names: [], points: []}",
    "model_id: turret\ntrajectory: [{joint_trajectory: " BARE "}]\n"
    "trajectory_start: {joint_state: {name: [], position: []}, is_diff: true}",
    "header: \n  seq: 0\njoint_names: \n  - grip\n  - pan\n  - roll\npoints: \n  - \n"
    "    positions: [0.05, 1.5707963267948966, 0.0]\n    velocities:\n    - 0\n"
    "    - 3.141592653589793\n    - 0\n    accelerations: []\n    effort: []\n"
    "    time_from_start: \n      secs: 1\n      nsecs: 500000000\n---\n",
    "{\"joint_names\":[\"pan\",\"twin\",\"roll\",\"grip\"],\"points\":[{\"positions\":"
    "[1.5707963267948966,-0.05,0,5e-2],\"velocities\":[3.141592653589793,0,0,0],"
    "\"time_from_start\":{\"sec\":1,\"nanosec\":500000000}}]}",
    "grip,t,pan,roll,roll_vel,pan_vel,grip_vel\n0.05,1.5,1.5707963267948966,0,0,3.141592653589793,"
    "0",
    "time (ms),pan (deg),roll (deg),grip (mm),pan_vel (deg/s),roll_vel [rad/s],grip_vel (mm/s)\n"
    "1500,90,0,50,180,0,0\n"};

START_TEST(every_spelling_gives_the_same_point)
{
    cw_trajectory_def def;
    cw_trajectory *trajectory = read_text(arm, spellings[_i], &def);
    ck_assert(def.point_count == 1 && def.times[0] == 1.5 && !def.accelerations);
    ck_assert_double_eq_tol(def.positions[0], M_PI / 2, 1e-15);
    ck_assert_double_eq_tol(def.positions[2], 0.05, 1e-15);
    ck_assert_double_eq_tol(def.velocities[0], M_PI, 1e-15);
    cw_trajectory_destroy(trajectory);
}
END_TEST

static const struct {
    const char *text, *words;
} refused[] = {
    {NAMES AT(0, 1) AT(1, 1), "line 4: times must rise"},
    {NAMES AT(0, 0) AT(1, 0), "has not been timed"},
    {NAMES AT(0, -1), "line 3: a time's 'sec' must be a whole number"},
    {NAMES AT(0, 0.5), "whole number"},
    {NAMES "- {positions: [0, 0, 0], time_from_start: 2}", "expected a map"},
    {NAMES "- {positions: [0, 0, 0], time_from_start: {secs: 1, nanosec: 5}}", "'nanosec'"},
    {NAMES AT(.nan, 1), "line 3"},
    {NAMES POINT("positions: [0, 0]", 1), "line 3: this point has 2 positions"},
    {NAMES POINT("positions: [0, 0, 0], velocities: [0]", 1), "1 velocities"},
    {NAMES POINT("velocities: [0, 0, 0]", 1), "no positions"},
    {NAMES POINT("positions: [0, 0, 0], accelerations: [0, 0, 0]", 1), "but no velocities"},
    {NAMES POINT("positions: [0, 0, 0], velocity: [9, 0, 0]", 1), "unknown key 'velocity'"},
    {NAMES AT(0, 1) "- '...'\n", "--full-length"},
    {NAMES AT(0, 1) "---\n" NAMES AT(1, 1), "line 5: a second document"},
    {"joint_names: [pan, roll]\npoints:\n" AT(0, 1), "--hold grip=VALUE"},
    {"joint_names: [pan, pan, grip]\npoints:\n" AT(0, 1), "named twice"},
    {"joint_names: [pan, roll, jaw]\npoints:\n" AT(0, 1), "no moving joint named 'jaw'"},
    {"joint_names: [pan, roll, grip, twin]\npoints:\n" POINT("positions: [0, 0, 0.1, 0.1]", 1),
     "mimics 'grip'"},
    {"trajectory: [{joint_trajectory: " BARE "}, {joint_trajectory: " BARE "}]", "2 trajectories"},
    {"joint_trajectory: " BARE "\nmulti_dof_joint_trajectory: {points: [{}]}", "floating joint"},
    {DISPLAY(JOINTS("0, 0, 0") ", " HOLDING), "attached objects"},
    {DISPLAY("joint_state: {name: [roll, grip], position: [0, 0]}"), "lacks joint 'pan'"},
    {DISPLAY("joint_state: {name: [pan, roll, grip], position: [0, 0, 0], velocity: [1, 0, 0]}"),
     "not at rest"},
    {"pan,roll,grip\n0,0,0\n", "this is a path"},
    {"time,pan,roll,grip\n1,0,0,0\n0,0,0,0\n", "line 3: times must rise"},
    {"time,pan,roll,grip,twin\n0,0,0,0,0\n", "mimics 'grip'"},
    {"time,t,pan,roll,grip\n0,0,0,0,0\n", "twice"},
    {"time,pan,roll,grip,pan_vel\n0,0,0,0,0\n", "lacks the column 'roll_vel'"},
    {"time,pan,roll,grip,pan_acc,roll_acc,grip_acc\n0,0,0,0,0,0,0\n", "'pan_vel'"},
    {"pan,roll,grip,pan_vel,roll_vel,grip_vel\n0,0,0,0,0,0\n", "lacks the column 'time'"},
    {"# times in ms\ntime,pan,roll,grip\n0,0,0,0\n", "the times have none"},
    {"time,pan_deg,roll_deg,grip,pan_vel,roll_vel,grip_vel\n0,0,0,0,0,0,0\n", "unit deg"},
    {"time,pan,roll,grip,pan_vel (rad/ms),roll_vel,grip_vel\n0,0,0,0,0,0,0\n", "rad/ms"},
    {"time,pan,roll,grip,pan_vel (m/s),roll_vel,grip_vel\n0,0,0,0,0,0,0\n", "cannot be converted"}};

START_TEST(what_is_in_doubt_is_refused)
{
    cw_trajectory *trajectory;
    cw_error error;
    put_text("move", refused[_i].text);
    ck_assert_int_ne(cw_trajectory_file_read("move", arm, &trajectory, &error), CW_OK);
    ck_assert_msg(!trajectory && strstr(error.message, "move: line ") &&
                      strstr(error.message, refused[_i].words),
                  "%s", error.message);
}
END_TEST

START_TEST(a_display_trajectory_begins_at_its_start)
{
    cw_trajectory_def def;
    cw_trajectory *trajectory = read_text(arm, DISPLAY(JOINTS("1, 0.5, 0.1")), &def);
    const double positions[] = {1, 0.5, 0.1, -1, 0.5, 0.1};
    ck_assert_uint_eq(def.point_count, 2);
    ck_assert_mem_eq(def.positions, positions, sizeof positions);
    cw_trajectory_destroy(trajectory);
}
END_TEST

START_TEST(a_held_joint_must_stay_where_it_is_held)
{
    cw_robot *holding = load_turret(&(cw_held_joint){"roll", 0});
    cw_trajectory_def def;
    cw_trajectory *trajectory;
    cw_trajectory_destroy(read_text(holding, NAMES RESTING(0, 0) RESTING(1, 1), &def));
    const char *const texts[] = {NAMES POINT("positions: [0, 1, 0]", 1),
                                 NAMES POINT("positions: [0, 0, 0], velocities: [0, 1, 0]", 1),
                                 DISPLAY(JOINTS("0, 1, 0")), "time,pan,roll,grip\n0,0,0,0\n"};
    for (int i = 0; i < COUNT(texts); i++) {
        put_text("move", texts[i]);
        ASSERT_FAILS(cw_trajectory_file_read("move", holding, &trajectory, &error),
                     i < 3 ? CW_ERROR_UNSUPPORTED : CW_ERROR_FORMAT, "it is held at 0");
    }
    cw_robot_release(holding);
}
END_TEST

START_TEST(points_may_differ_in_what_they_give)
{
    cw_trajectory_def def;
    cw_trajectory *trajectory = read_text(arm, NAMES AT(0, 0) RESTING(1, 1) RESTING(0, 2), &def);
    ck_assert_mem_eq(def.derivatives, "\0\1\1", 3);
    ASSERT_FAILS(cw_trajectory_file_write("out.csv", trajectory, &error), CW_ERROR_ARGUMENT,
                 "differ");
    ASSERT_OK(cw_trajectory_file_write("out.yaml", trajectory, &error));
    cw_trajectory_destroy(trajectory);
    trajectory = read_text(arm, text_in("out.yaml"), &def);
    ck_assert_mem_eq(def.derivatives, "\0\1\1", 3);
    cw_trajectory_destroy(trajectory);
}
END_TEST

START_TEST(what_is_written_reads_back_exactly)
{
    enum {
        POINTS = 200,
        NUMBERS = 3 * POINTS
    };
    const char *file = _i % 2 ? "out.csv" : "out.yaml";
    double times[POINTS], values[3][NUMBERS];
    for (int i = 0; i < POINTS; i++)
        times[i] = (double)i * 123456789 / 1e9;
    for (int i = 0; i < 3 * NUMBERS; i++)
        values[i % 3][i / 3] = (i % 7 ? sin(i) : 1) * pow(10, -(i % 11));
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT, back = CW_TRAJECTORY_DEF_INIT;
    def.point_count = POINTS;
    def.times = times;
    def.positions = values[0];
    def.velocities = _i >= 2 ? values[1] : NULL;
    def.accelerations = _i >= 4 ? values[2] : NULL;
    cw_trajectory *written, *read;
    ASSERT_OK(cw_trajectory_create(arm, &def, &written, &error));
    ASSERT_OK(cw_trajectory_file_write(file, written, &error));
    ASSERT_OK(cw_trajectory_file_read(file, arm, &read, &error));
    cw_trajectory_get_def(read, &back);
    ck_assert(back.point_count == POINTS && !back.velocities == !def.velocities &&
              !back.accelerations == !def.accelerations);
    ck_assert_mem_eq(back.times, times, sizeof times);
    const double *const arrays[] = {back.positions, back.velocities, back.accelerations};
    for (int order = 0; order <= _i / 2; order++)
        ck_assert_mem_eq(arrays[order], values[order], sizeof *values);
    cw_trajectory_destroy(written);
    cw_trajectory_destroy(read);
}
END_TEST

START_TEST(a_message_holds_only_whole_nanoseconds)
{
    cw_trajectory_def def;
    cw_trajectory *trajectory = read_text(arm, "time pan roll grip\n0.0000000015 0 0 0\n", &def);
    ASSERT_FAILS(cw_trajectory_file_write("out.yaml", trajectory, &error), CW_ERROR_ARGUMENT,
                 "nanoseconds");
    ASSERT_FAILS(cw_trajectory_file_write("out.txt", trajectory, &error), CW_ERROR_ARGUMENT,
                 ".csv");
    ck_assert_int_ne(access("out.yaml", F_OK), 0);
    cw_trajectory_destroy(trajectory);
}
END_TEST

START_TEST(a_rigid_body_has_rates_for_its_position)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {1, 0, 0}, CW_POSE_IDENTITY};
    cw_rigid_def rigid = CW_RIGID_DEF_INIT;
    cw_robot *drone;
    cw_trajectory_def def;
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &rigid.shape, &error));
    ASSERT_OK(cw_robot_create_rigid(&rigid, &drone, &error));
    cw_trajectory *trajectory =
        read_text(drone, "t,x,y,z,z_vel,y_vel,x_vel\n0,1,2,3,6,5,4\n", &def);
    ASSERT_OK(cw_trajectory_file_write("out.csv", trajectory, &error));
    ck_assert_str_eq(text_in("out.csv"),
                     "time,x,y,z,qx,qy,qz,qw,x_vel,y_vel,z_vel\n0,1,2,3,0,0,0,1,4,5,6\n");
    cw_trajectory_destroy(trajectory);
    cw_robot_release(drone);
    cw_shape_release(rigid.shape);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, every_spelling_gives_the_same_point, 0, COUNT(spellings));
    tcase_add_loop_test(tests, what_is_in_doubt_is_refused, 0, COUNT(refused));
    tcase_add_test(tests, a_display_trajectory_begins_at_its_start);
    tcase_add_test(tests, a_held_joint_must_stay_where_it_is_held);
    tcase_add_test(tests, points_may_differ_in_what_they_give);
    tcase_add_loop_test(tests, what_is_written_reads_back_exactly, 0, 6);
    tcase_add_test(tests, a_message_holds_only_whole_nanoseconds);
    tcase_add_test(tests, a_rigid_body_has_rates_for_its_position);
}
