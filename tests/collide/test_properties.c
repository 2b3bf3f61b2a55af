/* Soundness and tightness against the oracle. The loop's round is the number of the scene. */
#include "random_scene.h"

enum {
    SCENES = SEED_COUNT(48, 12),
    MOTIONS = 24
};

static void judge(const random_scene *scene, double margin, const double *from, const double *to,
                  oracle_bracket truth)
{
    cw_checker *checker = checker_for(scene->robot, scene->world, margin, scene->tolerance);
    const cw_result result = result_of(checker, from, to);
    ck_assert_msg(result.verdict != CW_VERDICT_UNDECIDED, "undecided, reason %d", result.reason);
    if (result.verdict == CW_VERDICT_FREE) {
        ck_assert_msg(truth.upper > margin && (margin > 0 || truth.upper > 1e-10 * scene->scale),
                      "UNSOUND: free with margin %.17g and clearance <= %.17g", margin,
                      truth.upper);
    } else {
        ck_assert_msg(truth.lower <= margin + scene->tolerance,
                      "blocked with margin %.17g, tolerance %g and clearance >= %.17g", margin,
                      scene->tolerance, truth.lower);
        assert_witness_is_real(scene, checker, from, to ? to : from, &result);
    }
    cw_checker_destroy(checker);
}

/* The margin is set from the oracle's bracket, so that each verdict is only just forced. */
START_TEST(verdicts_are_right_at_both_edges_of_the_band)
{
    random_scene *scene = random_scene_create(_i);
    int clear = 0;
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7];
        random_scene_motion(scene, from, to);
        const double *end = n % 6 ? to : NULL;
        const oracle_bracket truth = random_scene_truth(scene, from, to, end ? 1 : 0);
        judge(scene, 0, from, end, truth);
        if (truth.lower > 2 * scene->tolerance) {
            judge(scene, truth.upper, from, end, truth);
            judge(scene, truth.lower - 1.001 * scene->tolerance, from, end, truth);
            clear++;
        }
    }
    ck_assert_int_gt(clear, 0);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(a_prefix_is_proved_and_ends_near_a_contact)
{
    random_scene *scene = random_scene_create(_i);
    const double margin = _i % 2 ? 0.3 * scene->scale : scene->tolerance;
    cw_checker *checker = checker_for(scene->robot, scene->world, margin, scene->tolerance);
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7], until = NAN;
        random_scene_motion(scene, from, to);
        cw_result result = CW_RESULT_INIT;
        ASSERT_OK(cw_check_prefix(checker, from, to, &until, &result, &error));
        ck_assert(until >= 0 && until <= 1);
        const oracle_bracket before = random_scene_truth(scene, from, to, until);
        if (until > 0)
            ck_assert_double_gt(before.upper, margin);
        ck_assert_int_eq(result.verdict, until == 1 ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
        if (result.verdict == CW_VERDICT_BLOCKED) {
            assert_witness_is_real(scene, checker, from, to, &result);
            ck_assert_double_le(before.lower, margin + 2 * scene->tolerance);
        }
    }
    cw_checker_destroy(checker);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(clearance_is_a_lower_bound_within_the_tolerance)
{
    random_scene *scene = random_scene_create(_i);
    cw_checker *checker = checker_for(scene->robot, scene->world, scene->scale, scene->tolerance);
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7];
        random_scene_motion(scene, from, to);
        const double limit = n % 2 ? INFINITY : scene->scale / 2;
        const double lower = clearance_of(checker, from, n % 3 ? to : NULL, limit);
        const oracle_bracket truth = random_scene_truth(scene, from, to, n % 3 ? 1 : 0);
        ck_assert_double_le(lower, fmin(truth.upper, limit));
        ck_assert_double_ge(lower, fmax(0, fmin(truth.lower - scene->tolerance, limit)));
    }
    cw_checker_destroy(checker);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(interpolation_follows_the_motion_that_is_proved)
{
    random_scene *scene = random_scene_create(_i);
    const size_t bytes = cw_robot_dof(scene->robot) * sizeof(double);
    for (int n = 0; n < MOTIONS; n++) {
        double from[7], to[7], state[7];
        random_scene_motion(scene, from, to);
        for (int end = 0; end < 2; end++) {
            cw_robot_interpolate(scene->robot, from, to, end, state);
            ck_assert_mem_eq(state, end ? to : from, bytes);
        }
        const double time = (n + 0.5) / MOTIONS;
        const oracle_rigid_track rigid = oracle_rigid_motion(scene->motion, from, to);
        const oracle_frame expected = rigid.track.frame_at(&rigid.track, time);
        cw_robot_interpolate(scene->robot, from, to, time, to);
        const oracle_frame found = oracle_rigid_motion(scene->motion, to, to).first;
        for (int i = 0; i < 3; i++) {
            ck_assert_double_eq_tol(found.position[i], expected.position[i], 1e-10 * scene->scale);
            for (int j = 0; j < 3; j++)
                ck_assert_double_eq_tol(found.rotation[i][j], expected.rotation[i][j], 1e-11);
        }
    }
    random_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, verdicts_are_right_at_both_edges_of_the_band, 0, SCENES);
    tcase_add_loop_test(tests, a_prefix_is_proved_and_ends_near_a_contact, 0, SCENES / 2);
    tcase_add_loop_test(tests, clearance_is_a_lower_bound_within_the_tolerance, 0, SCENES / 2);
    tcase_add_loop_test(tests, interpolation_follows_the_motion_that_is_proved, 0, MOTION_KINDS);
}
