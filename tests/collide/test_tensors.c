/* Batches of tensors against the oracle and against single paths, in both kinds of memory. */
#include "random_arm.h"

#include <stdlib.h>

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    ARMS = 12,
    ROWS = 10,
    STEPS = 3
};

/* One block, so that it goes to the device and back in one copy. */
typedef struct block {
    double starts[ROWS][ARM_LINKS];
    float states[ARM_LINKS][STEPS][ROWS];
    float free_until[ROWS];
    int32_t free_steps[ROWS];
    uint8_t verdicts[ROWS];
} block;

static block rows;
static double paths[ROWS][(1 + STEPS) * ARM_LINKS];

/* Row 0 is the last in memory. */
static cw_tensor_batch batch_of(block *b)
{
    static const int64_t strides[] = {-1, ROWS, (int64_t)STEPS * ROWS};
    static const int64_t start_strides[] = {ARM_LINKS, 1};
    cw_tensor_batch batch = CW_TENSOR_BATCH_INIT;
    batch.count = ROWS;
    batch.steps = STEPS;
    batch.states = (cw_tensor){&b->states[0][0][ROWS - 1], CW_FLOAT32, strides};
    batch.starts = (cw_tensor){b->starts, CW_FLOAT64, start_strides};
    batch.verdicts = b->verdicts;
    batch.free_steps = b->free_steps;
    batch.memory = b == &rows ? CW_MEMORY_HOST : CW_MEMORY_DEVICE;
    return batch;
}

static void run(cw_checker *checker, block *b, bool prefixes)
{
    cw_tensor_batch batch = batch_of(b);
    batch.free_until = prefixes ? b->free_until : NULL;
    ASSERT_OK(cw_check_tensors(checker, &batch, &error));
    ASSERT_OK(cw_checker_wait(checker, &error));
    ck_assert(!cw_checker_is_busy(checker));
}

static void run_in(cw_memory memory, cw_checker *checker, bool prefixes)
{
    memset(rows.verdicts, 0xff, sizeof rows.verdicts);
    if (memory == CW_MEMORY_HOST) {
        run(checker, &rows, prefixes);
        return;
    }
#ifdef CW_WITH_CUDA
    block *device;
    ck_assert_int_eq(cudaMalloc((void **)&device, sizeof rows), cudaSuccess);
    ck_assert_int_eq(cudaMemcpy(device, &rows, sizeof rows, cudaMemcpyHostToDevice), cudaSuccess);
    run(checker, device, prefixes);
    ck_assert_int_eq(cudaMemcpy(&rows, device, sizeof rows, cudaMemcpyDeviceToHost), cudaSuccess);
    ck_assert_int_eq(cudaFree(device), cudaSuccess);
#endif
}

/* Even rows take short steps along one motion, and odd ones jump about. */
static void draw_rows(random_arm *arm, size_t dof)
{
    for (int row = 0; row < ROWS; row++) {
        double to[ARM_LINKS], unused[ARM_LINKS];
        random_arm_motion(arm, rows.starts[row], to);
        memcpy(paths[row], rows.starts[row], dof * sizeof(double));
        for (size_t step = 0; step < STEPS; step++) {
            const double share = row % 2 ? 1 : (double)(step + 1) / STEPS;
            for (size_t i = 0; i < dof; i++) {
                const float value = (float)(paths[row][i] + share * (to[i] - paths[row][i]));
                paths[row][(step + 1) * dof + i] = rows.states[i][step][ROWS - 1 - row] = value;
            }
            if (row % 2)
                random_arm_motion(arm, to, unused);
        }
    }
}

static void judge_row(const random_arm *arm, cw_checker *checker, int row, bool prefixes)
{
    const size_t dof = cw_robot_dof(arm->robot);
    uint8_t verdicts[STEPS];
    cw_result result = CW_RESULT_INIT;
    ASSERT_OK(cw_check_path(checker, paths[row], 1 + STEPS, verdicts, &result, &error));
    int free_steps = 0;
    while (free_steps < STEPS && verdicts[free_steps] == CW_VERDICT_FREE)
        free_steps++;
    ck_assert_int_eq(rows.verdicts[row], result.verdict);
    ck_assert_int_eq(rows.free_steps[row], free_steps);
    ck_assert(!prefixes || (rows.free_until[row] == 1) == (free_steps == STEPS));
    if (free_steps > 0) {
        const double *from = paths[row] + (size_t)(free_steps - 1) * dof;
        ck_assert_double_gt(random_arm_truth(arm, from, from + dof, 1).upper, 0);
    }
}

