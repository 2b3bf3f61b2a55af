/* Making trajectories and reading them back, and single cases with known answers. */
#include "random_curves.h"
#include "support/random.h"

START_TEST(samples_and_control_points_lie_on_the_oracles_curves)
{
    curve_scene scene = curve_scene_create(_i);
    test_trajectory t;
    random_trajectory(&scene, _i / 2 % FORMS, CURVE_POINTS, &t);
    cw_trajectory *trajectory = trajectory_of(scene.robot, &t.def);
    double points[(CW_MAX_DEGREE + 1) * ARM_LINKS], sampled[3][ARM_LINKS];
    for (size_t segment = 0; segment < CURVE_POINTS - 1; segment++) {
        const uint32_t degree = cw_trajectory_control_points(trajectory, segment, points);
        const cw_trajectory_def bezier = {sizeof bezier, 2,    t.times, points,
                                          NULL,          NULL, NULL,    degree};
        oracle_curve truth[ARM_LINKS], read[ARM_LINKS];
        oracle_curves_of(&t.def, scene.dof, segment, truth);
        oracle_curves_of(&bezier, scene.dof, 0, read);
        const double share = random_between(scene.seed, 0, 1),
                     duration = t.times[segment + 1] - t.times[segment];
        cw_trajectory_sample(trajectory, t.times[segment] + share * duration, sampled[0],
                             sampled[1], sampled[2]);
        for (size_t i = 0; i < scene.curved; i++) {
            const double slack = 1e-11 * oracle_curve_bound(&truth[i], 0, 0.5, 0.5) + 1e-300;
            ck_assert_ldouble_eq_tol(oracle_curve_at(&read[i], 0, share),
                                     oracle_curve_at(&truth[i], 0, share), slack);
            for (int order = 0; order < 3; order++)
                ck_assert_ldouble_eq_tol(sampled[order][i] * pow(duration, order),
                                         oracle_curve_at(&truth[i], order, share), slack);
        }
    }
    ck_assert_uint_eq(cw_trajectory_control_points(trajectory, CURVE_POINTS - 1, points), 0);
    const size_t bytes = scene.dof * sizeof(double);
    cw_trajectory_sample(trajectory, -1, sampled[0], NULL, NULL);
    ck_assert_mem_eq(sampled[0], t.positions, bytes);
    cw_trajectory_sample(trajectory, INFINITY, sampled[0], NULL, NULL);
    ck_assert_mem_eq(sampled[0], t.positions + scene.dof * t.def.degree * (CURVE_POINTS - 1),
                     bytes);
    cw_trajectory_destroy(trajectory);
    curve_scene_destroy(&scene);
}
END_TEST

