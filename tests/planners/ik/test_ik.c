/* Inverse kinematics, against the oracle's forward kinematics. */
#include "chain.h"

#include "support/random.h"

#include <clearway/ik.h>

static const double zeros[CHAIN_ROOM];
static const double bent[6] = {0.3, -1, 1.7, -0.4, 1.1, 0.5};
static double states[512 * CHAIN_ROOM];
static size_t goals_met[512];

static cw_ik_result solve(cw_checker *checker, const cw_pose_goal *goals, size_t count, size_t most)
{
    cw_ik_request request = CW_IK_REQUEST_INIT;
    request.goals = goals;
    request.goal_count = count;
    request.near = zeros;
    request.most_solutions = most;
    cw_ik_result result = CW_IK_RESULT_INIT;
    ASSERT_OK(cw_ik_solve(checker, &request, states, goals_met, &result, &error));
    ck_assert((result.outcome == CW_IK_SOLVED) == (result.count > 0));
    return result;
}

static cw_pose_goal goal_at(const chain *arm, const char *link, const double *state)
{
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = link;
    chain_aim(arm, state, &goal);
    return goal;
}

static void ignore_orientation(cw_pose_goal *goal)
{
    for (int k = 0; k < 3; k++)
        goal->orientation_tolerance[k] = INFINITY;
}

/* From 2 to 9 joints of all kinds, and then a mimic of the second, which halves its range. */
static chain random_chain(uint64_t *seed, double *state)
{
    static const cw_joint_kind kinds[] = {CW_JOINT_REVOLUTE, CW_JOINT_REVOLUTE, CW_JOINT_CONTINUOUS,
                                          CW_JOINT_PRISMATIC};
    chain arm = {0};
    for (size_t i = 0, count = 2 + random_bits(seed) % 8; i < count; i++) {
        const cw_joint_kind kind = kinds[i == 1 ? 0 : random_bits(seed) % 4];
        const double limit = random_between(seed, 1, 4) / (kind == CW_JOINT_PRISMATIC ? 10 : 1);
        double axis[3];
        random_unit(seed, 3, axis);
        cw_link_def *link = chain_add(&arm, kind, XYZ(0.2, 0.1, 0), axis, limit);
        random_unit(seed, 4, link->origin + 3);
        state[i] = random_between(seed, -limit, limit) / (i == 1 ? 2 : 1);
    }
    cw_link_def *mimic =
        chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0.1, 0, 0), XYZ(0, 0, 1), arm.links[1].upper / 4);
    mimic->mimics = "b";
    mimic->multiplier = -0.5;
    return arm;
}

START_TEST(any_arm_meets_a_pose_that_it_can_take)
{
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < SEED_COUNT(25, 5); round++) {
        double state[CHAIN_ROOM], first[CHAIN_ROOM];
        const chain arm = random_chain(&seed, state);
        const size_t dof = arm.count - 1;
        cw_pose_goal goal = CW_POSE_GOAL_INIT;
        goal.link = arm.links[dof].name;
        random_unit(&seed, 3, goal.tool);
        random_unit(&seed, 4, goal.tool + 3);
        chain_aim(&arm, state, &goal);
        if (round % 4 == 0)
            ignore_orientation(&goal);
        cw_checker *checker = chain_checker(&arm, NULL, 0);
        const size_t count = solve(checker, &goal, 1, 4).count;
        ck_assert_uint_gt(count, 0);
        for (const double *found = states; found < states + count * dof; found += dof) {
            assert_at_pose(&arm, found, &goal);
            for (size_t k = 0; k < dof; k++)
                ck_assert_double_le(fabs(found[k]), arm.links[k].kind == CW_JOINT_CONTINUOUS
                                                        ? M_PI
                                                        : arm.links[k].upper / (k == 1 ? 2 : 1));
        }
        memcpy(first, states, sizeof first);
        ck_assert_uint_eq(solve(checker, &goal, 1, 4).count, count);
        ck_assert_mem_eq(first, states, dof * sizeof *first);
        cw_checker_destroy(checker);
    }
}
END_TEST

