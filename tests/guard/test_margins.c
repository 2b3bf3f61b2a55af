/* How a guard comes up to its margin, and leaves it. */
#include "guard/rig.h"

START_TEST(it_stops_just_short_of_the_margin_and_can_leave)
{
    rig r = rig_at(XY(-0.9, 0), jerks[_i]);
    for (int tick = 0; tick < 3000; tick++)
        if (drive(&r, XY(0.9, 0), 1) == CW_GUARD_UNPROVED || r.at[0] >= -0.3 - MARGIN)
            ck_abort_msg("tick %d", tick);
    ck_assert_double_gt(r.at[0], -0.3 - MARGIN - 2e-3);
    ck_assert(r.step.action <= CW_GUARD_SLOWED && !r.step.too_near);
    ck_assert_str_eq(r.step.object, "obstacle");
    ck_assert_int_eq(drive(&r, XY(-0.9, 0), 3500), CW_GUARD_PASSED);
    cw_guard_destroy(r.guard);
}
END_TEST

/* A first step from rest is 0.05. */
START_TEST(with_a_long_period_it_still_comes_up_to_the_margin)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = 0.1;
    rig r = rig_with(limited_checker(0, 0), def, XY(-0.37, 0));
    drive(&r, XY(0.9, 0), 20);
    ck_assert(r.at[0] < -0.3 - MARGIN && r.at[0] > -0.3 - MARGIN - 2e-3 && r.step.at_rest);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_that_is_too_near_backs_away_and_cannot_creep_closer)
{
    rig r = rig_at(XY(-0.31, 0), jerks[_i]);
    for (int tick = 0; tick < 2000; tick++) {
        ck_assert_int_eq(cw_world_move(r.world, "obstacle", NULL, NULL), CW_OK);
        drive(&r, XY(0, 0), 1);
    }
    ck_assert(r.step.too_near && r.step.action != CW_GUARD_UNPROVED);
    ck_assert_double_lt(r.at[0], -0.309);

    drive(&r, XY(-0.33, 0), 2000);
    drive(&r, XY(0, 0), 1000);
    ck_assert_double_eq_tol(r.at[0], -0.33, 1e-3);

    drive(&r, XY(-0.6, 0), 1500);
    drive(&r, XY(0, 0), 2000);
    ck_assert(!r.step.too_near && r.at[0] < -0.3 - MARGIN);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The block is seen a millimetre nearer and farther by turns, as by a camera. */
START_TEST(noise_in_a_pose_lets_the_arm_come_no_nearer)
{
    const double start = _i % 2 ? -0.32 : -0.4;
    rig r = rig_at(XY(start, 0), jerks[_i / 2]);
    for (int frame = 0; frame < 100; frame++) {
        const double noise = frame % 2 ? -0.001 : 0.001;
        ck_assert_int_eq(cw_world_move(r.world, "obstacle", AT(noise, 0, 0), NULL), CW_OK);
        drive(&r, XY(0, 0), 60);
    }
    ck_assert_double_lt(r.at[0], fmax(start, -0.3 - MARGIN) + 0.001);
    ck_assert_int_eq(drive(&r, XY(-0.9, 0.3), 3500), CW_GUARD_PASSED);
    ck_assert(!r.step.too_near);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The line passes the block's corner half a tolerance outside the margin, and has room beyond. */
START_TEST(taps_past_a_corner_do_not_lower_the_margin)
{
    cw_checker *plain = limited_checker(0, 0);
    const double middle = -0.3 - (MARGIN + 5e-4) / sqrt(2);
    rig r = rig_with(checker_for(cw_checker_robot(plain), cw_checker_world(plain), MARGIN, 1e-3),
                     (cw_guard_def)CW_GUARD_DEF_INIT, XY(middle - 0.011, middle + 0.011));
    for (int tap = 0; tap < 100; tap++) {
        drive(&r, XY(middle + 0.1, middle - 0.1), 8);
        drive(&r, NULL, 12);
        ck_assert(!r.step.too_near);
    }
    cw_guard_destroy(r.guard);
    cw_checker_destroy(plain);
}
END_TEST

START_TEST(an_arm_that_an_object_has_come_near_may_only_leave)
{
    rig r = rig_at(XY(-0.4, 0), jerks[_i]);
    drive(&r, NULL, 1);
    ck_assert_int_eq(cw_world_move(r.world, "obstacle", AT(-0.09, 0, 0), NULL), CW_OK);
    ck_assert_int_eq(drive(&r, XY(-0.39, 0.2), 200), CW_GUARD_STOPPED);
    ck_assert(r.step.too_near && r.at[0] == -0.4);
    ck_assert_str_eq(r.step.object, "obstacle");
    for (int tick = 0; tick < 3000; tick++) {
        const bool was_within = r.at[0] >= -0.39 - MARGIN && r.at[1] < 0.3;
        if (drive(&r, XY(-0.5, 0.3), 1) < CW_GUARD_LIMITED || (was_within && !r.step.too_near))
            ck_abort_msg("tick %d", tick);
    }
    ck_assert(!r.step.too_near);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The tool stands on the block, and the offset is only three tolerances. */
START_TEST(a_resting_link_can_slide)
{
    cw_checker *plain = limited_checker(0, 0), *checker;
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.tolerance = CW_REST_OFFSET / 3;
    cw_robot *robot;
    ASSERT_OK(cw_robot_rest(cw_checker_robot(plain), "tool", "obstacle", NULL, &robot, &error));
    ASSERT_OK(cw_world_move(cw_checker_world(plain), "obstacle", AT(0, 0, -0.3), &error));
    ASSERT_OK(cw_checker_create(robot, cw_checker_world(plain), &def, &checker, &error));
    rig r = rig_with(checker, (cw_guard_def)CW_GUARD_DEF_INIT, XY(0, 0));
    ck_assert_int_eq(drive(&r, XY(0.1, 0), 1000), CW_GUARD_PASSED);
    cw_guard_destroy(r.guard);
    cw_robot_release(robot);
    cw_checker_destroy(plain);
}
END_TEST

START_TEST(an_arm_can_leave_from_any_distance_near_the_margin)
{
    for (int place = -5; place < 30; place++) {
        rig r = rig_at(XY(-0.3 - MARGIN - 7e-5 * place, 0), jerks[_i]);
        drive(&r, XY(-0.9, 0.3), 300);
        ck_assert_msg(r.at[0] < -0.4, "place %d", place);
        cw_guard_destroy(r.guard);
    }
}
END_TEST

START_TEST(an_arm_that_has_pressed_on_can_slide_along)
{
    rig r = rig_at(XY(-0.4, 0), jerks[_i]);
    drive(&r, XY(0, 0), 2000);
    drive(&r, NULL, 100);
    drive(&r, XY(r.at[0], 0.2), 1000);
    ck_assert_double_gt(r.at[1], 0.19);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_in_contact_is_held)
{
    rig r = rig_at(XY(-0.29, 0), 0);
    ck_assert_int_eq(drive(&r, XY(-0.9, 0), 100), CW_GUARD_UNPROVED);
    ck_assert(r.at[0] == -0.29 && r.step.obstruction.verdict == CW_VERDICT_BLOCKED);
    cw_guard_destroy(r.guard);
}
END_TEST

/* No joint takes the tool off a floor that is some tolerances outside the margin. */
START_TEST(a_pair_that_stays_just_outside_the_margin_does_not_hold_the_arm)
{
    gantry *g = gantry_begin();
    mesh_add_box(&g->tool, XYZ(0, 0, 0), XYZ(0.1, 0.1, 0.1));
    mesh_add_box(&g->obstacle, XYZ(0, 0, -0.2 - MARGIN - 2.5e-4 * _i), XYZ(2, 2, 0.1));
    limit(g, 0, 0);
    cw_checker *plain = gantry_checker(g, NULL, MARGIN);
    rig r = rig_with(checker_for(cw_checker_robot(plain), cw_checker_world(plain), MARGIN, 1e-3),
                     (cw_guard_def)CW_GUARD_DEF_INIT, XY(0, 0));
    ck_assert_int_eq(drive(&r, XY(0.1, 0.05), 500), CW_GUARD_PASSED);
    ck_assert(_i < 22 || !r.step.too_near);
    cw_guard_destroy(r.guard);
    cw_checker_destroy(plain);
}
END_TEST

START_TEST(resets_at_the_margin_do_not_lower_it)
{
    rig r = rig_at(XY(-0.36, 0), 0);
    for (int reset = 0; reset < 10; reset++) {
        drive(&r, XY(0, 0), 200);
        ck_assert(!r.step.too_near && r.at[0] < -0.3 - MARGIN);
        ck_assert_int_eq(cw_guard_reset(r.guard, r.at, NULL), CW_OK);
    }
    cw_guard_destroy(r.guard);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_stops_just_short_of_the_margin_and_can_leave, 0, COUNT(jerks));
    tcase_add_test(tests, with_a_long_period_it_still_comes_up_to_the_margin);
    tcase_add_loop_test(tests, an_arm_that_is_too_near_backs_away_and_cannot_creep_closer, 0,
                        COUNT(jerks));
    tcase_add_loop_test(tests, an_arm_can_leave_from_any_distance_near_the_margin, 0, COUNT(jerks));
    tcase_add_loop_test(tests, an_arm_that_has_pressed_on_can_slide_along, 0, COUNT(jerks));
    tcase_add_loop_test(tests, noise_in_a_pose_lets_the_arm_come_no_nearer, 0, 2 * COUNT(jerks));
    tcase_add_test(tests, taps_past_a_corner_do_not_lower_the_margin);
    tcase_add_loop_test(tests, an_arm_that_an_object_has_come_near_may_only_leave, 0, COUNT(jerks));
    tcase_add_test(tests, a_resting_link_can_slide);
    tcase_add_test(tests, an_arm_in_contact_is_held);
    tcase_add_loop_test(tests, a_pair_that_stays_just_outside_the_margin_does_not_hold_the_arm, 0,
                        24);
    tcase_add_test(tests, resets_at_the_margin_do_not_lower_it);
}
