/* A guard on the gantry, whose tool touches the block where |x| and |y| are both at most 0.3. */
#include "guard/guard.h"
#include "guess/gantry.h"
#include "support/failing_heap.h"

#include <clearway/guard.h>

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#define PERIOD 0.001
#define MARGIN 0.05

/* None, a ramp of two ticks, and one of a hundred. */
static const double jerks[] = {0, 2500, 50};

typedef struct rig {
    cw_world *world;
    cw_guard *guard;
    cw_guard_step step;
    double at[2];
} rig;

static void limit(gantry *g, double jerk, double tracking)
{
    for (int i = 0; i < 2; i++) {
        g->links[i].max_velocity = 1;
        g->links[i].max_acceleration = 5;
        g->links[i].max_jerk = jerk;
        g->links[i].tracking = tracking;
    }
}

static cw_checker *limited_checker(double jerk, double tracking)
{
    gantry *g = gantry_and_block();
    limit(g, jerk, tracking);
    return gantry_checker(g, NULL, MARGIN);
}

/* Takes over the checker. */
static rig rig_with(cw_checker *checker, cw_guard_def def, const double *start)
{
    rig r = {cw_checker_world(checker), NULL, CW_GUARD_STEP_INIT, {start[0], start[1]}};
    def.period = def.period > 0 ? def.period : PERIOD;
    ck_assert_int_eq(cw_guard_create(checker, &def, start, &r.guard, NULL), CW_OK);
    cw_checker_destroy(checker);
    return r;
}

static rig rig_at(const double *start, double jerk)
{
    return rig_with(limited_checker(jerk, 0), (cw_guard_def)CW_GUARD_DEF_INIT, start);
}

static cw_guard_action drive(rig *r, const double *command, int ticks)
{
    for (int i = 0; i < ticks; i++)
        if (cw_guard_tick(r->guard, r->at, command, r->at, &r->step, NULL) != CW_OK)
            ck_abort();
    return r->step.action;
}

static void harmless(int tick, double *command)
{
    const double swing = pow(sin(tick * PERIOD), 4);
    command[0] = -0.8 + 0.3 * swing;
    command[1] = 0.5 * swing;
}

