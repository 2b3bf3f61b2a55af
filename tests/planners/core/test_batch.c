/* Many queries in one call. */
#include "guess/gantry.h"
#include "support/random.h"

#include <clearway/planner.h>

#include <pthread.h>

enum {
    QUERIES = 24,
    BLOCKED_START = 5,
    BLOCKED_GOAL = 11
};

static double starts[QUERIES * 3], goals[QUERIES * 3];

/* From left to right, past the origin. The numbers of a state after the first two are 0. */
static cw_plan_request crossings(size_t dof, double width)
{
    uint64_t seed = 1;
    memset(starts, 0, sizeof starts);
    memset(goals, 0, sizeof goals);
    for (size_t i = 0; i < QUERIES; i++) {
        starts[i * dof] = -width;
        goals[i * dof] = width;
        starts[i * dof + 1] = random_between(&seed, -0.6, 0.6);
        goals[i * dof + 1] = random_between(&seed, -0.6, 0.6);
    }
    memset(starts + BLOCKED_START * dof, 0, dof * sizeof *starts);
    memset(goals + BLOCKED_GOAL * dof, 0, dof * sizeof *goals);
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = starts;
    request.goal = goals;
    request.time_limit = INFINITY;
    return request;
}

static cw_plan_info plan_info(const cw_plan *plan)
{
    cw_plan_info info = CW_PLAN_INFO_INIT;
    cw_plan_get_info(plan, &info);
    return info;
}

static void assert_outcome(const cw_plan *plan, size_t query, cw_plan_outcome usual)
{
    cw_result witness = CW_RESULT_INIT;
    cw_plan_get_obstruction(plan, &witness);
    const cw_plan_outcome expected = query == BLOCKED_START  ? CW_PLAN_START_NOT_FREE
                                     : query == BLOCKED_GOAL ? CW_PLAN_GOAL_NOT_FREE
                                                             : usual;
    ck_assert_int_eq(plan_info(plan).outcome, expected);
    ck_assert((witness.verdict == CW_VERDICT_BLOCKED) == (expected != usual));
}

static void assert_same(const cw_plan *plan, const cw_plan *other, size_t dof)
{
    const size_t count = plan_info(plan).state_count;
    ck_assert_uint_eq(plan_info(other).state_count, count);
    if (count > 0)
        assert_same_bytes(cw_plan_states(plan), cw_plan_states(other),
                          count * dof * sizeof(double));
}

/* Takes the place of `checker`. */
static cw_checker *with(cw_checker *checker, cw_backend backend, uint32_t threads)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = info_of(checker).margin;
    def.backend = backend;
    def.threads = threads;
    cw_checker *other;
    ASSERT_OK(cw_checker_create(cw_checker_robot(checker), cw_checker_world(checker), &def, &other,
                                &error));
    cw_checker_destroy(checker);
    return other;
}

/* With a wire, guesses are often wrong. */
START_TEST(each_query_gets_its_own_free_plan_every_time)
{
    gantry *g = _i % 2 ? gantry_begin() : gantry_and_block();
    if (_i % 2) {
        mesh_add_segment(&g->tool, XYZ(0, 0, -0.01), XYZ(0, 0, 0.01));
        mesh_add_segment(&g->obstacle, XYZ(0, -0.7, 0), XYZ(0, 0.7, 0));
    }
    const double margin = _i % 2 ? 0 : 0.05;
    cw_checker *checker = gantry_checker(g, NULL, margin);
    cw_plan_request request = crossings(2, 0.7);
    request.simplify = _i < 2;
    cw_plan *plans[QUERIES], *again[QUERIES];
    ASSERT_OK(cw_plan_batch(checker, &request, QUERIES, plans, &error));
    ASSERT_OK(cw_plan_batch(checker, &request, QUERIES, again, &error));
    for (size_t i = 0; i < QUERIES; i++) {
        assert_outcome(plans[i], i, CW_PLAN_SOLVED);
        assert_same(plans[i], again[i], 2);
        const double *states = cw_plan_states(plans[i]);
        const size_t count = plan_info(plans[i]).state_count;
        if (states) {
            assert_same_bytes(states, starts + 2 * i, 2 * sizeof *states);
            assert_same_bytes(states + 2 * (count - 1), goals + 2 * i, 2 * sizeof *states);
            ck_assert_double_gt(gantry_clearance(g, states, count), margin - 1e-7 * (margin > 0));
        }
        cw_plan_destroy(plans[i]);
        cw_plan_destroy(again[i]);
    }
    cw_checker_destroy(checker);
}
END_TEST