static double largest_change(const double *a, const double *b, size_t dof)
{
    double largest = 0;
    for (size_t k = 0; k < dof; k++)
        largest = fmax(largest, fabs(a[k] - b[k]));
    return largest;
}

/* With two turns in each joint, every posture has 2^6 copies. */
START_TEST(six_joints_have_eight_postures_and_their_whole_turns)
{
    const chain arm = chain_of_six(_i ? 2 * M_PI : M_PI);
    const cw_pose_goal goal = goal_at(&arm, "f", bent);
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    const size_t count = solve(checker, &goal, 1, 512).count;
    ck_assert_uint_eq(count, _i ? 512 : 8);
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        assert_at_pose(&arm, states + 6 * i, &goal);
        ck_assert_double_le(largest_change(states + 6 * i, zeros, 6), i < 8 ? M_PI : 2 * M_PI);
        for (size_t j = 0; j < i; j++)
            least = fmin(least, largest_change(states + 6 * i, states + 6 * j, 6));
    }
    ck_assert_double_gt(least, 0.1);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_whole_turn_that_a_mimic_does_not_share_is_no_copy)
{
    chain arm = {0};
    chain_add(&arm, CW_JOINT_REVOLUTE, zeros, XYZ(0, 0, 1), 7);
    cw_link_def *mimic = chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(1, 0, 0), XYZ(0, 0, 1), 0);
    mimic->mimics = "a";
    mimic->multiplier = _i ? 0.5 : 2;
    const cw_pose_goal goal = goal_at(&arm, "b", (const double[]){0.5});
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    ck_assert_uint_eq(solve(checker, &goal, 1, 8).count, _i ? 1 : 3);
    cw_checker_destroy(checker);
}
END_TEST

/* A cube sits at the goal, so each solution must be elsewhere in the region. */
START_TEST(a_region_is_used_when_its_centre_is_blocked)
{
    const chain arm = chain_of_six(M_PI);
    cw_pose_goal goal = goal_at(&arm, "f", bent);
    goal.region = (cw_goal_region)_i;
    memcpy(goal.position_tolerance, XYZ(0.1, 0.05, 0.02), sizeof goal.position_tolerance);
    cw_checker *checker = chain_checker(&arm, goal.pose, 0.01);
    const size_t count = solve(checker, &goal, 1, 1).count;
    ck_assert_uint_eq(count, 1);
    const oracle_frame offset = chain_offset(&arm, states, &goal);
    const double x = fabs(offset.position[0]) / 0.1, y = fabs(offset.position[1]) / 0.05;
    const double z = fabs(offset.position[2]) / 0.02;
    const double used[] = {hypot(hypot(x, y), z), fmax(fmax(x, y), z), fmax(hypot(x, y), z)};
    ck_assert_double_le(used[_i], 1);
    ck_assert_double_gt(largest_change(offset.position, zeros, 3), CHAIN_CUBE + 0.01);
    cw_checker_destroy(checker);
}
END_TEST

/* A gantry cannot turn, so the goal's orientation alone decides. It is a turn by 0.2 about x, and
 * then by 2 about the new z: as a rotation vector, (0.128, -0.200, 1.994). */
