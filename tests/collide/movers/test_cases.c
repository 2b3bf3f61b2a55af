/* What counts against a mover, case by case. */
#include "support/queries.h"

#include <string.h>

static cw_shape *cube_of(double x, double half)
{
    static test_mesh mesh;
    mesh.count = 0;
    mesh_add_cube(&mesh, XYZ(x, 0, 0), half);
    return shape_of(mesh_def(&mesh));
}

static cw_robot *rigid_cube(double x, double half, cw_motion motion)
{
    const cw_rigid_def def = {sizeof def, cube_of(x, half), motion, {0, 0, 0}};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_rigid(&def, &robot, &error));
    cw_shape_release(def.shape);
    return robot;
}

/* A cube of side 1, "carriage", that slides along x between -1 and 1, at up to 1 a second. */
static cw_robot *slider(double tracking, const char *touches)
{
    const cw_part part = {cube_of(0, 0.5), CW_POSE_IDENTITY};
    cw_link_def link = CW_LINK_DEF_INIT;
    link.name = "carriage";
    link.parts = &part;
    link.part_count = 1;
    link.kind = CW_JOINT_PRISMATIC;
    memcpy(link.axis, XYZ(1, 0, 0), sizeof link.axis);
    link.lower = -1;
    link.upper = link.max_velocity = 1;
    link.tracking = tracking;
    const cw_allowed_pair pair = {touches, "carriage"};
    const cw_arm_def def = {sizeof def, &link, 1, &pair, touches != NULL};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    cw_shape_release(part.shape);
    return robot;
}

/* Takes over the robot. */
static cw_trajectory *line_of(cw_robot *robot, double start, const double *from, double end,
                              const double *to)
{
    const size_t dof = cw_robot_dof(robot);
    const double times[2] = {start, end};
    double states[14];
    memcpy(states, from, dof * sizeof *states);
    memcpy(states + dof, to, dof * sizeof *states);
    const cw_trajectory_def def = {sizeof def, 2, times, states, NULL, NULL, NULL, 0};
    cw_trajectory *made;
    ASSERT_OK(cw_trajectory_create(robot, &def, &made, &error));
    cw_robot_release(robot);
    return made;
}

static cw_trajectory *slide(cw_robot *robot, double start, double from, double end, double to)
{
    return line_of(robot, start, AT(from, 0, 0), end, AT(to, 0, 0));
}

static cw_checker *alone(const cw_trajectory *ours)
{
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(cw_trajectory_robot(ours), world, 0, 1e-4);
    cw_world_release(world);
    return checker;
}

/* Against the mover "crate", whose base is at x. Takes over both trajectories. */
static cw_result meet(cw_trajectory *ours, cw_trajectory *theirs, double x)
{
    cw_checker *checker = alone(ours);
    const cw_mover mover = {sizeof mover, "crate", theirs, {x, 0, 0, 0, 0, 0, 1}};
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_among_movers(checker, ours, &mover, 1, NULL, &result, NULL, &error));
    cw_checker_destroy(checker);
    cw_trajectory_destroy(ours);
    cw_trajectory_destroy(theirs);
    return result;
}

static cw_trajectory *crossing(double start, double end)
{
    return line_of(rigid_cube(0, 0.1, CW_MOTION_SLERP), start, AT(1, -5, 0), end, AT(1, 5, 0));
}

START_TEST(the_time_of_a_crossing_decides)
{
    ck_assert_int_eq(meet(slide(slider(0, NULL), 2, -1, 4, 1), crossing(0, 1), 0).verdict,
                     CW_VERDICT_FREE);
    const cw_result late = meet(slide(slider(0, NULL), 2, -1, 4, 1), crossing(10, 20), 0);
    ck_assert_int_eq(late.verdict, CW_VERDICT_BLOCKED);
    ck_assert_double_eq_tol(late.time, 15, 0.61);
    ck_assert_double_eq_tol(late.robot_point[0], 1, 0.11);
    const cw_result early = meet(slide(slider(0, NULL), 2, 1, 4, -1), crossing(0, 1), 0);
    ck_assert_int_eq(early.verdict, CW_VERDICT_BLOCKED);
    ck_assert_double_eq_tol(early.time, 0.5, 0.061);
}
END_TEST

