/* Plugins, sound and faulty, loaded from shared objects. */
#include "faulty_plugin.h"
#include "planners/crossing.h"

#include <string.h>
#include <unistd.h>

START_TEST(the_example_plans_with_its_parameter_and_figure)
{
    const cw_motion motion = (cw_motion)_i;
    cw_checker *checker = rod_and_wall(motion, 1.6, 0, 1);
    cw_plan_request request = crossing(motion);
    const cw_plan_parameter steps[] = {{"steps", 50}, {"steps", 2}};
    request.planner = PLUGINS "/walk.so";
    request.parameters = steps;
    request.parameter_count = 2;
    request.simplify = false;
    const answer got = expect(CW_PLAN_SOLVED, checker, &request);
    assert_clear(&got, motion, cw_robot_dof(cw_checker_robot(checker)), 0);
    ck_assert_uint_le(got.info.state_count, 4);
    double walks = 0;
    ck_assert_str_eq(cw_plan_figure(got.plan, 0, &walks), "walks");
    ck_assert_double_ge(2 * walks, (double)got.info.nodes);
    ck_assert_ptr_null(cw_plan_figure(got.plan, 1, &walks));
    cw_plan_destroy(got.plan);
    cw_checker_destroy(checker);
}
END_TEST

static const char *const complaints[FAULT_COUNT] = {
    [FAULT_ONE_STATE] = "faulty: its path has fewer than two",
    [FAULT_WRONG_START] = "does not begin at the start",
    [FAULT_WRONG_GOAL] = "does not end at the goal",
    [FAULT_NAN] = "state 1 of its path is not valid",
    [FAULT_LONG_QUATERNION] = "state 1 of its path is not valid",
    [FAULT_OUT_OF_BOUNDS] = "z must be from -1 to 1",
    [FAULT_UNDECLARED_PARAMETER] = "'speed'",
    [FAULT_BAD_FIGURE] = "a figure needs",
    [FAULT_FAILS_AS_OK] = "faulty: lost"};

START_TEST(a_faulty_answer_is_never_a_path)
{
    const int which = _i / 2;
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0.5, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    const cw_plan_parameter fault = {"fault", which};
    request.planner = PLUGINS "/faulty.so";
    request.parameters = &fault;
    request.parameter_count = 1;
    request.simplify = _i % 2;
    cw_plan *plan = NULL;
    if (complaints[which]) {
        ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error),
                     which == FAULT_UNDECLARED_PARAMETER ? CW_ERROR_NOT_FOUND : CW_ERROR_ARGUMENT,
                     complaints[which]);
        ck_assert_ptr_null(plan);
    } else {
        plan = expect(which == FAULT_COLLIDES ? CW_PLAN_NOT_PROVED : CW_PLAN_GAVE_UP, checker,
                      &request)
                   .plan;
    }
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(what_is_not_a_plugin_of_this_version_is_refused)
{
    cw_planner *planner = NULL;
    ck_assert_int_eq(chdir(PLUGINS), 0);
    ASSERT_FAILS(cw_planner_open("./newer.so", &planner, &error), CW_ERROR_UNSUPPORTED,
                 "version 999");
    ASSERT_FAILS(cw_planner_open("./no_entry.so", &planner, &error), CW_ERROR_FORMAT,
                 "cw_plugin_entry");
    ASSERT_FAILS(cw_planner_open("./bad_default.so", &planner, &error), CW_ERROR_FORMAT,
                 "parameters[0]");
    ASSERT_FAILS(cw_planner_open("./absent.so", &planner, &error), CW_ERROR_FILE, "absent.so");
    ASSERT_FAILS(cw_planner_open("./cmake_install.cmake", &planner, &error), CW_ERROR_FILE,
                 "cannot load");
    ASSERT_FAILS(cw_planner_open("walk.so", &planner, &error), CW_ERROR_NOT_FOUND, "slash");
    ck_assert_ptr_null(planner);
    ASSERT_OK(cw_planner_open("./walk.so", &planner, &error));
    ck_assert_str_eq(cw_planner_get_def(planner)->parameters[0].name, "steps");
    cw_planner_close(planner);
}
END_TEST

START_TEST(every_built_in_opens_by_name_and_allows_its_defaults)
{
    const cw_planner_def *def;
    size_t count = 0;
    for (; (def = cw_planner_built_in(count)); count++) {
        cw_planner *planner = NULL;
        ASSERT_OK(cw_planner_open(def->name, &planner, &error));
        ck_assert_ptr_eq(cw_planner_get_def(planner), def);
        ck_assert_uint_eq(def->version, CW_PLUGIN_VERSION);
        for (size_t i = 0; i < def->parameter_count; i++) {
            const cw_plan_parameter usual = {def->parameters[i].name,
                                             def->parameters[i].default_value};
            ASSERT_OK(cw_planner_validate_parameter(def, &usual, &error));
        }
        cw_planner_close(planner);
    }
    ck_assert_uint_ge(count, 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_example_plans_with_its_parameter_and_figure, CW_MOTION_SLERP,
                        CW_MOTION_PLANAR + 1);
    tcase_add_loop_test(tests, a_faulty_answer_is_never_a_path, 0, 2 * FAULT_COUNT);
    tcase_add_test(tests, what_is_not_a_plugin_of_this_version_is_refused);
    tcase_add_test(tests, every_built_in_opens_by_name_and_allows_its_defaults);
}
