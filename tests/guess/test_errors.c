/* Bad arguments and failed allocations, for guesses and for the plans that use them. */
#include "gantry.h"

#include "support/failing_heap.h"

#include <clearway/guess.h>
#include <clearway/planner.h>

static const double starts[3][2] = {{-0.7, 0}, {-0.7, 0.1}, {0, -0.7}};
static const double goals[3][2] = {{0.7, 0}, {0.7, 0.1}, {0, 0.7}};

static const cw_guess_request good = {sizeof good, 3, starts[0], goals[0], 1, .shorten = true};

START_TEST(a_bad_request_is_refused_by_name)
{
    static const double spoilt[3][2] = {{0.7, 0}, {0.7, 0.1}, {0, NAN}};
    static const char *const words[] = {"round", "goals", "goals", "clearance", "clearance",
                                        "NULL",  "NULL",  "nan",   "nan",       "struct_size"};
    cw_guess_request bad[COUNT(words)];
    for (int i = 0; i < COUNT(bad); i++)
        bad[i] = good;
    bad[0].round = CW_GUESS_ROUNDS;
    bad[1].goal_count = 0;
    bad[2].goal_count = CW_GUESS_MOST_GOALS + 1;
    bad[3].clearance = -1;
    bad[4].clearance = NAN;
    bad[5].starts = bad[6].goals = NULL;
    bad[7].starts = bad[8].goals = spoilt[0];
    bad[9].struct_size = 0;
    cw_checker *checker = gantry_checker(gantry_and_block(), NULL, 0);
    cw_guessed_path paths[3];
    for (int i = 0; i < COUNT(bad); i++) {
        memset(paths, i < 9 ? 0xff : 0, sizeof paths);
        ASSERT_FAILS(cw_guess_paths(checker, &bad[i], paths, &error), CW_ERROR_ARGUMENT, words[i]);
        ck_assert(!paths[0].states && !paths[2].states);
    }
    bad[0] = good;
    bad[0].count = CW_MAX_BATCH + 1ULL;
    ASSERT_FAILS(cw_guess_paths(checker, bad, paths, &error), CW_ERROR_LIMIT, "too many");
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_missing_argument_is_refused)
{
    cw_checker *checker = gantry_checker(gantry_and_block(), NULL, 0);
    const cw_status bad = CW_ERROR_ARGUMENT;
    cw_guessed_path paths[3];
    double time;
    ASSERT_FAILS(cw_guess_prepare(NULL, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_paths(NULL, &good, paths, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_paths(checker, NULL, paths, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_paths(checker, &good, NULL, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_contact(NULL, starts[0], goals[0], &time, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_contact(checker, NULL, goals[0], &time, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_contact(checker, starts[0], NULL, &time, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_contact(checker, starts[0], goals[0], NULL, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_shorter(NULL, &good, starts[0], 3, paths, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_shorter(checker, NULL, starts[0], 3, paths, &error), bad, "NULL");
    ASSERT_FAILS(cw_guess_shorter(checker, &good, NULL, 3, paths, &error), bad, "two states");
    ASSERT_FAILS(cw_guess_shorter(checker, &good, starts[0], 1, paths, &error), bad, "two states");
    ASSERT_FAILS(cw_guess_shorter(checker, &good, starts[0], 3, NULL, &error), bad, "path");
    cw_guess_free(NULL);
    cw_checker_destroy(checker);
}
END_TEST

/* The shape is new each time, and so are its spheres. */
static cw_status guess_and_plan(gantry *g, cw_world *world, cw_plan **plans, cw_error *error)
{
    const cw_mesh_def mesh = mesh_def(&g->tool);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.backend = CW_BACKEND_CPU;
    def.threads = 1;
    cw_plan_request request = CW_PLAN_REQUEST_INIT;
    request.start = starts[0];
    request.goal = goals[0];
    cw_robot *robot = NULL;
    cw_checker *checker = NULL;
    cw_guessed_path paths[4] = {0};
    cw_status status = cw_shape_create_mesh(&mesh, &g->part.shape, error);
    status = status ? status : cw_robot_create_arm(&g->def, &robot, error);
    status = status ? status : cw_checker_create(robot, world, &def, &checker, error);
    status = status ? status : cw_guess_paths(checker, &good, paths, error);
    status = status ? status : cw_guess_shorter(checker, &good, starts[0], 3, &paths[3], error);
    status = status ? status : cw_plan_batch(checker, &request, 3, plans, error);
    for (int i = 0; i < COUNT(paths); i++)
        cw_guess_free(&paths[i]);
    cw_checker_destroy(checker);
    cw_robot_release(robot);
    cw_shape_release(g->part.shape);
    return status;
}

START_TEST(each_failed_allocation_is_reported_and_leaks_nothing)
{
    gantry *g = gantry_and_block();
    cw_world *world = world_of(mesh_def(&g->obstacle));
    long number = 0;
    for (bool failed = true; failed; number++) {
        cw_error error = {CW_OK, ""};
        cw_plan *plans[3] = {NULL, NULL, NULL};
        cw_world *copy = NULL;
        failing_heap_start(number);
        cw_status status = cw_world_copy(world, &copy, &error);
        status = status ? status : guess_and_plan(g, copy, plans, &error);
        int made = 0;
        for (int i = 0; i < 3; i++) {
            made += plans[i] != NULL;
            cw_plan_destroy(plans[i]);
        }
        cw_world_release(copy);
        const heap_report heap = failing_heap_stop();
        failed = heap.failed;
        ck_assert_int_eq(heap.leaked, 0);
        ck_assert_int_eq(status, failed ? CW_ERROR_MEMORY : CW_OK);
        ck_assert(failed ? error.message[0] != 0 && made == 0 : made == 3);
    }
    ck_assert_int_gt(number, 40);
    cw_world_release(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_bad_request_is_refused_by_name);
    tcase_add_test(tests, a_missing_argument_is_refused);
    tcase_add_test(tests, each_failed_allocation_is_reported_and_leaks_nothing);
}