START_TEST(allowed_pairs_go_by_the_movers_name)
{
    const char *const names[] = {"crate", "*", "table"};
    for (int i = 0; i < COUNT(names); i++)
        ck_assert_int_eq(meet(slide(slider(0, names[i]), 0, 1, 1, 1), crossing(0, 1), 0).verdict,
                         i < 2 ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
    ck_assert_int_eq(
        meet(slide(slider(0, NULL), 0, 0, 1, 1), slide(slider(0, "*"), 0, 0, 1, 0), 1.5).verdict,
        CW_VERDICT_BLOCKED);
}
END_TEST

START_TEST(both_tracking_errors_count)
{
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(meet(slide(slider(0.1, NULL), 0, 0, 1, 1),
                              slide(slider(0.2, NULL), 0, 0, 1, 1), i ? 1.299 : 1.301)
                             .verdict,
                         i ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
}
END_TEST

START_TEST(only_the_robots_limits_count)
{
    ck_assert_int_eq(
        meet(slide(slider(0, NULL), 0, 0, 1, 1), slide(slider(0, NULL), 0, 0, 1, 50), 3).verdict,
        CW_VERDICT_FREE);
    ck_assert_int_eq(
        meet(slide(slider(0, NULL), 0, 0, 1, 1), slide(slider(0, NULL), 0, 0, 1, -50), 30).reason,
        CW_REASON_CONTACT);
    ck_assert_int_eq(meet(slide(slider(0, NULL), 2, -1, 3, 1), crossing(0, 1), 0).reason,
                     CW_REASON_VELOCITY_LIMIT);
    ck_assert_int_eq(meet(slide(slider(0, NULL), 2, -1, 3, 1), crossing(5, 6), 0).reason,
                     CW_REASON_CONTACT);
}
END_TEST

START_TEST(a_body_inside_a_solid_is_blocked)
{
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(meet(slide(slider(0, NULL), 0, 0, 1, 1),
                              slide(rigid_cube(0, i ? 0.1 : 3, CW_MOTION_SLERP), 0, 0, 1, 1), 0)
                             .reason,
                         i ? CW_REASON_OBSTACLE_INSIDE : CW_REASON_ROBOT_INSIDE);
}
END_TEST

START_TEST(a_half_turn_goes_both_ways)
{
    const cw_motion motion = _i & 1 ? CW_MOTION_PLANAR : CW_MOTION_SLERP;
    int long_ways = 0;
    for (int side = -1; side <= 1; side += 2) {
        cw_trajectory *both[2] = {line_of(rigid_cube(2, 0.1, motion), 0, FLAT(motion, 0, 0, 0), 1,
                                          FLAT(motion, 0, 0, M_PI)),
                                  line_of(rigid_cube(0, 0.1, motion), 0.2,
                                          FLAT(motion, 0, 2 * side, 0), 0.3,
                                          FLAT(motion, 0, 2 * side, 0))};
        const cw_result result = meet(both[_i / 2], both[1 - _i / 2], 0);
        ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
        long_ways += result.long_way;
    }
    ck_assert_int_eq(long_ways, 1);
}
END_TEST

START_TEST(the_first_contact_is_told_and_bad_movers_are_refused)
{
    cw_trajectory *ours = slide(slider(0, NULL), 0, 1, 1, 1);
    cw_trajectory *theirs[] = {crossing(7, 8), crossing(3, 4), crossing(5, 6),
                               slide(rigid_cube(0, 1, CW_MOTION_RATIONAL), 0, 0, 1, 0)};
    cw_mover movers[4];
    for (int i = 0; i < 4; i++)
        movers[i] = (cw_mover){sizeof(cw_mover), "crate", theirs[i], CW_POSE_IDENTITY};
    cw_checker *checker = alone(ours);
    cw_result result = CW_RESULT_INIT;
    uint32_t which;
    uint8_t verdict;
#define CHECK(count)                                                                               \
    cw_check_among_movers(checker, ours, movers, count, &verdict, &result, &which, &error)
    ASSERT_OK(CHECK(3));
    ck_assert(which == 1 && verdict == CW_VERDICT_BLOCKED);
    ASSERT_OK(CHECK(0));
    ck_assert(which == CW_NO_INDEX && verdict == CW_VERDICT_FREE);
    ASSERT_FAILS(CHECK(4), CW_ERROR_UNSUPPORTED, "rational");
    ck_assert(result.verdict == CW_VERDICT_UNDECIDED && verdict == CW_VERDICT_UNDECIDED);
    movers[1].base[6] = 2;
    ASSERT_FAILS(CHECK(2), CW_ERROR_ARGUMENT, "base");
    movers[0].name = NULL;
    ASSERT_FAILS(CHECK(1), CW_ERROR_ARGUMENT, "name");
    cw_checker_destroy(checker);
    cw_trajectory_destroy(ours);
    for (int i = 0; i < 4; i++)
        cw_trajectory_destroy(theirs[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_time_of_a_crossing_decides);
    tcase_add_test(tests, allowed_pairs_go_by_the_movers_name);
    tcase_add_test(tests, both_tracking_errors_count);
    tcase_add_test(tests, only_the_robots_limits_count);
    tcase_add_test(tests, a_body_inside_a_solid_is_blocked);
    tcase_add_loop_test(tests, a_half_turn_goes_both_ways, 0, 4);
    tcase_add_test(tests, the_first_contact_is_told_and_bad_movers_are_refused);
}
