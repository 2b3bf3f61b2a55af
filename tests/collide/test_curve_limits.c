/* Limits along trajectories, on an arm that can meet nothing. */
#include "random_curves.h"
#include "support/random.h"

enum {
    DOF = 3,
    LINKS = DOF + 2,
    FOLLOWER = LINKS - 1 /* a fixed link, unless a test makes it a mimic or holds it */
};

/* A fixed link comes first, so that coordinate i is link i + 1. */
static void begin_links(cw_link_def links[LINKS])
{
    static const char *const names[LINKS] = {"base", "turn", "slide", "spin", "follower"};
    static const cw_joint_kind kinds[LINKS] = {
        CW_JOINT_FIXED, CW_JOINT_REVOLUTE, CW_JOINT_PRISMATIC, CW_JOINT_CONTINUOUS, CW_JOINT_FIXED};
    for (int i = 0; i < LINKS; i++) {
        links[i] = (cw_link_def)CW_LINK_DEF_INIT;
        links[i].name = names[i];
        links[i].parent = i ? names[i - 1] : NULL;
        links[i].kind = kinds[i];
        links[i].lower = -(links[i].upper = 1e3);
    }
}

/* The breach that every way of asking agrees on, or a free result. */
static cw_result breach_of(cw_link_def links[LINKS], const cw_trajectory_def *def)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {1}, CW_POSE_IDENTITY};
    cw_part part = {NULL, CW_POSE_IDENTITY};
    ASSERT_OK(cw_shape_create_primitives(&ball, 1, &part.shape, &error));
    links[DOF].parts = &part;
    links[DOF].part_count = 1;
    const cw_arm_def arm = {sizeof arm, links, LINKS, NULL, 0};
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_arm(&arm, &robot, &error));
    links[DOF].parts = NULL;
    ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    cw_trajectory *trajectory = trajectory_of(robot, def);

    uint8_t verdicts[CURVE_POINTS], batched[CURVE_POINTS];
    cw_result whole = CW_RESULT_INIT, alone = CW_RESULT_INIT, each[CURVE_POINTS];
    ASSERT_OK(cw_check_trajectory(checker, trajectory, verdicts, &whole, &error));
    check_trajectories_in(test_memory(), checker, def, 1, batched, each);
    ck_assert_mem_eq(verdicts, batched, cw_trajectory_segment_count(trajectory));
    const bool within = cw_check_trajectory_limits(robot, trajectory, &alone);
    ck_assert_int_eq(whole.verdict, within ? CW_VERDICT_FREE : CW_VERDICT_BLOCKED);
    const cw_result *others[] = {&alone, &each[within ? 0 : whole.segment]};
    for (int i = 0; !within && i < 2; i++) {
        ck_assert(others[i]->reason == whole.reason && others[i]->link == whole.link);
        ck_assert_uint_eq(others[i]->segment, whole.segment);
        ck_assert_double_eq_tol(others[i]->time, whole.time,
                                1e-3 * (1 + def->times[def->point_count - 1] - def->times[0]));
    }
    cw_trajectory_destroy(trajectory);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(robot);
    cw_shape_release(part.shape);
    return whole;
}

#define ASSERT_WITHIN(links, def) ck_assert_int_eq(breach_of(links, def).verdict, CW_VERDICT_FREE)

/* Only quintics have several segments, as the others would step. */
static void random_joints(test_trajectory *t, uint64_t *seed, int form)
{
    trajectory_begin(t, seed, form, form == FORM_QUINTIC ? CURVE_POINTS : 2);
    const double duration = t->times[1] - t->times[0];
    for (int i = 0; i < DOF * (CW_MAX_DEGREE + 1); i++) {
        t->positions[i] = random_between(seed, -4, 4);
        t->velocities[i] = random_between(seed, -9, 9) / duration;
        t->accelerations[i] = random_between(seed, -50, 50) / (duration * duration);
    }
}

/* By seconds. */
static double derivative_at(const cw_trajectory_def *def, size_t segment, int joint, int order,
                            double share)
{
    oracle_curve curves[DOF];
    oracle_curves_of(def, DOF, segment, curves);
    return (double)oracle_curve_at(&curves[joint], order, share) /
           pow(def->times[segment + 1] - def->times[segment], order);
}

/* The greatest of `sign` times a derivative, by sampling ever more finely round the best so far. */
static double peak_of(const cw_trajectory_def *def, int joint, int order, double sign)
{
    double most = -INFINITY;
    for (size_t segment = 0; segment + 1 < def->point_count; segment++) {
        double best = -INFINITY, at = 0.5;
        for (int level = 1; level <= 3; level++) {
            const double centre = at, step = pow(200, -level);
            for (int k = -200; k <= 200; k++) {
                const double share = fmin(fmax(centre + k * step, 0), 1);
                const double value = sign * derivative_at(def, segment, joint, order, share);
                at = value > best ? share : at;
                best = fmax(best, value);
            }
        }
        most = fmax(most, best);
    }
    return most;
}

