/* Constructed cases at the edges of the error bounds, which random scenes do not reach. */
#include "oracle/oracle.h"
#include "support/flushing.h"
#include "support/queries.h"
#include "support/random.h"

static double random_power(uint64_t *seed, double lowest, double highest)
{
    return pow(10, random_between(seed, lowest, highest));
}

/* Follows the attitude of `from` by a turn about a random axis. */
static void turn_by(uint64_t *seed, const double from[7], double angle, double to[7])
{
    double axis[3];
    random_unit(seed, 3, axis);
    const double *q = from + 3, c = cos(angle / 2), s = sin(angle / 2);
    to[6] = c * q[3];
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        to[3 + k] = c * q[k] + s * (q[3] * axis[k] + axis[i] * q[j] - axis[j] * q[i]);
        to[6] -= s * axis[k] * q[k];
    }
}

/* A speck of a turned object lies where a corner of the robot passes. Turns are tiny or all but a
 * half, and the moment may be very near either end. */
START_TEST(a_speck_on_the_path_of_a_corner_is_hit)
{
    uint64_t seed = (uint64_t)_i;
    const cw_motion motion = _i % 2 ? CW_MOTION_RATIONAL : CW_MOTION_SLERP;
    for (int n = 0; n < 200; n++) {
        const double size = random_power(&seed, -9, 9), travel = size * random_power(&seed, -6, 4);
        static test_mesh body, speck;
        body.count = speck.count = 0;
        mesh_add_soup(&body, &seed, 1 + n % 12, size, size * random_power(&seed, -3, 0));
        double from[7], to[7], pose[7];
        random_pose(&seed, travel, from);
        random_pose(&seed, travel, to);
        const double little = random_power(&seed, -14, 0);
        turn_by(&seed, from, n % 3 ? M_PI - little : little, to);
        const double brief = random_power(&seed, n % 5 < 2 ? -1 : -15, 0);
        const double time = n % 7 ? brief : 1 - brief;

        const oracle_rigid_track rigid = oracle_rigid_motion(motion, from, to);
        const oracle_frame frame = rigid.track.frame_at(&rigid.track, time);
        random_pose(&seed, 0, pose);
        oracle_frame_apply(&frame, body.corners[0][0], pose);
        mesh_add_segment(&speck, XYZ(0, 0, 0), XYZ(0, 0, 0));
        mesh_add_soup(&speck, &seed, n % 2, 100 * size, size);
        cw_robot *robot = robot_of(mesh_def(&body), motion, NULL);
        cw_world *world;
        ASSERT_OK(cw_world_create(&world, &error));
        add_object(world, "speck", mesh_def(&speck), pose);
        if (n % 4 == 0)
            add_object(world, "other", mesh_def(&speck), AT(9 * size, 0, 0));

        const double margin = 1e-14 * (size + travel); /* the oracle's own rounding */
        cw_checker *checker = checker_for(robot, world, margin, 4e-11 * (100 * size + travel));
        ck_assert_int_ne(result_of(checker, from, to).verdict, CW_VERDICT_FREE);
        ck_assert_double_le(clearance_of(checker, from, to, INFINITY), margin);
        double until = 1;
        cw_result result = CW_RESULT_INIT;
        ASSERT_OK(cw_check_prefix(checker, from, to, &until, &result, &error));
        ck_assert_double_lt(until, time);
        cw_checker_destroy(checker);
        cw_world_release(world);
        cw_robot_release(robot);
    }
}
END_TEST

/* Faces, edges and corners that all but line up make the search for a plane ill-conditioned. */
START_TEST(cubes_that_nearly_line_up_are_free_at_a_fine_tolerance)
{
    uint64_t seed = (uint64_t)_i;
    const double tolerance = pow(10, _i % 6 - 11);
    static test_mesh cube;
    cube.count = 0;
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.5);
    const cw_mesh_def def = mesh_def(&cube);
    oracle_body *body = oracle_body_create(&def, NULL);
    cw_robot *robot = robot_of(def, CW_MOTION_SLERP, NULL);
    cw_world *world = world_of(def);
    cw_checker *checker = checker_for(robot, world, 0, tolerance);
    int clear = 0, missed = 0;
    for (int n = 0; n < 1000; n++) {
        double pose[7], state[7], place[3] = {1 + tolerance * random_between(&seed, 1, 3)};
        random_pose(&seed, 0, pose);
        ASSERT_OK(cw_world_move(world, "obstacle", pose, &error));
        for (int k = 1; k < 3; k++)
            place[k] = (double)(random_bits(&seed) % 3) / 2 +
                       random_between(&seed, -1, 1) * random_power(&seed, -17, 0);
        const oracle_frame fixed = oracle_frame_of_pose(pose);
        oracle_frame_apply(&fixed, place, state);
        turn_by(&seed, pose, tolerance * random_power(&seed, -6, 2), state);
        const oracle_frame moved = oracle_frame_of_pose(state);
        if (oracle_distance(body, &moved, body, &fixed) > 1.01 * tolerance) {
            clear++;
            missed += result_of(checker, state, NULL).verdict != CW_VERDICT_FREE;
        }
    }
    ck_assert_msg(clear > 0 && missed == 0, "%d of %d clear states are not free", missed, clear);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
    oracle_body_destroy(body);
}
END_TEST