START_TEST(each_kind_of_angles_has_its_own_tolerances)
{
    static const struct {
        double tolerances[3];
        cw_goal_angles angles;
        bool met;
    } cases[] = {{{0.21, 0, 4}, CW_GOAL_EULER_XYZ, true},
                 {{0.19, 1, 4}, CW_GOAL_EULER_XYZ, false},
                 {{1, 1, 1.99}, CW_GOAL_EULER_XYZ, false},
                 {{0.13, 0.21, 4}, CW_GOAL_ROTATION_VECTOR, true},
                 {{0.21, 0.19, 4}, CW_GOAL_ROTATION_VECTOR, false},
                 {{0.12, 1, 4}, CW_GOAL_ROTATION_VECTOR, false}};
    chain arm = {0};
    chain_add(&arm, CW_JOINT_PRISMATIC, zeros, XYZ(1, 0, 0), 1);
    const double s = sin(0.1), c = cos(0.1);
    cw_pose_goal goal = {sizeof goal,
                         "a",
                         {0.5, 0, 0, 0, 0, 0, 1},
                         {0, 0, 0, s * cos(1), -s * sin(1), c * sin(1), c * cos(1)},
                         .angles = cases[_i].angles};
    memcpy(goal.orientation_tolerance, cases[_i].tolerances, sizeof goal.orientation_tolerance);
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    ck_assert_uint_eq(solve(checker, &goal, 1, 1).count, cases[_i].met);
    cw_checker_destroy(checker);
}
END_TEST

/* Five joints can point a tool, but not also choose its turn about that line. */
START_TEST(a_free_axis_lets_five_joints_point_a_tool)
{
    chain arm = chain_of_six(M_PI);
    arm.count = 5;
    cw_pose_goal goal = goal_at(&arm, "e", bent);
    goal.angles = (cw_goal_angles)_i;
    memcpy(goal.tool + 3, (const double[]){0, sin(1), 0, cos(1)}, 4 * sizeof(double));
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    ck_assert_int_eq(solve(checker, &goal, 1, 1).outcome, CW_IK_OUT_OF_REACH);
    goal.orientation_tolerance[1] = M_PI;
    memcpy(goal.tool + 3, (const double[]){0, sin(0.5), 0, cos(0.5)}, 4 * sizeof(double));
    ck_assert_uint_eq(solve(checker, &goal, 1, 1).count, 1);
    ck_assert_double_eq_tol(chain_offset(&arm, states, &goal).rotation[1][1], 1, 1e-12);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_failure_says_which_it_was)
{
    const chain arm = chain_of_six(M_PI);
    cw_pose_goal goals[2] = {goal_at(&arm, "c", bent), goal_at(&arm, "f", bent)};
    memcpy(goals[0].pose, XYZ(0, 0, 1.5), 3 * sizeof(double));
    ignore_orientation(&goals[0]);
    cw_checker *checker = chain_checker(&arm, goals[1].pose, 0.01);
    cw_ik_result result = solve(checker, goals, 1, 1);
    ck_assert_int_eq(result.outcome, CW_IK_OUT_OF_REACH);
    ck_assert_double_eq_tol(result.position_error, 1, 0.01);
    result = solve(checker, goals + 1, 1, 1);
    ck_assert_int_eq(result.outcome, CW_IK_NOT_FREE);
    ck_assert_uint_eq(result.obstruction.link, 5);
    ck_assert_str_eq(cw_checker_object_name(checker, result.obstruction.object), "obstacle");
    cw_checker_destroy(checker);
}
END_TEST

