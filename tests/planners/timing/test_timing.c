/* cw_time_path, on the crane. */
#include "follow.h"

#include "base/random.h"
#include "planners/crane.h"

#include <clearway/planner.h>
#include <clearway/timing.h>

#include <math.h>
#include <stdlib.h>

static const rate_limits usual = {{{2, 0.5, 3}, {8, 2, 15}, {400, 100, 0}}};

static cw_checker *limited_crane(const rate_limits *limits)
{
    cw_checker *bare = crane_checker(), *checker;
    cw_robot *robot;
    ASSERT_OK(cw_robot_with_limits(cw_checker_robot(bare), limits->most[0], limits->most[1],
                                   limits->most[2], &robot, &error));
    ASSERT_OK(cw_checker_create(robot, cw_checker_world(bare), NULL, &checker, &error));
    cw_robot_release(robot);
    cw_checker_destroy(bare);
    return checker;
}

static cw_timing_request along(const double *states, size_t count, bool shorten)
{
    cw_timing_request request = CW_TIMING_REQUEST_INIT;
    request.states = states;
    request.state_count = count;
    request.shorten = shorten;
    return request;
}

/* Fails unless the trajectory joins the path's ends within the limits. To be destroyed. */
static cw_trajectory *timed(const rate_limits *limits, cw_timing_request request)
{
    cw_checker *checker = limited_crane(limits);
    cw_trajectory *trajectory;
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_time_path(checker, &request, &trajectory, &result, &error));
    ck_assert_int_eq(result.verdict, CW_VERDICT_FREE);
    cw_checker_destroy(checker);
    assert_runs_within(trajectory, limits);
    const cw_trajectory_def def = points_of(trajectory);
    const double *end = def.positions + DOF * (def.point_count - 1);
    const double *goal = request.states + DOF * (request.state_count - 1);
    for (size_t i = 0; i < DOF; i++)
        ck_assert(def.positions[i] == request.states[i] && (i == 0 || end[i] == goal[i]));
    ck_assert_double_eq_tol(remainder(end[0] - goal[0], 2 * M_PI), 0, 1e-13);
    return trajectory;
}

static double seconds_for(const rate_limits *limits, cw_timing_request request)
{
    cw_trajectory *trajectory = timed(limits, request);
    const double seconds = duration_of(trajectory);
    cw_trajectory_destroy(trajectory);
    return seconds;
}

static cw_plan *plan_swing(cw_checker *checker, uint64_t seed, bool simplify)
{
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = crane_start;
    request.goal = crane_goal;
    request.time_limit = INFINITY;
    request.seed = seed;
    request.simplify = simplify;
    cw_plan *plan;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    return plan;
}

static cw_timing_request along_plan(const cw_plan *plan, bool shorten)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    return along(cw_plan_states(plan), info.state_count, shorten);
}

/* The oracle follows chords of the curve. */
static void assert_oracle_agrees(const cw_trajectory *trajectory)
{
    const size_t steps = 4;
    const cw_trajectory_def def = points_of(trajectory);
    const size_t count = (def.point_count - 1) * steps + 1;
    double *states = malloc(count * DOF * sizeof *states);
    for (size_t row = 0; row < count; row++)
        for (size_t i = 0; i < DOF; i++)
            states[row * DOF + i] =
                row % steps == 0
                    ? def.positions[row / steps * DOF + i]
                    : follow(&def, row / steps, i, 0, (double)(row % steps) / (double)steps);
    for (size_t row = 1; row + 1 < count; row++) /* the slide runs along its limit */
        states[row * DOF + 1] = fmin(fmax(states[row * DOF + 1], 0), 0.3);
    assert_crane_path(states, count);
    free(states);
}

static double clearance_of_path(cw_checker *checker, const cw_timing_request *path, double limit)
{
    for (size_t i = 0; i + 1 < path->state_count; i++)
        ASSERT_OK(cw_check_clearance(checker, path->states + i * DOF, path->states + (i + 1) * DOF,
                                     limit, &limit, &error));
    return limit;
}