START_TEST(a_harmless_motion_passes_unchanged)
{
    rig r = rig_at(XY(-0.8, 0), jerks[_i]);
    for (int tick = 1; tick < 4000; tick++) {
        double command[2];
        harmless(tick, command);
        if (drive(&r, command, 1) != CW_GUARD_PASSED || r.at[0] != command[0] ||
            r.at[1] != command[1] || r.step.obstruction.verdict != CW_VERDICT_FREE)
            ck_abort_msg("tick %d", tick);
    }
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(it_catches_up_with_a_moving_command)
{
    rig r = rig_at(XY(-0.9, -0.4), jerks[_i]);
    for (int tick = 500; tick < 6000; tick++) {
        double command[2];
        harmless(tick, command);
        if (drive(&r, command, 1) != CW_GUARD_PASSED && tick > 4000)
            ck_abort_msg("tick %d", tick);
    }
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(a_far_command_is_reached_in_a_line_without_overshoot)
{
    rig r = rig_at(XY(-0.9, -0.5), jerks[_i]);
    ck_assert_int_eq(drive(&r, XY(-0.5, 0.7), 1), CW_GUARD_LIMITED);
    for (int tick = 0; tick < 3500; tick++) {
        drive(&r, XY(-0.5, 0.7), 1);
        if (r.at[1] > 0.7 + 1e-5 || fabs(3 * (r.at[0] + 0.9) - (r.at[1] + 0.5)) > 1e-5 ||
            (tick > 2000 && r.at[1] < 0.699))
            ck_abort_msg("tick %d: %g %g", tick, r.at[0], r.at[1]);
    }
    ck_assert(r.step.action == CW_GUARD_PASSED && r.step.at_rest && r.at[1] == 0.7);
    cw_guard_destroy(r.guard);
}
END_TEST

/* It must brake just as it comes to full speed. */
START_TEST(a_fast_arm_with_little_jerk_does_not_overshoot)
{
    gantry *g = gantry_and_block();
    for (int i = 0; i < 2; i++) {
        g->links[i].max_velocity = 3.14;
        g->links[i].max_acceleration = 8;
        g->links[i].max_jerk = 80;
    }
    rig r = rig_with(gantry_checker(g, NULL, 0), (cw_guard_def)CW_GUARD_DEF_INIT, XY(-0.9, -0.99));
    double most = -1;
    for (int tick = 0; tick < 2500; tick++) {
        drive(&r, XY(-0.9, 0.7), 1);
        most = fmax(most, r.at[1]);
    }
    ck_assert_double_eq_tol(most, 0.7, 1e-4);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(it_stops_just_short_of_the_margin_and_can_leave)
{
    rig r = rig_at(XY(-0.9, 0), jerks[_i]);
    for (int tick = 0; tick < 3000; tick++)
        if (drive(&r, XY(0.9, 0), 1) == CW_GUARD_UNPROVED || r.at[0] >= -0.3 - MARGIN)
            ck_abort_msg("tick %d", tick);
    ck_assert_double_gt(r.at[0], -0.3 - MARGIN - 2e-3);
    ck_assert(r.step.action <= CW_GUARD_SLOWED && !r.step.too_near);
    ck_assert_str_eq(r.step.object, "obstacle");
    ck_assert_int_eq(drive(&r, XY(-0.9, 0), 3500), CW_GUARD_PASSED);
    cw_guard_destroy(r.guard);
}
END_TEST

/* A first step from rest is 0.05. */
START_TEST(with_a_long_period_it_still_comes_up_to_the_margin)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = 0.1;
    rig r = rig_with(limited_checker(0, 0), def, XY(-0.37, 0));
    drive(&r, XY(0.9, 0), 20);
    ck_assert(r.at[0] < -0.3 - MARGIN && r.at[0] > -0.3 - MARGIN - 2e-3 && r.step.at_rest);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_that_is_too_near_backs_away_and_cannot_creep_closer)
{
    rig r = rig_at(XY(-0.31, 0), jerks[_i]);
    for (int tick = 0; tick < 2000; tick++) {
        ck_assert_int_eq(cw_world_move(r.world, "obstacle", NULL, NULL), CW_OK);
        drive(&r, XY(0, 0), 1);
    }
    ck_assert(r.step.too_near && r.step.action != CW_GUARD_UNPROVED);
    ck_assert_double_lt(r.at[0], -0.309);

    drive(&r, XY(-0.33, 0), 2000);
    drive(&r, XY(0, 0), 1000);
    ck_assert_double_eq_tol(r.at[0], -0.33, 1e-3);

    drive(&r, XY(-0.6, 0), 1500);
    drive(&r, XY(0, 0), 2000);
    ck_assert(!r.step.too_near && r.at[0] < -0.3 - MARGIN);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The block is seen a millimetre nearer and farther by turns, as by a camera. */
START_TEST(noise_in_a_pose_lets_the_arm_come_no_nearer)
{
    const double start = _i % 2 ? -0.32 : -0.4;
    rig r = rig_at(XY(start, 0), jerks[_i / 2]);
    for (int frame = 0; frame < 100; frame++) {
        const double noise = frame % 2 ? -0.001 : 0.001;
        ck_assert_int_eq(cw_world_move(r.world, "obstacle", AT(noise, 0, 0), NULL), CW_OK);
        drive(&r, XY(0, 0), 60);
    }
    ck_assert_double_lt(r.at[0], fmax(start, -0.3 - MARGIN) + 0.001);
    ck_assert_int_eq(drive(&r, XY(-0.9, 0.3), 3500), CW_GUARD_PASSED);
    ck_assert(!r.step.too_near);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The line passes the block's corner half a tolerance outside the margin, and has room beyond. */
START_TEST(taps_past_a_corner_do_not_lower_the_margin)
{
    cw_checker *plain = limited_checker(0, 0);
    const double middle = -0.3 - (MARGIN + 5e-4) / sqrt(2);
    rig r = rig_with(checker_for(cw_checker_robot(plain), cw_checker_world(plain), MARGIN, 1e-3),
                     (cw_guard_def)CW_GUARD_DEF_INIT, XY(middle - 0.011, middle + 0.011));
    for (int tap = 0; tap < 100; tap++) {
        drive(&r, XY(middle + 0.1, middle - 0.1), 8);
        drive(&r, NULL, 12);
        ck_assert(!r.step.too_near);
    }
    cw_guard_destroy(r.guard);
    cw_checker_destroy(plain);
}
END_TEST

START_TEST(an_arm_that_an_object_has_come_near_may_only_leave)
{
    rig r = rig_at(XY(-0.4, 0), jerks[_i]);
    drive(&r, NULL, 1);
    ck_assert_int_eq(cw_world_move(r.world, "obstacle", AT(-0.09, 0, 0), NULL), CW_OK);
    ck_assert_int_eq(drive(&r, XY(-0.39, 0.2), 200), CW_GUARD_STOPPED);
    ck_assert(r.step.too_near && r.at[0] == -0.4);
    ck_assert_str_eq(r.step.object, "obstacle");
    for (int tick = 0; tick < 3000; tick++) {
        const bool was_within = r.at[0] >= -0.39 - MARGIN && r.at[1] < 0.3;
        if (drive(&r, XY(-0.5, 0.3), 1) < CW_GUARD_LIMITED || (was_within && !r.step.too_near))
            ck_abort_msg("tick %d", tick);
    }
    ck_assert(!r.step.too_near);
    cw_guard_destroy(r.guard);
}
END_TEST

/* The tool stands on the block, and the offset is only three tolerances. */
START_TEST(a_resting_link_can_slide)
{
    cw_checker *plain = limited_checker(0, 0), *checker;
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.tolerance = CW_REST_OFFSET / 3;
    cw_robot *robot;
    ASSERT_OK(cw_robot_rest(cw_checker_robot(plain), "tool", "obstacle", NULL, &robot, &error));
    ASSERT_OK(cw_world_move(cw_checker_world(plain), "obstacle", AT(0, 0, -0.3), &error));
    ASSERT_OK(cw_checker_create(robot, cw_checker_world(plain), &def, &checker, &error));
    rig r = rig_with(checker, (cw_guard_def)CW_GUARD_DEF_INIT, XY(0, 0));
    ck_assert_int_eq(drive(&r, XY(0.1, 0), 1000), CW_GUARD_PASSED);
    cw_guard_destroy(r.guard);
    cw_robot_release(robot);
    cw_checker_destroy(plain);
}
END_TEST

typedef struct camera {
    rig *rig;
    atomic_bool has_refreshed, done;
} camera;

/* Puts the block on the tool, and then refreshes without a pause. */
static void *watch(void *context)
{
    camera *c = context;
    while (!atomic_load(&c->done) &&
           cw_world_move(c->rig->world, "obstacle", AT(-0.9, 0, 0), NULL) == CW_OK &&
           cw_guard_refresh(c->rig->guard, NULL) == CW_OK)
        atomic_store(&c->has_refreshed, true);
    atomic_store(&c->has_refreshed, true);
    return NULL;
}

START_TEST(a_tick_sees_the_last_refresh_while_the_next_is_under_way)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.manual_refresh = true;
    rig r = rig_with(limited_checker(0, 0), def, XY(-0.9, 0));
    camera c = {.rig = &r};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, watch, &c), 0);
    while (!atomic_load(&c.has_refreshed))
        sched_yield();
    int proved = 0;
    for (int tick = 0; tick < 200; tick++)
        proved += drive(&r, XY(-0.9, 0), 1) != CW_GUARD_UNPROVED;
    atomic_store(&c.done, true);
    pthread_join(thread, NULL);
    ck_assert_int_eq(proved, 0);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_can_leave_from_any_distance_near_the_margin)
{
    for (int place = -5; place < 30; place++) {
        rig r = rig_at(XY(-0.3 - MARGIN - 7e-5 * place, 0), jerks[_i]);
        drive(&r, XY(-0.9, 0.3), 300);
        ck_assert_msg(r.at[0] < -0.4, "place %d", place);
        cw_guard_destroy(r.guard);
    }
}
END_TEST

START_TEST(an_arm_that_has_pressed_on_can_slide_along)
{
    rig r = rig_at(XY(-0.4, 0), jerks[_i]);
    drive(&r, XY(0, 0), 2000);
    drive(&r, NULL, 100);
    drive(&r, XY(r.at[0], 0.2), 1000);
    ck_assert_double_gt(r.at[1], 0.19);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_in_contact_is_held)
{
    rig r = rig_at(XY(-0.29, 0), 0);
    ck_assert_int_eq(drive(&r, XY(-0.9, 0), 100), CW_GUARD_UNPROVED);
    ck_assert(r.at[0] == -0.29 && r.step.obstruction.verdict == CW_VERDICT_BLOCKED);
    cw_guard_destroy(r.guard);
}
END_TEST

/* At full speed, a stop takes 0.1. */
START_TEST(a_moved_object_is_seen_by_the_next_tick)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.manual_refresh = _i;
    rig r = rig_with(limited_checker(0, 0), def, XY(-0.9, 0.8));
    ck_assert_int_eq(drive(&r, XY(0.9, 0.8), 500), CW_GUARD_LIMITED);
    const double before = r.at[0];
    ck_assert_int_eq(cw_world_move(r.world, "obstacle", AT(before + 0.42, 0.8, 0), NULL), CW_OK);
    if (def.manual_refresh)
        ck_assert_int_eq(drive(&r, XY(0.9, 0.8), 1), CW_GUARD_LIMITED);
    ck_assert_int_eq(cw_guard_refresh(r.guard, NULL), CW_OK);
    ck_assert_int_eq(drive(&r, XY(0.9, 0.8), 1), CW_GUARD_UNPROVED);
    ck_assert_str_eq(r.step.object, "obstacle");
    ck_assert_int_ne(drive(&r, XY(0.9, 0.8), 500), CW_GUARD_UNPROVED);
    ck_assert(r.step.too_near && r.at[0] < before + 0.103);

    ck_assert_int_eq(cw_world_remove(r.world, "obstacle", NULL), CW_OK);
    ck_assert_int_eq(cw_guard_refresh(r.guard, NULL), CW_OK);
    ck_assert_int_eq(drive(&r, XY(0.9, 0.8), 1), CW_GUARD_LIMITED);
    ck_assert(!r.step.too_near);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(ticks_allocate_nothing)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.manual_refresh = _i;
    rig r = rig_with(limited_checker(50, 0), def, XY(-0.32, 0));
    if (def.manual_refresh) {
        ck_assert_int_eq(cw_world_move(r.world, "obstacle", AT(0, 0.1, 0), NULL), CW_OK);
        ck_assert_int_eq(cw_guard_refresh(r.guard, NULL), CW_OK);
    }
    failing_heap_start(0);
    drive(&r, XY(-0.9, 0), 800);
    drive(&r, XY(0.9, 0), 2000);
    const heap_report heap = failing_heap_stop();
    ck_assert(!heap.failed && heap.leaked == 0);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(a_world_that_cannot_be_taken_up_stops_the_arm)
{
    rig r = rig_at(XY(-0.9, 0.8), 0);
    drive(&r, XY(0.9, 0.8), 500);
    const double before = r.at[0];
    ck_assert_int_eq(cw_world_move(r.world, "obstacle", NULL, NULL), CW_OK);
    failing_heap_start(0);
    const cw_status status = cw_guard_tick(r.guard, r.at, XY(0.9, 0.8), r.at, &r.step, NULL);
    failing_heap_stop();
    ck_assert(status == CW_ERROR_MEMORY && r.step.action == CW_GUARD_UNPROVED);
    ck_assert(r.at[0] > before && r.at[0] < before + 0.996 * PERIOD);
    cw_guard_destroy(r.guard);
}
END_TEST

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

/* No joint takes the tool off a floor that is some tolerances outside the margin. */
START_TEST(a_pair_that_stays_just_outside_the_margin_does_not_hold_the_arm)
{
    gantry *g = gantry_begin();
    mesh_add_box(&g->tool, XYZ(0, 0, 0), XYZ(0.1, 0.1, 0.1));
    mesh_add_box(&g->obstacle, XYZ(0, 0, -0.2 - MARGIN - 2.5e-4 * _i), XYZ(2, 2, 0.1));
    limit(g, 0, 0);
    cw_checker *plain = gantry_checker(g, NULL, MARGIN);
    rig r = rig_with(checker_for(cw_checker_robot(plain), cw_checker_world(plain), MARGIN, 1e-3),
                     (cw_guard_def)CW_GUARD_DEF_INIT, XY(0, 0));
    ck_assert_int_eq(drive(&r, XY(0.1, 0.05), 500), CW_GUARD_PASSED);
    ck_assert(_i < 22 || !r.step.too_near);
    cw_guard_destroy(r.guard);
    cw_checker_destroy(plain);
}
END_TEST

START_TEST(resets_at_the_margin_do_not_lower_it)
{
    rig r = rig_at(XY(-0.36, 0), 0);
    for (int reset = 0; reset < 10; reset++) {
        drive(&r, XY(0, 0), 200);
        ck_assert(!r.step.too_near && r.at[0] < -0.3 - MARGIN);
        ck_assert_int_eq(cw_guard_reset(r.guard, r.at, NULL), CW_OK);
    }
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(an_arm_that_strays_is_stopped_until_it_is_back_or_reset)
{
    rig r = rig_with(limited_checker(0, 0.01), (cw_guard_def)CW_GUARD_DEF_INIT, XY(-0.9, 0));
    for (int tick = 0; tick < 500; tick++)
        ck_assert_int_eq(cw_guard_tick(r.guard, XY(-0.9, 0), XY(-0.5, 0), r.at, &r.step, NULL), 0);
    ck_assert(r.step.action == CW_GUARD_UNPROVED && r.step.at_rest && r.at[0] < -0.87);
    ck_assert(r.step.obstruction.reason == CW_REASON_TRACKING && r.step.obstruction.link == 0);
    ck_assert_int_eq(drive(&r, XY(-0.5, 0), 1), CW_GUARD_LIMITED);
    ck_assert_int_eq(cw_guard_reset(r.guard, XY(0.7, 0.7), NULL), CW_OK);
    r.at[0] = r.at[1] = 0.7;
    ck_assert_int_eq(drive(&r, XY(0.7, 0.7), 1), CW_GUARD_PASSED);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(no_command_or_a_bad_one_stops_the_arm)
{
    rig r = rig_at(XY(-0.9, 0.8), 2500);
    drive(&r, XY(0.9, 0.8), 500);
    ck_assert_int_eq(drive(&r, _i ? XY(NAN, 0) : NULL, 100), CW_GUARD_STOPPED);
    ck_assert(!r.step.at_rest);
    drive(&r, _i ? XY(NAN, 0) : NULL, 110);
    ck_assert(r.step.at_rest);
    ck_assert_int_eq(r.step.obstruction.reason, _i ? CW_REASON_BAD_STATE : CW_REASON_NONE);
    cw_guard_destroy(r.guard);
}
END_TEST

START_TEST(a_joint_past_its_limit_comes_back_and_one_at_it_hinders_no_other)
{
    rig r = rig_at(XY(-1.02, -0.9), jerks[_i]);
    for (int tick = 0; tick < 3000; tick++)
        if (drive(&r, XY(-1.5, 0.9), 1) != CW_GUARD_LIMITED || r.at[0] < -1.02)
            ck_abort_msg("tick %d", tick);
    ck_assert_double_eq_tol(r.at[0], -0.9995, 0.0005);
    ck_assert_double_eq_tol(r.at[1], 0.9, 1e-3);
    cw_guard_destroy(r.guard);
}
END_TEST

static void assert_refused(cw_checker *checker, double period, const double *state,
                           const char *word)
{
    cw_guard_def def = CW_GUARD_DEF_INIT;
    def.period = period;
    cw_guard *guard;
    cw_error error;
    ck_assert_int_eq(cw_guard_create(checker, &def, state, &guard, &error), CW_ERROR_ARGUMENT);
    ck_assert_msg(!guard && strstr(error.message, word), "%s", error.message);
    cw_checker_destroy(checker);
}

START_TEST(what_cannot_be_guarded_is_named)
{
    assert_refused(limited_checker(0, 0), 0, XY(0, 0), "period");
    assert_refused(limited_checker(0, 0), PERIOD, NULL, "NULL");
    assert_refused(limited_checker(1e-9, 0), PERIOD, XY(0, 0), "ticks");
    assert_refused(gantry_checker(gantry_and_block(), NULL, 0), PERIOD, XY(0, 0), "acceleration");
    assert_refused(cube_and_sheet(CW_MOTION_PLANAR, 0, 0), PERIOD, XYZ(0, 0, 0), "rigid");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_harmless_motion_passes_unchanged, 0, COUNT(jerks));
    tcase_add_loop_test(tests, it_catches_up_with_a_moving_command, 0, COUNT(jerks));
    tcase_add_loop_test(tests, a_far_command_is_reached_in_a_line_without_overshoot, 0,
                        COUNT(jerks));
    tcase_add_test(tests, a_fast_arm_with_little_jerk_does_not_overshoot);
    tcase_add_loop_test(tests, it_stops_just_short_of_the_margin_and_can_leave, 0, COUNT(jerks));
    tcase_add_test(tests, with_a_long_period_it_still_comes_up_to_the_margin);
    tcase_add_loop_test(tests, an_arm_that_is_too_near_backs_away_and_cannot_creep_closer, 0,
                        COUNT(jerks));
    tcase_add_loop_test(tests, an_arm_can_leave_from_any_distance_near_the_margin, 0, COUNT(jerks));
    tcase_add_loop_test(tests, an_arm_that_has_pressed_on_can_slide_along, 0, COUNT(jerks));
    tcase_add_loop_test(tests, noise_in_a_pose_lets_the_arm_come_no_nearer, 0, 2 * COUNT(jerks));
    tcase_add_test(tests, taps_past_a_corner_do_not_lower_the_margin);
    tcase_add_loop_test(tests, an_arm_that_an_object_has_come_near_may_only_leave, 0, COUNT(jerks));
    tcase_add_test(tests, a_resting_link_can_slide);
    tcase_add_loop_test(tests, a_tick_sees_the_last_refresh_while_the_next_is_under_way, 0, 8);
    tcase_add_test(tests, an_arm_in_contact_is_held);
    tcase_add_loop_test(tests, a_moved_object_is_seen_by_the_next_tick, 0, 2);
    tcase_add_loop_test(tests, ticks_allocate_nothing, 0, 2);
    tcase_add_test(tests, a_world_that_cannot_be_taken_up_stops_the_arm);
    tcase_add_test(tests, a_spent_work_limit_passes_nothing);
    tcase_add_loop_test(tests, an_arm_leaves_where_each_proof_outlasts_a_tick, 0, 2 * COUNT(jerks));
    tcase_add_loop_test(tests, a_corridor_ends_before_the_margin_and_with_its_world, 0, 2);
    tcase_add_test(tests, a_step_from_within_the_margin_into_a_corridor_is_too_near);
    tcase_add_test(tests, an_arm_that_stands_needs_no_proof);
    tcase_add_loop_test(tests, a_pair_that_stays_just_outside_the_margin_does_not_hold_the_arm, 0,
                        24);
    tcase_add_test(tests, resets_at_the_margin_do_not_lower_it);
    tcase_add_test(tests, an_arm_that_strays_is_stopped_until_it_is_back_or_reset);
    tcase_add_loop_test(tests, no_command_or_a_bad_one_stops_the_arm, 0, 2);
    tcase_add_loop_test(tests, a_joint_past_its_limit_comes_back_and_one_at_it_hinders_no_other, 0,
                        COUNT(jerks));
    tcase_add_test(tests, what_cannot_be_guarded_is_named);
}
