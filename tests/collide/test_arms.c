/* Arms whose answers can be worked out by hand. */
#include "support/queries.h"

#define Q(...) ((const double[]){__VA_ARGS__})

static cw_shape *primitive(cw_primitive_kind kind, double a, double b, double c)
{
    const cw_primitive one = {kind, {a, b, c}, {0, 0, 0, 0, 0, 0, 1}};
    cw_shape *shape;
    ASSERT_OK(cw_shape_create_primitives(&one, 1, &shape, &error));
    return shape;
}

/* Three bars in the plane z = 0, each 1 long and 0.02 thick, which lie along x at the zero state.
 */
static cw_robot *three_bars(cw_joint_kind first)
{
    static const char *const names[] = {"upper", "fore", "hand"};
    const cw_part bar = {primitive(CW_PRIMITIVE_BOX, 1, 0.02, 0.02), {0.5, 0, 0, 0, 0, 0, 1}};
    const cw_allowed_pair neighbours[] = {{"upper", "fore"}, {"fore", "hand"}};
    cw_link_def links[3];
    for (int i = 0; i < 3; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i ? names[i - 1] : NULL;
        links[i].origin[0] = i ? 1 : 0;
        links[i].kind = i ? CW_JOINT_REVOLUTE : first;
        links[i].lower = -(links[i].upper = 4);
        links[i].parts = &bar;
        links[i].part_count = 1;
    }
    const cw_arm_def def = {sizeof def, links, 3, neighbours, 2};
    cw_robot *robot;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    cw_shape_release(bar.shape);
    return robot;
}

/* Takes over the robot. The post is upright, 1e-3 in radius, at (0, y). */
static cw_checker *with_post(cw_robot *robot, double y)
{
    cw_shape *post = primitive(CW_PRIMITIVE_CYLINDER, 1e-3, 1, 0);
    cw_world *world;
    ASSERT_OK(cw_world_create(&world, &error));
    ASSERT_OK(cw_world_add(world, "post", post, AT(0, y, 0), &error));
    cw_checker *checker = checker_for(robot, world, 0, 1e-6);
    cw_shape_release(post);
    cw_world_release(world);
    cw_robot_release(robot);
    return checker;
}

START_TEST(a_swing_through_a_thin_post_is_blocked_and_one_just_short_is_free)
{
    const double tip = hypot(3, 0.01);
    cw_checker *checker = with_post(three_bars(CW_JOINT_REVOLUTE), tip + 1e-3);
    const cw_result result = result_of(checker, Q(0, 0, 0), Q(3, 0, 0));
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.link == 2);
    ck_assert_double_eq_tol(result.time, M_PI / 6, 2e-3);
    ck_assert_double_eq_tol(result.other_point[1], tip, 1e-5);
    ASSERT_FREE(checker, Q(0, 0, 0), Q(-3, 0, 0));
    ASSERT_OK(
        cw_world_move(cw_checker_world(checker), "post", AT(0, tip + 1e-3 + 2e-6, 0), &error));
    ASSERT_FREE(checker, Q(0, 0, 0), Q(3, 0, 0));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(an_arm_that_folds_through_itself_is_blocked)
{
    cw_checker *checker = with_post(three_bars(CW_JOINT_REVOLUTE), 9);
    ASSERT_OK(cw_world_remove(cw_checker_world(checker), "post", &error));
    ASSERT_FREE(checker, Q(0, 0, 0), Q(1, 2, 2));
    const cw_result result = result_of(checker, Q(1, 2.5, 0), Q(1, 2.5, 3));
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.link == 2 && result.other_link == 0);
    ck_assert_uint_eq(result.object, CW_NO_INDEX);
    ck_assert_double_eq_tol(atan2(result.other_point[1], result.other_point[0]), 1, 0.2);
    ck_assert_double_eq_tol(clearance_of(checker, Q(0, 0, 0), Q(2, 0, 0), INFINITY), 1, 1e-6);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_continuous_joint_goes_the_short_way_and_a_half_turn_both)
{
    for (int side = -1; side <= 1; side += 2) {
        cw_checker *checker = with_post(three_bars(CW_JOINT_CONTINUOUS), 2 * side);
        ASSERT_BLOCKED(checker, Q(0, 0, 0), Q(M_PI, 0, 0));
        ASSERT_FREE(checker, Q(3, 0, 0), Q(-3, 0, 0));
        ASSERT_FREE(checker, Q(0, 0, 0), Q(3.2 * side, 0, 0));
        cw_checker_destroy(checker);
    }
}
END_TEST

