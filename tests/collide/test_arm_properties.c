/* Random arms against the oracle. The loop's round is the number of the arm. */
#include "random_arm.h"

enum {
    ARMS = SEED_COUNT(48, 16),
    MOTIONS = 12
};

static void expect(const random_arm *arm, double margin, const double *from, const double *to,
                   cw_verdict verdict)
{
    cw_checker *checker = checker_for(arm->robot, arm->world, margin, arm->tolerance);
    const cw_result result = result_of(checker, from, to);
    ck_assert_msg(result.verdict == verdict, "verdict %d for reason %d, not %d, with margin %.17g",
                  result.verdict, result.reason, verdict, margin);
    if (verdict == CW_VERDICT_BLOCKED)
        assert_arm_witness_is_real(arm, checker, from, to ? to : from, &result);
    cw_checker_destroy(checker);
}

/* The margin is set from the oracle's bracket, so that each verdict is only just forced. */
START_TEST(verdicts_are_right_at_both_edges_of_the_band)
{
    random_arm *arm = random_arm_create(_i);
    for (int n = 0; n < MOTIONS; n++) {
        double from[ARM_LINKS], to[ARM_LINKS];
        random_arm_motion(arm, from, to);
        const double *end = n % 6 ? to : NULL;
        const oracle_bracket truth = random_arm_truth(arm, from, to, end ? 1 : 0);
        if (isinf(truth.upper))
            expect(arm, arm->scale, from, end, CW_VERDICT_FREE);
        else
            expect(arm, truth.upper, from, end, CW_VERDICT_BLOCKED);
        if (isfinite(truth.lower) && truth.lower > 2 * arm->tolerance) {
            expect(arm, truth.lower - 1.001 * arm->tolerance, from, end, CW_VERDICT_FREE);
            expect(arm, 0, from, end, CW_VERDICT_FREE);
        }
    }
    random_arm_destroy(arm);
}
END_TEST

