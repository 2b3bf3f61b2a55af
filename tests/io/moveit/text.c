/* MoveIt's .scene text files. */
#include "io/moveit/slider.h"

#define PLACE(x) #x " 0 1\n0 0 0 1\n0 0 0 0\n"
#define OLD(shape) "cell\n* a post\n1\n" shape "\n" PLACE(2)

static cw_status load(const char *text, cw_robot **arm, cw_error *error)
{
    put_text("cell.scene", text);
    const cw_moveit_scene_def def = {sizeof def, "cell.scene", robot, false, NULL, 0, false};
    return cw_moveit_load_scene(&def, world, arm, error);
}

/* How far the ball can slide along x, up to 5. */
static const struct {
    const char *text;
    double travel;
} scenes[] = {
    {"\n.\n", 5},
    {OLD("sphere\n0.5") ".\n", 1.4},
    {OLD("box\n0.4 1 2") ".", 1.7},
    {OLD("cylinder\n0.2 3") ".\n", 1.7},
    {OLD("cone\n1.5 2") ".\n", 1.125},
    {OLD("plane\n1 0 0 0") ".\n", 1.9},
    {OLD("mesh\n3 1\n0 -1 -1\n0 1 -1\n0 0 1\n0 1 2") ".\n", 1.9},
    {OLD("sphere\n0.5") "* b\n2\nsphere\n0.1\n" PLACE(4) "sphere\n0.1\n" PLACE(1) ".\n", 0.8},

    /* The object is turned by half a circle, and has a subframe. */
    {"(noname)+\r\n* a\r\n4 0 0\r\n0 0 1 0\r\n1\r\nsphere\r\n0.5\r\n" PLACE(
         1) "1\r\ntip\r\n0 0 0\r\n0 0 0 1\r\n.\r\n",
     2.4},
};

START_TEST(a_text_scene_stops_the_ball_where_it_should)
{
    cw_robot *arm;
    ASSERT_OK(load(scenes[_i].text, &arm, &error));
    assert_travel(arm, scenes[_i].travel);
    cw_robot_release(arm);
}
END_TEST

static const struct {
    const char *text, *words;
} refusals[] = {
    {"", "cell.scene: the file ends"},
    {OLD("sphere\n0.5"), "line 8: the file ends"},
    {OLD("sphere\n0,5") ".\n", "line 5: '0,5' is not a number"},
    {OLD("torus\n1 2") ".\n", "line 4: 'torus'"},
    {OLD("sphere\n0.5") "sphere\n.\n", "line 9: expected '*'"},
    {OLD("sphere\n0.5") ".\n* b\n", "line 10: '*' follows"},
    {OLD("sphere\n0.5") "* a post\n0\n.\n", "line 9: there is already"},
    {OLD("mesh\n999999999 1") ".\n", "line 5: 999999999 is more"},
    {OLD("mesh\n1 1\n0 0 0\n0 0 1") ".\n", "line 4"},
};

START_TEST(a_refused_text_scene_is_named_and_adds_nothing)
{
    cw_robot *arm;
    ASSERT_FAILS(load(refusals[_i].text, &arm, &error), CW_ERROR_FORMAT, refusals[_i].words);
    assert_nothing_loaded(arm);
}
END_TEST

START_TEST(a_plane_needs_an_arm)
{
    cw_robot *arm;
    put_text("cell.scene", OLD("plane\n1 0 0 0") ".\n");
    const cw_moveit_scene_def def = {sizeof def, "cell.scene", NULL, false, NULL, 0, false};
    ASSERT_FAILS(cw_moveit_load_scene(&def, world, &arm, &error), CW_ERROR_UNSUPPORTED, "line 2");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_loop_test(tests, a_text_scene_stops_the_ball_where_it_should, 0, COUNT(scenes));
    tcase_add_loop_test(tests, a_refused_text_scene_is_named_and_adds_nothing, 0, COUNT(refusals));
    tcase_add_test(tests, a_plane_needs_an_arm);
}