/* The breach names the joint, and a time at which it is as far past `limit` as it says. */
static void assert_breach(cw_link_def links[LINKS], const cw_trajectory_def *def, int joint,
                          int order, double limit)
{
    const cw_result r = breach_of(links, def);
    ck_assert_int_eq(r.reason, CW_REASON_JOINT_LIMIT + order);
    ck_assert_uint_eq(r.link, joint + 1);
    const double *times = def->times + r.segment;
    const double value =
        derivative_at(def, r.segment, joint, order, (r.time - times[0]) / (times[1] - times[0]));
    ck_assert_double_eq_tol(fabs((order ? fabs(value) : value) - limit), r.distance,
                            1e-8 * (1 + fabs(limit)));
}

START_TEST(a_position_may_pass_a_limit_by_its_rounding_and_no_more)
{
    uint64_t seed = (uint64_t)_i;
    test_trajectory t;
    random_joints(&t, &seed, _i % FORMS);
    for (int n = 0; n < 4; n++) {
        const int joint = n / 2;
        const double sign = n % 2 ? 1 : -1, peak = peak_of(&t.def, joint, 0, sign);
        cw_link_def links[LINKS];
        begin_links(links);
        double *limit = sign > 0 ? &links[joint + 1].upper : &links[joint + 1].lower;
        *limit = sign * (peak - 0.99 * CW_LIMIT_ROUNDING);
        ASSERT_WITHIN(links, &t.def);
        *limit = sign * (peak - 1.01 * CW_LIMIT_ROUNDING);
        assert_breach(links, &t.def, joint, 0, *limit);
    }
}
END_TEST

START_TEST(a_derivative_may_pass_a_limit_by_its_rounding_and_no_more)
{
    uint64_t seed = (uint64_t)_i;
    test_trajectory t;
    random_joints(&t, &seed, _i % FORMS);
    for (int order = 1; order <= 3; order++) {
        const int joint = (_i + order) % DOF;
        const double peak =
            fmax(peak_of(&t.def, joint, order, 1), peak_of(&t.def, joint, order, -1));
        const double rounding = CW_LIMIT_ROUNDING * fmax(peak, 1);
        cw_link_def links[LINKS];
        begin_links(links);
        cw_link_def *link = &links[joint + 1];
        double *limit =
            (double *[]){&link->max_velocity, &link->max_acceleration, &link->max_jerk}[order - 1];
        *limit = fmax(peak - 0.99 * rounding, 1e-9);
        ASSERT_WITHIN(links, &t.def);
        *limit = peak - 1.01 * rounding;
        if (*limit > 0)
            assert_breach(links, &t.def, joint, order, *limit);
    }
}
END_TEST

/* The leader is revolute in even rounds, and continuous in odd ones. */
START_TEST(a_mimic_keeps_to_its_own_limits_between_the_points)
{
    uint64_t seed = (uint64_t)_i;
    test_trajectory t;
    random_joints(&t, &seed, _i / 2);
    const int joint = _i % 2 ? 2 : 0;
    cw_link_def links[LINKS];
    begin_links(links);
    cw_link_def *mimic = &links[FOLLOWER];
    mimic->kind = CW_JOINT_REVOLUTE;
    mimic->mimics = links[joint + 1].name;
    mimic->multiplier = -2;
    mimic->offset = 0.3;
    mimic->upper = 0.3 + 2 * peak_of(&t.def, joint, 0, -1);
    ASSERT_WITHIN(links, &t.def);
    mimic->upper -= 3 * CW_LIMIT_ROUNDING;
    ck_assert_int_eq(breach_of(links, &t.def).reason, CW_REASON_JOINT_LIMIT);
}
END_TEST

START_TEST(a_joint_that_is_held_past_its_limit_is_a_breach)
{
    uint64_t seed = 1;
    test_trajectory t;
    random_joints(&t, &seed, FORM_QUINTIC);
    cw_link_def links[LINKS];
    begin_links(links);
    links[FOLLOWER].kind = CW_JOINT_PRISMATIC;
    links[FOLLOWER].held = true;
    links[FOLLOWER].upper = 1;
    links[FOLLOWER].offset = 1 + 0.5 * CW_LIMIT_ROUNDING;
    ASSERT_WITHIN(links, &t.def);
    links[FOLLOWER].offset = 1.25;
    const cw_result r = breach_of(links, &t.def);
    ck_assert(r.reason == CW_REASON_JOINT_LIMIT && r.link == FOLLOWER && r.distance == 0.25);
    ck_assert_double_eq(r.time, t.times[0]);
}
END_TEST

