/* What a verdict promises, in scenes that can be checked by hand. Loops run over cw_motion. */
#include "support/queries.h"

/* The segment from the origin to (1, 0, 0), and a short upright post `radius` away at `bearing`. */
static cw_checker *rod_and_post(cw_motion motion, double radius, double bearing)
{
    const double x = radius * cos(bearing), y = radius * sin(bearing);
    test_mesh rod = {0}, post = {0};
    mesh_add_segment(&rod, XYZ(0, 0, 0), XYZ(1, 0, 0));
    mesh_add_segment(&post, XYZ(x, y, -0.1), XYZ(x, y, 0.1));
    return checker_of(mesh_def(&rod), motion, mesh_def(&post), 0, 1e-6);
}

START_TEST(a_thin_wall_between_free_ends_is_hit)
{
    cw_checker *checker = cube_and_sheet(_i, 0, 0);
    ASSERT_FREE(checker, FLAT(_i, -3e4, 0, 0), NULL);
    ASSERT_FREE(checker, FLAT(_i, 7e4, 0, 1), NULL);
    ASSERT_BLOCKED(checker, FLAT(_i, -3e4, 0, 0), FLAT(_i, 7e4, 0, 1));
    ASSERT_FREE(checker, FLAT(_i, -3e4, 6, 0), FLAT(_i, 7e4, 6, 1));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_touch_is_blocked_and_a_graze_is_free)
{
    cw_checker *checker = cube_and_sheet(_i, 0, 1e-6);
    ASSERT_BLOCKED(checker, FLAT(_i, -0.5, 0, 0), NULL);
    ASSERT_BLOCKED(checker, FLAT(_i, -0.5, 0, 0), FLAT(_i, -0.5, 0, 0));
    ASSERT_BLOCKED(checker, FLAT(_i, -0.5, 0, 0), FLAT(_i, -9, 0, 0));
    ASSERT_BLOCKED(checker, FLAT(_i, -9, 0, 0), FLAT(_i, -0.5, 0, 0));
    ASSERT_BLOCKED(checker, FLAT(_i, -0.5, -9, 0), FLAT(_i, -0.5, 9, 0));
    ASSERT_FREE(checker, FLAT(_i, -0.5000011, -9, 0), FLAT(_i, -0.5000011, 9, 0));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_corner_that_swings_out_mid_turn_is_hit)
{
    cw_checker *checker = cube_and_sheet(_i, 0, 1e-6);
    const double touching = -M_SQRT1_2 + 1e-13, clear = -M_SQRT1_2 - 1.1e-6;
    ASSERT_BLOCKED(checker, FLAT(_i, touching, 0, 0), FLAT(_i, touching, 1, 1.4));
    ASSERT_FREE(checker, FLAT(_i, clear, 0, 0), FLAT(_i, clear, 1, 1.4));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(the_margin_is_kept_and_is_round_at_corners)
{
    cw_checker *checker = cube_and_sheet(_i, 0.625, 1e-4);
    ASSERT_BLOCKED(checker, FLAT(_i, -1.125, -1, 0), FLAT(_i, -1.125, 1, 0));
    ASSERT_FREE(checker, FLAT(_i, -1.12511, -1, 0), FLAT(_i, -1.12511, 1, 0));
    /* Off the sheet's edge by 0.375 in x and 0.5 in y, which makes 0.625. */
    ASSERT_BLOCKED(checker, FLAT(_i, -3, 6, 0), FLAT(_i, -0.875, 6, 0));
    ASSERT_FREE(checker, FLAT(_i, -3, 6, 0), FLAT(_i, -0.8752, 6, 0));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_half_turn_is_blocked_on_either_side)
{
    const cw_motion motion = _i / 2;
    const double side = _i % 2 ? 1 : -1;
    cw_checker *checker = rod_and_post(motion, 0.5, side * M_PI / 2);
    for (int sign = -1; sign <= 1; sign += 2) {
        const double *from = FLAT(motion, 0, 0, 0), *to = FLAT(motion, 0, 0, sign * M_PI);
        const cw_result result = result_of(checker, from, to);
        ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);

        double state[7];
        cw_robot_interpolate(cw_checker_robot(checker), from, to, result.time, state);
        const double leftward = motion == CW_MOTION_PLANAR ? sin(state[2]) : state[5] * state[6];
        ck_assert_int_eq(result.long_way, leftward * side < 0);
    }
    if (motion != CW_MOTION_PLANAR)
        ASSERT_BLOCKED(checker, AT(0, 0, 0), ((const double[]){0, 0, 0, 0, 0, 1, 0}));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_half_turn_is_known_for_one_at_a_yaw_of_many_turns)
{
    for (int side = -1; side <= 1; side += 2) {
        cw_checker *checker = rod_and_post(CW_MOTION_PLANAR, 0.5, 1000 + side * M_PI / 2);
        for (int way = -1; way <= 1; way += 2)
            ASSERT_BLOCKED(checker, XYZ(0, 0, 1000), XYZ(0, 0, 1000 + way * M_PI));
        cw_checker_destroy(checker);
    }
}
END_TEST

