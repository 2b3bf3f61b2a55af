/* Paths for arms keep clear. The arm is a gantry that carries a ball in a plane, among other balls,
 * so a path's clearance is a distance from points to lines. */
#include "support/queries.h"

#include <clearway/inspect.h>
#include <clearway/planner.h>

static const double radius = 0.1; /* of every ball */

typedef struct cell {
    int count;
    double balls[32][2];
} cell;

static cw_checker *gantry_in(const cell *c, double half_width)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {radius}, {0, 0, 0, 0, 0, 0, 1}};
    cw_part part = {NULL, {0, 0, 0, 0, 0, 0, 1}};
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &part.shape, &error));
    cw_link_def links[2] = {CW_LINK_DEF_INIT, CW_LINK_DEF_INIT};
    for (int i = 0; i < 2; i++) {
        links[i].name = i ? "y" : "x";
        links[i].parent = i ? "x" : NULL;
        links[i].kind = CW_JOINT_PRISMATIC;
        memcpy(links[i].axis, XYZ(!i, i, 0), sizeof links[i].axis);
        links[i].upper = i ? half_width : 1;
        links[i].lower = -links[i].upper;
        links[i].parts = &part;
        links[i].part_count = (size_t)i;
    }
    const cw_arm_def def = {sizeof def, links, 2, NULL, 0};
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    ASSERT_OK(cw_world_create(&world, &error));
    for (int i = 0; i < c->count; i++)
        ASSERT_OK(cw_world_add(world, (const char[]){(char)('a' + i), 0}, part.shape,
                               (const double[7]){c->balls[i][0], c->balls[i][1], 0, 0, 0, 0, 1},
                               &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    cw_shape_release(part.shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static double gap_to(const double ball[2], const double *path, size_t count)
{
    double least = INFINITY;
    for (const double *a = path; a < path + 2 * (count - 1); a += 2) {
        const double dx = a[2] - a[0], dy = a[3] - a[1];
        const double along = ((ball[0] - a[0]) * dx + (ball[1] - a[1]) * dy) / (dx * dx + dy * dy);
        const double t = fmin(fmax(along, 0), 1);
        least = fmin(least, hypot(a[0] + t * dx - ball[0], a[1] + t * dy - ball[1]));
    }
    return least - 2 * radius;
}

/* Plans from (-0.9, 0) to (0.9, 0), and writes the gap to each ball as a share of the default. */
static size_t plan_across(const cell *c, double half_width, double clearance, int seed,
                          double *shares)
{
    cw_checker *checker = gantry_in(c, half_width);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = (const double[]){-0.9, 0};
    request.goal = (const double[]){0.9, 0};
    request.time_limit = INFINITY;
    request.clearance = clearance;
    request.seed = (uint64_t)seed;
    cw_plan *plan;
    ASSERT_OK(cw_plan_create(checker, &request, &plan, &error));
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    ck_assert_int_eq(info.outcome, CW_PLAN_SOLVED);
    ck_assert_double_lt(info.length, 2.2);
    for (int i = 0; i < c->count; i++)
        shares[i] = gap_to(c->balls[i], cw_plan_states(plan), info.state_count) /
                    (0.005 * cw_robot_reach(cw_checker_robot(checker)));
    cw_plan_destroy(plan);
    cw_checker_destroy(checker);
    return info.state_count;
}

START_TEST(a_path_round_an_obstacle_keeps_the_clearance_that_is_asked)
{
    const cell c = {1, {{0, 0}}};
    double share;
    plan_across(&c, 1, -1, _i, &share);
    ck_assert_double_ge(share, 1);
    plan_across(&c, 1, 0.05, _i, &share);
    ck_assert_double_ge(share * 0.005 * 2.1, 0.05);
}
END_TEST

START_TEST(a_straight_motion_that_grazes_is_bent_unless_no_clearance_is_asked)
{
    const cell c = {1, {{0.3, 2 * radius + 0.001}}};
    double share;
    ck_assert_uint_eq(plan_across(&c, 1, 0, 1, &share), 2);
    ck_assert_double_lt(share, 0.2);
    plan_across(&c, 1, -1, 1, &share);
    ck_assert_double_ge(share, 1);
}
END_TEST

START_TEST(an_end_that_is_near_costs_no_clearance_elsewhere)
{
    const cell c = {2, {{0.9, 2 * radius + 0.002}, {0, 0.05}}};
    double shares[2];
    plan_across(&c, 1, -1, _i, shares);
    ck_assert_double_gt(shares[0], 0.1);
    ck_assert_double_ge(shares[1], 1);
}
END_TEST

START_TEST(a_narrow_passage_costs_no_clearance_elsewhere)
{
    const cell c = {3, {{-0.4, 2 * radius + 0.004}, {-0.4, -2 * radius - 0.004}, {0.4, 0.1}}};
    double shares[3];
    plan_across(&c, 0.3, -1, _i, shares);
    ck_assert_double_gt(fmin(shares[0], shares[1]), 0.1);
    ck_assert_double_ge(shares[2], 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_path_round_an_obstacle_keeps_the_clearance_that_is_asked, 1, 11);
    tcase_add_test(tests, a_straight_motion_that_grazes_is_bent_unless_no_clearance_is_asked);
    tcase_add_loop_test(tests, an_end_that_is_near_costs_no_clearance_elsewhere, 1, 11);
    tcase_add_loop_test(tests, a_narrow_passage_costs_no_clearance_elsewhere, 1, 11);
}
