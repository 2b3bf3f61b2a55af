/* `clearway plan` to poses, from options and from MoveIt requests. */
#include "cli/program.h"

#include <math.h>

#define SCENE " --robot " SCENES "/arm.urdf --world post.yaml "
#define PLAN "plan" SCENE "-o out.path --start '-1 0 0' "
#define TIP PLAN "--tool '0.4 0 0' --goal-pose "
#define LIMIT(joint) "  " joint ": {has_acceleration_limits: true, max_acceleration: 4}\n"
/* The forearm, when the waist is at a quarter turn and the arm is straight. */
#define LEFT "forearm: 0 0.4 0.26 0 0 0.70710678 0.70710678"

static void set_up(void)
{
    enter_example_scene();
    put_text("post.yaml",
             "world: {collision_objects: [{id: post, pose: {position: [0.6, 0, 0], orientation: "
             "[0, 0, 0, 1]}, primitives: [{type: cylinder, dimensions: [1, 0.02]}], "
             "primitive_poses: [{position: [0, 0, 0], orientation: [0, 0, 0, 1]}]}]}\n");
    put_text("limits.yaml", "joint_limits:\n" LIMIT("waist") LIMIT("shoulder") LIMIT("elbow"));
}

/* Fails unless the path ends with the forearm's tip here, by the arm's own trigonometry. */
static void assert_tip(const double wanted[3], double tolerance)
{
    char *text = (char *)text_in("out.path");
    text[strlen(text) - 1] = '\0';
    char *row = strrchr(text, '\n');
    double q[3];
    for (int k = 0; k < 3; k++)
        q[k] = strtod(row, &row);
    const double out = 0.4 * (cos(q[1]) + cos(q[1] + q[2]));
    const double tip[] = {out * cos(q[0]), out * sin(q[0]),
                          0.26 + 0.4 * (sin(q[1]) + sin(q[1] + q[2]))};
    for (int k = 0; k < 3; k++)
        ck_assert_double_eq_tol(tip[k], wanted[k], tolerance);
    expect("check" SCENE "out.path", 0, "out", "free");
}

static const struct {
    const char *arguments;
    double tip[3], tolerance;
} reached[] = {
    {PLAN "--goal-pose '" LEFT "'", {0, 0.8, 0.26}, 1e-3},
    {TIP "'forearm:0.2,0.5,0.4'", {0.2, 0.5, 0.4}, 1e-8},
    {TIP "'Forearm: [0.2, 0.5, 0.4]'", {0.2, 0.5, 0.4}, 1e-8},
    {PLAN "--goal-pose 'forearm: (0, 0.4, 0.26), (0, 0, 0.7071, 0.7071)'", {0, 0.8, 0.26}, 1e-3},
    {TIP "' forearm : 0.2 0.5 0.4' --planner prm", {0.2, 0.5, 0.4}, 1e-8},
    {TIP "'forearm: 0 2 0' --goal-pose 'forearm: 0.2 0.5 0.4'", {0.2, 0.5, 0.4}, 1e-8},
    {TIP "'forearm: 0 0.9 0.26' --position-tolerance 0.11", {0, 0.8, 0.26}, 0.05},
    {TIP "'forearm: 0 0.9 0.26' --position-tolerance '0 0.11 0'", {0, 0.8, 0.26}, 0.011},
    {TIP "'forearm: 0 0.8 0.26 0 0 0 1' --orientation-tolerance '0 0 3.15'", {0, 0.8, 0.26}, 1e-4},
    {TIP "'upper_arm: 0 0.4 0.26 & forearm: 0 0.4 0.66'", {0, 0.4, 0.66}, 1e-8},
};

