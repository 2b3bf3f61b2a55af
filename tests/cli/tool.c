/* Straight moves and held orientations in `plan` and `time`, and `view --carry`. */
#include "cli/program.h"

#define CELL SCENES "/../cell/"
#define SCENE " --robot " CELL "arm.urdf --world " CELL "cell.yaml "
#define LIMITS "--limits " CELL "joint_limits.yaml "
/* The hand is level, above the table, and faces along x. */
#define PLAN "plan" SCENE "--start '0 0 0.6 0 -0.6 0' -o out.path "
#define NEAR "--goal-pose 'hand: 0.5 -0.2 0.45 0 0 0 1' "
#define FAR "--goal-pose 'hand: 0 0.55 0.48 0 0 0.7071 0.7071' "
#define BEHIND "--goal-pose 'hand: 0.3 0.55 0.48 0 0 0 1' "
#define ASK "plan" SCENE "-o out.path --request "
#define REQUEST                                                                                    \
    "start_state: {joint_state: {name: [waist, shoulder, elbow, forearm_roll, wrist, hand_roll], " \
    "position: [0, 0, 0.6, 0, -0.6, 0]}}\ngoal_constraints: [{position_constraints: [{link_name: " \
    "hand, constraint_region: {primitives: [{type: sphere, dimensions: [0.001]}], "                \
    "primitive_poses: [{position: [0, 0.55, 0.48]}]}}]}]\n"
#define ALONG(orientation, more)                                                                   \
    REQUEST "path_constraints: {orientation_constraints: [{link_name: hand, orientation: "         \
            "{" orientation "}, absolute_x_axis_tolerance: 0.1, absolute_y_axis_tolerance: 0.1, "  \
            "" more "}]}\n"
#define FREE_YAW "absolute_z_axis_tolerance: 3.14"