START_TEST(a_prefix_is_proved_and_ends_near_a_contact)
{
    random_arm *arm = random_arm_create(ARMS + _i);
    for (int n = 0; n < MOTIONS / 2; n++) {
        double from[ARM_LINKS], to[ARM_LINKS], until = NAN;
        random_arm_motion(arm, from, to);
        const double margin = fmin(0.9 * random_arm_truth(arm, from, to, 0).lower, arm->scale);
        cw_checker *checker = checker_for(arm->robot, arm->world, margin, arm->tolerance);
        cw_result result = CW_RESULT_INIT;
        ASSERT_OK(cw_check_prefix(checker, from, to, &until, &result, &error));
        ck_assert(until >= 0 && until <= 1);
        const oracle_bracket before = random_arm_truth(arm, from, to, until);
        if (until > 0)
            ck_assert_double_gt(before.upper, margin);
        ck_assert_int_eq(result.verdict, until == 1 ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
        if (result.verdict == CW_VERDICT_BLOCKED) {
            assert_arm_witness_is_real(arm, checker, from, to, &result);
            ck_assert_double_le(before.lower, margin + 2 * arm->tolerance);
        }
        cw_checker_destroy(checker);
    }
    random_arm_destroy(arm);
}
END_TEST

START_TEST(clearance_is_a_lower_bound_within_the_tolerance)
{
    random_arm *arm = random_arm_create(2 * ARMS + _i);
    cw_checker *checker = checker_for(arm->robot, arm->world, arm->scale, arm->tolerance);
    for (int n = 0; n < MOTIONS / 2; n++) {
        double from[ARM_LINKS], to[ARM_LINKS];
        random_arm_motion(arm, from, to);
        const double limit = n % 2 ? INFINITY : arm->scale / 2;
        const double lower = clearance_of(checker, from, n % 3 ? to : NULL, limit);
        const oracle_bracket truth = random_arm_truth(arm, from, to, n % 3 ? 1 : 0);
        ck_assert_double_le(lower, fmin(truth.upper, limit));
        ck_assert_double_ge(lower, fmax(0, fmin(truth.lower - arm->tolerance, limit)));
    }
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
}
END_TEST

START_TEST(links_are_posed_along_the_motion_that_is_proved)
{
    random_arm *arm = random_arm_create(_i);
    double from[ARM_LINKS], to[ARM_LINKS], poses[ARM_LINKS][7];
    random_arm_motion(arm, from, to);
    for (int n = 0; n < MOTIONS; n++) {
        double state[ARM_LINKS];
        const double time = (double)n / MOTIONS;
        cw_robot_interpolate(arm->robot, from, to, time, state);
        cw_robot_link_poses(arm->robot, state, poses[0]);
        for (size_t link = 0; link < arm->def.link_count; link++) {
            const oracle_frame found = oracle_frame_of_pose(poses[link]);
            const oracle_frame truth =
                oracle_arm_frame(arm->oracle, link, &(oracle_arm_motion){from, to, 1}, time);
            double off = 0;
            for (int i = 0; i < 3; i++) {
                off += fabs(found.position[i] - truth.position[i]) / arm->scale;
                for (int j = 0; j < 3; j++)
                    off += fabs(found.rotation[i][j] - truth.rotation[i][j]);
            }
            ck_assert_double_le(off, 1e-10);
        }
    }
    random_arm_destroy(arm);
}
END_TEST

/* Against central differences of the oracle's frames. */
START_TEST(the_jacobian_is_the_slope_of_a_links_frame)
{
    random_arm *arm = random_arm_create(_i);
    const size_t dof = cw_robot_dof(arm->robot);
    const double point[3] = {0.3 * arm->scale, -0.2 * arm->scale, 0.1 * arm->scale}, step = 1e-3;
    double from[ARM_LINKS], to[ARM_LINKS], state[ARM_LINKS], ahead[ARM_LINKS];
    random_arm_motion(arm, from, to);
    cw_robot_interpolate(arm->robot, from, to, 0.5, state);
    cw_robot_interpolate(arm->robot, from, to, 0.5 + step, ahead);
    const oracle_arm_motion motion = {from, to, 1};
    for (uint32_t link = 0; link < arm->def.link_count; link++) {
        ck_assert_uint_eq(cw_robot_find_link(arm->robot, arm->def.links[link].name), link);
        double pose[7], jacobian[6 * ARM_LINKS], twist[6] = {0};
        cw_robot_jacobian(arm->robot, state, link, point, pose, jacobian);
        for (size_t i = 0; i < 6 * dof; i++)
            twist[i / dof] +=
                jacobian[i] * remainder(ahead[i % dof] - state[i % dof], 2 * M_PI) / step;
        const oracle_frame at = oracle_frame_of_pose(pose);
        const oracle_frame a = oracle_arm_frame(arm->oracle, link, &motion, 0.5 - step / 10);
        const oracle_frame b = oracle_arm_frame(arm->oracle, link, &motion, 0.5 + step / 10);
        for (int i = 0; i < 3; i++) {
            double velocity = b.position[i] - a.position[i], spin = 0;
            for (int j = 0; j < 3; j++) {
                velocity += (b.rotation[i][j] - a.rotation[i][j]) * point[j];
                spin += (b.rotation[(i + 2) % 3][j] - a.rotation[(i + 2) % 3][j]) *
                        at.rotation[(i + 1) % 3][j];
            }
            ck_assert_double_eq_tol(at.position[i], (a.position[i] + b.position[i]) / 2,
                                    1e-3 * arm->scale);
            ck_assert_double_eq_tol(twist[i], velocity * 5 / step, 1e-3 * arm->scale);
            ck_assert_double_eq_tol(twist[3 + i], spin * 5 / step, 1e-3);
        }
    }
    ck_assert_uint_eq(cw_robot_find_link(arm->robot, "no such link"), CW_NO_INDEX);
    random_arm_destroy(arm);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, verdicts_are_right_at_both_edges_of_the_band, 0, ARMS);
    tcase_add_loop_test(tests, a_prefix_is_proved_and_ends_near_a_contact, 0, ARMS / 2);
    tcase_add_loop_test(tests, clearance_is_a_lower_bound_within_the_tolerance, 0, ARMS / 2);
    tcase_add_loop_test(tests, links_are_posed_along_the_motion_that_is_proved, 0, ARMS);
    tcase_add_loop_test(tests, the_jacobian_is_the_slope_of_a_links_frame, 0, ARMS / 2);
}
