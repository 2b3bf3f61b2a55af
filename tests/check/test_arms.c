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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_swing_through_a_thin_post_is_blocked_and_one_just_short_is_free);
    tcase_add_test(tests, an_arm_that_folds_through_itself_is_blocked);
    tcase_add_test(tests, a_continuous_joint_goes_the_short_way_and_a_half_turn_both);
    tcase_add_test(tests, attached_objects_margins_and_allowed_pairs_are_honoured);
}