START_TEST(a_path_ends_at_the_pose)
{
    expect(reached[_i].arguments, 0, "out", "solved");
    assert_tip(reached[_i].tip, reached[_i].tolerance);
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {TIP "'forearm: 0 2 0' --goal-pose 'forearm: 0.2 0.5 0.4'", 0, "out", "--goal-pose 2 of 2"},
    {TIP "'forearm: 0.2 0.5 0.4' --json", 0, "out", "\"goal_pose\": 0"},
    {TIP "'forearm: 0 1.8 0.26'", 1, "err", "out of reach"},
    {TIP "'forearm: 0 1.8 0.26' --json", 1, "out", "\"out_of_reach\""},
    {TIP "'forearm: 0.6 0 0.3'", 1, "err", "every solution that was found for it collides"},
    {TIP "'forearm: 0.6 0 0.3' --json", 1, "out", "\"post\""},
    {"plan" SCENE "-o out.path --start -1 --hold shoulder=0 --hold elbow=0 --param samples=50 "
     "--goal-pose '" LEFT "'",
     1, "err", "but no path to it was found"},
    {PLAN "--goal-pose '0 0 1'", 2, "err", "names no link"},
    {PLAN "--goal-pose 'hand: 0 0 1'", 2, "err", "no link named 'hand'"},
    {PLAN "--goal-pose 'arm: 0 0 1'", 2, "err", "did you mean 'upper_arm'?"},
    {PLAN "--goal-pose 'forearm: 0 0 1 1 1 0 0'", 2, "err", "it is 0.707107 0.707107 0 0"},
    {PLAN "--goal-pose 'forearm: 0 0 1 0.1 0.2 0.3'", 2, "err",
     "0.034271 0.106021 0.143572 0.983347"},
    {PLAN "--goal 'forearm: 0 0 1'", 2, "err", "use --goal-pose"},
    {"plan" SCENE "-o out.path --start home --goal '1 0 0'", 2, "err",
     "neither a state nor a file"},
    {PLAN "--goal-pose 'base: 0 0 1'", 2, "err", "no joint that is free to move"},
    {PLAN "--goal-pose 'forearm: 0 0 1 0 0 0'", 2, "err", "is not x y z qx qy qz qw"},
    {PLAN "--goal-pose 'forearm: 0 0 1 0 0 0 2'", 2, "err", "unit length"},
    {PLAN "--goal-pose '" LEFT "' --goal '1 0 0'", 2, "err", "not both"},
    {PLAN "--goal-pose '" LEFT "' --position-tolerance '1 2'", 2, "err", "one number or three"},
    {PLAN "--goal '1 0 0' --tool '0 0 1'", 2, "err", "--tool needs --goal-pose"},
    {TIP "'forearm: 0 0.5 0.4' --orientation-tolerance 1", 2, "err", "with a quaternion"},
    {"plan demo.cfg -o out.path --goal-pose 'body: 0 0 1'", 2, "err", "is for an arm"},
};

START_TEST(each_run_says_what_happened)
{
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
}
END_TEST

START_TEST(a_trajectory_to_a_pose_is_verified)
{
    expect("plan" SCENE "--start '-1 0 0' --goal-pose '" LEFT "' --limits limits.yaml -o out.yaml "
           "--proof out.proof",
           0, "out", "trajectory");
    expect("verify" SCENE "out.yaml out.proof --limits limits.yaml", 0, "out", "verified");
}
END_TEST

#define AT(point) "{position: [" point "], orientation: [0, 0, 0, 1]}"
#define BALL "{type: 2, dimensions: [0.001]}"
#define REGION(more, shapes, poses)                                                                \
    "position_constraints: [{link_name: forearm, target_point_offset: {x: 0.4}, " more             \
    "constraint_region: {primitives: [" shapes "], primitive_poses: [" poses "]}}]"
#define TURN(quaternion, x, y, z, more)                                                            \
    "orientation_constraints: [{link_name: forearm, orientation: [" quaternion "], "               \
    "absolute_x_axis_tolerance: " x ", absolute_y_axis_tolerance: " y                              \
    ", absolute_z_axis_tolerance: " z more "}]"
#define JOINTS(waist)                                                                              \
    "joint_constraints: [{joint_name: waist, position: " waist "}, {joint_name: shoulder, "        \
    "position: 0}, {joint_name: elbow, position: 0}]"
#define UP "0.5, -0.5, 0.5, 0.5"    /* the forearm points up, with the waist at a quarter turn */
#define ROLLED "0.5, 0.5, 0.5, 0.5" /* it points along y, but is rolled by a quarter turn */
#define STRAIGHT REGION("", BALL, AT("0, 0.8, 0.26")) ", "

