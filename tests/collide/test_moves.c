/* Worlds of many objects that move, come and go, against the same worlds built afresh. */
#include "support/queries.h"
#include "support/random.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    OBJECTS = 200,
    CHECKERS = 11 /* more than a world keeps snapshots for */
};

static const double SPREAD = 10, TOLERANCE = 1e-6;

typedef struct yard {
    uint64_t seed;
    cw_shape *shape;
    cw_robot *robot;
    cw_world *world;
    double poses[OBJECTS][7];
    char names[OBJECTS][8];
} yard;

static void yard_begin(yard *y, uint64_t seed)
{
    static test_mesh plank, cube;
    plank.count = cube.count = 0;
    mesh_add_triangle(&plank, XYZ(3, 0, 0), XYZ(4, 1, 1), XYZ(3, 0.2, 0));
    mesh_add_cube(&cube, XYZ(0, 0, 0), 0.1);
    y->seed = seed;
    y->shape = shape_of(mesh_def(&plank));
    y->robot = robot_of(mesh_def(&cube), CW_MOTION_SLERP, NULL);
    ASSERT_OK(cw_world_create(&y->world, &error));
    for (int i = 0; i < OBJECTS; i++) {
        (void)snprintf(y->names[i], sizeof *y->names, "%d", i);
        random_pose(&y->seed, SPREAD, y->poses[i]);
        ASSERT_OK(cw_world_add(y->world, y->names[i], y->shape, y->poses[i], &error));
    }
}

static void yard_end(yard *y)
{
    cw_world_release(y->world);
    cw_robot_release(y->robot);
    cw_shape_release(y->shape);
}

/* Mostly a move within the yard; now and then one far out of it, or a removal and an addition. */
static size_t change_one(yard *y)
{
    const size_t i = random_bits(&y->seed) % OBJECTS;
    const uint64_t kind = random_bits(&y->seed) % 200;
    random_pose(&y->seed, kind == 0 ? 30 * SPREAD : SPREAD, y->poses[i]);
    if (kind == 1) {
        ASSERT_OK(cw_world_remove(y->world, y->names[i], &error));
        ASSERT_OK(cw_world_add(y->world, y->names[i], y->shape, y->poses[i], &error));
    } else {
        ASSERT_OK(cw_world_move(y->world, y->names[i], y->poses[i], &error));
    }
    return i;
}

/* Where an object's corner (3, 0, 0) is. */
static void at_corner(const double *pose, double *state)
{
    const double x = pose[3], y = pose[4], z = pose[5], w = pose[6];
    memcpy(state,
           AT(pose[0] + 3 - 6 * (y * y + z * z), pose[1] + 6 * (x * y + z * w),
              pose[2] + 6 * (x * z - y * w)),
           7 * sizeof *state);
}

static void assert_as_afresh(yard *y, cw_checker *checker)
{
    cw_world *copy;
    ASSERT_OK(cw_world_copy(y->world, &copy, &error));
    cw_checker *fresh = checker_for(y->robot, copy, 0, TOLERANCE);
    for (int i = 0; i < OBJECTS; i++) {
        double state[7];
        at_corner(y->poses[i], state);
        ASSERT_BLOCKED(checker, state, NULL);
        if (i % 10)
            continue;
        random_pose(&y->seed, SPREAD, state);
        ck_assert_double_eq_tol(clearance_of(checker, state, NULL, 5),
                                clearance_of(fresh, state, NULL, 5), 2 * TOLERANCE);
    }
    cw_checker_destroy(fresh);
    cw_world_release(copy);
}

START_TEST(checkers_that_lag_by_any_number_of_moves_catch_up)
{
    static yard y;
    yard_begin(&y, (uint64_t)_i);
    const size_t count = _i ? CHECKERS : 1;
    cw_checker *checkers[CHECKERS];
    for (size_t i = 0; i < count; i++)
        checkers[i] = checker_for(y.robot, y.world, 0, TOLERANCE);
    for (int round = 0; round < 600; round++) {
        double state[7];
        for (int i = round % 100 == 50 ? round : round % 3; i >= 0; i--)
            at_corner(y.poses[change_one(&y)], state);
        cw_checker *checker = checkers[random_bits(&y.seed) % count];
        const uint64_t version = info_of(checker).world_version;
        ASSERT_BLOCKED(checker, state, NULL);
        ck_assert_uint_gt(info_of(checker).world_version, version);
        if (round % 25 == 0)
            assert_as_afresh(&y, checker);
    }
    for (size_t i = 0; i < count; i++)
        cw_checker_destroy(checkers[i]);
    yard_end(&y);
}
END_TEST