START_TEST(a_half_turn_that_is_clear_on_both_sides_is_free)
{
    cw_checker *checker = rod_and_post(_i, 1.001, M_PI / 2);
    ASSERT_FREE(checker, FLAT(_i, 0, 0, 0), FLAT(_i, 0, 0, M_PI));
    if (_i != CW_MOTION_PLANAR)
        ASSERT_FREE(checker, AT(0, 0, 0), ((const double[]){0, 0, 0, 0, 0, 1, 0}));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(nearly_a_half_turn_goes_the_short_way)
{
    cw_checker *checker = rod_and_post(_i, 0.5, M_PI / 2);
    for (int digits = 2; digits <= 8; digits += 3) {
        const double off = pow(10, -digits);
        ASSERT_BLOCKED(checker, FLAT(_i, 0, 0, 0), FLAT(_i, 0, 0, M_PI - off));
        ASSERT_FREE(checker, FLAT(_i, 0, 0, 0), FLAT(_i, 0, 0, M_PI + off));
    }
    cw_checker_destroy(checker);
}
END_TEST

/* Adding a whole turn negates a quaternion. */
START_TEST(q_and_minus_q_are_one_rotation)
{
    cw_checker *checker = rod_and_post(_i, 0.5, 1);
    ASSERT_FREE(checker, FLAT(_i, 0, 0, 0.3), FLAT(_i, 0, 0, 0.3 + 2 * M_PI));
    ASSERT_FREE(checker, FLAT(_i, 0, 0, 0.3), FLAT(_i, 0, 0, 0.9 - 2 * M_PI));
    ASSERT_BLOCKED(checker, FLAT(_i, 0, 0, 0.3), FLAT(_i, 0, 0, 1.1 - 2 * M_PI));
    ASSERT_BLOCKED(checker, FLAT(_i, 0, 0, 0.3 + 2002 * M_PI), FLAT(_i, 0, 0, 1.1));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_quaternion_near_unit_length_is_normalised)
{
    cw_checker *checker = cube_and_sheet(_i, 0, 1e-6);
    ASSERT_FREE(checker, ((const double[]){-0.50001, 0, 0, 0, 0, 1.009, 0}), NULL);
    ASSERT_BLOCKED(checker, ((const double[]){-0.49999, 0, 0, 0, 0, 0.991, 0}), NULL);
    cw_checker_destroy(checker);
}
END_TEST

/* A point at (1, 0, 0) turns a quarter while it rises by 1. Half way up, it has turned 2 atan(1/2)
 * going up, but that much less than a quarter coming down. */
START_TEST(a_rational_motion_is_not_its_own_reverse)
{
    test_mesh tip = {0}, speck = {0};
    mesh_add_segment(&tip, XYZ(1, 0, 0), XYZ(1, 0, 0));
    mesh_add_segment(&speck, XYZ(0.6, 0.8, 0.5), XYZ(0.6, 0.8, 0.5));
    cw_checker *checker =
        checker_of(mesh_def(&tip), CW_MOTION_RATIONAL, mesh_def(&speck), 1e-9, 1e-4);
    ASSERT_BLOCKED(checker, AT(0, 0, 0), TURNED(0, 0, 1, M_PI / 2));
    ASSERT_FREE(checker, TURNED(0, 0, 1, M_PI / 2), AT(0, 0, 0));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(the_prefix_stops_at_the_first_of_two_walls)
{
    cw_checker *checker = cube_and_sheet(_i, 0.25, 1e-4);
    test_mesh later = {0};
    mesh_add_sheet(&later, 3, 5);
    add_object(cw_checker_world(checker), "later", mesh_def(&later), NULL);
    const double *from = FLAT(_i, -2, 0, 0);
    cw_result result = CW_RESULT_INIT;
    double until;
    ASSERT_OK(cw_check_prefix(checker, from, FLAT(_i, 8, 0, 0), &until, &result, &error));
    ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
    ck_assert_str_eq(cw_checker_object_name(checker, result.object), "obstacle");
    ck_assert_double_lt(until, 0.125);
    ck_assert_double_gt(until, 0.125 - 2e-5); /* two tolerances, at a speed of 10 */

    ASSERT_OK(cw_check_prefix(checker, from, FLAT(_i, -1, 0, 0), &until, &result, &error));
    ck_assert(result.verdict == CW_VERDICT_FREE && until == 1);
    ASSERT_OK(cw_check_prefix(checker, FLAT(_i, 0, 0, 0), from, &until, &result, &error));
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && until == 0);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(clearance_ignores_the_margin_and_stops_at_the_limit)
{
    cw_checker *checker = cube_and_sheet(_i, 3, 1e-4);
    const double *from = FLAT(_i, -2, 0, 0), *to = FLAT(_i, -2, 0, 1.4);
    const double still = clearance_of(checker, from, NULL, INFINITY);
    const double turning = clearance_of(checker, from, to, INFINITY);
    ck_assert(still <= 1.5 && still >= 1.5 - 1e-4);
    ck_assert(turning <= 2 - M_SQRT1_2 && turning >= 2 - M_SQRT1_2 - 1e-4);
    ck_assert_double_eq(clearance_of(checker, from, to, 0.3), 0.3);
    ck_assert_double_eq(clearance_of(checker, from, FLAT(_i, 2, 0, 0), INFINITY), 0);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_path_reports_every_segment_and_the_first_blocked)
{
    cw_checker *checker = cube_and_sheet(_i, 0, 0);
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    const double xs[] = {-3, -2, -2, 2, 3, -3};
    double states[6 * 7];
    for (size_t row = 0; row < 6; row++)
        memcpy(states + row * dof, FLAT(_i, xs[row], 0, 0.1 * row), dof * sizeof(double));

    uint8_t verdicts[6] = {0};
    const uint8_t expected[6] = {CW_VERDICT_FREE, CW_VERDICT_FREE, CW_VERDICT_BLOCKED,
                                 CW_VERDICT_FREE, CW_VERDICT_BLOCKED};
    cw_result result = CW_RESULT_INIT;
    for (int listed = 0; listed < 2; listed++) {
        ASSERT_OK(cw_check_path(checker, states, 6, listed ? verdicts : NULL, &result, &error));
        ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.segment == 2);
    }
    ck_assert_mem_eq(verdicts, expected, sizeof expected);
    ASSERT_OK(cw_check_path(checker, states, 3, NULL, &result, &error));
    ck_assert_int_eq(result.verdict, CW_VERDICT_FREE);
    ASSERT_OK(cw_check_path(checker, FLAT(_i, 0, 0, 0), 1, verdicts, &result, &error));
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && verdicts[0] == CW_VERDICT_BLOCKED);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_thin_wall_between_free_ends_is_hit, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, a_touch_is_blocked_and_a_graze_is_free, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, a_corner_that_swings_out_mid_turn_is_hit, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, the_margin_is_kept_and_is_round_at_corners, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, a_half_turn_is_blocked_on_either_side, 0, 2 * MOTION_KINDS);
    tcase_add_test(tests, a_half_turn_is_known_for_one_at_a_yaw_of_many_turns);
    tcase_add_loop_test(tests, a_half_turn_that_is_clear_on_both_sides_is_free, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, nearly_a_half_turn_goes_the_short_way, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, q_and_minus_q_are_one_rotation, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, a_quaternion_near_unit_length_is_normalised, 0, CW_MOTION_PLANAR);
    tcase_add_test(tests, a_rational_motion_is_not_its_own_reverse);
    tcase_add_loop_test(tests, the_prefix_stops_at_the_first_of_two_walls, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, clearance_ignores_the_margin_and_stops_at_the_limit, 0,
                        MOTION_KINDS);
    tcase_add_loop_test(tests, a_path_reports_every_segment_and_the_first_blocked, 0, MOTION_KINDS);
}
