/* Batches give what single calls give, in host memory and in device memory. */
#include "random_scene.h"

#ifdef CW_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum {
    ROWS = 333,
    STRIDE = 17, /* two states, and padding that must not be read */
    UNTOUCHED = 0x55
};

/* One block, so that it goes to the device and back in one copy. Outputs have a spare last row. */
typedef struct arrays {
    double rows[ROWS][STRIDE];
    cw_result results[ROWS + 1];
    double free_until[ROWS + 1];
    uint8_t verdicts[ROWS + 1];
} arrays;

/* The bits of a loop's round choose what a batch asks for. */
enum {
    STATES_ONLY = 1,
    WITH_RESULTS = 2,
    WITH_PREFIXES = 4,
    THREADED = 8,
    ALL_FORMS = 16
};

static arrays host;

static void fill(random_scene *scene)
{
    memset(&host, UNTOUCHED, sizeof host);
    for (int i = 0; i < ROWS; i++) {
        for (int k = 0; k < STRIDE; k++)
            host.rows[i][k] = NAN;
        random_scene_motion(scene, host.rows[i], host.rows[i] + 7);
    }
}

static cw_batch batch_over(arrays *block, int form)
{
    cw_batch batch = CW_BATCH_INIT;
    batch.count = ROWS;
    batch.from = block->rows[0];
    batch.to = form & STATES_ONLY ? NULL : batch.from + 7;
    batch.stride = STRIDE;
    batch.verdicts = block->verdicts;
    batch.results = form & WITH_RESULTS ? block->results : NULL;
    batch.free_until = form & WITH_PREFIXES ? block->free_until : NULL;
    return batch;
}

static cw_checker *threaded_checker(const random_scene *scene, int form)
{
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.margin = 0.1 * scene->scale;
    def.tolerance = scene->tolerance;
    def.backend = test_backend();
    def.threads = form & THREADED ? 5 : 1;
    cw_checker *checker;
    ASSERT_OK(cw_checker_create(scene->robot, scene->world, &def, &checker, &error));
    return checker;
}

static void assert_row_is_right(const random_scene *scene, cw_checker *checker, int form, int row)
{
    const double *from = host.rows[row], *to = form & STATES_ONLY ? from : from + 7;
    const cw_verdict verdict = host.verdicts[row];
    const double margin = info_of(checker).margin;
    ck_assert(verdict == CW_VERDICT_FREE || verdict == CW_VERDICT_BLOCKED);
    if (verdict != result_of(checker, from, to).verdict) {
        const oracle_bracket truth = random_scene_truth(scene, from, to, 1);
        ck_assert_msg(truth.upper > margin && truth.lower <= margin + scene->tolerance,
                      "row %d differs from a single call, outside the band", row);
    }
    if (form & WITH_RESULTS) {
        ck_assert_uint_eq(host.results[row].struct_size, sizeof(cw_result));
        ck_assert_int_eq(host.results[row].verdict, verdict);
        if (verdict == CW_VERDICT_BLOCKED)
            assert_witness_is_real(scene, checker, from, to, &host.results[row]);
    }
    if (form & WITH_PREFIXES) {
        const double until = host.free_until[row];
        ck_assert_int_eq(until == 1, verdict == CW_VERDICT_FREE);
        if (verdict == CW_VERDICT_BLOCKED && row % 4 == 0) {
            const oracle_bracket before = random_scene_truth(scene, from, to, until);
            ck_assert(until == 0 || before.upper > margin);
            ck_assert_double_le(before.lower, margin + 2 * scene->tolerance);
        }
    }
}

static void assert_rows_are_right(const random_scene *scene, cw_checker *checker, int form,
                                  int first)
{
    for (int row = first; row < ROWS; row++)
        assert_row_is_right(scene, checker, form, row);
    ck_assert(memchr(host.verdicts, CW_VERDICT_FREE, ROWS));
    ck_assert_int_eq(host.verdicts[ROWS], UNTOUCHED);
    ck_assert_int_eq(*(const uint8_t *)&host.results[ROWS], UNTOUCHED);
    ck_assert_int_eq(*(const uint8_t *)&host.free_until[ROWS], UNTOUCHED);
}