/* The cube comes at x = 2 - 4 b s (1 - s) between 5 and 7 seconds, so it touches for b = 1.5. */
START_TEST(a_contact_between_the_points_is_told_in_seconds)
{
    cw_checker *checker = cube_and_sheet((cw_motion)_i, 0, 1e-6);
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    const double times[2] = {5, 7};
    double positions[14], velocities[14] = {0};
    memcpy(positions, FLAT(_i, 2, 0, 0), dof * sizeof(double));
    memcpy(positions + dof, FLAT(_i, 2, 1, 0), dof * sizeof(double));
    const cw_trajectory_def def = {sizeof def, 2, times, positions, velocities, NULL, NULL, 0};
    uint8_t verdict;
    velocities[0] = -(velocities[dof] = 3 - 3e-6);
    ck_assert_int_eq(trajectory_result(checker, &def, &verdict).verdict, CW_VERDICT_FREE);
    velocities[0] = -(velocities[dof] = 3);
    const cw_result result = trajectory_result(checker, &def, &verdict);
    ck_assert_int_eq(result.reason, CW_REASON_CONTACT);
    ck_assert_double_eq_tol(result.time, 6, 1e-3);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(attitudes_between_the_points_are_not_read)
{
    cw_checker *checker = cube_and_sheet((cw_motion)_i, 0, 0);
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    const double times[2] = {0, 1};
    double positions[21];
    for (size_t i = 0; i < 3 * dof; i++)
        positions[i] =
            i / dof == 1 && i % dof >= (dof == 3 ? 2 : 3) ? NAN : FLAT(_i, 2, 0, 0)[i % dof];
    const cw_trajectory_def def = {sizeof def, 2, times, positions, NULL, NULL, NULL, 2};
    uint8_t verdict;
    ck_assert_int_eq(trajectory_result(checker, &def, &verdict).verdict, CW_VERDICT_FREE);
    positions[dof] = -2;
    ck_assert_int_eq(trajectory_result(checker, &def, &verdict).reason, CW_REASON_CONTACT);
    cw_checker_destroy(checker);
}
END_TEST

/* However far a curve flies between its points, no overflow hides that it crosses the sheet. */
START_TEST(a_vast_bulge_is_never_free)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    for (int power = 1; power < 15; power++) {
        const double times[2] = {0, pow(10, _i ? power : -20 * power)};
        const double positions[2][3] = {{2}, {2}}, speed = pow(10, power) / times[1];
        const double velocities[2][3] = {{-speed}, {speed}};
        const cw_trajectory_def def = {sizeof def,    2,    times, positions[0],
                                       velocities[0], NULL, NULL,  0};
        uint8_t verdict;
        ck_assert_int_ne(trajectory_result(checker, &def, &verdict).verdict, CW_VERDICT_FREE);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_single_point_stands_still)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    double position[3] = {2};
    const double time = 4;
    const cw_trajectory_def def = {sizeof def, 1, &time, position, NULL, NULL, NULL, 3};
    uint8_t verdict;
    ck_assert_int_eq(trajectory_result(checker, &def, &verdict).verdict, CW_VERDICT_FREE);
    position[0] = 0.2;
    const cw_result result = trajectory_result(checker, &def, &verdict);
    ck_assert(result.reason == CW_REASON_CONTACT && result.time == time && result.segment == 0);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_start_adds_the_controllers_first_segment)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    const double times[2] = {2, 3}, positions[2][3] = {{2, 0, 7}, {3, 0, 7}},
                 rates[2][3] = {{0.5}, {0.5}};
    const uint8_t derivatives[2] = {(uint8_t)_i, 2};
    const cw_trajectory_def def = {sizeof def, 2,        times,       positions[0],
                                   rates[0],   rates[0], derivatives, 0};
    cw_trajectory *given = trajectory_of(cw_checker_robot(checker), &def), *whole;
    ASSERT_OK(cw_trajectory_from_start(given, XYZ(-2, 0, 0), &whole, &error));
    double points[CW_MAX_DEGREE + 1][3];
    ck_assert_uint_eq(cw_trajectory_control_points(whole, 0, points[0]), 1 + 2 * _i);
    for (int k = 0; k <= _i; k++)
        ck_assert(points[k][0] == -2);
    ck_assert_double_eq_tol(points[0][2], 2 * M_PI, 1e-12);
    uint8_t verdicts[2];
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_trajectory(checker, whole, verdicts, &result, &error));
    ck_assert(verdicts[0] == CW_VERDICT_BLOCKED && verdicts[1] == CW_VERDICT_FREE);
    ck_assert(result.time > 0 && result.time < 2);

    cw_trajectory *again;
    ASSERT_FAILS(cw_trajectory_from_start(given, XYZ(0, 0, 7 + M_PI), &again, &error),
                 CW_ERROR_ARGUMENT, "half a turn");
    ASSERT_FAILS(cw_trajectory_from_start(whole, XYZ(-2, 1e-4, 0), &again, &error),
                 CW_ERROR_ARGUMENT, "jump");
    ck_assert_int_eq(cw_trajectory_from_start(whole, XYZ(NAN, 0, 0), &again, NULL),
                     CW_ERROR_ARGUMENT);
    ASSERT_OK(cw_trajectory_from_start(whole, XYZ(-2, 1e-6, 0), &again, &error));
    ck_assert_uint_eq(cw_trajectory_segment_count(again), 2);
    cw_trajectory_destroy(again);
    cw_trajectory_destroy(whole);
    cw_trajectory_destroy(given);
    cw_checker_destroy(checker);
}
END_TEST

/* A point on a slide turns with a mimic, whose leader may be 0.02 off. The obstacle is a point a
 * unit from the axis, at this angle. */
static cw_verdict tracked_verdict(double multiplier, const cw_trajectory_def *def, double angle)
{
    static const char *const names[3] = {"leader", "mimic", "slide"};
    const cw_primitive point = {CW_PRIMITIVE_SPHERE, {0}, CW_POSE_IDENTITY};
    cw_part part = {NULL, {0.5, 0, 0, 0, 0, 0, 1}};
    ASSERT_OK(cw_shape_create_primitives(&point, 1, &part.shape, &error));
    cw_link_def links[3];
    for (int i = 0; i < 3; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].kind = i < 2 ? CW_JOINT_REVOLUTE : CW_JOINT_PRISMATIC;
        links[i].lower = -(links[i].upper = 9);
    }
    links[0].tracking = 0.02;
    links[1].mimics = names[0];
    links[1].multiplier = multiplier;
    links[2].parent = names[1];
    memcpy(links[2].axis, XYZ(1, 0, 0), sizeof links[2].axis);
    links[2].parts = &part;
    links[2].part_count = 1;
    const cw_arm_def arm = {sizeof arm, links, 3, NULL, 0};
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_arm(&arm, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "point", part.shape, AT(cos(angle), sin(angle), 0), &error));
    cw_checker *checker = checker_for(robot, world, 0, 1e-4);
    uint8_t verdict;
    trajectory_result(checker, def, &verdict);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
    cw_shape_release(part.shape);
    return (cw_verdict)verdict;
}

