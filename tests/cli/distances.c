/* clearway check --distances. */
#include "cli/program.h"

#include <jansson.h>

#define CHECK "check --distances --robot slider.urdf "

/* Two cubes of side 1, one of which slides along x, and a wall at x = 5. */
static void enter_cell(void)
{
    enter_example_scene();
    put_text("slider.urdf",
             "<robot name='slider'><link name='post'><collision><geometry><box size='1 1 1'/>"
             "</geometry></collision></link><link name='carriage'><collision><geometry>"
             "<box size='1 1 1'/></geometry></collision></link>"
             "<joint name='slide' type='prismatic'><parent link='post'/><child link='carriage'/>"
             "<origin xyz='2 0 0'/><limit lower='-5' upper='5' velocity='9' effort='1'/></joint>"
             "</robot>");
    put_text("wall.obj", "v 5 -9 -9\nv 5 9 -9\nv 5 0 9\nf 1 2 3\n");
    put_text("out.csv", "slide\n0\n2.25\n");
    put_text("far.csv", "slide\n0\n3\n");
    put_text("timed.csv", "time,slide\n1,0\n2,1\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *words;
} cases[] = {
    {CHECK "--world wall.obj out.csv", 0, "line 3: link 'carriage' is 0.25 from '"},
    {CHECK "out.csv", 0, "line 2: link 'carriage' is 1 from link 'post'"},
    {CHECK "--world wall.obj far.csv", 1, "line 3: link 'carriage' touches '"},
    {CHECK "timed.csv --start 0.5", 0, "the start: link 'carriage' is 1.5 from link 'post'"},
    {CHECK "--motions out.csv", 2, "not for --motions"},
    {"check --distances demo.cfg straight.path", 1, "the robot is "}};

START_TEST(each_case_has_its_status_and_its_words)
{
    enter_cell();
    expect(cases[_i].arguments, cases[_i].status, cases[_i].status == 2 ? "err" : "out",
           cases[_i].words);
}
END_TEST

START_TEST(json_has_each_rows_pairs_and_gradients)
{
    enter_cell();
    expect(CHECK "--world wall.obj out.csv --json", 0, "out", "distances");
    json_t *json = json_loads(text_in("out"), 0, NULL);
    json_t *row = json_array_get(json_object_get(json, "distances"), 1);
    int line;
    double clearance[2], slope[2];
    const char *other;
    ck_assert_int_eq(json_unpack(row, "{s:i, s:{s:F, s:[F!], s:n}, s:{s:F, s:[F!], s:s}}", "line",
                                 &line, "world", "clearance", &clearance[0], "gradient", &slope[0],
                                 "reason", "self", "clearance", &clearance[1], "gradient",
                                 &slope[1], "other_link", &other),
                     0);
    ck_assert_int_eq(line, 3);
    ck_assert_double_eq_tol(clearance[0], 0.25, 1e-9);
    ck_assert_double_eq_tol(clearance[1], 3.25, 1e-9);
    ck_assert_double_eq_tol(slope[0], -1, 1e-9);
    ck_assert_double_eq_tol(slope[1], 1, 1e-9);
    ck_assert_str_eq(other, "post");
    json_decref(json);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_case_has_its_status_and_its_words, 0, COUNT(cases));
    tcase_add_test(tests, json_has_each_rows_pairs_and_gradients);
}