static const struct {
    const char *goals;
    int status;
    const char *words; /* of a failure */
    double tip[3], tolerance;
} requests[] = {
    {REGION("", BALL, AT("0.2, 0.5, 0.4")), 0, NULL, {0.2, 0.5, 0.4}, 1e-8},
    {REGION("header: {frame_id: post}, ", BALL, AT("-0.4, 0.5, 0.4")),
     0,
     NULL,
     {0.2, 0.5, 0.4},
     1e-8},
    {REGION("", BALL "," BALL, AT("0, 2, 0") "," AT("0.2, 0.5, 0.4")),
     0,
     NULL,
     {0.2, 0.5, 0.4},
     1e-8},
    {REGION("", "{type: box, dimensions: [0.002, 0.22, 0.002]}", AT("0, 0.9, 0.26")),
     0,
     NULL,
     {0, 0.8, 0.26},
     0.011},
    {REGION("", "{type: cylinder, dimensions: [0.22, 0.001]}",
            "{position: [0, 0.9, 0.26], orientation: [0.7071068, 0, 0, 0.7071068]}"),
     0,
     NULL,
     {0, 0.8, 0.26},
     0.011},
    {REGION("", BALL, AT("0, 0.4, 0.66")) ", " TURN(UP, "0.001", "0.001", "0.001", ""),
     0,
     NULL,
     {0, 0.4, 0.66},
     1e-8},
    {JOINTS("0") "}, {" JOINTS("9") "}, {" JOINTS("1.5707963"), 0, NULL, {0, 0.8, 0.26}, 1e-6},
    {JOINTS("0") "}, {" REGION("", BALL, AT("0.2, 0.5, 0.4")), 0, NULL, {0.2, 0.5, 0.4}, 1e-8},
    /* The roll is about the goal's x and the world's y, and a rotation vector must suit both. */
    {STRAIGHT TURN(ROLLED, "2", "0.01", "0.01", ""), 0, NULL, {0, 0.8, 0.26}, 1e-3},
    {STRAIGHT TURN(ROLLED, "2", "2", "0.01", ", parameterization: 1"),
     0,
     NULL,
     {0, 0.8, 0.26},
     1e-3},
    {STRAIGHT TURN(ROLLED, "2", "0.01", "0.01", ", parameterization: 1"),
     1,
     "out of reach",
     {0},
     0},
    {STRAIGHT TURN(ROLLED, "0.01", "2", "0.01", ", parameterization: 1"),
     1,
     "out of reach",
     {0},
     0},
    {REGION("", "{type: box, dimensions: [0.002, 0.18, 0.002]}", AT("0, 0.9, 0.26")),
     1,
     "out of reach",
     {0},
     0},
    {TURN(UP, "1", "1", "1", ", parameterization: 2"), 2, "parameterization '2'", {0}, 0},
    {REGION("header: {frame_id: turret}, ", BALL, AT("0, 0, 1")),
     2,
     "moves with joint 'waist'",
     {0},
     0},
    {REGION("header: {frame_id: map}, ", BALL, AT("0, 0, 1")), 2, "the frame 'map'", {0}, 0},
    {REGION("", "{type: cone, dimensions: [1, 1]}", AT("0, 0, 1")), 2, "line 2: a cone", {0}, 0},
    {REGION("", BALL, ""), 2, "a pose for each", {0}, 0},
    {STRAIGHT JOINTS("1"), 2, "joint_constraints in one goal", {0}, 0},
    {"orientation_constraints: [{link_name: hand}]", 2, "link_name 'hand'", {0}, 0},
    {"visibility_constraints: [{}]", 2, "visibility_constraints", {0}, 0},
};

START_TEST(a_request_is_honoured_or_refused_by_name)
{
    char text[2048];
    (void)snprintf(text, sizeof text,
                   "start_state: {joint_state: {name: [waist, shoulder, elbow], position: [-1, 0, "
                   "0]}}\ngoal_constraints: [{%s}]\n",
                   requests[_i].goals);
    put_text("request.yaml", text);
    const char *words = requests[_i].words;
    expect("plan" SCENE "-o out.path --request request.yaml", requests[_i].status,
           words ? "err" : "out", words ? words : "solved");
    if (!words)
        assert_tip(requests[_i].tip, requests[_i].tolerance);
}
END_TEST

/* The scene alone turns the held waist, and the turret with it, to a quarter turn. */
START_TEST(a_frame_follows_a_joint_that_the_scene_holds)
{
    put_text("turned.yaml",
             "world: {}\nrobot_state: {joint_state: {name: [waist], position: [1.5707963268]}}\n");
    put_text("arm.srdf", "<robot><group name='g'><joint name='shoulder'/><joint name='elbow'/>"
                         "</group></robot>");
    put_text(
        "request.yaml",
        "start_state: {is_diff: true, joint_state: {name: [shoulder, elbow], position: [0, 0]}}\n"
        "goal_constraints: [{" REGION("header: {frame_id: turret}, ", BALL,
                                      AT("0.5, 0, 0.3")) "}]\n");
    expect("plan --robot " SCENES "/arm.urdf --srdf arm.srdf --group g --world turned.yaml "
           "--request request.yaml -o out.path",
           0, "out", "solved");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, a_path_ends_at_the_pose, 0, COUNT(reached));
    tcase_add_loop_test(tests, each_run_says_what_happened, 0, COUNT(runs));
    tcase_add_test(tests, a_frame_follows_a_joint_that_the_scene_holds);
    tcase_add_test(tests, a_trajectory_to_a_pose_is_verified);
    tcase_add_loop_test(tests, a_request_is_honoured_or_refused_by_name, 0, COUNT(requests));
}
