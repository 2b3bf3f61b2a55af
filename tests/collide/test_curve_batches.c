/* Batches of trajectories, from the host's memory and a device's, against single checks. */
#include "random_curves.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    SEGMENTS = CURVE_POINTS - 1,
    DISTINCT = 7
};

/* Trajectories that share their form and times. From number DISTINCT on, they repeat. */
typedef struct rollouts {
    test_trajectory shared;
    cw_trajectory_def def;
    size_t count, numbers; /* of each, in one array */
    double *arrays[3];
    uint8_t *verdicts;
    cw_result *results;
} rollouts;

static rollouts *rollouts_create(const curve_scene *scene, int form, size_t count)
{
    rollouts *r = calloc(1, sizeof *r);
    ck_assert_ptr_nonnull(r);
    random_trajectory(scene, form, CURVE_POINTS, &r->shared);
    r->def = r->shared.def;
    r->count = count;
    r->numbers = (1 + (size_t)SEGMENTS * r->def.degree) * scene->dof;
    r->arrays[0] = calloc(3 * count * r->numbers, sizeof(double));
    r->verdicts = calloc(count, SEGMENTS);
    r->results = calloc(count * SEGMENTS, sizeof *r->results);
    ck_assert(r->arrays[0] && r->verdicts && r->results);
    r->def.positions = r->arrays[0];
    r->arrays[1] = r->arrays[0] + count * r->numbers;
    r->arrays[2] = r->arrays[1] + count * r->numbers;
    r->def.velocities = r->def.velocities ? r->arrays[1] : NULL;
    r->def.accelerations = r->def.accelerations ? r->arrays[2] : NULL;
    for (size_t n = 0; n < DISTINCT; n++) {
        test_trajectory t;
        random_trajectory(scene, form, CURVE_POINTS, &t);
        const double pace = (t.times[1] - t.times[0]) / (r->def.times[1] - r->def.times[0]);
        for (size_t copy = n; copy < count; copy += DISTINCT)
            for (size_t i = 0; i < r->numbers; i++) {
                r->arrays[0][copy * r->numbers + i] = t.positions[i];
                r->arrays[1][copy * r->numbers + i] = t.velocities[i] * pace;
                r->arrays[2][copy * r->numbers + i] = t.accelerations[i] * pace * pace;
            }
    }
    return r;
}

static void rollouts_destroy(rollouts *r)
{
    free(r->arrays[0]);
    free(r->verdicts);
    free(r->results);
    free(r);
}

static cw_trajectory_def rollout_def(const rollouts *r, size_t n)
{
    cw_trajectory_def def = r->def;
    def.positions += n * r->numbers;
    def.velocities = def.velocities ? def.velocities + n * r->numbers : NULL;
    def.accelerations = def.accelerations ? def.accelerations + n * r->numbers : NULL;
    return def;
}

static void check_rollouts(cw_memory memory, cw_checker *checker, rollouts *r)
{
    memset(r->verdicts, 0xff, r->count * SEGMENTS);
    check_trajectories_in(memory, checker, &r->def, r->count, r->verdicts, r->results);
}

/* A checker whose margin is about the first trajectory's clearance, for a mix of verdicts. */
static cw_checker *telling_checker(const curve_scene *scene, const rollouts *r)
{
    const double clearance = segment_truth(scene, &r->def, 0).lower;
    return checker_for(scene->robot, scene->world, fmin(0.9 * clearance, scene->scale),
                       scene->tolerance);
}

static void assert_agrees_with_single_checks(const curve_scene *scene, cw_checker *checker,
                                             rollouts *r)
{
    uint8_t single[DISTINCT * SEGMENTS];
    for (size_t n = 0; n < DISTINCT; n++) {
        const cw_trajectory_def def = rollout_def(r, n);
        trajectory_result(checker, &def, single + n * SEGMENTS);
    }
    for (int memory = CW_MEMORY_HOST; memory <= (int)test_memory(); memory++) {
        check_rollouts((cw_memory)memory, checker, r);
        size_t wrong = 0;
        for (size_t i = 0; i < r->count * SEGMENTS; i++)
            wrong += r->verdicts[i] != single[i % sizeof single] ||
                     r->results[i].verdict != r->verdicts[i] ||
                     r->results[i].segment != i % SEGMENTS;
        ck_assert_uint_eq(wrong, 0);
        for (size_t i = (r->count - DISTINCT) * SEGMENTS; i < r->count * SEGMENTS; i++) {
            const cw_trajectory_def def = rollout_def(r, i / SEGMENTS);
            if (r->verdicts[i] != CW_VERDICT_FREE)
                assert_curve_witness_is_real(scene, checker, &def, &r->results[i]);
        }
    }
}

START_TEST(a_batch_agrees_with_single_checks)
{
    curve_scene scene = curve_scene_create(_i);
    rollouts *r = rollouts_create(&scene, _i / 2 % FORMS, 3 * DISTINCT);
    cw_checker *checker = telling_checker(&scene, r);
    assert_agrees_with_single_checks(&scene, checker, r);
    cw_checker_destroy(checker);
    rollouts_destroy(r);
    curve_scene_destroy(&scene);
}
END_TEST

/* A device takes this in several launches, which begin in the middle of a trajectory. */
START_TEST(so_does_one_of_over_a_million_segments)
{
    curve_scene scene = curve_scene_create(_i);
    rollouts *r = rollouts_create(&scene, _i ? 4 : FORM_QUINTIC, 360000);
    cw_checker *checker = telling_checker(&scene, r);
    assert_agrees_with_single_checks(&scene, checker, r);
    cw_checker_destroy(checker);
    rollouts_destroy(r);
    curve_scene_destroy(&scene);
}
END_TEST