/* The slide passes 0, 1 and `last` at 0, 2 and 3 seconds, and the other joints stand still. */
START_TEST(a_step_breaks_any_limit_on_a_higher_derivative)
{
    static const struct {
        double last, velocities[3], acceleration_limit, jerk_limit;
        uint8_t derivatives[3];
        cw_reason reason;
    } cases[] = {
        {2, {0}, 0, 0, {0, 0, 0}, CW_REASON_NONE},
        {2, {0}, 99, 0, {0, 0, 0}, CW_REASON_ACCELERATION_LIMIT},
        {2, {0}, 0, 99, {0, 0, 0}, CW_REASON_JERK_LIMIT},
        {2, {0}, 99, 99, {0, 0, 0}, CW_REASON_ACCELERATION_LIMIT},
        {1.5, {0}, 1, 1, {0, 0, 0}, CW_REASON_NONE},
        {1.5001, {0}, 1, 1, {0, 0, 0}, CW_REASON_ACCELERATION_LIMIT},
        {2, {0}, 99, 0, {1, 1, 1}, CW_REASON_NONE},
        {2, {0}, 99, 99, {1, 1, 1}, CW_REASON_JERK_LIMIT},
        {2.25, {0, 1, 1.5}, 1, 1, {1, 1, 1}, CW_REASON_NONE}, /* one parabola */
        {2, {0}, 99, 99, {2, 2, 2}, CW_REASON_NONE},
        {2, {0}, 99, 99, {2, 2, 1}, CW_REASON_JERK_LIMIT},
        {2, {0}, 99, 0, {1, 1, 0}, CW_REASON_ACCELERATION_LIMIT},
        {2, {0, 1, 7}, 99, 0, {1, 1, 0}, CW_REASON_NONE},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        const double times[3] = {0, 2, 3}, *v = cases[i].velocities;
        const double positions[3][DOF] = {{0}, {0, 1}, {0, cases[i].last}};
        const double velocities[3][DOF] = {{0, v[0]}, {0, v[1]}, {0, v[2]}}, none[3][DOF] = {{0}};
        const cw_trajectory_def def = {
            sizeof def, 3, times, positions[0], velocities[0], none[0], cases[i].derivatives, 0};
        cw_link_def links[LINKS];
        begin_links(links);
        links[2].max_acceleration = cases[i].acceleration_limit;
        links[2].max_jerk = cases[i].jerk_limit;
        const cw_result r = breach_of(links, &def);
        ck_assert_msg(r.reason == cases[i].reason, "case %d has reason %d", i, r.reason);
        if (r.reason != CW_REASON_NONE)
            ck_assert(r.link == 2 && r.segment == 1 && r.time == 2 && isinf(r.distance));
    }
}
END_TEST

START_TEST(the_lowest_derivative_is_told_though_it_comes_later)
{
    const double times[4] = {0, 1, 2, 3},
                 positions[4][DOF] = {{0}, {0, 0, 5}, {0, 0, 5}, {2, 0, 5}};
    const cw_trajectory_def def = {sizeof def, 4, times, positions[0], NULL, NULL, NULL, 0};
    cw_link_def links[LINKS];
    begin_links(links);
    links[3].max_velocity = 4;
    assert_breach(links, &def, 2, 1, 4);
    links[1].upper = 1;
    assert_breach(links, &def, 0, 0, 1);
}
END_TEST

START_TEST(a_move_in_a_vanishing_time_breaks_every_limit)
{
    const double times[2] = {0, _i ? 1e-200 : 5e-324}, positions[2][DOF] = {{0}, {1}},
                 none[2][DOF] = {{0}};
    const cw_trajectory_def def = {sizeof def, 2, times, positions[0], none[0], none[0], NULL, 0};
    cw_link_def links[LINKS];
    begin_links(links);
    links[1].max_jerk = 1e9;
    ck_assert_int_eq(breach_of(links, &def).reason, CW_REASON_JERK_LIMIT);
    links[1].max_velocity = 1e9;
    ck_assert_int_eq(breach_of(links, &def).reason, CW_REASON_VELOCITY_LIMIT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_position_may_pass_a_limit_by_its_rounding_and_no_more, 0,
                        3 * FORMS);
    tcase_add_loop_test(tests, a_derivative_may_pass_a_limit_by_its_rounding_and_no_more, 0,
                        3 * FORMS);
    tcase_add_loop_test(tests, a_mimic_keeps_to_its_own_limits_between_the_points, 0, 2 * FORMS);
    tcase_add_test(tests, a_joint_that_is_held_past_its_limit_is_a_breach);
    tcase_add_test(tests, a_step_breaks_any_limit_on_a_higher_derivative);
    tcase_add_test(tests, the_lowest_derivative_is_told_though_it_comes_later);
    tcase_add_loop_test(tests, a_move_in_a_vanishing_time_breaks_every_limit, 0, 2);
}
