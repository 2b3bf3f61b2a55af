/* Axes, and limits that stand for none. */
#include "io/urdf/fixture.h"

#define JOINTED(type, rest) ARM(BALL, type, rest) "</robot>"
#define SLIDE(axis, upper) JOINTED("prismatic", "<axis xyz='" axis "'/><limit upper='" upper "'/>")

static const char *const endless[] = {
    JOINTED("revolute", "<limit lower='-1e16' upper='1e+16'/>"),
    JOINTED("revolute", "<limit lower='-inf' upper='inf'/>"),
    JOINTED("prismatic", "<limit lower='-999999' upper='999999'/>"),
    JOINTED("prismatic", "<limit lower='0' upper='1.79769e+308'/>")};

START_TEST(vast_limits_leave_the_tolerance_alone)
{
    put_text("arm.urdf", endless[_i]);
    load();
    cw_coordinate joint = CW_COORDINATE_INIT;
    ASSERT_OK(cw_robot_get_coordinate(robot, 0, &joint, &error));
    ck_assert(joint.kind == CW_COORDINATE_LIMITED && joint.upper >= 999999);
    ck_assert(isfinite(joint.upper - joint.lower));
    ck_assert_int_eq(verdict_at(1.002, 0, 0), CW_VERDICT_FREE);

    cw_world *world;
    cw_checker *checker;
    cw_checker_info info = CW_CHECKER_INFO_INIT;
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_checker_create(robot, world, NULL, &checker, &error));
    cw_checker_get_info(checker, &info);
    ck_assert_double_eq_tol(info.tolerance, 1e-4, 1e-6);
    cw_checker_destroy(checker);
    cw_world_release(world);
}
END_TEST

START_TEST(a_bare_axis_is_x)
{
    put_text("arm.urdf", JOINTED("prismatic", "<axis/><limit upper='3'/>"));
    load();
    assert_link_at((const double[]){2}, 1, 2, 0, 0);
}
END_TEST

static const struct {
    const char *text;
    bool harmless;
} axes[] = {{SLIDE("0.7071 0.7071 0", "2"), true}, {SLIDE("0.707 0.707 0", "0.05"), true},
            {SLIDE("0.707 0.707 0", "2"), false},  {SLIDE("0.7071 0.7071 0", "inf"), false},
            {SLIDE("0 0 2", "0.00001"), false},    {SLIDE("1 1 0", "1"), false}};

START_TEST(a_prismatic_axis_has_length_one)
{
    put_text("arm.urdf", axes[_i].text);
    if (axes[_i].harmless)
        load();
    else
        ASSERT_FAILS(cw_urdf_load(&def, &robot, &error), CW_ERROR_FORMAT, "line 4: the axis");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, vast_limits_leave_the_tolerance_alone, 0, COUNT(endless));
    tcase_add_test(tests, a_bare_axis_is_x);
    tcase_add_loop_test(tests, a_prismatic_axis_has_length_one, 0, COUNT(axes));
}