START_TEST(attached_objects_margins_and_allowed_pairs_are_honoured)
{
    const cw_part ball = {primitive(CW_PRIMITIVE_SPHERE, 0.2, 0, 0), {1, 0, 0, 0, 0, 0, 1}};
    cw_link_def held = CW_LINK_DEF_INIT;
    held.name = "ball";
    held.parent = "hand";
    held.parts = &ball;
    held.part_count = 1;
    cw_robot *bare = three_bars(CW_JOINT_REVOLUTE), *robots[5];
    ASSERT_OK(cw_robot_attach(bare, &held, NULL, 0, &robots[0], &error));
    ASSERT_OK(cw_robot_detach(robots[0], "ball", &robots[1], &error));
    ASSERT_OK(cw_robot_with_margin(bare, "hand", 0.1, &robots[2], &error));
    ASSERT_OK(cw_robot_allow(robots[0], &(cw_allowed_pair){"post", "ball"}, 1, &robots[3], &error));
    ASSERT_OK(cw_robot_allow(robots[0], &(cw_allowed_pair){"hand", "*"}, 1, &robots[4], &error));
    ck_assert_uint_eq(cw_robot_fingerprint(robots[1]), cw_robot_fingerprint(bare));
    const uint32_t blocker[5] = {3, CW_NO_INDEX, 2, CW_NO_INDEX, 3};
    for (int i = 0; i < COUNT(blocker); i++) {
        cw_checker *checker = with_post(robots[i], 3.1);
        const cw_result result = result_of(checker, Q(0, 0, 0), Q(3, 0, 0));
        ck_assert_int_eq(result.verdict == CW_VERDICT_FREE, blocker[i] == CW_NO_INDEX);
        ck_assert_uint_eq(result.link, blocker[i]);
        cw_checker_destroy(checker);
    }
    ASSERT_FAILS(cw_robot_detach(bare, "fore", robots, &error), CW_ERROR_ARGUMENT, "carries");
    ASSERT_FAILS(cw_robot_allow(bare, &(cw_allowed_pair){"a", "b"}, 1, robots, &error),
                 CW_ERROR_NOT_FOUND, "neither");
    cw_shape_release(ball.shape);
    cw_robot_release(bare);
}
END_TEST

static cw_result path_result(cw_checker *checker, const double *states, size_t count)
{
    cw_result result = CW_RESULT_INIT;
    uint8_t verdicts[8];
    ASSERT_OK(cw_check_path(checker, states, count, verdicts, &result, &error));
    ck_assert_int_eq(verdicts[result.segment], result.verdict);
    return result;
}

START_TEST(a_long_step_of_a_path_is_free_only_both_ways)
{
    cw_checker *checker = with_post(three_bars(CW_JOINT_CONTINUOUS), 2);
    double states[] = {0, 0, 0, 4, 0, 0, 3.5 + 4 * M_PI, 0, 0};
    ASSERT_FREE(checker, states, states + 3);
    cw_result result = path_result(checker, states, 2);
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.long_way);
    ck_assert_double_eq_tol(result.time * 4, M_PI / 2, 0.01);
    ck_assert(path_result(checker, Q(0, 0, 0, 2 * M_PI, 0, 0), 2).long_way);
    result = path_result(checker, Q(0, 0, 0, -4, 0, 0), 2);
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && !result.long_way);
    ck_assert_int_eq(path_result(checker, Q(0, 2.5, 0, 7, 2.5, 0), 2).verdict, CW_VERDICT_FREE);

    cw_robot_unwind(cw_checker_robot(checker), states, 3);
    ck_assert_double_eq_tol(states[6], 3.5 - 2 * M_PI, 1e-14);
    ck_assert_int_eq(path_result(checker, states, 3).verdict, CW_VERDICT_FREE);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_path_passes_only_within_its_limits)
{
    cw_checker *checker = with_post(three_bars(CW_JOINT_REVOLUTE), 9);
    const double states[] = {0, 0, 0, 4 + 9e-6, 0, 0, -4.00002, 0, 0};
    ck_assert_int_eq(path_result(checker, states, 2).verdict, CW_VERDICT_FREE);
    const cw_result result = path_result(checker, states, 3);
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.reason == CW_REASON_JOINT_LIMIT);
    ck_assert(result.segment == 1 && result.time == 1 && result.link == 0);
    ck_assert_double_eq_tol(result.distance, 2e-5, 1e-12);
    ck_assert_int_eq(path_result(checker, states + 6, 1).reason, CW_REASON_JOINT_LIMIT);
    ASSERT_FREE(checker, states, states + 6);
    cw_checker_destroy(checker);
}
END_TEST

