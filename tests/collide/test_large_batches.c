/* Batches that fill a device, against the oracle; and when CW_BACKEND_AUTO turns to one. */
#include "random_arm.h"
#include "random_scene.h"

#include <stdlib.h>

enum {
    SCENES = 12,
    MOTIONS = 23,
    WIDTH = ARM_LINKS > 7 ? ARM_LINKS : 7,
    /* For the device's traversal of few motions with slots to refill, and for that of many. */
    SOME_ROWS = 3001,
    MANY_ROWS = 100003
};

typedef struct sample {
    double states[MOTIONS][2][WIDTH];
    oracle_bracket truths[MOTIONS];
} sample;

/* Repeats the sample's motions in a batch. The CPU has one traversal for every size, so it gets
 * few. */
static void judge_batch(cw_checker *checker, const sample *s, size_t rows)
{
    rows = test_backend() == CW_BACKEND_CUDA ? rows : 2 * (size_t)MOTIONS;
    double(*states)[2][WIDTH] = malloc(rows * sizeof *states);
    uint8_t *verdicts = malloc(rows);
    ck_assert(states && verdicts);
    for (size_t i = 0; i < rows; i++)
        memcpy(states[i], s->states[i % MOTIONS], sizeof *states);
    cw_batch batch = CW_BATCH_INIT;
    batch.count = rows;
    batch.from = states[0][0];
    batch.to = states[0][1];
    batch.stride = 2 * (size_t)WIDTH;
    batch.verdicts = verdicts;
    ASSERT_OK(cw_check_batch(checker, &batch, &error));

    const cw_checker_info info = info_of(checker);
    size_t wrong = 0;
    for (size_t i = 0; i < rows; i++) {
        const oracle_bracket truth = s->truths[i % MOTIONS];
        wrong += verdicts[i] == CW_VERDICT_FREE ? truth.upper <= info.margin
                                                : verdicts[i] != CW_VERDICT_BLOCKED ||
                                                      truth.lower > info.margin + info.tolerance;
    }
    ck_assert_uint_eq(wrong, 0);
    free(states);
    free(verdicts);
}

/* With the second margin, some motion is only just blocked. */
static void judge_sample(const sample *s, cw_robot *robot, cw_world *world, double scale,
                         double tolerance)
{
    double margins[2] = {tolerance, scale};
    for (int i = 0; i < MOTIONS; i++)
        if (s->truths[i].lower > tolerance)
            margins[1] = fmin(margins[1], s->truths[i].upper);
    for (int i = 0; i < 2; i++) {
        cw_checker *checker = checker_for(robot, world, margins[i], tolerance);
        judge_batch(checker, s, SOME_ROWS);
        judge_batch(checker, s, MANY_ROWS);
        cw_checker_destroy(checker);
    }
}

START_TEST(every_row_of_a_rigid_batch_is_right)
{
    random_scene *scene = random_scene_create(_i);
    sample s = {0};
    for (int i = 0; i < MOTIONS; i++) {
        random_scene_motion(scene, s.states[i][0], s.states[i][1]);
        s.truths[i] = random_scene_truth(scene, s.states[i][0], s.states[i][1], 1);
    }
    judge_sample(&s, scene->robot, scene->world, scene->scale, scene->tolerance);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(every_row_of_an_arm_batch_is_right)
{
    random_arm *arm = random_arm_create(_i);
    sample s = {0};
    for (int i = 0; i < MOTIONS; i++) {
        random_arm_motion(arm, s.states[i][0], s.states[i][1]);
        s.truths[i] = random_arm_truth(arm, s.states[i][0], s.states[i][1], 1);
    }
    judge_sample(&s, arm->robot, arm->world, arm->scale, arm->tolerance);
    random_arm_destroy(arm);
}
END_TEST

/* Where a batch of motions through the sheet runs. */
static cw_backend backend_for(cw_checker *checker, size_t count)
{
    static double states[MANY_ROWS + 1][3];
    static uint8_t verdicts[MANY_ROWS];
    for (size_t i = 0; i <= count; i++)
        states[i][0] = i % 2 ? 2 : -2;
    cw_batch batch = CW_BATCH_INIT;
    batch.count = count;
    batch.from = states[0];
    batch.to = states[1];
    batch.verdicts = verdicts;
    ASSERT_OK(cw_check_batch(checker, &batch, &error));
    ck_assert_int_eq(verdicts[count - 1], CW_VERDICT_BLOCKED);
    return info_of(checker).backend;
}

START_TEST(auto_uses_a_device_once_that_pays)
{
    cw_checker *model = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    cw_world *world = cw_checker_world(model);
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.threads = 1;
    cw_checker *checker;
    ASSERT_OK(cw_checker_create(cw_checker_robot(model), world, &def, &checker, &error));

    ck_assert_int_eq(backend_for(checker, SOME_ROWS), CW_BACKEND_CPU);
    int batches = 0;
    while (batches < 10 && backend_for(checker, MANY_ROWS) == CW_BACKEND_CPU)
        batches++;
    ck_assert_int_lt(batches, 10);
    ck_assert_int_eq(backend_for(checker, 200), CW_BACKEND_CUDA);
    ck_assert_int_eq(backend_for(checker, 4), CW_BACKEND_CPU);

    const double pose[7] = {0.1, 0, 0, 0, 0, 0, 1};
    ASSERT_OK(cw_world_move(world, "obstacle", pose, &error));
    ck_assert_int_eq(backend_for(checker, 200), CW_BACKEND_CPU);
    ck_assert_int_eq(backend_for(checker, SOME_ROWS), CW_BACKEND_CUDA);
    cw_checker_destroy(checker);
    cw_checker_destroy(model);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_row_of_a_rigid_batch_is_right, 0, SCENES);
    tcase_add_loop_test(tests, every_row_of_an_arm_batch_is_right, 0, SCENES);
    if (test_backend() == CW_BACKEND_CUDA)
        tcase_add_test(tests, auto_uses_a_device_once_that_pays);
}