START_TEST(a_tracking_error_grows_with_a_mimics_multiplier_and_a_slides_bulge)
{
    const double times[2] = {0, 1};
    const double stays_out[3][2] = {{0, 0.5}, {0, 0.5}, {0, 0.5}},
                 darts_out[3][2] = {{0}, {0, 1}, {0}};
    cw_trajectory_def def = {sizeof def, 2, times, stays_out[0], NULL, NULL, NULL, 2};
    ck_assert_int_eq(tracked_verdict(-10, &def, 0.2), CW_VERDICT_BLOCKED);
    ck_assert_int_eq(tracked_verdict(-10, &def, 0.21), CW_VERDICT_FREE);
    def.positions = darts_out[0];
    ck_assert_int_eq(tracked_verdict(1, &def, 0.02), CW_VERDICT_BLOCKED);
    ck_assert_int_eq(tracked_verdict(1, &def, 0.1), CW_VERDICT_FREE);
}
END_TEST

static void assert_refused(cw_robot *robot, cw_trajectory_def def, const char *word)
{
    cw_trajectory *made;
    ASSERT_FAILS(cw_trajectory_create(robot, &def, &made, &error), CW_ERROR_ARGUMENT, word);
    ck_assert_ptr_null(made);
}

START_TEST(bad_input_is_refused_with_its_cause)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    cw_robot *robot = cw_checker_robot(checker);
    double times[3] = {0, 1, 2}, p[15] = {0}, v[9] = {0}, a[9] = {0};
    const cw_trajectory_def def = {sizeof def, 3, times, p, v, a, NULL, 0};
    const struct {
        double *number, value;
        const char *word;
    } cases[] = {{&times[0], -1, "point 0"},
                 {&times[1], NAN, "point 1"},
                 {&times[2], 1, "must rise"},
                 {&times[2], 1e16, "too long"},
                 {&times[2], INFINITY, "point 2"},
                 {&p[4], NAN, "point 1"},
                 {&p[8], 3.2, "half a turn"},
                 {&v[3], NAN, "velocity of 'x'"},
                 {&a[7], INFINITY, "acceleration of 'y'"},
                 {&v[0], 1e300, "too large"},
                 {&v[5], 1, "turning"},
                 {&a[8], 1, "turning"}};
    for (int i = 0; i < COUNT(cases); i++) {
        const double kept = *cases[i].number;
        *cases[i].number = cases[i].value;
        assert_refused(robot, def, cases[i].word);
        *cases[i].number = kept;
    }
    assert_refused(NULL, def, "NULL");
    assert_refused(robot, (cw_trajectory_def){sizeof def, 0, times, p, v, a, NULL, 0}, "points");
    assert_refused(robot, (cw_trajectory_def){sizeof def, 3, NULL, p, v, a, NULL, 0}, "times");
    assert_refused(robot, (cw_trajectory_def){sizeof def, 3, times, p, NULL, a, NULL, 0},
                   "no velocities");
    assert_refused(robot, (cw_trajectory_def){sizeof def, 3, times, p, v, NULL, NULL, 2}, "both");
    assert_refused(robot, (cw_trajectory_def){sizeof def, 1, times, p, NULL, NULL, NULL, 8},
                   "degree");
    p[3] = NAN;
    assert_refused(robot, (cw_trajectory_def){sizeof def, 3, times, p, NULL, NULL, NULL, 2},
                   "control point");
    p[3] = 0;

    cw_checker *other = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    cw_trajectory *planar = trajectory_of(robot, &def);
    uint8_t verdicts[2] = {CW_VERDICT_FREE, CW_VERDICT_FREE};
    cw_result result = CW_RESULT_INIT;
    double lower = 1;
    ASSERT_FAILS(cw_check_trajectory(other, planar, verdicts, &result, &error), CW_ERROR_ARGUMENT,
                 "other coordinates");
    ASSERT_FAILS(cw_check_trajectory_clearance(other, planar, 1, &lower, &error), CW_ERROR_ARGUMENT,
                 "other coordinates");
    ck_assert(verdicts[0] == CW_VERDICT_UNDECIDED && verdicts[1] == CW_VERDICT_UNDECIDED &&
              lower == 0);
    ck_assert(!cw_check_trajectory_limits(cw_checker_robot(other), planar, NULL));
    ASSERT_FAILS(cw_check_trajectory(checker, NULL, NULL, &result, &error), CW_ERROR_ARGUMENT,
                 "NULL");
    ASSERT_FAILS(cw_check_trajectory_clearance(checker, planar, NAN, &lower, &error),
                 CW_ERROR_ARGUMENT, "limit");
    cw_trajectory_destroy(planar);
    cw_checker_destroy(other);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, samples_and_control_points_lie_on_the_oracles_curves, 0, 4 * FORMS);
    tcase_add_loop_test(tests, a_contact_between_the_points_is_told_in_seconds, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, attitudes_between_the_points_are_not_read, 0, MOTION_KINDS);
    tcase_add_loop_test(tests, a_vast_bulge_is_never_free, 0, 2);
    tcase_add_test(tests, a_single_point_stands_still);
    tcase_add_loop_test(tests, a_start_adds_the_controllers_first_segment, 0, 3);
    tcase_add_test(tests, a_tracking_error_grows_with_a_mimics_multiplier_and_a_slides_bulge);
    tcase_add_test(tests, bad_input_is_refused_with_its_cause);
}