START_TEST(a_plan_is_timed_and_stays_clear)
{
    cw_checker *checker = limited_crane(&usual);
    cw_plan *plan = plan_swing(checker, (uint64_t)_i / 4 + 1, _i % 2);
    const cw_timing_request request = along_plan(plan, _i % 4 < 2);
    cw_trajectory *trajectory = timed(&usual, request), *again = timed(&usual, request);
    const cw_trajectory_def def = points_of(trajectory), same = points_of(again);
    ck_assert_uint_eq(def.point_count, same.point_count);
    ck_assert_mem_eq(def.positions, same.positions, def.point_count * DOF * sizeof(double));
    assert_oracle_agrees(trajectory);

    const double wanted = 0.005 * cw_robot_reach(cw_checker_robot(checker));
    const double had = clearance_of_path(checker, &request, wanted);
    double kept;
    ASSERT_OK(cw_check_trajectory_clearance(checker, trajectory, wanted, &kept, &error));
    ck_assert_double_ge(kept, (had < wanted ? had / 2 : had) - wanted / 16);
    cw_trajectory_destroy(trajectory);
    cw_trajectory_destroy(again);
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
}
END_TEST

/* In the open, with steps and limits of every size, and repeated states. */
START_TEST(any_free_path_is_timed)
{
    enum {
        MOST = 12
    };
    cw_random random = {(uint64_t)_i};
    for (int trial = 0; trial < 50; trial++) {
        rate_limits limits;
        for (int k = 0; k < 3 * DOF; k++)
            limits.most[k / DOF][k % DOF] = pow(10, cw_random_real(&random, -1.5, 1 + k / 3.0));
        double states[MOST * DOF] = {1.6, 0.15, 0};
        const size_t count = 1 + cw_random_index(&random, MOST);
        for (size_t i = DOF; i < count * DOF; i += DOF) {
            const double size = pow(0.1, pow(cw_random_real(&random, 0, 2.1), 4));
            for (size_t k = i; k < i + DOF; k++)
                states[k] = states[k - DOF] +
                            size * cw_random_real(&random, -1, 1) * (k == i + 1 ? 0.012 : 0.08);
        }
        (void)seconds_for(&limits, along(states, count, trial % 4 == 0));
    }
}
END_TEST

START_TEST(a_straight_path_is_nearly_as_quick_as_can_be)
{
    const double ends[] = {0.6, 0, 0, 2.6, 0, 0};
    const double cut[] = {0.6, 0, 0, 0.6, 0, 0, 0.7, 0, 0, 1.9, 0, 0, 1.9, 0, 0, 2.6, 0, 0};
    const double quickest = 2.0 / 2 + 2.0 / 8 + 8.0 / 400;
    const double seconds = seconds_for(&usual, along(ends, 2, true));
    ck_assert(seconds > quickest && seconds < 1.005 * quickest);
    ck_assert(seconds_for(&usual, along(cut, 6, false)) == seconds);
    ck_assert(seconds_for(&usual, along(cut, 1, true)) == 0);
    ck_assert(seconds_for(&usual, along(cut, 2, true)) == 0);

    cw_timing_request slow = along(ends, 2, true);
    slow.speed = 0.25;
    ck_assert_double_eq_tol(seconds_for(&usual, slow), 4 * seconds, 1e-3);
}
END_TEST

START_TEST(a_corner_is_no_stop)
{
    const double path[] = {1, 0, -1, 2, 0, -1, 2, 0, 1};
    const double stopping = seconds_for(&usual, along(path, 2, false)) +
                            seconds_for(&usual, along(path + DOF, 2, false));
    const double rounding = seconds_for(&usual, along(path, 3, false));
    ck_assert_double_lt(rounding, stopping - 0.15);
    ck_assert_double_lt(seconds_for(&usual, along(path, 3, true)), rounding - 0.3);
}
END_TEST

START_TEST(a_trip_there_and_back_is_never_shortened_away)
{
    const double path[] = {1, 0, 0, 2, 0, 0, 1, 0, 0};
    ck_assert_double_gt(seconds_for(&usual, along(path, 3, false)), 1);
    ck_assert_double_eq(seconds_for(&usual, along(path, 3, true)),
                        seconds_for(&usual, along(path, 3, false)));
}
END_TEST

START_TEST(a_continuous_joint_goes_the_short_way)
{
    const double path[] = {3, 0, 2, -3, 0, 2};
    ck_assert_double_lt(seconds_for(&usual, along(path, 2, true)), 0.5);
}
END_TEST