/* Two arms on one waist, and a head that moves neither. */
START_TEST(joined_goals_are_met_together_and_others_are_alternatives)
{
    chain arm = chain_of_six(2);
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, 0, 1), XYZ(0, 0, 1), 1)->parent = "a";
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, -0.3, 0), XYZ(1, 0, 0), 2)->parent = "a";
    chain_add(&arm, CW_JOINT_PRISMATIC, XYZ(0, -0.3, 0), XYZ(0, 1, 0), 0.2);
    const double state[] = {0.3, -1, 1.7, -0.4, 1.1, 0.5, 0, 1, 0.1};
    cw_pose_goal goals[] = {goal_at(&arm, "f", state), goal_at(&arm, "f", state),
                            goal_at(&arm, "i", state)};
    goals[0].pose[2] = 5;
    goals[1].with_next = true;
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    const size_t count = solve(checker, goals, 3, 8).count;
    ck_assert_uint_gt(count, 0);
    for (size_t i = 0; i < count; i++) {
        ck_assert_uint_eq(goals_met[i], 1);
        ck_assert_double_eq(states[9 * i + 6], 0);
        assert_at_pose(&arm, states + 9 * i, &goals[1]);
        assert_at_pose(&arm, states + 9 * i, &goals[2]);
    }
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_base_without_limits_drives_to_a_far_pose)
{
    chain arm = {0};
    chain_add(&arm, CW_JOINT_PRISMATIC, zeros, XYZ(1, 0, 0), 1e15);
    chain_add(&arm, CW_JOINT_PRISMATIC, zeros, XYZ(0, 1, 0), 1e15);
    chain_add(&arm, CW_JOINT_CONTINUOUS, zeros, XYZ(0, 0, 1), 0);
    for (int i = 0; i < 4; i++)
        chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0.3, 0, 0), XYZ(i == 2, i != 2, 0), 2);
    const cw_pose_goal goal = goal_at(&arm, "g", (const double[]){300, -80, 2, 1, -0.5, 1, 0.4});
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    ck_assert_uint_eq(solve(checker, &goal, 1, 1).count, 1);
    assert_at_pose(&arm, states, &goal);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(following_keeps_the_posture_until_the_reach_ends)
{
    const chain arm = chain_of_six(M_PI);
    cw_pose_goal goal = goal_at(&arm, "f", bent);
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    double state[6], before[6];
    memcpy(state, bent, sizeof state);
    int steps = 0;
    for (bool met = true; met && steps < 1000; steps++) {
        memcpy(before, state, sizeof state);
        goal.pose[0] += 0.002;
        ASSERT_OK(cw_ik_follow(cw_checker_robot(checker), &goal, 1, state, &met, &error));
        if (steps < 50)
            assert_at_pose(&arm, state, &goal);
        ck_assert(!met || largest_change(state, before, 6) < 0.3);
    }
    ck_assert(steps > 50 && steps < 300);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_bad_goal_is_named)
{
    const chain arm = chain_of_six(M_PI);
    cw_checker *checker = chain_checker(&arm, NULL, 0);
    cw_pose_goal goals[6];
    for (int i = 0; i < 6; i++)
        goals[i] = goal_at(&arm, "f", bent);
    goals[0].link = "hand";
    goals[1].pose[6] = 2;
    goals[2].tool[0] = NAN;
    goals[3].position_tolerance[1] = -1;
    goals[4].with_next = true;
    goals[5].struct_size = 8;
    static const char *const words[] = {"'hand'",    "unit length", "tool",
                                        "tolerance", "with_next",   "struct_size"};
    cw_ik_request request = CW_IK_REQUEST_INIT;
    cw_ik_result result = CW_IK_RESULT_INIT;
    request.near = zeros;
    for (int i = 0; i < 6; i++) {
        request.goals = &goals[i];
        ASSERT_FAILS(cw_ik_solve(checker, &request, states, NULL, &result, &error),
                     i == 0 ? CW_ERROR_NOT_FOUND : CW_ERROR_ARGUMENT, words[i]);
    }
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_arm_meets_a_pose_that_it_can_take, 0, 8);
    tcase_add_loop_test(tests, six_joints_have_eight_postures_and_their_whole_turns, 0, 2);
    tcase_add_loop_test(tests, a_whole_turn_that_a_mimic_does_not_share_is_no_copy, 0, 2);
    tcase_add_loop_test(tests, a_region_is_used_when_its_centre_is_blocked, 0, 3);
    tcase_add_loop_test(tests, each_kind_of_angles_has_its_own_tolerances, 0, 6);
    tcase_add_loop_test(tests, a_free_axis_lets_five_joints_point_a_tool, 0, 2);
    tcase_add_test(tests, a_failure_says_which_it_was);
    tcase_add_test(tests, joined_goals_are_met_together_and_others_are_alternatives);
    tcase_add_test(tests, a_base_without_limits_drives_to_a_far_pose);
    tcase_add_test(tests, following_keeps_the_posture_until_the_reach_ends);
    tcase_add_test(tests, a_bad_goal_is_named);
}
