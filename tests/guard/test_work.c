/* A guard whose proofs outlast its work limit. */
#include "guard/guard.h"
#include "guard/rig.h"

#include <string.h>

START_TEST(a_spent_work_limit_passes_nothing)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.work_limit = 1;
    rig r = rig_with(limited_checker(0, 0), def, XY(-0.9, 0));
    drive(&r, XY(-0.5, 0), 10);
    ck_assert(r.at[0] == -0.9 && r.step.obstruction.reason == CW_REASON_WORK_LIMIT);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The tool is a speck in a bowl that opens towards -x. At the origin it is GAP outside the margin
 * of every one of so many wide balls that no proof fits in a tick. */
#define BALLS 300
#define BALL_RADIUS 0.5
#define GAP 0.002
static double balls[BALLS][3];

static rig rig_in_bowl(double jerk, const double *start)
{
    const double far = BALL_RADIUS + MARGIN + GAP;
    for (int i = 0; i < BALLS; i++) {
        const double x = 0.1 + 0.9 * i / (BALLS - 1), side = sqrt(fmax(1 - x * x, 0));
        memcpy(balls[i], XYZ(far * x, far * side * cos(2.4 * i), far * side * sin(2.4 * i)),
               sizeof *balls);
    }
    cw_points_def def = CW_POINTS_DEF_INIT;
    def.doubles = balls[0];
    def.count = BALLS;
    def.radius = BALL_RADIUS;
    cw_shape *bowl;
    cw_world *world;
    ck_assert_int_eq(cw_shape_create_points(&def, &bowl, NULL), CW_OK);
    ck_assert_int_eq(cw_world_create(&world, NULL), CW_OK);
    ck_assert_int_eq(cw_world_add(world, "bowl", bowl, NULL, NULL), CW_OK);
    cw_shape_release(bowl);
    gantry *g = gantry_begin();
    mesh_add_box(&g->tool, XYZ(0, 0, 0), XYZ(1e-5, 1e-5, 1e-5));
    limit(g, jerk, 0);
    return rig_with(gantry_checker(g, world, MARGIN), (cw_guard_def)CW_GUARD_DEF_INIT, start);
}

static double bowl_clearance(double x, double y)
{
    double least = INFINITY;
    for (int i = 0; i < BALLS; i++)
        least =
            fmin(least, pow(balls[i][0] - x, 2) + pow(balls[i][1] - y, 2) + pow(balls[i][2], 2));
    return sqrt(least) - BALL_RADIUS;
}

START_TEST(an_arm_leaves_where_each_proof_outlasts_a_tick)
{
    const bool by_velocity = _i % 2;
    rig r = rig_in_bowl(jerks[_i / 2], XY(0, 0));
    bool was_at_rest = true;
    uint64_t most = 0;
    for (int tick = 0; tick < 300 && r.at[0] > -0.01; tick++) {
        drive(&r, by_velocity ? XY(r.at[0] - 0.5 * PERIOD, 0) : XY(-0.9, 0), 1);
        ck_assert(r.step.action != CW_GUARD_UNPROVED && (was_at_rest || r.step.work < 5000));
        was_at_rest = r.step.at_rest;
        most = r.step.work > most ? r.step.work : most;
    }
    ck_assert_uint_gt(most, 8000);
    ck_assert_double_le(r.at[0], -0.01);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The arm heads into the bowl, which may come nearer once the arm is in a corridor. */
START_TEST(a_corridor_ends_before_the_margin_and_with_its_world)
{
    rig r = rig_in_bowl(0, XY(-0.02, 0));
    double shift = 0;
    for (int tick = 0; tick < 400; tick++) {
        drive(&r, XY(0.5, 0), 1);
        ck_assert(bowl_clearance(r.at[0] - shift, r.at[1]) > MARGIN && !r.step.too_near);
        if (_i && shift == 0 && r.step.action == CW_GUARD_SLOWED) {
            shift = r.at[0]; /* so the arm is GAP from the margin */
            ck_assert_int_eq(cw_world_move(r.world, "bowl", AT(shift, 0, 0), NULL), CW_OK);
            ck_assert_int_eq(drive(&r, XY(0.5, 0), 1), CW_GUARD_UNPROVED);
        }
    }
    ck_assert(shift != 0 || !_i);
    ck_assert_double_gt(r.at[0] - shift, 0);
    cw_guard_destroy(r.guard);
}
END_TEST

/* With a long period, the first step ends outside the margin. */
START_TEST(a_step_from_within_the_margin_into_a_corridor_is_too_near)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = 0.05;
    rig r = rig_with(limited_checker(0, 0), def, XY(-0.299 - MARGIN, 0));
    r.guard->shortage = 1; /* as after a step that was refused for work */
    ck_assert_int_eq(drive(&r, XY(-0.9, 0), 1), CW_GUARD_LIMITED);
    ck_assert(r.step.too_near && r.at[0] < -0.305 - MARGIN);
    drive(&r, XY(-0.9, 0), 2);
    ck_assert(!r.step.too_near);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_that_stands_needs_no_proof)
{
    rig r = rig_in_bowl(0, XY(0, 0));
    ck_assert_int_eq(drive(&r, XY(0, 0), 2), CW_GUARD_PASSED);
    ck_assert_uint_eq(r.step.work, 0);
    cw_guard_destroy(r.guard);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_spent_work_limit_passes_nothing);
    tcase_add_loop_test(tests, an_arm_leaves_where_each_proof_outlasts_a_tick, 0, 2 * COUNT(jerks));
    tcase_add_loop_test(tests, a_corridor_ends_before_the_margin_and_with_its_world, 0, 2);
    tcase_add_test(tests, a_step_from_within_the_margin_into_a_corridor_is_too_near);
    tcase_add_test(tests, an_arm_that_stands_needs_no_proof);
}