START_TEST(all_that_share_a_world_notice_each_move)
{
    static yard y;
    yard_begin(&y, 6);
    cw_checker *first = checker_for(y.robot, y.world, 0, TOLERANCE);
    cw_checker *second = checker_for(y.robot, y.world, 0, TOLERANCE);
    cw_certificates *set;
    ASSERT_OK(cw_certificates_create(first, &set, &error));
    for (int i = 0; i < 20; i++) {
        const double *state = AT(3, 0, 0.5 * i);
        uint32_t region;
        cw_verdict verdict;
        ASSERT_OK(cw_certificates_grow(set, state, 0, &region, &error));
        const uint64_t version = info_of(second).world_version;
        for (int k = 0; k <= i % 4; k++) {
            ASSERT_OK(cw_world_move(y.world, "0", AT(0, 0, 0.5 * i), &error));
            ASSERT_BLOCKED(first, state, NULL);
        }
        ASSERT_BLOCKED(second, state, NULL);
        ck_assert_uint_gt(info_of(second).world_version, version);
        ASSERT_OK(cw_certificates_test(set, region, region, state, NULL, &verdict, &error));
        ck_assert_int_ne(verdict, CW_VERDICT_FREE);
    }
    cw_certificates_destroy(set);
    cw_checker_destroy(first);
    cw_checker_destroy(second);
    yard_end(&y);
}
END_TEST

START_TEST(a_trip_far_away_costs_no_precision_afterwards)
{
    static yard y;
    yard_begin(&y, 7);
    cw_checker *checker = checker_for(y.robot, y.world, 0, 0);
    const double tolerance = info_of(checker).tolerance;
    for (int back = 0; back < 2; back++) {
        ASSERT_OK(cw_world_move(y.world, "0", back ? y.poses[0] : AT(1e11, 0, 0), &error));
        (void)result_of(checker, AT(0, 0, 0), NULL);
        ck_assert_int_eq(info_of(checker).tolerance == tolerance, back);
    }
    cw_checker_destroy(checker);
    yard_end(&y);
}
END_TEST

START_TEST(objects_stay_in_the_order_of_their_names)
{
    static yard y;
    yard_begin(&y, 8);
    for (int i = 0; i < OBJECTS; i += 2)
        ASSERT_OK(cw_world_remove(y.world, y.names[i], &error));
    cw_object_info object = CW_OBJECT_INFO_INIT;
    size_t count = 0;
    for (const char *last = ""; cw_world_get_object(y.world, count, &object); count++) {
        ck_assert_str_lt(last, object.name);
        ck_assert(object.name[strlen(object.name) - 1] % 2 == 1);
        last = object.name;
    }
    ck_assert_uint_eq(count, OBJECTS / 2);
    yard_end(&y);
}
END_TEST

typedef struct watch {
    cw_checker *checker;
    atomic_bool *done;
    int misses;
} watch;

/* The gate is always in one of two places, and the path passes both. */
static void *keep_asking(void *argument)
{
    watch *w = argument;
    double path[3][7];
    for (int i = 0; i < 3; i++)
        memcpy(path[i], AT(3, 0, 10 * (i - 1)), sizeof *path);
    for (int i = 0; i < 3000; i++) {
        cw_result result = CW_RESULT_INIT;
        (void)cw_check_path(w->checker, path[0], 3, NULL, &result, NULL);
        w->misses += result.verdict != CW_VERDICT_BLOCKED;
    }
    *w->done = true;
    return NULL;
}

START_TEST(a_query_sees_one_whole_world_while_an_object_moves)
{
    static yard y;
    yard_begin(&y, 9);
    for (int i = 0; i < OBJECTS; i++)
        ASSERT_OK(
            cw_world_move(y.world, y.names[i], i ? AT(10, i % 9, i % 7) : AT(0, 0, 5), &error));
    atomic_bool done = false;
    watch watches[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        watches[i] = (watch){checker_for(y.robot, y.world, 0, TOLERANCE), &done, 0};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, keep_asking, &watches[i]), 0);
    }
    for (int i = 0; !done; i ^= 1) {
        (void)cw_world_move(y.world, "0", AT(0, 0, i ? 5 : -5), NULL);
        sched_yield();
    }
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(watches[i].misses, 0);
        cw_checker_destroy(watches[i].checker);
    }
    yard_end(&y);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, checkers_that_lag_by_any_number_of_moves_catch_up, 0, 3);
    tcase_add_test(tests, all_that_share_a_world_notice_each_move);
    tcase_add_test(tests, a_trip_far_away_costs_no_precision_afterwards);
    tcase_add_test(tests, objects_stay_in_the_order_of_their_names);
    tcase_add_test(tests, a_query_sees_one_whole_world_while_an_object_moves);
}
