/* clearway check on trajectories. */
#include "cli/program.h"
#include "io/trajectory/turret.h"

#define CHECK "check --robot turret.urdf --world post.yaml move "
#define AWAY NAMES RESTING(0, 0) RESTING(-1, 1)
#define NEAR NAMES RESTING(0, 0) RESTING(1.4, 1)
#define THROUGH NAMES RESTING(0, 0) RESTING(2, 1)
#define CORNER NAMES AT(0, 0) AT(-1, 1) AT(0, 2)
#define LATE NAMES RESTING(-1, 2)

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
    {NEAR, CHECK "--tracking pan=0.1", 2, "err", "lacks the joint 'roll'"},
    {NEAR, CHECK "--tracking '0.1 0'", 2, "err", "one for each of the 3 joints"},
    {NEAR, CHECK "--tracking -1", 2, "err", "--tracking"},
    {NEAR, "check demo.cfg straight.path --tracking 0.1", 2, "err", "use --margin"},
    {LATE, CHECK "--start '0 0 0'", 0, "out", "free: 1 segment"},
    {LATE, CHECK "--start '1.9 0 0'", 1, "out", "(from the start to line 3 of move)"},
    {AWAY, CHECK "--start '1 0 0'", 2, "err", "would jump"},
    {"0 0 0\n", CHECK "--start '1 0 0'", 2, "err", "--start is for a trajectory"},
    {"time pan roll grip\n0 0 0 0\n", "check --robot turret.urdf --motions move", 2, "err",
     "holds times"},
    {DISPLAY(JOINTS("0, 0, 0")), CHECK, 0, "out", "free"},
    {DISPLAY(JOINTS("1.9, 0, 0")), CHECK, 1, "out", "'post'"},
    {DISPLAY(JOINTS("0, 0, 0") ", " HOLDING), CHECK, 1, "out", "link 'rod'"}};

START_TEST(check_says_what_a_trajectory_does)
{
    put_text("move", runs[_i].text);
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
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
    tcase_add_test(tests, links_that_are_apart_get_no_advice_to_exempt_them);
}
