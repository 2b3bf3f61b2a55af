/* --rest and --self-margin, through every command. */
#include "cli/program.h"

#include <math.h>

#define GANTRY " --robot gantry.urdf --world cell.yaml "
#define HELD GANTRY "--attach 'cube=head:box 0.04 0.04 0.04' "
#define RESTING HELD "--rest cube:table "
#define CRATE " --robot crate.obj --world floor.obj "
#define BELT                                                                                       \
    " --robot gantry.urdf --attach 'cube=head:box 0.04 0.04 0.04' --moving 'belt=box 2 1 "         \
    "0.1:belt.csv' "
#define SLIDE(name, parent, child, axis)                                                           \
    "<joint name='" name "' type='prismatic'><parent link='" parent "'/><child link='" child "'/>" \
    "<axis xyz='" axis "'/><limit lower='-1' upper='1' effort='1' velocity='1'/></joint>"
#define BOX(name, at, size)                                                                        \
    "<link name='" name "'><collision><origin xyz='" at "'/><geometry><box size='" size "'/>"      \
    "</geometry></collision></link>"

/* States are `x z`. The head is 0.03 above the cube, whose underside is at z - 0.02. A table's top
 * is at 0, with a lip at x = 0.2. The frame has a ledge at x = -0.8, whose top is at 0.1. */