/* A smooth curve, and one that shakes. */
START_TEST(thousands_of_states_are_timed)
{
    enum {
        COUNT = 3000
    };
    static double states[COUNT * DOF];
    for (size_t i = 0; i < COUNT; i++) {
        const double s = (double)i / COUNT;
        states[i * DOF] = 1 + s;
        states[i * DOF + 1] = 0.1 + (_i == 1 ? 0.01 * (double)(i % 2) : 0);
        states[i * DOF + 2] = sin(6 * s);
    }
    const double seconds = seconds_for(&usual, along(states, COUNT, false));
    ck_assert(_i == 1 || seconds < 4);
    ck_assert_double_lt(seconds_for(&usual, along(states, COUNT, true)), 1);
}
END_TEST

/* It stops where the checker's verdict turns, so the curve's may go either way. */
START_TEST(a_path_that_grazes_is_timed)
{
    cw_checker *checker = limited_crane(&usual);
    double path[] = {1 + 0.1 * _i, 0.3, 0, 0.5, 0.3, 0, 1, 0.2, 0.1 * _i}, blocked = 0;
    for (int i = 0; i < 40; i++) {
        const double known = path[DOF];
        cw_result result = CW_RESULT_INIT;
        path[DOF] = (known + blocked) / 2;
        ASSERT_OK(cw_check_path(checker, path, 3, NULL, &result, &error));
        if (result.verdict != CW_VERDICT_FREE) {
            blocked = path[DOF];
            path[DOF] = known;
        }
    }
    (void)seconds_for(&usual, along(path, 3, false));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_blocked_path_is_blocked_though_a_shortcut_is_free)
{
    const double paths[][3 * DOF] = {{1, 0.3, 0, -1, 0.3, 0, 1, 0.3, 0.1},
                                     {1, 0.3, 0, 1.2, 0.4, 0, 1, 0.3, 0.1}};
    cw_checker *checker = limited_crane(&usual);
    const cw_timing_request request = along(paths[_i], 3, true);
    cw_trajectory *trajectory;
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_time_path(checker, &request, &trajectory, &result, &error));
    ck_assert(!trajectory && result.verdict == CW_VERDICT_BLOCKED && result.segment == 0);
    ck_assert_int_eq(result.reason, _i == 0 ? CW_REASON_CONTACT : CW_REASON_JOINT_LIMIT);
    cw_checker_destroy(checker);
}
END_TEST

static void assert_refused(const rate_limits *limits, cw_timing_request request, cw_status status,
                           const char *words)
{
    cw_checker *checker = limited_crane(limits);
    cw_trajectory *trajectory;
    cw_result result = CW_RESULT_INIT;
    ASSERT_FAILS(cw_time_path(checker, &request, &trajectory, &result, &error), status, words);
    ck_assert(!trajectory && result.verdict == CW_VERDICT_UNDECIDED);
    cw_checker_destroy(checker);
}

START_TEST(bad_requests_are_refused)
{
    const double path[] = {1, 0, 0, 2, 0, 0, NAN, 0, 0};
    cw_timing_request request = along(path, 2, true);
    rate_limits limits = usual;
    limits.most[1][2] = 0;
    assert_refused(&limits, request, CW_ERROR_ARGUMENT, "'bend' has no acceleration limit");
    limits.most[0][1] = 0;
    assert_refused(&limits, request, CW_ERROR_ARGUMENT, "'slide' has no velocity limit");
    assert_refused(&usual, along(path, 0, true), CW_ERROR_ARGUMENT, "no states");
    assert_refused(&usual, along(path, 3, true), CW_ERROR_ARGUMENT, "finite");
    request.speed = 1.5;
    assert_refused(&usual, request, CW_ERROR_ARGUMENT, "speed");
    request.speed = 1e-8;
    assert_refused(&usual, request, CW_ERROR_LIMIT, "would last");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plan_is_timed_and_stays_clear, 0, 12);
    tcase_add_loop_test(tests, any_free_path_is_timed, 0, 20);
    tcase_add_test(tests, a_straight_path_is_nearly_as_quick_as_can_be);
    tcase_add_test(tests, a_corner_is_no_stop);
    tcase_add_test(tests, a_trip_there_and_back_is_never_shortened_away);
    tcase_add_test(tests, a_continuous_joint_goes_the_short_way);
    tcase_add_loop_test(tests, thousands_of_states_are_timed, 0, 2);
    tcase_add_loop_test(tests, a_path_that_grazes_is_timed, 0, 8);
    tcase_add_loop_test(tests, a_blocked_path_is_blocked_though_a_shortcut_is_free, 0, 2);
    tcase_add_test(tests, bad_requests_are_refused);
}
