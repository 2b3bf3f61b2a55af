/* Random trajectories against the oracle. The loop's round is the number of the scene. */
#include "random_curves.h"
#include "support/random.h"

enum {
    SCENES = SEED_COUNT(60, 24)
};

/* Every segment that the oracle's brackets decide must have that verdict. */
static void expect(const curve_scene *scene, const cw_trajectory_def *def,
                   const oracle_bracket *truths, double margin)
{
    cw_checker *checker = checker_for(scene->robot, scene->world, margin, scene->tolerance);
    uint8_t verdicts[CURVE_POINTS];
    const cw_result result = trajectory_result(checker, def, verdicts);
    size_t first_blocked = CW_NO_INDEX;
    for (size_t i = def->point_count - 1; i-- > 0;) {
        ck_assert_int_ne(verdicts[i], CW_VERDICT_UNDECIDED);
        if (verdicts[i] == CW_VERDICT_FREE) {
            ck_assert_msg(truths[i].upper > margin, "a false free, at margin %.17g", margin);
        } else {
            ck_assert_double_le(truths[i].lower, margin + scene->tolerance);
            first_blocked = i;
        }
    }
    ck_assert_int_eq(result.verdict,
                     first_blocked == CW_NO_INDEX ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
    if (result.verdict == CW_VERDICT_BLOCKED) {
        ck_assert_uint_eq(result.segment, first_blocked);
        assert_curve_witness_is_real(scene, checker, def, &result);
    }
    cw_checker_destroy(checker);
}

/* The margin is set from the oracle's bracket, so that each verdict is only just forced. */
START_TEST(verdicts_are_right_at_both_edges_of_the_band)
{
    curve_scene scene = curve_scene_create(_i);
    for (int form = 0; form < FORMS; form++) {
        test_trajectory t;
        const size_t segments = form == FORM_MIXED ? 3 : 1 + ((form + _i) % 4 == 0);
        random_trajectory(&scene, form, segments + 1, &t);
        oracle_bracket truths[CURVE_POINTS] = {{0}};
        for (size_t i = 0; i < segments; i++)
            truths[i] = segment_truth(&scene, &t.def, i);
        for (size_t i = 0; i < segments; i++) {
            expect(&scene, &t.def, truths, isinf(truths[i].upper) ? scene.scale : truths[i].upper);
            if (isfinite(truths[i].lower) && truths[i].lower > 2 * scene.tolerance)
                expect(&scene, &t.def, truths, truths[i].lower - 1.001 * scene.tolerance);
        }
    }
    curve_scene_destroy(&scene);
}
END_TEST

static double trajectory_clearance(cw_checker *checker, const cw_trajectory_def *def, double limit)
{
    cw_trajectory *trajectory = trajectory_of(cw_checker_robot(checker), def);
    double lower = NAN;
    ASSERT_OK(cw_check_trajectory_clearance(checker, trajectory, limit, &lower, &error));
    cw_trajectory_destroy(trajectory);
    return lower;
}

START_TEST(clearance_is_a_lower_bound_within_the_tolerance)
{
    curve_scene scene = curve_scene_create(SCENES + _i);
    cw_checker *checker = checker_for(scene.robot, scene.world, scene.scale, scene.tolerance);
    for (int form = _i % 3; form < FORMS; form += 3) {
        test_trajectory t;
        random_trajectory(&scene, form, 3, &t);
        const oracle_bracket first = segment_truth(&scene, &t.def, 0);
        const oracle_bracket second = segment_truth(&scene, &t.def, 1);
        const double limit = form % 2 ? INFINITY : scene.scale / 2;
        const double lower = trajectory_clearance(checker, &t.def, limit);
        ck_assert_double_le(lower, fmin(fmin(first.upper, second.upper), limit));
        ck_assert_double_ge(
            lower, fmax(0, fmin(fmin(first.lower, second.lower) - scene.tolerance, limit)));
    }
    cw_checker_destroy(checker);
    curve_scene_destroy(&scene);
}
END_TEST

/* The largest margin below `most` at which a segment is found free, or -1. */
static double largest_free_margin(const curve_scene *scene, cw_robot *robot,
                                  const cw_trajectory_def *def, double most)
{
    double proved = -1, margin = most / 2;
    for (int step = 2; step < 12; step++) {
        cw_checker *checker = checker_for(robot, scene->world, margin, scene->tolerance);
        uint8_t verdict;
        const bool clear = trajectory_result(checker, def, &verdict).verdict == CW_VERDICT_FREE;
        ck_assert_int_ne(verdict, CW_VERDICT_UNDECIDED);
        proved = clear ? margin : proved;
        margin += ldexp(clear ? most : -most, -step);
        cw_checker_destroy(checker);
    }
    return proved;
}

/* Takes each joint in turn to whichever end of its error is nearer to a contact, at one time.
 * Returns the clearance along the curves that keep those errors. */
static double worst_tracked_clearance(const curve_scene *scene, const cw_trajectory_def *def,
                                      const double *errors, double time)
{
    const random_arm *arm = scene->arm;
    oracle_curve curves[ARM_LINKS];
    oracle_curves_of(def, scene->dof, 0, curves);
    double state[ARM_LINKS];
    for (size_t i = 0; i < scene->dof; i++)
        state[i] = (double)oracle_curve_at(&curves[i], 0, time);
    for (size_t i = 0; i < scene->dof; i++) {
        double sides[2];
        const double middle = state[i];
        for (int side = 0; side < 2; side++) {
            state[i] = middle + (side ? errors[i] : -errors[i]);
            sides[side] = random_arm_truth(arm, state, state, 0).upper;
        }
        const double off = sides[1] < sides[0] ? errors[i] : -errors[i];
        state[i] = middle + off;
        curves[i].power[0] += off;
    }
    return oracle_arm_curve_clearance(arm->oracle, curves, arm->objects, arm->object_count,
                                      INFINITY, arm->tolerance / 25)
        .clearance.upper;
}

START_TEST(no_motion_within_the_tracking_errors_comes_within_a_proved_margin)
{
    curve_scene scene = curve_scene_create(2 * _i);
    for (int form = _i % 3; form < FORMS; form += 3) {
        test_trajectory t;
        random_trajectory(&scene, form, 2, &t);
        const oracle_bracket truth = segment_truth(&scene, &t.def, 0);
        if (isinf(truth.upper) || truth.lower < 100 * scene.tolerance)
            continue;
        /* Either one joint has an error, or all do. */
        const size_t only = random_bits(scene.seed) % (2 * scene.dof);
        double errors[ARM_LINKS] = {0};
        for (size_t i = 0; i < scene.dof; i++) {
            const cw_link_def *link = &scene.arm->links[cw_robot_coordinate_link(scene.robot, i)];
            const double most =
                truth.lower / (link->kind == CW_JOINT_PRISMATIC ? 4 : 16 * scene.scale);
            errors[i] = only < scene.dof ? most * (i == only)
                                         : random_between(scene.seed, 0, most) / (double)scene.dof;
        }
        cw_robot *tracked;
        ASSERT_OK(cw_robot_with_tracking(scene.robot, errors, &tracked, &error));
        const double margin = largest_free_margin(&scene, tracked, &t.def, truth.upper);
        const double worst = worst_tracked_clearance(&scene, &t.def, errors, truth.time);
        ck_assert_double_gt(worst, margin);
        cw_checker *checker = checker_for(tracked, scene.world, 0, scene.tolerance);
        ck_assert_double_le(trajectory_clearance(checker, &t.def, INFINITY), worst);
        cw_checker_destroy(checker);
        cw_robot_release(tracked);

        /* Errors that are small enough cost no more than the tolerance does. */
        for (size_t i = 0; i < scene.dof; i++)
            errors[i] *= 1e-3 * scene.tolerance / truth.lower;
        ASSERT_OK(cw_robot_with_tracking(scene.robot, errors, &tracked, &error));
        checker =
            checker_for(tracked, scene.world, truth.lower - 2 * scene.tolerance, scene.tolerance);
        uint8_t verdict;
        ck_assert_int_eq(trajectory_result(checker, &t.def, &verdict).verdict, CW_VERDICT_FREE);
        cw_checker_destroy(checker);
        cw_robot_release(tracked);
    }
    curve_scene_destroy(&scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, verdicts_are_right_at_both_edges_of_the_band, 0, SCENES);
    tcase_add_loop_test(tests, clearance_is_a_lower_bound_within_the_tolerance, 0, SCENES / 2);
    tcase_add_loop_test(tests, no_motion_within_the_tracking_errors_comes_within_a_proved_margin, 0,
                        SCENES / 3);
}