/* For an arm and a rigid robot, with two planners, on 1, 2 and 7 threads. */
START_TEST(threads_give_the_plans_of_single_calls)
{
    const bool rigid = _i % 2;
    const size_t dof = rigid ? 3 : 2;
    gantry *g = gantry_and_block();
    cw_checker *checker =
        rigid ? checker_of(mesh_def(&g->tool), CW_MOTION_PLANAR, mesh_def(&g->obstacle), 0.01, 0)
              : gantry_checker(g, NULL, 0.01);
    cw_plan_request request = crossings(dof, 0.7);
    request.planner = _i / 2 % 2 ? "rrt" : NULL;
    request.seed = 7;
    const cw_backend cpu = test_backend() == CW_BACKEND_CUDA ? CW_BACKEND_CPU : test_backend();
    checker = with(checker, _i % 4 ? test_backend() : cpu, (const uint32_t[]){1, 2, 7}[_i / 4]);
    cw_plan *plans[QUERIES], *single;
    ASSERT_OK(cw_plan_batch(checker, &request, QUERIES, plans, &error));
    checker = with(checker, cpu, 1);
    for (size_t i = 0; i < QUERIES; i++, request.start += dof, request.goal += dof) {
        ASSERT_OK(cw_plan_create(checker, &request, &single, &error));
        assert_outcome(plans[i], i, CW_PLAN_SOLVED);
        assert_same(plans[i], single, dof);
        cw_plan_destroy(plans[i]);
        cw_plan_destroy(single);
    }
    cw_checker_destroy(checker);
}
END_TEST

typedef struct watcher {
    pthread_t thread;
    int calls, last;
} watcher;

static bool watch(void *context, const cw_plan_info *progress)
{
    watcher *w = context;
    ck_assert(pthread_equal(pthread_self(), w->thread) && progress->plan_seconds >= 0);
    return ++w->calls < w->last;
}

START_TEST(a_callback_that_refuses_at_once_cancels_all)
{
    cw_checker *checker = with(gantry_checker(gantry_and_block(), NULL, 0), test_backend(), 4);
    watcher w = {pthread_self(), 0, 1};
    cw_plan_request request = crossings(2, 0.7);
    request.callback = watch;
    request.context = &w;
    cw_plan *plans[QUERIES];
    ASSERT_OK(cw_plan_batch(checker, &request, QUERIES, plans, &error));
    ck_assert_int_eq(w.calls, 1);
    for (size_t i = 0; i < QUERIES; i++) {
        assert_outcome(plans[i], i, CW_PLAN_CANCELLED);
        cw_plan_destroy(plans[i]);
    }
    cw_checker_destroy(checker);
}
END_TEST

/* One query has no answer, and seldom falls to the calling thread. */
START_TEST(the_callback_stops_another_threads_query)
{
    gantry *g = gantry_and_block();
    mesh_add_box(&g->obstacle, XYZ(0, 0.82, 0), XYZ(2, 0.01, 1));
    cw_checker *checker = with(gantry_checker(g, NULL, 0), test_backend(), 8);
    watcher w = {pthread_self(), 0, 8};
    cw_plan_request request = crossings(2, 0.7);
    const size_t walled_off = 12 + (size_t)_i;
    goals[2 * walled_off + 1] = 0.99;
    request.callback = watch;
    request.context = &w;
    request.time_limit = 60;
    cw_plan *plans[QUERIES];
    ASSERT_OK(cw_plan_batch(checker, &request, QUERIES, plans, &error));
    ck_assert_int_eq(w.calls, w.last);
    ck_assert_int_eq(plan_info(plans[walled_off]).outcome, CW_PLAN_CANCELLED);
    for (size_t i = 0; i < QUERIES; i++)
        cw_plan_destroy(plans[i]);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_bad_batch_is_refused_by_name)
{
    cw_checker *checker = gantry_checker(gantry_and_block(), NULL, 0);
    const cw_status bad = CW_ERROR_ARGUMENT;
    cw_plan_request request = crossings(2, 0.7);
    cw_plan *plans[QUERIES];
    ASSERT_OK(cw_plan_batch(checker, &request, 0, NULL, &error));
    ASSERT_FAILS(cw_plan_batch(NULL, &request, QUERIES, plans, &error), bad, "checker");
    ASSERT_FAILS(cw_plan_batch(checker, NULL, QUERIES, plans, &error), bad, "NULL");
    ASSERT_FAILS(cw_plan_batch(checker, &request, QUERIES, NULL, &error), bad, "plans");
    ASSERT_FAILS(cw_plan_batch(checker, &request, CW_MAX_BATCH + 1ULL, plans, &error),
                 CW_ERROR_LIMIT, "too many");
    goals[34] = 1.5;
    memset(plans, 0xff, sizeof plans);
    ASSERT_FAILS(cw_plan_batch(checker, &request, QUERIES, plans, &error), bad,
                 "query 17: the goal");
    for (size_t i = 0; i < QUERIES; i++)
        ck_assert_ptr_null(plans[i]);
    starts[6] = NAN;
    ASSERT_FAILS(cw_plan_batch(checker, &request, QUERIES, plans, &error), bad,
                 "query 3: the start");
    request.goal = NULL;
    ASSERT_FAILS(cw_plan_batch(checker, &request, QUERIES, plans, &error), bad, "goals");
    request.planner = "none";
    ASSERT_FAILS(cw_plan_batch(checker, &request, 1, plans, &error), CW_ERROR_NOT_FOUND, "none");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_query_gets_its_own_free_plan_every_time, 0, 4);
    tcase_add_loop_test(tests, threads_give_the_plans_of_single_calls, 0, 12);
    tcase_add_test(tests, a_callback_that_refuses_at_once_cancels_all);
    tcase_add_loop_test(tests, the_callback_stops_another_threads_query, 0, 3);
    tcase_add_test(tests, a_bad_batch_is_refused_by_name);
}