/* `spoilt` has a bit for each segment of the batch that must be refused. */
static void assert_only_these_are_refused(cw_checker *checker, rollouts *r, const uint8_t *before,
                                          uint32_t spoilt)
{
    for (int memory = CW_MEMORY_HOST; memory <= (int)test_memory(); memory++) {
        check_rollouts((cw_memory)memory, checker, r);
        for (size_t i = 0; i < r->count * SEGMENTS; i++) {
            const bool refused = spoilt >> i & 1;
            ck_assert_int_eq(r->verdicts[i], refused ? CW_VERDICT_UNDECIDED : before[i]);
            ck_assert_int_eq(r->results[i].reason == CW_REASON_BAD_STATE, refused);
        }
    }
}

START_TEST(a_bad_number_fails_only_its_own_segments)
{
    static const double bad[] = {NAN, INFINITY, -1e300};
    curve_scene scene = curve_scene_create(_i);
    rollouts *r = rollouts_create(&scene, 1 + _i / 2, DISTINCT);
    cw_checker *checker = telling_checker(&scene, r);
    uint8_t before[DISTINCT * SEGMENTS];
    check_rollouts(CW_MEMORY_HOST, checker, r);
    memcpy(before, r->verdicts, sizeof before);
    const size_t arrays = 1 + (r->def.velocities != NULL) + (r->def.accelerations != NULL);
    const size_t degree = r->def.degree;
    for (int trial = 0; trial < 12; trial++) {
        const size_t n = random_bits(scene.seed) % DISTINCT,
                     at = random_bits(scene.seed) % r->numbers;
        const size_t row = at / scene.dof;
        uint32_t spoilt = 0;
        for (size_t s = 0; s < SEGMENTS; s++)
            spoilt |= (uint32_t)(row >= s * degree && row <= (s + 1) * degree)
                      << (n * SEGMENTS + s);
        /* A rigid body's attitude is not read between the points. */
        if (row % degree != 0 && at % scene.dof >= scene.curved)
            spoilt = 0;
        double *number = &r->arrays[random_bits(scene.seed) % arrays][n * r->numbers + at];
        const double kept = *number;
        *number = bad[trial % COUNT(bad)];
        assert_only_these_are_refused(checker, r, before, spoilt);
        *number = kept;
    }
    const double times[] = {NAN, r->def.times[SEGMENTS - 1], -1, 1e16, INFINITY};
    for (int i = 0; i < COUNT(times); i++) {
        r->shared.times[SEGMENTS] = times[i];
        assert_only_these_are_refused(checker, r, before, 04444444);
    }
    cw_checker_destroy(checker);
    rollouts_destroy(r);
    curve_scene_destroy(&scene);
}
END_TEST

START_TEST(a_bad_segment_makes_no_step_in_the_next)
{
    curve_scene scene = curve_scene_create(0);
    double limits[ARM_LINKS];
    for (size_t i = 0; i < scene.dof; i++)
        limits[i] = 1;
    cw_robot *limited;
    ASSERT_OK(cw_robot_with_limits(scene.robot, limits, limits, limits, &limited, &error));
    cw_checker *checker = checker_for(limited, scene.world, 0, scene.tolerance);
    test_trajectory t;
    trajectory_begin(&t, scene.seed, _i ? FORM_CUBIC : 1, 3);
    t.positions[0] = NAN;
    uint8_t verdicts[2];
    cw_result results[2];
    check_trajectories_in(test_memory(), checker, &t.def, 1, verdicts, results);
    ck_assert_int_eq(results[0].reason, CW_REASON_BAD_STATE);
    ck_assert_int_lt(results[1].reason, CW_REASON_WORK_LIMIT);
    cw_checker_destroy(checker);
    cw_robot_release(limited);
    curve_scene_destroy(&scene);
}
END_TEST

START_TEST(a_batch_that_fails_leaves_nothing_free)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    const double times[2] = {0, 1}, positions[2][3] = {{3}, {4}};
    cw_trajectory_def def = {sizeof def, 2, times, positions[0], NULL, NULL, NULL, 0};
    uint8_t verdict;
    cw_trajectory_batch batch = {sizeof batch, 1, &def, &verdict, NULL, CW_MEMORY_HOST, NULL};
    ASSERT_OK(cw_check_trajectories(checker, &batch, &error));
    ck_assert_int_eq(verdict, CW_VERDICT_FREE);
    def.degree = CW_MAX_DEGREE + 1;
    ASSERT_FAILS(cw_check_trajectories(checker, &batch, &error), CW_ERROR_ARGUMENT, "degree");
    ck_assert_int_eq(verdict, CW_VERDICT_UNDECIDED);
    def.degree = 0;
    ASSERT_FAILS(cw_check_trajectories(NULL, &batch, &error), CW_ERROR_ARGUMENT, "checker");
    batch.count = 0;
    ASSERT_OK(cw_check_trajectories(checker, &batch, &error));
    batch.count = SIZE_MAX / 2 + 1;
    def.point_count = 3;
    ASSERT_FAILS(cw_check_trajectories(checker, &batch, &error), CW_ERROR_LIMIT, "segments");
    batch.def = NULL;
    ASSERT_FAILS(cw_check_trajectories(checker, &batch, &error), CW_ERROR_ARGUMENT, "NULL");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_batch_agrees_with_single_checks, 0, 4 * FORMS);
    tcase_add_loop_test(tests, a_bad_number_fails_only_its_own_segments, 0, 2 * (FORMS - 1));
    tcase_add_loop_test(tests, a_bad_segment_makes_no_step_in_the_next, 0, 2);
    tcase_add_test(tests, a_batch_that_fails_leaves_nothing_free);
    if (test_backend() == CW_BACKEND_CUDA)
        tcase_add_loop_test(tests, so_does_one_of_over_a_million_segments, 0, 2);
}