static void set_up(void)
{
    enter_folder();
    put_text("gantry.urdf",
             "<robot name='gantry'>" BOX(
                 "frame", "-0.8 0 0.08",
                 "0.2 0.2 0.04") "<link name='carriage'/>" BOX("head", "0 0 0.08", "0.04 0.04 0.06")
                 SLIDE("x", "frame", "carriage", "1 0 0")
                     SLIDE("z", "carriage", "head", "0 0 1") "</robot>");
    put_text(
        "cell.yaml",
        "world: {collision_objects: [{id: table, primitives: [{type: box, dimensions: [1, 0.6, "
        "0.02]}, "
        "{type: box, dimensions: [0.01, 0.6, 0.01]}], primitive_poses: [{position: [0, 0, -0.01], "
        "orientation: [0, 0, 0, 1]}, {position: [0.2, 0, 0.005], orientation: [0, 0, 0, 1]}]}]}\n");
    put_text("limits.yaml",
             "joint_limits: {x: {has_acceleration_limits: true, max_acceleration: 2}, "
             "z: {has_acceleration_limits: true, max_acceleration: 2}}\n");
    put_text("lift", "x z\n0 0.02\n0.1 0.02\n0.1 0.2\n");
    put_text("press", "x z\n0 0.02\n0 0.015\n");
    put_text("sunk", "x z\n0 0.015\n");
    put_text("ledge", "x z\n-0.8 0.12\n-0.75 0.12\n-0.75 0.3\n");
    put_text("high", "x z\n0 0.5\n");
    put_text("over", "x z\n-0.8 0.07\n");
    put_text("ride.csv", "time,x,z\n0,0,0.02\n1,0.2,0.02\n2,0.2,0.3\n");
    put_text("dip.csv", "time,x,z\n0,0,0.02\n1,0.2,0.018\n");
    put_text("belt.csv", "time,x,y,z,qx,qy,qz,qw\n0,0,0,-0.05,0,0,0,1\n2,0.1,0,-0.05,0,0,0,1\n");
    put_text("crate.obj",
             "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    put_text("floor.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
    put_text("push", "x y yaw\n0 0 0\n2 1 2\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *file, *words;
} runs[] = {
    {"check" HELD "lift", 1, "err", "add --rest 'cube:table'"},
    {"check" HELD "lift --margin 0.01", 1, "err", "add --rest 'cube:table'"},
    {"plan" HELD "--start '0 0.2' --goal '0 0.02' -o out.path", 1, "err",
     "goal: if it rests there"},
    {"check" RESTING "lift --margin 0.03", 0, "out", "resting: 'cube' on 'table' (0.001)"},
    {"check" RESTING "lift --margin 0.07", 1, "out", "link 'head'"},
    {"check" RESTING "press", 1, "out", "even when raised by its resting offset of 0.001"},
    {"check" RESTING "press --allow cube:table", 1, "out", "'table'"},
    {"check" RESTING "press --allow 'cube:*'", 1, "out", "'table'"},
    {"check" HELD "press --rest cube:table=0.006", 0, "out", "(0.006)"},
    {"check" HELD "press --rest 'cube:table@0, 0, 0.004'", 1, "out", "'table'"},
    {"check" HELD "lift --rest cube:table=1e-5", 1, "err", "within the tolerance"},
    {"check" HELD "ledge", 1, "err", "add --rest 'cube:frame'"},
    {"check" HELD "ledge --rest cube:frame --margin 0.01", 0, "out", "free"},
    {"check" BELT "ride.csv", 1, "out", "'belt'"},
    {"check" BELT "ride.csv --rest cube:belt --margin 0.03", 0, "out", "free"},
    {"check" BELT "dip.csv --rest cube:belt", 1, "out", "'belt'"},
    {"check" BELT "ride.csv --rest cube:belt --margin 0.08 --self-margin 0", 1, "out", "'head'"},
    {"check" CRATE "push", 1, "err", "add --rest 'robot:floor.obj'"},
    {"check" CRATE "push --rest robot:floor.obj", 0, "out", "'robot' on 'floor.obj'"},
    {"check" CRATE "push --rest crate:floor --margin 1", 0, "out", "free"},
    {"plan" CRATE "--motion planar --rest body:floor --start '0 0 0' --goal '2 1 2' -o out.path", 0,
     "out", "solved"},
    {"check" CRATE "push --rest robot:ground", 2, "err", "one object is 'floor.obj'"},
    {"check" GANTRY
     "lift --attach 'cube = Head : Box(0.04, 0.04, 0.04) @ 0,0,0' --rest 'Cube : TABLE'",
     0, "out", "resting: 'cube' on 'table'"},
    {"check" GANTRY "press --attach cube=head:box,0.04,0.04,0.04 --allow 'Cube: table'", 0, "out",
     "free"},
    {"check" HELD "lift --attach 'CUBE=head:sphere 0.01' --rest Cube:table", 2, "err",
     "a held object"},
    {"check" HELD "lift --rest cube:table,frame", 2, "err", "one --rest for each"},
    {"check" GANTRY "lift --attach 'table=head:sphere 0.03'", 1, "err", "is in the world too"},
    {"check" HELD "lift --attach 'can=head:sphere 0.02@0 0.1 0'", 1, "err", "others rest too"},
    {"check" HELD "lift --attach 'can=head:sphere 0.02@0 0.1 0'", 1, "err", " --rest 'can:table'"},
    {"check" HELD "lift --attach 'can=head:sphere 0.02@0 0.1 0'", 1, "err", " --rest 'cube:table'"},
    {"check" GANTRY "high --base '0.6 0 -0.063'", 1, "err", "add --rest 'frame:table=0.004'"},
    {"check" GANTRY "high --base '0.6 0 -0.063' --rest frame:table", 1, "err", "table=0.004'"},
    {"check" GANTRY "high --base '0.6 0 -0.063' --rest frame:table=0.004", 0, "out", "free"},
    {"check" GANTRY "high --base '0.6 0 -0.075'", 1, "err", "add --allow 'frame:table'"},
    {"check" HELD "lift --rest table:cube", 2, "err", "a link or a held object"},
    {"check" HELD "lift --rest carriage:table", 2, "err", "no shape"},
    {"check" HELD "lift --rest cube:table=-1", 2, "err", "positive height"},
    {"check" HELD "lift --rest cube:table=1mm", 2, "err", "positive height"},
    {"check" GANTRY "over --margin 0.03", 1, "out", "--self-margin"},
    {"check" GANTRY "over --margin 0.03 --self-margin 0.01", 0, "out",
     "of itself by more than 0.01"},
    {"check" GANTRY "over --self-margin 0.03", 1, "out", "link 'frame'"},
    {"check" GANTRY "over --self-margin -1", 2, "err", "--self-margin"}};

START_TEST(commands_answer)
{
    expect(runs[_i].arguments, runs[_i].status, runs[_i].file, runs[_i].words);
}
END_TEST

START_TEST(what_is_sunk_too_deep_gets_no_hint_to_rest)
{
    expect("check" HELD "sunk", 1, "out", "'table'");
    ck_assert_ptr_null(strstr(text_in("err"), "--rest"));
}
END_TEST

START_TEST(the_viewer_knows_what_rests)
{
    const int status = finish(start("view" RESTING "lift -o lift.html"));
    if (status == 2 && strstr(text_in("err"), "three"))
        return; /* built without the viewer's library */
    ck_assert_int_eq(status, 0);
    ck_assert_ptr_nonnull(strstr(text_in("out"), "is free"));
    ck_assert_ptr_nonnull(strstr(text_in("out"), "resting: 'cube' on 'table'"));
}
END_TEST

START_TEST(a_proof_holds_only_with_its_rest)
{
    expect("check" RESTING "lift --margin 0.03 --proof lift.proof", 0, "out", "free");
    expect("verify" RESTING "lift lift.proof --margin 0.03", 0, "out", "verified");
    expect("verify" HELD "lift lift.proof", 1, "out", "rejected");
    expect("check" HELD "ledge --rest cube:frame --proof ledge.proof", 0, "out", "free");
    expect("verify" HELD "ledge ledge.proof --rest cube:frame", 0, "out", "verified");
    expect("verify" HELD "ledge ledge.proof", 1, "out", "rejected");
}
END_TEST

/* The z of the line between the two rows on either side of `x`. */
static double height_at(const char *file, bool timed, double x)
{
    double before[2] = {NAN, NAN};
    for (char *at = strchr(text_in(file), '\n'); at[1]; at = strchr(at, '\n')) {
        at = timed ? strchr(at, ',') + 1 : at;
        const double row_x = strtod(at, &at), z = strtod(at + 1, &at);
        if (before[0] < x && row_x >= x)
            return before[1] + (z - before[1]) * (x - before[0]) / (row_x - before[0]);
        before[0] = row_x;
        before[1] = z;
    }
    return NAN;
}

/* The first goal is one that the cube could be dragged to, and the second is over the lip. */
START_TEST(a_plan_lifts_off_and_sets_down)
{
    static const char *const planners[] = {"", "--planner rrt", "--planner prm"};
    char line[400];
    (void)snprintf(
        line, sizeof line,
        "plan" RESTING
        "--start '-0.4 0.02' --goal '%g 0.02' --margin 0.002 --clearance 0.01 -o out.path %s",
        _i % 2 ? 0.4 : 0.1, planners[_i / 2]);
    expect(line, 0, "out", "solved");
    expect("check" RESTING "out.path --margin 0.002", 0, "out", "free");
    ck_assert_double_gt(height_at("out.path", false, -0.3), 0.02 + 0.01);
    ck_assert_double_gt(height_at("out.path", false, 0), 0.02 + 0.01);
    expect("time" RESTING "out.path --limits limits.yaml -o out.csv --proof out.proof", 0, "out",
           "out.csv");
    ck_assert_double_gt(height_at("out.csv", true, -0.15), 0.02 + 0.01);
    expect("verify" RESTING "out.csv out.proof --limits limits.yaml", 0, "out", "verified");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, leave_folder);
    tcase_add_loop_test(tests, commands_answer, 0, COUNT(runs));
    tcase_add_test(tests, what_is_sunk_too_deep_gets_no_hint_to_rest);
    tcase_add_test(tests, the_viewer_knows_what_rests);
    tcase_add_test(tests, a_proof_holds_only_with_its_rest);
    tcase_add_loop_test(tests, a_plan_lifts_off_and_sets_down, 0, 6);
}