START_TEST(a_host_batch_agrees_with_single_calls)
{
    random_scene *scene = random_scene_create(_i);
    cw_checker *checker = threaded_checker(scene, _i);
    fill(scene);
    const cw_batch batch = batch_over(&host, _i);
    ASSERT_OK(cw_check_batch(checker, &batch, &error));
    ck_assert_uint_eq(info_of(checker).motions, ROWS);
    ck_assert_int_eq(info_of(checker).backend == CW_BACKEND_CUDA,
                     test_backend() == CW_BACKEND_CUDA);
    assert_rows_are_right(scene, checker, _i, 0);
    cw_checker_destroy(checker);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(one_bad_state_fails_a_host_batch_and_is_named)
{
    random_scene *scene = random_scene_create(_i);
    cw_checker *checker = threaded_checker(scene, THREADED);
    fill(scene);
    host.rows[217][_i % 2 ? 1 : 9] = NAN;
    memset(host.verdicts, CW_VERDICT_FREE, ROWS);
    const cw_batch batch = batch_over(&host, 0);
    ASSERT_FAILS(cw_check_batch(checker, &batch, &error), CW_ERROR_ARGUMENT, "217");
    for (int row = 0; row < ROWS; row++)
        ck_assert_int_eq(host.verdicts[row], CW_VERDICT_UNDECIDED);
    cw_checker_destroy(checker);
    random_scene_destroy(scene);
}
END_TEST

START_TEST(packed_batches_of_any_count_may_overlap)
{
    cw_checker *checker = cube_and_sheet(CW_MOTION_PLANAR, 0, 0);
    double states[71][3] = {{0}};
    for (int i = 0; i < COUNT(states); i++)
        states[i][0] = i / 3 % 2 ? 2 : -2; /* every third motion crosses */
    uint8_t verdicts[COUNT(states)];
    cw_batch batch = CW_BATCH_INIT;
    batch.from = states[0];
    batch.to = states[1];
    batch.verdicts = verdicts;
    for (; batch.count < COUNT(states); batch.count++) {
        memset(verdicts, UNTOUCHED, sizeof verdicts);
        ASSERT_OK(cw_check_batch(checker, &batch, &error));
        for (size_t i = 0; i < batch.count; i++)
            ck_assert_int_eq(verdicts[i], i % 3 == 2 ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
        ck_assert_int_eq(verdicts[batch.count], UNTOUCHED);
    }
    cw_checker_destroy(checker);
}
END_TEST

#ifdef CW_WITH_CUDA
#define ASSERT_CUDA(call) ck_assert_int_eq(call, cudaSuccess)

/* The copies are queued on the batch's stream, so work on any other would read or be read early. */
START_TEST(a_device_batch_runs_on_its_stream_and_marks_bad_states)
{
    random_scene *scene = random_scene_create(_i);
    cw_checker *checker = threaded_checker(scene, _i);
    fill(scene);
    host.rows[0][2] = NAN;
    host.rows[1][0] = INFINITY;

    arrays *device;
    cudaStream_t stream;
    ASSERT_CUDA(cudaMalloc((void **)&device, sizeof host));
    ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    cw_batch batch = batch_over(device, _i);
    batch.memory = CW_MEMORY_DEVICE;
    batch.stream = stream;
    ASSERT_CUDA(cudaMemcpyAsync(device, &host, sizeof host, cudaMemcpyHostToDevice, stream));
    ASSERT_OK(cw_check_batch(checker, &batch, &error));
    ASSERT_CUDA(cudaMemcpyAsync(&host, device, sizeof host, cudaMemcpyDeviceToHost, stream));
    ASSERT_CUDA(cudaStreamSynchronize(stream));

    for (int row = 0; row < 2; row++) {
        ck_assert_int_eq(host.verdicts[row], CW_VERDICT_UNDECIDED);
        ck_assert(!batch.results || host.results[row].reason == CW_REASON_BAD_STATE);
        ck_assert(!batch.free_until || host.free_until[row] == 0);
    }
    assert_rows_are_right(scene, checker, _i, 2);
    cw_checker_destroy(checker);
    ASSERT_CUDA(cudaStreamDestroy(stream));
    ASSERT_CUDA(cudaFree(device));
    random_scene_destroy(scene);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_host_batch_agrees_with_single_calls, 0, ALL_FORMS);
    tcase_add_loop_test(tests, one_bad_state_fails_a_host_batch_and_is_named, 0, MOTION_KINDS);
    tcase_add_test(tests, packed_batches_of_any_count_may_overlap);
#ifdef CW_WITH_CUDA
    if (test_backend() == CW_BACKEND_CUDA)
        tcase_add_loop_test(tests, a_device_batch_runs_on_its_stream_and_marks_bad_states, 0,
                            THREADED);
#endif
}