/* The robot is the solid x, y, z >= 0, x + 2y + 4z <= 4, modelled far from its file's zero. The
 * speck is inside, by less than the spacing of doubles there. */
START_TEST(a_speck_inside_a_robot_that_is_modelled_far_off_blocks)
{
    const double far = ldexp(1, 40 + 9 * _i), spacing = ldexp(far, -52);
    const double *o = XYZ(0, 0, 0), *x = XYZ(4, 0, 0), *y = XYZ(0, 2, 0), *z = XYZ(0, 0, 1);
    test_mesh wedge = {0}, speck = {0};
    mesh_add_triangle(&wedge, o, y, x);
    mesh_add_triangle(&wedge, o, x, z);
    mesh_add_triangle(&wedge, o, z, y);
    mesh_add_triangle(&wedge, x, y, z);
    mesh_transform(&wedge, 1, XYZ(far, far, far));
    const double *point = XYZ(1 + 0.6 * spacing, 0.5 - 0.4 * spacing, 0.5 - 0.4 * spacing);
    mesh_add_segment(&speck, point, point);

    cw_robot *robot = robot_of(mesh_def(&wedge), CW_MOTION_SLERP, XYZ(far, far, far));
    cw_world *world = world_of(mesh_def(&speck));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    ck_assert_int_ne(result_of(checker, AT(0, 0, 0), NULL).verdict, CW_VERDICT_FREE);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
}
END_TEST

/* The cube turns at once, and then slides past or through the sheet. */
START_TEST(a_long_rational_half_turn_is_decided)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_RATIONAL, 0, 0);
    const double y = 5.5 + 1.5 * info_of(checker).tolerance;
    if (_i == 0)
        ASSERT_FREE(checker, AT(-200, y, 0), TURNED(200, y, 0, M_PI));
    else
        ASSERT_BLOCKED(checker, AT(-200, 0, 0), TURNED(200, 0, 0, M_PI));
    cw_checker_destroy(checker);
}
END_TEST

/* At some size, flushing loses a part of the squared length of the speck's normal. */
START_TEST(a_speck_within_the_margin_blocks_when_subnormals_are_flushed)
{
    const double y = 0.12, z = sqrt(1 - y * y);
    test_mesh point = {0};
    mesh_add_segment(&point, XYZ(0, 0, 0), XYZ(0, 0, 0));
    for (int i = 0; i < 64; i++) {
        const double side = 9.4e-10 * exp2((i - 32) / 8.0);
        test_mesh speck = {0};
        mesh_add_triangle(&speck, XYZ(0, 0, 0), XYZ(side, 0, 0), XYZ(0, side * z, -side * y));
        cw_checker *checker =
            checker_of(mesh_def(&point), CW_MOTION_SLERP, mesh_def(&speck), 1.005, 1e-4);
        set_flushing(true);
        const cw_verdict verdict = result_of(checker, AT(0, y, z), NULL).verdict;
        set_flushing(false);
        ck_assert_int_eq(verdict, CW_VERDICT_BLOCKED);
        cw_checker_destroy(checker);
    }
}
END_TEST

/* Time is not halved down to the size of a box of no size. The half turn needs the traversal in
 * double.
 */
START_TEST(a_speck_far_from_the_path_costs_little)
{
    test_mesh rod = {0}, speck = {0};
    mesh_add_segment(&rod, XYZ(-0.5, 0, 0), XYZ(0.5, 0, 0));
    mesh_add_segment(&speck, XYZ(0, 0, 0), XYZ(0, 0, 0));
    cw_robot *robot = robot_of(mesh_def(&rod), CW_MOTION_PLANAR, NULL);
    cw_world *world = world_of(mesh_def(&speck));
    add_object(world, "twin", mesh_def(&speck), NULL);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = test_backend();
    def.tolerance = _i ? 1e-9 : 0;
    def.work_limit = 10000;
    cw_checker *checker;
    ASSERT_OK(cw_checker_create(robot, world, &def, &checker, &error));
    ASSERT_FREE(checker, XYZ(3, -3, 0), XYZ(3, 3, M_PI));
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_speck_on_the_path_of_a_corner_is_hit, 0, SEED_COUNT(40, 6));
    tcase_add_loop_test(tests, cubes_that_nearly_line_up_are_free_at_a_fine_tolerance, 0,
                        SEED_COUNT(12, 6));
    tcase_add_loop_test(tests, a_speck_inside_a_robot_that_is_modelled_far_off_blocks, 0, 2);
    tcase_add_loop_test(tests, a_long_rational_half_turn_is_decided, 0, 2);
    tcase_add_loop_test(tests, a_speck_far_from_the_path_costs_little, 0, 2);
    tcase_add_test(tests, a_speck_within_the_margin_blocks_when_subnormals_are_flushed);
}
