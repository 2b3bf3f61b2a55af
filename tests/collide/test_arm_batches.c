/* Batches of an arm's motions against the oracle, in host memory and in device memory. */
#include "random_arm.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    ARMS = 12,
    ROWS = 41
};

/* One block, so that it goes to the device and back in one copy. */
typedef struct arm_rows {
    double states[ROWS][2][ARM_LINKS];
    cw_result results[ROWS];
    double free_until[ROWS];
    uint8_t verdicts[ROWS];
} arm_rows;

static arm_rows rows;

static void run(cw_checker *checker, arm_rows *block, bool prefixes)
{
    cw_batch batch = CW_BATCH_INIT;
    batch.count = ROWS;
    batch.from = block->states[0][0];
    batch.to = block->states[0][1];
    batch.stride = (size_t)2 * ARM_LINKS;
    batch.verdicts = block->verdicts;
    batch.results = block->results;
    batch.free_until = prefixes ? block->free_until : NULL;
    batch.memory = block == &rows ? CW_MEMORY_HOST : CW_MEMORY_DEVICE;
    ASSERT_OK(cw_check_batch(checker, &batch, &error));
}

static void run_from_host(cw_checker *checker, bool prefixes)
{
    run(checker, &rows, prefixes);
}

/* The margin is the clearance of the first row, which is then only just blocked. */
static void judge_batch(int number, void (*runner)(cw_checker *, bool))
{
    random_arm *arm = random_arm_create(number);
    oracle_bracket truths[ROWS];
    for (int i = 0; i < ROWS; i++) {
        random_arm_motion(arm, rows.states[i][0], rows.states[i][1]);
        truths[i] = random_arm_truth(arm, rows.states[i][0], rows.states[i][1], 1);
    }
    const double margin = fmin(truths[0].upper, 9 * arm->scale);
    const bool prefixes = number / 2 % 2;
    cw_checker *checker = checker_for(arm->robot, arm->world, margin, arm->tolerance);
    runner(checker, prefixes);
    for (int i = 0; i < ROWS; i++) {
        const bool is_free = rows.verdicts[i] == CW_VERDICT_FREE;
        ck_assert_int_eq(rows.results[i].verdict, rows.verdicts[i]);
        ck_assert(!prefixes || is_free == (rows.free_until[i] == 1));
        ck_assert_msg(is_free ? truths[i].upper > margin
                              : truths[i].lower <= margin + arm->tolerance,
                      "row %d has the verdict %d", i, rows.verdicts[i]);
        if (!is_free)
            assert_arm_witness_is_real(arm, checker, rows.states[i][0], rows.states[i][1],
                                       &rows.results[i]);
    }
    cw_checker_destroy(checker);
    random_arm_destroy(arm);
}

START_TEST(a_batch_in_host_memory_is_right)
{
    judge_batch(_i, run_from_host);
}
END_TEST

#ifdef CW_WITH_CUDA
static void run_from_device(cw_checker *checker, bool prefixes)
{
    arm_rows *device;
    ck_assert_int_eq(cudaMalloc((void **)&device, sizeof rows), cudaSuccess);
    ck_assert_int_eq(cudaMemcpy(device, &rows, sizeof rows, cudaMemcpyHostToDevice), cudaSuccess);
    run(checker, device, prefixes);
    ck_assert_int_eq(cudaMemcpy(&rows, device, sizeof rows, cudaMemcpyDeviceToHost), cudaSuccess);
    ck_assert_int_eq(cudaFree(device), cudaSuccess);
}

START_TEST(a_batch_in_device_memory_is_right)
{
    judge_batch(ARMS + _i, run_from_device);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_batch_in_host_memory_is_right, 0, ARMS);
#ifdef CW_WITH_CUDA
    if (test_backend() == CW_BACKEND_CUDA)
        tcase_add_loop_test(tests, a_batch_in_device_memory_is_right, 0, ARMS);
#endif
}
