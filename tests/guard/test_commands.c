/* How a guard follows commands, and what it refuses. */
#include "guard/rig.h"

#include <string.h>

static void harmless(int tick, double *command)
{
    const double swing = pow(sin(tick * PERIOD), 4);
    command[0] = -0.8 + 0.3 * swing;
    command[1] = 0.5 * swing;
}

START_TEST(a_harmless_motion_passes_unchanged)
{
    rig r = rig_at(XY(-0.8, 0), jerks[_i]);
    for (int tick = 1; tick < 4000; tick++) {
        double command[2];
        harmless(tick, command);
        if (drive(&r, command, 1) != CW_GUARD_PASSED || r.at[0] != command[0] ||
            r.at[1] != command[1] || r.step.obstruction.verdict != CW_VERDICT_FREE)
            ck_abort_msg("tick %d", tick);
    }
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(it_catches_up_with_a_moving_command)
{
    rig r = rig_at(XY(-0.9, -0.4), jerks[_i]);
    for (int tick = 500; tick < 6000; tick++) {
        double command[2];
        harmless(tick, command);
        if (drive(&r, command, 1) != CW_GUARD_PASSED && tick > 4000)
            ck_abort_msg("tick %d", tick);
    }
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(a_far_command_is_reached_in_a_line_without_overshoot)
{
    rig r = rig_at(XY(-0.9, -0.5), jerks[_i]);
    ck_assert_int_eq(drive(&r, XY(-0.5, 0.7), 1), CW_GUARD_LIMITED);
    for (int tick = 0; tick < 3500; tick++) {
        drive(&r, XY(-0.5, 0.7), 1);
        if (r.at[1] > 0.7 + 1e-5 || fabs(3 * (r.at[0] + 0.9) - (r.at[1] + 0.5)) > 1e-5 ||
            (tick > 2000 && r.at[1] < 0.699))
            ck_abort_msg("tick %d: %g %g", tick, r.at[0], r.at[1]);
    }
    ck_assert(r.step.action == CW_GUARD_PASSED && r.step.at_rest && r.at[1] == 0.7);
    cw_guard_destroy(r.guard);
}
END_TEST

/* It must brake just as it comes to full speed. */
START_TEST(a_fast_arm_with_little_jerk_does_not_overshoot)
{
    gantry *g = gantry_and_block();
    for (int i = 0; i < 2; i++) {
        g->links[i].max_velocity = 3.14;
        g->links[i].max_acceleration = 8;
        g->links[i].max_jerk = 80;
    }
    rig r = rig_with(gantry_checker(g, NULL, 0), (cw_guard_def)CW_GUARD_DEF_INIT, XY(-0.9, -0.99));
    double most = -1;
    for (int tick = 0; tick < 2500; tick++) {
        drive(&r, XY(-0.9, 0.7), 1);
        most = fmax(most, r.at[1]);
    }
    ck_assert_double_eq_tol(most, 0.7, 1e-4);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_that_strays_is_stopped_until_it_is_back_or_reset)
{
    rig r = rig_with(limited_checker(0, 0.01), (cw_guard_def)CW_GUARD_DEF_INIT, XY(-0.9, 0));
    for (int tick = 0; tick < 500; tick++)
        ck_assert_int_eq(cw_guard_tick(r.guard, XY(-0.9, 0), XY(-0.5, 0), r.at, &r.step, NULL), 0);
    ck_assert(r.step.action == CW_GUARD_UNPROVED && r.step.at_rest && r.at[0] < -0.87);
    ck_assert(r.step.obstruction.reason == CW_REASON_TRACKING && r.step.obstruction.link == 0);
    ck_assert_int_eq(drive(&r, XY(-0.5, 0), 1), CW_GUARD_LIMITED);
    ck_assert_int_eq(cw_guard_reset(r.guard, XY(0.7, 0.7), NULL), CW_OK);
    r.at[0] = r.at[1] = 0.7;
    ck_assert_int_eq(drive(&r, XY(0.7, 0.7), 1), CW_GUARD_PASSED);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(no_command_or_a_bad_one_stops_the_arm)
{
    rig r = rig_at(XY(-0.9, 0.8), 2500);
    drive(&r, XY(0.9, 0.8), 500);
    ck_assert_int_eq(drive(&r, _i ? XY(NAN, 0) : NULL, 100), CW_GUARD_STOPPED);
    ck_assert(!r.step.at_rest);
    drive(&r, _i ? XY(NAN, 0) : NULL, 110);
    ck_assert(r.step.at_rest);
    ck_assert_int_eq(r.step.obstruction.reason, _i ? CW_REASON_BAD_STATE : CW_REASON_NONE);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(a_joint_past_its_limit_comes_back_and_one_at_it_hinders_no_other)
{
    rig r = rig_at(XY(-1.02, -0.9), jerks[_i]);
    for (int tick = 0; tick < 3000; tick++)
        if (drive(&r, XY(-1.5, 0.9), 1) != CW_GUARD_LIMITED || r.at[0] < -1.02)
            ck_abort_msg("tick %d", tick);
    ck_assert_double_eq_tol(r.at[0], -0.9995, 0.0005);
    ck_assert_double_eq_tol(r.at[1], 0.9, 1e-3);
    cw_guard_destroy(r.guard);
}
END_TEST

static void assert_refused(cw_checker *checker, double period, const double *state,
                           const char *word)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = period;
    cw_guard *guard;
    cw_error error;
    ck_assert_int_eq(cw_guard_create(checker, &def, state, &guard, &error), CW_ERROR_ARGUMENT);
    ck_assert_msg(!guard && strstr(error.message, word), "%s", error.message);
    cw_checker_destroy(checker);
}

START_TEST(what_cannot_be_guarded_is_named)
{
    assert_refused(limited_checker(0, 0), 0, XY(0, 0), "period");
    assert_refused(limited_checker(0, 0), PERIOD, NULL, "NULL");
    assert_refused(limited_checker(1e-9, 0), PERIOD, XY(0, 0), "ticks");
    assert_refused(gantry_checker(gantry_and_block(), NULL, 0), PERIOD, XY(0, 0), "acceleration");
    assert_refused(cube_and_sheet(CW_MOTION_PLANAR, 0, 0), PERIOD, XYZ(0, 0, 0), "rigid");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_harmless_motion_passes_unchanged, 0, COUNT(jerks));
    tcase_add_loop_test(tests, it_catches_up_with_a_moving_command, 0, COUNT(jerks));
    tcase_add_loop_test(tests, a_far_command_is_reached_in_a_line_without_overshoot, 0,
                        COUNT(jerks));
    tcase_add_test(tests, a_fast_arm_with_little_jerk_does_not_overshoot);
    tcase_add_test(tests, an_arm_that_strays_is_stopped_until_it_is_back_or_reset);
    tcase_add_loop_test(tests, no_command_or_a_bad_one_stops_the_arm, 0, 2);
    tcase_add_loop_test(tests, a_joint_past_its_limit_comes_back_and_one_at_it_hinders_no_other, 0,
                        COUNT(jerks));
    tcase_add_test(tests, what_cannot_be_guarded_is_named);
}
