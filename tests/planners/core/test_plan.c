/* Planning through the public API. */
#include "planners/crossing.h"

#include "support/meshes.h"

#include <math.h>
#include <string.h>

/* The linker sends the planner's motions through here. The latest free ones are kept. */
enum {
    KEPT = 1 << 16
};
static double proved[KEPT][2][7];
static size_t proved_count;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
cw_status __real_cw_check_motion(cw_checker *checker, const double *from, const double *to,
                                 cw_result *result, cw_error *error);

cw_status __wrap_cw_check_motion(cw_checker *checker, const double *from, const double *to,
                                 cw_result *result, cw_error *error)
{
    const cw_status status = __real_cw_check_motion(checker, from, to, result, error);
    if (result->verdict == CW_VERDICT_FREE) {
        const size_t bytes = cw_robot_dof(cw_checker_robot(checker)) * sizeof(double);
        memcpy(proved[proved_count % KEPT][0], from, bytes);
        memcpy(proved[proved_count++ % KEPT][1], to, bytes);
    }
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)

static bool was_proved(const double *from, const double *to, size_t bytes)
{
    for (size_t i = 0; i < proved_count && i < KEPT; i++)
        if (memcmp(proved[i][0], from, bytes) == 0 && memcmp(proved[i][1], to, bytes) == 0)
            return true;
    return false;
}

START_TEST(paths_are_clear_keep_their_ends_and_get_shorter)
{
    const cw_motion motion = (cw_motion)_i;
    const double margin = 0.02;
    cw_checker *checker = rod_and_wall(motion, 0.5, margin, 1);
    const size_t dof = cw_robot_dof(cw_checker_robot(checker));
    cw_plan_request request = crossing(motion);
    double lengths[2] = {0, 0};
    for (int run = 0; run < 40; run++) {
        request.seed = (uint64_t)run / 2;
        request.simplify = run % 2;
        const answer got = expect(CW_PLAN_SOLVED, checker, &request);
        const double *last = got.states + (got.info.state_count - 1) * dof;
        ck_assert_mem_eq(got.states, request.start, dof * sizeof(double));
        ck_assert_mem_eq(last, request.goal, dof * sizeof(double));
        assert_clear(&got, motion, dof, margin);
        for (const double *from = got.states; from < last; from += dof)
            ck_assert(was_proved(from, from + dof, dof * sizeof(double)));
        proved_count = 0;
        lengths[request.simplify] += got.info.length;
        cw_plan_destroy(got.plan);
    }
    ck_assert_double_lt(lengths[1], 0.8 * lengths[0]);
    cw_checker_destroy(checker);
}
END_TEST

/* Allows as many reports as *context says. */
static bool count_down(void *context, const cw_plan_info *progress)
{
    ck_assert_double_ge(progress->plan_seconds, 0);
    return (*(int *)context)-- > 0;
}

static bool same_path(const answer *a, const answer *b)
{
    if (a->info.state_count != b->info.state_count)
        return false;
    size_t unequal = 0;
    for (size_t i = 0; i < 7 * a->info.state_count; i++)
        unequal += a->states[i] != b->states[i];
    return unequal == 0;
}

START_TEST(the_seed_alone_decides_the_path)
{
    cw_checker *one = rod_and_wall(CW_MOTION_SLERP, 0.5, 0, 1);
    cw_checker *many = rod_and_wall(CW_MOTION_SLERP, 0.5, 0, 4);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    const answer first = expect(CW_PLAN_SOLVED, one, &request);
    request.seed++;
    const answer other = expect(CW_PLAN_SOLVED, many, &request);

    int reports = 1000000;
    request.seed--;
    request.time_limit = 1000;
    request.callback = count_down;
    request.context = &reports;
    const answer again = expect(CW_PLAN_SOLVED, many, &request);
    ck_assert(same_path(&first, &again));
    ck_assert(!same_path(&first, &other));
    cw_plan_destroy(first.plan);
    cw_plan_destroy(other.plan);
    cw_plan_destroy(again.plan);
    cw_checker_destroy(one);
    cw_checker_destroy(many);
}
END_TEST

