/* Every planner, and roadmaps, with an arm. */
#include "planners/crane.h"

#include "io/path/folder.h"

#include <clearway/roadmap.h>

#include <math.h>

static cw_plan_request swing(const char *planner)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.planner = planner;
    request.start = crane_start;
    request.goal = crane_goal;
    request.time_limit = INFINITY;
    return request;
}

/* Destroys the plan. */
static void assert_solved(cw_plan *plan)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
    assert_crane_path(cw_plan_states(plan), info.state_count);
    cw_plan_destroy(plan);
}

START_TEST(each_planner_folds_the_arm)
{
    const cw_plan_parameter samples = {"samples", 2000};
    cw_checker *checker = crane_checker();
    cw_plan_request request = swing(cw_planner_built_in((size_t)_i)->name);
    request.parameters = &samples;
    request.parameter_count = 1;
    for (request.seed = 1; request.seed <= 4; request.seed++) {
        cw_plan *plan;
        request.simplify = request.seed % 2;
        ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
        assert_solved(plan);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_saved_roadmap_needs_no_volume)
{
    cw_checker *checker = crane_checker();
    const cw_roadmap_def def = CW_ROADMAP_DEF_INIT;
    const cw_roadmap_growth growth = {sizeof growth, 500, 0.3, 10, 1};
    cw_roadmap *roadmap;
    ASSERT_OK(cw_roadmap_create(checker, &def, &roadmap, &error));
    ASSERT_OK(cw_roadmap_grow(roadmap, &growth, &error));
    ASSERT_OK(cw_roadmap_save(roadmap, "crane.roadmap", &error));
    cw_roadmap_destroy(roadmap);
    ASSERT_OK(cw_roadmap_load(checker, "crane.roadmap", &roadmap, &error));
    cw_plan_request request = swing(NULL);
    cw_plan *plan;
    ASSERT_OK(cw_roadmap_plan(roadmap, &request, &plan, &error));
    assert_solved(plan);
    request.goal = (const double[]){2.4, 0.31, 0};
    ASSERT_FAILS(cw_roadmap_plan(roadmap, &request, &plan, &error), CW_ERROR_ARGUMENT, "slide");
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
}
END_TEST

/* The straight motion to it is free, but the machine could not make it. */
START_TEST(an_end_past_a_limit_is_refused)
{
    const double past[] = {2.4, 0.31, 0};
    cw_checker *checker = crane_checker();
    cw_plan_request request = swing(NULL);
    cw_plan *plan;
    request.goal = past;
    ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), CW_ERROR_ARGUMENT,
                 "goal has joint 'slide'");
    request.start = past;
    request.goal = crane_start;
    ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), CW_ERROR_ARGUMENT,
                 "start has joint 'slide'");
    request.start = (const double[]){2.4 + 2 * M_PI, 0.2, 0}; /* a continuous joint has none */
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    ck_assert_ptr_nonnull(cw_plan_states(plan));
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(an_end_a_hair_past_a_limit_is_planned_as_given)
{
    const double start[] = {2.4, 0.3 + 9e-6, 0}, goal[] = {-2.4, 0.3 + 9e-6, -9e-6};
    cw_checker *checker = crane_checker();
    cw_plan_request request = swing(cw_planner_built_in((size_t)_i)->name);
    request.parameters = &(cw_plan_parameter){"samples", 2000};
    request.parameter_count = 1;
    request.start = start;
    request.goal = goal;
    cw_plan *plan;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    ck_assert_ptr_nonnull(cw_plan_states(plan));
    ck_assert_double_eq(cw_plan_states(plan)[1], start[1]);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
}
END_TEST

/* Folded, the crane turns freely, so each plan is the straight motion. */
START_TEST(no_planned_step_is_over_half_a_turn)
{
    cw_checker *checker = crane_checker();
    cw_plan_request request = swing(NULL);
    for (int i = -40; i <= 40; i++) {
        const double start[] = {0.37 * i, 0, 1.8}, goal[] = {start[0] + (i % 9) * M_PI, 0, 1.8};
        request.start = start;
        request.goal = goal;
        cw_plan *plan;
        ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
        cw_plan_info info = CW_PLAN_INFO_INIT;
        cw_plan_get_info(plan, &info);
        ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
        const double *states = cw_plan_states(plan);
        for (size_t k = 1; k < info.state_count; k++)
            ck_assert_double_le(fabs(states[3 * k] - states[3 * k - 3]), M_PI);
        cw_plan_destroy(plan);
    }
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    int planners = 0;
    while (cw_planner_built_in((size_t)planners))
        planners++;
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_loop_test(tests, each_planner_folds_the_arm, 0, planners);
    tcase_add_test(tests, a_saved_roadmap_needs_no_volume);
    tcase_add_loop_test(tests, an_end_a_hair_past_a_limit_is_planned_as_given, 0, planners);
    tcase_add_test(tests, no_planned_step_is_over_half_a_turn);
    tcase_add_test(tests, an_end_past_a_limit_is_refused);
}
