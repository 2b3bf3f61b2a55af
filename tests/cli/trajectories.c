/* clearway check on trajectories. */
#include "cli/program.h"
#include "io/trajectory/turret.h"

#define CHECK "check --robot turret.urdf --world post.yaml move "
#define AWAY NAMES RESTING(0, 0) RESTING(-1, 1)
#define NEAR NAMES RESTING(0, 0) RESTING(1.4, 1)
#define THROUGH NAMES RESTING(0, 0) RESTING(2, 1)
#define CORNER NAMES AT(0, 0) AT(-1, 1) AT(0, 2)
#define LATE NAMES RESTING(-1, 2)
#define RUN_UP NAMES POINT("positions: [1.3, 0, 0], velocities: [-1.5, 0, 0]", 2) RESTING(0, 3)
#define ROLLED NAMES POINT("positions: [0, 4, 0]", 2)
#define GRIP "time,pan,roll,grip\n0,0,0,0\n1,0,0,0.1\n"
#define RATES "time,pan,roll,grip,pan_vel,roll_vel,grip_vel\n"
#define SWING "0,0,0,0,200,0,0\n1,0,0,0,0,0,0\n"
#define UNDER_WAY                                                                                  \
    "trajectory: [{joint_trajectory: {joint_names: [pan], points: ["                               \
    "{positions: [0], time_from_start: {}}, {positions: [-1], time_from_start: {sec: 1}}]}}]\n"    \
    "trajectory_start: {joint_state: {name: [pan, roll, grip], position: [0, 0, 0], "              \
    "velocity: [-1, 0, 0]}}\n"
#define GOAL(rest)                                                                                 \
    "trajectory: {joint_names: [pan, roll, grip], points: [{positions: [0, 0, 0], "                \
    "time_from_start: {}}]}\n" rest

/* The boom meets the post while pan is within 0.1 of pi / 2. */
static void set_up(void)
{
    enter_example_scene();
    put_text("turret.urdf", TURRET_URDF);
    put_text("post.yaml", "world: {collision_objects: [{id: post, primitives: [{type: sphere, "
                          "dimensions: [0.05]}], primitive_poses: [{position: [0, 1, 0], "
                          "orientation: [0, 0, 0, 1]}]}]}\n");
    put_text("gentle.yaml", "joint_limits: {pan: {max_acceleration: 5}}");
    put_text("smooth.yaml", "joint_limits: {pan: {max_acceleration: 50, max_jerk: 500}}");
    put_text("degrees.yaml", "joint_limits: {pan: {max_velocity: !degrees 45}}");
    put_text("radians.yaml", "joint_limits: {pan: {max_velocity: !radians 1.25}}");
    put_text("turns.yaml", "joint_limits: {pan: {max_velocity: !turns 1}}");
    put_text("twin.yaml", "joint_limits: {twin: {max_velocity: 0.05}}");
    put_text("unwrapped.yaml", "joint_limits: {roll: {angle_wraparound: false}}");
    put_text("geared.urdf",
             "<robot name='geared'><link name='base'/><link name='tip'/><link name='boom'>"
             "<collision><geometry><sphere radius='1'/></geometry></collision></link>"
             "<joint name='pan' type='revolute'><parent link='base'/><child link='boom'/>"
             "<limit lower='-2' upper='2' velocity='3'/></joint>"
             "<joint name='gear' type='revolute'><parent link='boom'/><child link='tip'/>"
             "<limit lower='-1' upper='1' velocity='0.5'/><mimic joint='pan' multiplier='-2'/>"
             "</joint></robot>");
}