START_TEST(a_free_straight_motion_is_the_path)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0.5, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    const double beside[] = {-1.5, -1, 0, 0, 0, 0, 1};
    request.goal = _i ? request.start : beside;
    request.simplify = false;
    const answer got = expect(CW_PLAN_SOLVED, checker, &request);
    ck_assert_uint_eq(got.info.state_count, 2);
    ck_assert_double_eq_tol(got.info.length, _i ? 0 : 2, 1e-12);
    cw_plan_destroy(got.plan);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(no_step_is_longer_than_the_range)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_PLANAR, 0.5, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_PLANAR);
    const cw_plan_parameter range = {"range", 0.1};
    request.parameters = &range;
    request.parameter_count = 1;
    request.simplify = false;
    const answer got = expect(CW_PLAN_SOLVED, checker, &request);
    for (const double *to = got.states + 3; to < got.states + 3 * got.info.state_count; to += 3)
        ck_assert_double_le(hypot(to[0] - to[-3], to[1] - to[-2]), range.value + 1e-12);
    cw_plan_destroy(got.plan);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_blocked_end_is_named_with_its_witness)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0.5, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    const double in_wall[] = {0, 1, 0, 0, 0, 0, 1};
    *(_i ? &request.goal : &request.start) = in_wall;
    const answer got =
        expect(_i ? CW_PLAN_GOAL_NOT_FREE : CW_PLAN_START_NOT_FREE, checker, &request);
    cw_result result = CW_RESULT_INIT;
    cw_plan_get_obstruction(got.plan, &result);
    ck_assert_int_eq(result.verdict, CW_VERDICT_BLOCKED);
    ck_assert_str_eq(cw_checker_object_name(checker, result.object), "wall");
    cw_plan_destroy(got.plan);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_shut_wall_ends_by_time_or_cancelling_unless_the_volume_is_open)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    request.time_limit = 0.05;
    cw_plan_destroy(expect(CW_PLAN_TIMED_OUT, checker, &request).plan);

    int reports = 2;
    request.time_limit = INFINITY;
    request.callback = count_down;
    request.context = &reports;
    cw_plan_destroy(expect(CW_PLAN_CANCELLED, checker, &request).plan);
    ck_assert_int_eq(reports, -1);

    request.callback = NULL;
    request.volume_lower = request.volume_upper = NULL;
    cw_plan_destroy(expect(CW_PLAN_SOLVED, checker, &request).plan);
    cw_checker_destroy(checker);
}
END_TEST

/* At the first report after the search has left the start, moves the wall onto the start. */
static bool move_wall_onto_start(void *context, const cw_plan_info *progress)
{
    if (progress->nodes > 100)
        ASSERT_OK(cw_world_move(context, "wall", AT(-1.5, 0, 0), &error));
    return true;
}

START_TEST(a_path_that_the_world_has_since_blocked_is_not_returned)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0, 0, 1);
    cw_plan_request request = crossing(CW_MOTION_SLERP);
    request.callback = move_wall_onto_start;
    request.context = cw_checker_world(checker);
    cw_plan_destroy(expect(CW_PLAN_NOT_PROVED, checker, &request).plan);
    cw_checker_destroy(checker);
}
END_TEST

/* Changes one field of a good request, and expects a refusal. */
#define ASSERT_REFUSED(change, status, word)                                                       \
    do {                                                                                           \
        cw_plan_request request = good;                                                            \
        request.change;                                                                            \
        cw_plan *plan = (cw_plan *)checker;                                                        \
        ASSERT_FAILS(cw_plan_create(checker, &request, &plan, &error), status, word);              \
        ck_assert_ptr_null(plan);                                                                  \
    } while (0)

START_TEST(bad_requests_are_refused_with_their_cause)
{
    cw_checker *checker = rod_and_wall(CW_MOTION_SLERP, 0.5, 0, 1);
    const cw_plan_parameter parameters[] = {{"range", 1}, {"range", NAN}, {"speed", 1}, {NULL, 1}};
    const double not_a_state[] = {0, NAN, 0, 0, 0, 0, 1};
    cw_plan_request good = crossing(CW_MOTION_SLERP);
    good.parameters = parameters;
    good.parameter_count = 1;
    ASSERT_REFUSED(struct_size = 8, CW_ERROR_ARGUMENT, "struct_size");
    ASSERT_REFUSED(planner = "magic", CW_ERROR_NOT_FOUND, "magic");
    ASSERT_REFUSED(parameters = NULL, CW_ERROR_ARGUMENT, "parameters");
    ASSERT_REFUSED(parameters += 1, CW_ERROR_ARGUMENT, "range");
    ASSERT_REFUSED(parameters += 2, CW_ERROR_NOT_FOUND, "speed");
    ASSERT_REFUSED(parameters += 3, CW_ERROR_ARGUMENT, "name");
    ASSERT_REFUSED(start = NULL, CW_ERROR_ARGUMENT, "start");
    ASSERT_REFUSED(goal = not_a_state, CW_ERROR_ARGUMENT, "goal");
    ASSERT_REFUSED(volume_upper = NULL, CW_ERROR_ARGUMENT, "volume");
    ASSERT_REFUSED(volume_upper = not_a_state, CW_ERROR_ARGUMENT, "volume's y");
    ASSERT_REFUSED(volume_lower = XYZ(3, 0, 0), CW_ERROR_ARGUMENT, "volume's x");
    ASSERT_REFUSED(time_limit = NAN, CW_ERROR_ARGUMENT, "time limit");
    ASSERT_REFUSED(time_limit = 0, CW_ERROR_ARGUMENT, "time limit");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, paths_are_clear_keep_their_ends_and_get_shorter, CW_MOTION_SLERP,
                        CW_MOTION_PLANAR + 1);
    tcase_add_test(tests, the_seed_alone_decides_the_path);
    tcase_add_loop_test(tests, a_free_straight_motion_is_the_path, 0, 2);
    tcase_add_test(tests, no_step_is_longer_than_the_range);
    tcase_add_loop_test(tests, a_blocked_end_is_named_with_its_witness, 0, 2);
    tcase_add_test(tests, a_shut_wall_ends_by_time_or_cancelling_unless_the_volume_is_open);
    tcase_add_test(tests, a_path_that_the_world_has_since_blocked_is_not_returned);
    tcase_add_test(tests, bad_requests_are_refused_with_their_cause);
}
