/* The three RRTs, on every kind of motion. */
#include "planners/crossing.h"

#include <math.h>
#include <string.h>

static const char *const planners[] = {"rrt", "rrt-connect", "rrt-star"};

static double figure(const answer *got, const char *wanted)
{
    const char *name;
    double value = 0;
    for (size_t i = 0; (name = cw_plan_figure(got->plan, i, &value)); i++)
        if (strcmp(name, wanted) == 0)
            return value;
    return NAN;
}

START_TEST(raw_paths_are_clear)
{
    const cw_motion motion = (cw_motion)(_i % 3);
    const double margin = 0.02;
    cw_checker *checker = rod_and_wall(motion, 0.7, margin, 1);
    cw_plan_request request = crossing(motion);
    cw_plan_parameter parameters[] = {{"narrow", 0}, {"samples", _i / 3 == 2 ? 4000 : 0}};
    request.planner = planners[_i / 3];
    request.parameters = parameters;
    request.parameter_count = 2;
    request.simplify = false;
    for (request.seed = 0; request.seed < 4; request.seed++) {
        parameters[0].value = request.seed % 2 ? 0.3 : 0;
        const answer got = expect(CW_PLAN_SOLVED, checker, &request);
        assert_clear(&got, motion, cw_robot_dof(cw_checker_robot(checker)), margin);
        cw_plan_destroy(got.plan);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_search_gives_up_when_its_samples_run_out)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    const cw_plan_parameter samples = {"samples", 200};
    request.planner = planners[_i];
    request.parameters = &samples;
    request.parameter_count = 1;
    const answer got = expect(CW_PLAN_GAVE_UP, checker, &request);
    ck_assert_double_eq(figure(&got, "samples"), 200);
    cw_plan_destroy(got.plan);
    cw_checker_destroy(checker);
}
END_TEST

/* The tree's own cost equals the path's length only if every rewiring was passed down. */
START_TEST(rrt_star_shortens_with_samples_and_repeats_itself)
{
    const cw_motion motion = (cw_motion)_i;
    cw_checker *checker = rod_and_wall(motion, 0.7, 0, 1);
    cw_plan_request request = crossing(motion);
    cw_plan_parameter samples = {"samples", 0};
    request.planner = "rrt-star";
    request.parameters = &samples;
    request.parameter_count = 1;
    request.simplify = false;
    const double budgets[] = {2000, 2000, 12000};
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        samples.value = budgets[i];
        const answer got = expect(CW_PLAN_SOLVED, checker, &request);
        lengths[i] = got.info.length;
        ck_assert_double_eq_tol(figure(&got, "tree_length"), lengths[i], 1e-9);
        ck_assert_double_lt(lengths[i], figure(&got, "first_length"));
        cw_plan_destroy(got.plan);
    }
    ck_assert_double_eq(lengths[1], lengths[0]);
    ck_assert_double_lt(lengths[2], lengths[0]);
    cw_checker_destroy(checker);
}
END_TEST

static bool stop_once_solved(void *context, const cw_plan_info *progress)
{
    *(double *)context = progress->length;
    return progress->outcome != CW_PLAN_SOLVED;
}

START_TEST(a_cancelled_rrt_star_returns_its_best_path)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0.7, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    double reported = 0;
    request.planner = "rrt-star";
    request.callback = stop_once_solved;
    request.context = &reported;
    const answer got = expect(CW_PLAN_SOLVED, checker, &request);
    ck_assert_double_eq(got.info.length, reported);
    cw_plan_destroy(got.plan);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, raw_paths_are_clear, 0, 9);
    tcase_add_loop_test(tests, a_search_gives_up_when_its_samples_run_out, 0, 3);
    tcase_add_loop_test(tests, rrt_star_shortens_with_samples_and_repeats_itself, CW_MOTION_SLERP,
                        CW_MOTION_PLANAR + 1);
    tcase_add_test(tests, a_cancelled_rrt_star_returns_its_best_path);
}
