/* The three PRMs, and roadmaps in memory. */
#include "gate.h"

#include <string.h>

static const char *const planners[] = {"prm", "lazy-prm", "prm-star"};

static cw_plan *plan_with(cw_motion motion, const char *planner, double samples, uint32_t threads)
{
    cw_checker *checker = gate_checker(motion, GATE_MARGIN, threads);
    const cw_plan_parameter parameters[] = {{"samples", samples}, {"threads", threads}};
    cw_plan_request request = gate_request(planner);
    request.parameters = parameters;
    request.parameter_count = 2;
    cw_plan *plan = NULL;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    cw_checker_destroy(checker);
    return plan;
}

START_TEST(paths_are_clear_and_the_same_on_any_thread_count)
{
    const cw_motion motion = (cw_motion)(_i % MOTION_KINDS);
    const char *planner = planners[_i / MOTION_KINDS];
    const cw_plan_info one = assert_passes(plan_with(motion, planner, 1500, 1), motion, 0);
    const cw_plan_info many = assert_passes(plan_with(motion, planner, 1500, 5), motion, 0);
    ck_assert(one.length == many.length && one.nodes == many.nodes);
}
END_TEST

START_TEST(more_samples_give_prm_star_a_shorter_path)
{
    const cw_motion motion = CW_MOTION_PLANAR;
    const cw_plan_info few = assert_passes(plan_with(motion, "prm-star", 300, 0), motion, 0);
    const cw_plan_info many = assert_passes(plan_with(motion, "prm-star", 5000, 0), motion, 0);
    ck_assert_uint_eq(many.nodes, 5000);
    ck_assert_double_lt(many.length, few.length);
}
END_TEST

START_TEST(running_out_of_samples_gives_up)
{
    cw_plan *plan = plan_with(CW_MOTION_SLERP, planners[_i], 2, 0);
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_GAVE_UP);
    cw_plan_destroy(plan);
}
END_TEST

START_TEST(a_roadmap_answers_again_and_follows_the_world)
{
    const cw_motion motion = (cw_motion)_i;
    cw_checker *checker = gate_checker(motion, GATE_MARGIN, 0);
    cw_roadmap *roadmap = gate_roadmap(checker, 1000);
    const cw_plan_info first = assert_roadmap_passes(roadmap, motion, 0);
    const cw_plan_info again = assert_roadmap_passes(roadmap, motion, 0);
    ck_assert(again.length == first.length && again.nodes == first.nodes);
    ck_assert_uint_le(again.checks, 3 * again.state_count);

    ASSERT_OK(cw_world_move(cw_checker_world(checker), "obstacle", AT(0, -1, 0), &error));
    assert_roadmap_passes(roadmap, motion, -1);
    ASSERT_OK(cw_world_move(cw_checker_world(checker), "obstacle", AT(0, 0, 0), &error));
    ck_assert_double_le(assert_roadmap_passes(roadmap, motion, 0).length, first.length);
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(in_open_space_every_pair_is_joined_once)
{
    cw_checker *checker = gate_checker(CW_MOTION_RATIONAL, 0, 0);
    ASSERT_OK(cw_world_remove(cw_checker_world(checker), "obstacle", &error));
    cw_roadmap *roadmap = gate_roadmap(checker, 17);
    ck_assert_uint_eq(roadmap_info(roadmap).edges, 17 * 16 / 2);
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(bad_requests_are_named)
{
    cw_checker *checker = gate_checker(CW_MOTION_PLANAR, GATE_MARGIN, 0);
    cw_roadmap_def def = CW_ROADMAP_DEF_INIT;
    cw_roadmap *roadmap = NULL;
    ASSERT_FAILS(cw_roadmap_create(checker, &def, &roadmap, &error), CW_ERROR_ARGUMENT, "volume");
    def.volume_lower = XYZ(0, 2, 0);
    def.volume_upper = XYZ(0, NAN, 0);
    ASSERT_FAILS(cw_roadmap_create(checker, &def, &roadmap, &error), CW_ERROR_ARGUMENT, "nan");
    def.volume_upper = XYZ(0, 3, 0); /* all in the wall */
    ASSERT_OK(cw_roadmap_create(checker, &def, &roadmap, &error));

    cw_roadmap_growth growth = CW_ROADMAP_GROWTH_INIT;
    ASSERT_FAILS(cw_roadmap_grow(roadmap, &growth, &error), CW_ERROR_LIMIT, "no free state");
    growth.neighbours = 0;
    ASSERT_FAILS(cw_roadmap_grow(roadmap, &growth, &error), CW_ERROR_ARGUMENT, "neighbours");
    cw_plan *plan = NULL;
    cw_plan_request request = gate_request("rrt");
    ASSERT_FAILS(cw_roadmap_plan(roadmap, &request, &plan, &error), CW_ERROR_ARGUMENT, "'rrt'");
    request.planner = NULL;
    ASSERT_FAILS(cw_roadmap_plan(roadmap, &request, &plan, &error), CW_ERROR_ARGUMENT, "outside");
    cw_roadmap_destroy(roadmap);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, paths_are_clear_and_the_same_on_any_thread_count, 0,
                        COUNT(planners) * MOTION_KINDS);
    tcase_add_test(tests, more_samples_give_prm_star_a_shorter_path);
    tcase_add_loop_test(tests, running_out_of_samples_gives_up, 0, COUNT(planners));
    tcase_add_loop_test(tests, a_roadmap_answers_again_and_follows_the_world, 0, MOTION_KINDS);
    tcase_add_test(tests, in_open_space_every_pair_is_joined_once);
    tcase_add_test(tests, bad_requests_are_named);
}