START_TEST(each_row_is_proved_as_a_path)
{
    random_arm *arm = random_arm_create(_i);
    draw_rows(arm, cw_robot_dof(arm->robot));
    cw_checker *checker = checker_for(arm->robot, arm->world, 0, arm->tolerance);
    for (int memory = 0; memory <= (test_backend() == CW_BACKEND_CUDA); memory++) {
        run_in((cw_memory)memory, checker, _i % 2);
        for (int row = 0; row < ROWS; row++)
            judge_row(arm, checker, row, _i % 2);
    }
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
}
END_TEST

/* So many steps take several jobs. Bad states are quick, so only the last rows have others. */
START_TEST(packed_rows_keep_their_places_from_one_job_to_the_next)
{
    const size_t count = 200000;
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 1e-4);
    float(*states)[7] = calloc(count, sizeof *states);
    uint8_t *verdicts = malloc(count);
    ck_assert(states && verdicts);
    memcpy(states[count - 2], (float[7]){-3, 0, 0, 0, 0, 0, 1}, sizeof *states);
    memcpy(states[count - 1], (float[7]){3, 0, 0, 0, 0, 0, 1}, sizeof *states);
    cw_tensor_batch batch = CW_TENSOR_BATCH_INIT;
    batch.count = count;
    batch.states = (cw_tensor){states, CW_FLOAT32, NULL};
    batch.current = AT(-2, 0, 0);
    batch.verdicts = verdicts;
    ASSERT_OK(cw_check_tensors(checker, &batch, &error));
    ck_assert_ptr_eq(memchr(verdicts, CW_VERDICT_FREE, count), verdicts + count - 2);
    ck_assert_ptr_eq(memchr(verdicts, CW_VERDICT_BLOCKED, count), verdicts + count - 1);
    free(states);
    free(verdicts);
    cw_checker_destroy(checker);
}
END_TEST

START_TEST(a_failure_leaves_nothing_free)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 1e-4);
    cw_tensor_batch wrong[5];
    for (int i = 0; i < COUNT(wrong); i++)
        wrong[i] = batch_of(&rows);
    wrong[0].steps = 0;
    wrong[1].steps = CW_MAX_BATCH;
    wrong[2].states.data = NULL;
    wrong[3].current = rows.starts[0];
    wrong[4].starts.data = (const char *)rows.starts + 4;
    const char *const words[] = {"no steps", "more than", "NULL", "both", "aligned"};
    for (int i = 0; i < COUNT(wrong); i++) {
        rows.verdicts[ROWS - 1] = CW_VERDICT_FREE;
        rows.free_steps[ROWS - 1] = STEPS;
        ASSERT_FAILS(cw_check_tensors(checker, &wrong[i], &error),
                     i == 1 ? CW_ERROR_LIMIT : CW_ERROR_ARGUMENT, words[i]);
        ck_assert(rows.verdicts[ROWS - 1] == CW_VERDICT_UNDECIDED && !rows.free_steps[ROWS - 1]);
    }
    cw_tensor_batch batch = batch_of(&rows);
    batch.memory = CW_MEMORY_DEVICE;
    ASSERT_FAILS(cw_check_tensors(checker, &batch, &error), CW_ERROR_ARGUMENT, "device memory");
    batch.states.type = (cw_number_type)2;
    ASSERT_FAILS(cw_check_tensors(checker, &batch, &error), CW_ERROR_ARGUMENT, "type");
    ASSERT_FAILS(cw_check_tensors(checker, NULL, &error), CW_ERROR_ARGUMENT, "NULL");
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_row_is_proved_as_a_path, 0, ARMS);
    tcase_add_test(tests, packed_rows_keep_their_places_from_one_job_to_the_next);
    tcase_add_test(tests, a_failure_leaves_nothing_free);
}
