/* clearway check among things that move. */
#include "cli/program.h"

#define CHECK "check --robot slider.urdf "

/* A cube of side 1 slides along x. Its lid has no shape. */
static void enter_cell(void)
{
    enter_example_scene();
    put_text("slider.urdf",
             "<robot name='slider'><link name='rail'/><link name='carriage'><collision><geometry>"
             "<box size='1 1 1'/></geometry></collision></link>"
             "<joint name='slide' type='prismatic'><parent link='rail'/><child link='carriage'/>"
             "<axis xyz='1 0 0'/><limit lower='-5' upper='5' velocity='9' effort='1'/></joint>"
             "</robot>");
    put_text("gate.urdf",
             "<robot name='gate'><link name='post'/><link name='hinge'/><link name='bar'>"
             "<collision><geometry><box size='1 1 1'/></geometry></collision></link>"
             "<joint name='slide' type='continuous'><parent link='post'/><child link='hinge'/>"
             "</joint><joint name='reach' type='prismatic'><parent link='hinge'/>"
             "<child link='bar'/><limit lower='-5' upper='5' velocity='9' effort='1'/></joint>"
             "</robot>");
    put_text("out.csv", "time,slide\n0,0\n2,4\n");
    put_text("plain.csv", "slide\n0\n4\n");
    put_text("early.csv", "time,x,y,z,qx,qy,qz,qw\n0,4,-3,0,0,0,0,1\n1,4,3,0,0,0,0,1\n");
    put_text("late.csv", "time,x,y,yaw\n10,4,-3,0\n11,4,3,0\n");
    put_text("untimed.csv", "x,y,yaw\n4,-3,0\n4,3,0\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *words;
} cases[] = {
    {"out.csv --moving 'sphere 0.1:early.csv'", 0, "All clocks start together"},
    {"out.csv --moving 'sphere 0.1:early.csv' --json", 0, "not checked against the world"},
    {"out.csv --moving 'sphere 0.1:early.csv@-3 0 0'", 1, "at 0."},
    {"out.csv --moving 'sphere 0.1:early.csv' --moving 'b=sphere 0.1:late.csv'", 1, " 'b' at ("},
    {"out.csv --moving 'b=sphere 0.1:late.csv' --json", 1, "\"b\""},
    {"out.csv --moving 'b=sphere 0.1:late.csv' --allow carriage:b", 0, "'carriage' and 'b'"},
    {"out.csv --moving 'pane.obj:late.csv@0 0 50' --surfaces", 0, "is free: 'pane.obj'."},
    {"out.csv --other-arm 'slider.urdf:out.csv@1.1 0 0'", 0, "free"},
    {"out.csv --other-arm 'slider.urdf:out.csv@6 0 0 0 0 1 0'", 1,
     "link 'carriage' of 'slider.urdf' at"},
    {"out.csv --other-arm 'b=slider.urdf:out.csv@1.1 0 0' --other-tracking b:0.2", 1, "of 'b'"},
    {"out.csv --other-arm 'b=gate.urdf:out.csv@9 0 0' --other-hold b:reach=0", 0,
     "'reach' of 'b' at 0"},
    {"out.csv --other-arm 'b=gate.urdf:out.csv@9 0 0' --other-hold b:reach=-5", 1, "'bar' of 'b'"},
    {"out.csv --other-arm 'b=gate.urdf:out.csv'", 2, "reach"},
    {"out.csv --other-arm 'b=gate.urdf:out.csv' --other-hold c:reach=0", 2, "name of an"},
    {"plain.csv --moving 'sphere 0.1:early.csv'", 2, "needs times"},
    {"out.csv --moving 'sphere 0.1:untimed.csv'", 2, "untimed.csv has no times"},
    {"out.csv --moving 'sphere 0.1:early.csv' --proof p", 2, "cannot hold things that move"},
    {"--motions plain.csv --moving 'sphere 0.1:early.csv'", 2, "need times"},
    {"out.csv --moving pane.obj", 2, "SHAPE:TRACK"},
    {"out.csv --moving pane.obj:none.csv", 2, "none.csv"},
    {"out.csv --moving 'pane.obj:late.csv@1 2'", 2, "x y z"},
    {"out.csv --moving pane.obj:late.csv --moving pane.obj:early.csv", 2, "is taken"}};

START_TEST(each_case_has_its_status_and_its_words)
{
    char arguments[512];
    enter_cell();
    (void)snprintf(arguments, sizeof arguments, CHECK "%s", cases[_i].arguments);
    expect(arguments, cases[_i].status, cases[_i].status == 2 ? "err" : "out", cases[_i].words);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_case_has_its_status_and_its_words, 0, COUNT(cases));
}