/* The three bars, with the two outer links changed. */
static cw_robot *changed_bars(void (*change)(cw_link_def *link, double value), double value)
{
    cw_robot *plain = three_bars(CW_JOINT_REVOLUTE), *robot;
    cw_link_def links[3] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    cw_arm_def def = {sizeof def, links, 3, NULL, 0};
    def.allowed = cw_robot_allowed_pairs(plain, &def.allowed_count);
    for (size_t i = 0; i < 3; i++)
        ASSERT_OK(cw_robot_get_link(plain, i, &links[i], &error));
    change(&links[1], value);
    change(&links[2], value);
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    cw_robot_release(plain);
    return robot;
}

static void hold(cw_link_def *link, double value)
{
    link->held = true;
    link->offset = value;
}

static void pad(cw_link_def *link, double value)
{
    link->padding = value;
}

static void draw(cw_link_def *link, double value)
{
    (void)value;
    link->geometry = CW_LINK_VISUAL;
}

START_TEST(holding_joints_hides_no_self_collision)
{
    cw_checker *checker = with_post(changed_bars(hold, 2.5), 9);
    const cw_result result = result_of(checker, Q(0), Q(1));
    ck_assert(result.verdict == CW_VERDICT_BLOCKED && result.link == 2 && result.other_link == 0);
    cw_checker_destroy(checker);

    checker = with_post(changed_bars(hold, 0), 2);
    ASSERT_FREE(checker, Q(0), Q(1));
    ASSERT_BLOCKED(checker, Q(0), Q(2));
    ASSERT_OK(cw_world_remove(cw_checker_world(checker), "post", &error));
    ck_assert_double_eq_tol(clearance_of(checker, Q(0), Q(1), INFINITY), 1, 2e-6);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(padding_holds_against_the_world_alone)
{
    const double gap = 5 - 1e-3 - hypot(3, 0.01);
    for (int side = -1; side <= 1; side += 2) {
        cw_checker *checker = with_post(changed_bars(pad, gap + side * 1e-5), 5);
        ASSERT_FREE(checker, Q(-1.5, 0, 0), Q(-1.5, 1, 1));
        ck_assert_int_eq(result_of(checker, Q(0, 0, 0), Q(3, 0, 0)).verdict == CW_VERDICT_FREE,
                         side < 0);
        cw_checker_destroy(checker);
    }
}
END_TEST

START_TEST(a_visual_shape_meets_the_world_alone)
{
    cw_checker *checker = with_post(changed_bars(draw, 0), 2.5);
    ASSERT_FREE(checker, Q(0, 2.5, 2.5), NULL);
    ASSERT_BLOCKED(checker, Q(0, 0, 0), Q(3, 0, 0));
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(assumptions_name_what_is_left_out)
{
    cw_robot *held = changed_bars(hold, 0.5), *robot;
    ASSERT_OK(cw_robot_allow(held, &(cw_allowed_pair){"a\nb", "hand"}, 1, &robot, &error));
    cw_robot_release(held);
    cw_checker *checker = with_post(robot, 9);
    cw_assumptions *all;
    ASSERT_OK(cw_checker_assumptions(checker, &all, &error));
    cw_checker_destroy(checker);
    ck_assert_str_eq(
        cw_assumptions_summary(all),
        "exempt link-object pairs: 'hand' and 'a\\x0ab'; exempt link pairs: 'upper' and "
        "'fore', 'fore' and 'hand'; held joints: 'fore' at 0.5, 'hand' at 0.5");
    ck_assert_ptr_nonnull(strstr(cw_assumptions_sentence(all, 2), "held: 'fore' at 0.5"));
    ck_assert_ptr_null(cw_assumptions_sentence(all, 3));
    cw_assumptions_destroy(all);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_swing_through_a_thin_post_is_blocked_and_one_just_short_is_free);
    tcase_add_test(tests, an_arm_that_folds_through_itself_is_blocked);
    tcase_add_test(tests, a_continuous_joint_goes_the_short_way_and_a_half_turn_both);
    tcase_add_test(tests, attached_objects_margins_and_allowed_pairs_are_honoured);
    tcase_add_test(tests, a_long_step_of_a_path_is_free_only_both_ways);
    tcase_add_test(tests, a_path_passes_only_within_its_limits);
    tcase_add_test(tests, holding_joints_hides_no_self_collision);
    tcase_add_test(tests, padding_holds_against_the_world_alone);
    tcase_add_test(tests, a_visual_shape_meets_the_world_alone);
    tcase_add_test(tests, assumptions_name_what_is_left_out);
}