static const struct {
    const char *text, *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {AWAY, CHECK, 0, "out", "The arm is taken to be at the first point: see --start"},
    {AWAY, CHECK "--json", 0, "out", "No velocity limit is known for [\\\"grip\\\"]"},
    {AWAY, "check --robot turret.urdf - <move", 0, "out", "No jerk limit is known for any joint"},
    {"header: {stamp: {sec: 17, nanosec: 0}}\n" AWAY, CHECK, 0, "out", "The header's stamp"},
    {CORNER, CHECK, 0, "out", "and moving as the trajectory does there"},
    {CORNER, CHECK, 0, "out", "The last point is not at rest"},
    {THROUGH, CHECK, 1, "out", "(lines 3 to 4 of move): at 0."},
    {THROUGH, CHECK "--limits gentle.yaml", 1, "out", "also blocked in segment 0"},
    {THROUGH, CHECK "--limits gentle.yaml --json", 1, "out",
     "\"breach\": {\"reason\": \"acceleration_limit\""},
    {NAMES RESTING(0.5, 0) RESTING(-2, 1), CHECK, 1, "out",
     "at 0.5 s, joint 'pan' reaches 3.75 rad/s, over its velocity limit of 3\n"},
    {NAMES RESTING(0, 0) RESTING(-2.5, 2), CHECK, 1, "out",
     "joint 'pan' reaches -2.5, outside its position limits of -2 and 2\n"},
    {AWAY, CHECK "--limits gentle.yaml", 1, "out", "6 rad/s^2, over its acceleration limit of 5"},
    {CORNER, CHECK "--limits gentle.yaml", 1, "out", "at 1 s, the velocity of joint 'pan' steps"},
    {AWAY RESTING(-1, 2), CHECK "--limits smooth.yaml", 1, "out",
     "the acceleration of joint 'pan' steps, which breaks its jerk limit"},
    {NEAR, CHECK "--tracking 0.01", 0, "out", "anywhere within the tracking errors"},
    {NEAR, CHECK "--tracking '0.1 0 0'", 1, "out", "which is within the tracking errors"},
    {NEAR, CHECK "--tracking 'grip=0 roll=0 pan_deg=6'", 2, "err", "column 'roll' has none"},
    {NEAR, CHECK "--tracking 'grip=0 roll=0 pan=0.1'", 1, "out", "'post'"},
    {NEAR, CHECK "--tracking pan=0.1", 2, "err", "NAME=VALUE for every one"},
    {NEAR, CHECK "--tracking 0.1deg", 2, "err", "radians or metres"},
    {AWAY, CHECK "--tracking 0.002 --start '0.0003 0 0'", 0, "out", "allowed a tracking error"},
    {AWAY, CHECK "--tracking 0.002 --start '0.0021 0 0'", 2, "err", "delay every point"},
    {AWAY, CHECK "--tracking '0 0.1 0' --start '0.01 0 0'", 2, "err", "would jump"},
    {LATE, CHECK "--start '[0, 0, 0]'", 0, "out", "free"},
    {"45 0 0\n", CHECK, 1, "out", "'pan (deg)'"},
    {NAMES AT(45, 0), CHECK, 1, "out", "'pan (deg)'"},
    {DISPLAY(JOINTS("0, 0, 0")), CHECK "--limits gentle.yaml", 2, "err", "rests at the start"},
    {UNDER_WAY, CHECK "--limits gentle.yaml", 0, "out", "moving as the trajectory does there"},
    {NEAR, CHECK "--tracking '0.1 0'", 2, "err", "one for each of the 3 joints"},
    {NEAR, CHECK "--tracking -1", 2, "err", "--tracking"},
    {NEAR, "check demo.cfg straight.path --tracking 0.1", 2, "err", "use --margin"},
    {LATE, CHECK "--start '0 0 0'", 0, "out", "free: 1 segment"},
    {LATE, CHECK "--start '1.9 0 0'", 1, "out", "(from the start to line 3 of move)"},
    {AWAY, CHECK "--start '1 0 0'", 2, "err", "would jump"},
    {"0 0 0\n", CHECK "--start '1 0 0'", 2, "err", "--start is for a trajectory"},
    {"time pan roll grip\n0 0 0 0\n", "check --robot turret.urdf --motions move", 2, "err",
     "holds times"},
    {CORNER, CHECK "--limits degrees.yaml", 1, "out", "velocity limit of 0.785398"},
    {CORNER, CHECK "--limits radians.yaml", 0, "out", "free"},
    {CORNER, CHECK "--limits turns.yaml", 2, "err", "the tag '!turns'"},
    {NAMES POINT("positions: !degrees [1, 0, 0]", 0), CHECK, 2, "err", "the tag '!degrees'"},
    {GRIP, CHECK "--limits twin.yaml", 1, "out", "velocity limit of 0.05"},
    {"time,pan\n0,0\n1,0.4\n", "check --robot geared.urdf move", 1, "out", "limit of 0.25"},
    {"time,pan\n0,0\n9,0.6\n", "check --robot geared.urdf move", 1, "out", "'gear' is 0.2 outside"},
    {ROLLED, CHECK "--start '0 0 0'", 0, "out", "Joint 'roll' starts over half a turn"},
    {ROLLED, CHECK "--start '0 0 0' --limits unwrapped.yaml", 2, "err", "angle_wraparound"},
    {ROLLED, CHECK "--start '0 0 0' --limits /dev/stdin <<END\n$(cat unwrapped.yaml)\nEND", 2,
     "err", "angle_wraparound"},
    {ROLLED, CHECK "--start '0 1 0' --limits unwrapped.yaml", 0, "out", "free"},
    {NAMES AT(0, 1700000000), CHECK, 2, "err", "looks like a date"},
    {RUN_UP, CHECK, 2, "err", "give --start"},
    {RUN_UP, CHECK "--start '1.3 0 0'", 1, "out", "'post'"},
    {NAMES AT(0, 0) AT(-1, 1), CHECK "--start '0 0 0' --limits gentle.yaml", 2, "err",
     "breaks its acceleration limit"},
    {RATES "s,deg,deg,mm,deg/s,deg/s,mm/s\n" SWING, CHECK, 1, "out", "reaches 3.49066 rad/s"},
    {RATES "s,rad/s,rad,m,rad/s,rad/s,m/s\n" SWING, CHECK, 2, "err", "cannot have the unit"},
    {"time,pan_deg,roll_deg,grip,pan_vel,roll_vel,grip_vel\n" SWING, CHECK, 2, "err",
     "column 'pan_vel' has none"},
    {GOAL("path_tolerance: []\n"), CHECK, 0, "out", "free"},
    {GOAL("multi_dof_trajectory: {points: [{}]}\n"), CHECK, 2, "err", "planar or floating"},
    {NAMES POINT("positions: [0, 0, 0], velocities: [0, 1e-17, 0]", 0), CHECK "--hold roll=0", 0,
     "out", "free"},
    {DISPLAY("joint_state: {name: [pan, roll, grip], position: [0, 0, 0], velocity: [.nan]}"),
     CHECK, 0, "out", "free"},
    {DISPLAY(JOINTS("0, 0, 0")), CHECK, 0, "out", "free"},
    {DISPLAY(JOINTS("1.9, 0, 0")), CHECK, 1, "out", "'post'"},
    {DISPLAY(JOINTS("0, 0, 0") ", " HOLDING), CHECK, 1, "out", "link 'rod'"}};

START_TEST(check_says_what_a_trajectory_does)
{
    put_text("move", runs[_i].text);
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
}
END_TEST

START_TEST(advice_to_exempt_a_pair_names_it)
{
    put_text(
        "floor.yaml",
        "world: {collision_objects: [{id: floor, pose: {position: [0, 0, 0], orientation: {w: 1}}, "
        "primitives: [{type: box, dimensions: [0.3, 0.3, 0.1]}]}]}\n");
    put_text("move", "0 0 0\n");
    expect("check --robot " SCENES "/arm.urdf --world floor.yaml move", 1, "err",
           "'base' touches 'floor' at the start");
}
END_TEST

START_TEST(links_that_are_apart_get_no_advice_to_exempt_them)
{
    put_text("move", AWAY);
    expect(CHECK "--margin 0.25", 1, "out", "link 'boom'");
    ck_assert_ptr_null(strstr(text_in("err"), "--allow"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, check_says_what_a_trajectory_does, 0, COUNT(runs));
    tcase_add_test(tests, advice_to_exempt_a_pair_names_it);
    tcase_add_test(tests, links_that_are_apart_get_no_advice_to_exempt_them);
}