static void set_up(void)
{
    enter_folder();
    put_text("level.yaml", ALONG("w: 1", FREE_YAW));
    put_text("vector.yaml", ALONG("z: 0.6, w: 0.8", FREE_YAW ", parameterization: 1"));
    put_text("tipped.yaml", ALONG("x: 0.6, w: 0.8", FREE_YAW));
    put_text("exact.yaml", ALONG("w: 1", "weight: 1"));
    put_text("region.yaml", REQUEST "path_constraints: {position_constraints: [{}]}\n");
    put_text("swing", "0 0 0.6 0 -0.6 0\n-1 0 0.6 0 -0.6 0\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {PLAN NEAR "--linear", 0, "out", "'hand' is within 0.001 m and 0.01 rad of the line"},
    {PLAN NEAR "--linear --line-distance 1e-4 --json", 0, "out", "within 0.0001 m"},
    {PLAN NEAR "--linear --tool '0.05 0 0' --tracking 0.001", 0, "out", "as commanded"},
    {PLAN "--goal '-1 0 0.6 0 -0.6 0' --linear --line-link hand", 0, "out", "of the line"},
    {"plan --robot " SCENES "/arm.urdf --start '0 0.8 -1.2' --goal-pose 'forearm: 0.5 0.2 0.3' "
     "--tool '0.4 0 0' --linear -o out.path",
     0, "out", "may turn freely"},
    {PLAN BEHIND "--linear", 1, "err", "'screen'"},
    {PLAN BEHIND "--linear --json", 1, "out", "\"line_share\": 0."},
    {PLAN "--goal-pose 'hand: 1.2 0 0.5 0 0 0 1' --linear", 1, "err", "% of the way, after"},
    {PLAN "--goal '-1 0 0.6 0 -0.6 0' --linear", 2, "err", "--line-link"},
    {PLAN NEAR "--line-angle 0.1", 2, "err", "needs --linear"},
    {PLAN NEAR "--linear --planner prm", 2, "err", "cannot keep to a line"},
    {PLAN FAR "--upright hand", 0, "out", "'hand' tilts by less than 0.05 rad"},
    {PLAN FAR "--keep-axis ' hand : 0,0,1' --keep-angle 0.02", 0, "out", "0.02 rad"},
    {PLAN FAR "--keep-axis 'hand: 1 0 0 0 0 1'", 1, "err", "the start is outside"},
    {PLAN FAR "--keep-orientation hand", 1, "err", "the goal is outside"},
    {PLAN NEAR "--keep-orientation 'hand: 0 0 0 1'", 0, "out", "of its orientation"},
    {PLAN FAR "--upright cup", 2, "err", "no link named 'cup'"},
    {PLAN FAR "--upright hand --keep-angle 5", 2, "err", "radians"},
    {PLAN FAR "--keep-axis 'hand: 0 0 0'", 2, "err", "cannot be 0 0 0"},
    {ASK "level.yaml", 0, "out", "as Euler angles"},
    {ASK "vector.yaml", 0, "out", "as a rotation vector"},
    {ASK "tipped.yaml", 1, "err", "the start is outside"},
    {ASK "exact.yaml", 2, "err", "exact.yaml: line 3"},
    {ASK "region.yaml", 2, "err", "cannot be honoured"},
    {"time" SCENE LIMITS "swing -o out.yaml --upright hand", 0, "out", "tilts by less"},
    {"time" SCENE LIMITS "swing -o out.yaml --linear --line-link hand", 2, "err", "breaks"},
    {"time" SCENE LIMITS "swing -o out.yaml --linear", 2, "err", "--line-link"},
};

START_TEST(each_run_says_what_it_should)
{
    set_up();
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
}
END_TEST

START_TEST(what_is_written_passes)
{
    set_up();
    expect(PLAN NEAR "--linear", 0, "out", "solved");
    expect("time" SCENE LIMITS "out.path --linear --line-link hand -o line.yaml", 0, "out", "line");
    expect("check" SCENE LIMITS "line.yaml", 0, "out", "free");
    expect(ASK "level.yaml --json", 0, "out", "\"constraints\"");
    expect("plan" SCENE LIMITS "--request level.yaml -o level.csv", 0, "out", "lasts");
    expect("check" SCENE LIMITS "level.csv", 0, "out", "free");
}
END_TEST

/* The hand stays well above the cup, which slides over the table if it is carried. */
START_TEST(a_page_proves_each_stretch_with_what_is_held)
{
#define VIEW "view" SCENE "slide.csv -o out.html "
    set_up();
    put_text("slide.csv", "time,waist,shoulder,elbow,forearm_roll,wrist,hand_roll\n"
                          "0,-0.5,0,0.6,0,-0.6,0\n1,0,0,0.6,0,-0.6,0\n2,0,0,0.6,0,-0.6,0\n"
                          "3,-0.2,0,0.6,0,-0.6,0\n4,-0.2,0,0.7,0,-0.7,0\n");
    if (finish(start(VIEW)) == 2 && strstr(text_in("err"), "three.js"))
        return;
    expect(VIEW "--carry 'cup: hand 1.5 3 table'", 0, "out", "'cup' on 'table'");
    expect(VIEW "--carry 'cup: hand 1.5 3'", 1, "out", "blocked");
    expect(VIEW "--carry 'cup: hand 1.5 4 table'", 1, "out", "blocked");
    expect(VIEW "--carry 'cup: hand 0.5 3 table'", 2, "err", "the arm is moving");
    expect(VIEW "--carry 'mug: hand 1 3'", 2, "err", "no object named 'mug'");
    expect(VIEW "--carry 'cup: hand 3 1'", 2, "err", "rising");
}
END_TEST

#define BARE " --robot " CELL "arm.urdf --world bare.yaml "
#define CUP BARE "--attach 'cup=hand:box 0.06 0.06 0.1' "

/* Takes the hand to where the cup stands, on a table whose top is at 0.2. */
static void grasp(const char *output)
{
    set_up();
    put_text("bare.yaml", "world: {collision_objects: [{id: table, primitives: [{type: box, "
                          "dimensions: [0.4, 1, 0.2]}], pose: {position: [0.6, 0, 0.1]}}]}\n");
    char line[900];
    (void)snprintf(line, sizeof line,
                   "plan" BARE
                   "--start '0 0 0.6 0 -0.6 0' --goal-pose 'hand: 0.55 -0.2 0.25 0 0 0 1' "
                   "%s",
                   output);
    expect(line, 0, "out", "solved");
}

START_TEST(a_plan_starts_where_a_file_ends)
{
    static const char *const files[] = {"grasp.path", "grasp.yaml", "grasp.csv"};
    char output[400], line[900];
    (void)snprintf(output, sizeof output, "%s -o %s", _i ? LIMITS : "", files[_i]);
    grasp(output);
    (void)snprintf(line, sizeof line,
                   "plan" BARE "--start %s --goal-pose 'hand: 0.55 -0.2 0.35 0 0 0 1' --linear "
                   "-o out.path --json",
                   files[_i]);
    expect(line, 0, "out", "\"line_length\": ");
    const char *length = strchr(strstr(text_in("out"), "\"line_length\""), ' ');
    ck_assert_double_eq_tol(strtod(length, NULL), 0.1, 1e-6);
    (void)snprintf(line, sizeof line, "plan" BARE NEAR "--start %s -o ./%s", files[_i], files[_i]);
    expect(line, 2, "err", "would replace");
}
END_TEST

/* Without its first and last rows, the path keeps clear of the table with no --rest. */
START_TEST(an_upright_load_is_lifted_and_not_dragged)
{
    grasp("-o grasp.path");
    char line[900];
    (void)snprintf(line, sizeof line,
                   "plan" CUP "--rest cup:table --upright cup --start grasp.path --goal-pose "
                   "'cup: 0.55 0.2 0.25 0 0 0 1' -o out.path --seed %d",
                   _i);
    expect(line, 0, "out", "solved");
    char *rows = strdup(strchr(strchr(text_in("out.path"), '\n') + 1, '\n') + 1);
    for (int k = 0; k < 2; k++) {
        ck_assert_ptr_nonnull(strrchr(rows, '\n'));
        *strrchr(rows, '\n') = '\0';
    }
    put_text("aloft", rows);
    free(rows);
    expect("check" CUP "aloft --margin 0.003 --self-margin 0", 0, "out", "free");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_run_says_what_it_should, 0, COUNT(runs));
    tcase_add_test(tests, what_is_written_passes);
    tcase_add_loop_test(tests, a_plan_starts_where_a_file_ends, 0, 3);
    tcase_add_loop_test(tests, an_upright_load_is_lifted_and_not_dragged, 1, 7);
    tcase_add_test(tests, a_page_proves_each_stretch_with_what_is_held);
}
