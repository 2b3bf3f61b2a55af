/* A guard in a world that changes. */
#include "guard/rig.h"
#include "support/failing_heap.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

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

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_tick_sees_the_last_refresh_while_the_next_is_under_way, 0, 8);
    tcase_add_loop_test(tests, a_moved_object_is_seen_by_the_next_tick, 0, 2);
    tcase_add_loop_test(tests, ticks_allocate_nothing, 0, 2);
    tcase_add_test(tests, a_world_that_cannot_be_taken_up_stops_the_arm);
}
