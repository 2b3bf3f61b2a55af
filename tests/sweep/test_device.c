/* Device memory, streams, and CUDA calls that fail. */
#include "cases.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

/* The linker sends these calls through wrappers, which count them and can fail one. */
static int calls, failing_call = -1, live_allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names */
#define WRAP(name, parameters, arguments, allocates)                                               \
    cudaError_t __real_##name parameters;                                                          \
    cudaError_t __wrap_##name parameters                                                           \
    {                                                                                              \
        if (calls++ == failing_call)                                                               \
            return (allocates) ? cudaErrorMemoryAllocation : cudaErrorUnknown;                     \
        live_allocations += (allocates);                                                           \
        return __real_##name arguments;                                                            \
    }

WRAP(cudaMalloc, (void **out, size_t size), (out, size), 1)
WRAP(cudaMemcpyAsync, (void *to, const void *from, size_t size, int kind, cudaStream_t stream),
     (to, from, size, kind, stream), 0)
WRAP(cudaMemsetAsync, (void *to, int value, size_t size, cudaStream_t stream),
     (to, value, size, stream), 0)
WRAP(cudaLaunchKernel,
     (const void *kernel, dim3 grid, dim3 block, void **values, size_t shared, cudaStream_t stream),
     (kernel, grid, block, values, shared, stream), 0)
WRAP(cudaStreamSynchronize, (cudaStream_t stream), (stream), 0)

cudaError_t __real_cudaFree(void *memory);
cudaError_t __wrap_cudaFree(void *memory)
{
    live_allocations -= memory != NULL;
    return __real_cudaFree(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static void *upload(const void *from, size_t size)
{
    void *to;
    ck_assert_int_eq(cudaMalloc(&to, size), cudaSuccess);
    ck_assert_int_eq(cudaMemcpy(to, from, size, cudaMemcpyHostToDevice), cudaSuccess);
    ck_assert_int_eq(cudaDeviceSynchronize(), cudaSuccess);
    return to;
}

static const float *upload_window(const cw_window *window, size_t rows)
{
    return upload(window->data,
                  ((rows - 1) * window->pitch + window->first + window->count) * sizeof(float));
}

static cw_cert_batch upload_batch(const cert_case *made)
{
    cw_cert_batch batch = made->batch;
    batch.vertices.data = upload_window(&batch.vertices, 3);
    batch.faces.data = upload_window(&batch.faces, 4);
    batch.sweeps = upload(batch.sweeps, batch.sweep_count * sizeof *batch.sweeps);
    batch.results = upload(batch.results, batch.sweep_count * sizeof *batch.results);
    batch.crossings = upload(batch.crossings, made->pairs);
    batch.memory = CW_MEMORY_DEVICE;
    batch.backend = CW_BACKEND_AUTO;
    return batch;
}

static void free_batch(const cw_cert_batch *batch)
{
    const void *arrays[] = {batch->vertices.data, batch->faces.data, batch->sweeps, batch->results,
                            batch->crossings};
    for (int i = 0; i < 5; i++)
        ck_assert_int_eq(cudaFree((void *)arrays[i]), cudaSuccess);
}

static void download(void *to, const void *from, size_t size)
{
    ck_assert_int_eq(cudaMemcpy(to, from, size, cudaMemcpyDeviceToHost), cudaSuccess);
}

static bool device_holds(const void *device, const void *host, size_t size)
{
    void *copy = malloc(size);
    download(copy, device, size);
    const bool same = memcmp(copy, host, size) == 0;
    free(copy);
    return same;
}

START_TEST(a_captured_stream_gives_the_results_of_the_cpu)
{
    uint64_t seed = 1;
    cert_case made = case_make(&seed, 67, 13, 101, 1.8);
    cw_cert_batch batch = upload_batch(&made);
    cw_cert_debug *debug = _i < 2 ? NULL : upload(made.debug, made.pairs * sizeof *debug);
    case_run(&made, _i % 2);

    /* Capture fails on any wait, and misses any work that is put on another stream. */
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    size_t nodes;
    ck_assert_int_eq(cudaStreamCreate(&stream), cudaSuccess);
    batch.stream = stream;
    ck_assert_int_eq(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    ASSERT_OK(check_form(&batch, _i % 2, debug, &error));
    ck_assert_int_eq(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    ck_assert_int_eq(cudaGraphGetNodes(graph, NULL, &nodes), cudaSuccess);
    ck_assert_uint_eq(nodes, 2);
    ck_assert_int_eq(cudaGraphInstantiate(&runnable, graph, 0), cudaSuccess);
    ck_assert_int_eq(cudaGraphLaunch(runnable, stream), cudaSuccess);
    ck_assert_int_eq(cudaStreamSynchronize(stream), cudaSuccess);

    ck_assert(device_holds(batch.results, made.batch.results, 101 * sizeof *batch.results));
    ck_assert(device_holds(batch.crossings, made.batch.crossings, made.pairs));
    ck_assert(!debug || device_holds(debug, made.debug, made.pairs * sizeof *debug));
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(debug);
    free_batch(&batch);
    case_free(&made);
}
END_TEST

START_TEST(bad_numbers_in_device_memory_prove_nothing)
{
    const float bad = (const float[]){NAN, -NAN, INFINITY, -INFINITY}[_i];
    for (size_t place = 0; place < 27; place++) {
        uint64_t seed = 2;
        cert_case made = case_make(&seed, 3, 3, 2, 100);
        if (place < 3)
            made.vertices[place * made.batch.vertices.pitch + 2] = bad;
        else if (place < 7)
            made.faces[(place - 3) * made.batch.faces.pitch + 2] = bad;
        else
            memcpy((char *)&made.sweeps[1] + (place - 7) * sizeof bad, &bad, sizeof bad);
        const cw_cert_batch batch = upload_batch(&made);
        for (int body = 0; body < 2; body++) {
            ASSERT_OK(check_form(&batch, body, NULL, &error));
            download(made.batch.results, batch.results, 2 * sizeof *batch.results);
            download(made.batch.crossings, batch.crossings, made.pairs);
            ck_assert_int_eq(made.batch.results[0].verdict,
                             place < 7 ? CW_VERDICT_UNDECIDED : CW_VERDICT_FREE);
            ck_assert_int_eq(made.batch.results[1].verdict, CW_VERDICT_UNDECIDED);
            ck_assert_int_eq(made.batch.crossings[made.pairs - 1], CW_CERT_UNRESOLVED);
        }
        free_batch(&batch);
        case_free(&made);
    }
}
END_TEST

START_TEST(a_refused_device_batch_is_left_undecided)
{
    uint64_t seed = 3;
    cert_case made = case_make(&seed, 3, 3, 1, 100);
    case_run(&made, false);
    ck_assert_int_eq(made.batch.results->verdict, CW_VERDICT_FREE);
    const cw_cert_batch batch = upload_batch(&made);
    cw_cert_batch changed = batch;
    if (_i == 0) {
        changed.sweeps = made.sweeps;
        ASSERT_FAILS(cw_check_cert2(&changed, &error), CW_ERROR_ARGUMENT, "sweep array");
    } else {
        failing_call = calls + _i - 1;
        ASSERT_FAILS(cw_check_cert2(&changed, &error), CW_ERROR_DEVICE, "CUDA failed");
    }
    download(made.batch.results, batch.results, sizeof *batch.results);
    ck_assert_int_eq(made.batch.results->verdict, CW_VERDICT_UNDECIDED);
    free_batch(&batch);
    case_free(&made);
}
END_TEST

START_TEST(each_failed_call_is_reported_and_leaks_nothing)
{
    uint64_t seed = 4;
    cert_case made = case_make(&seed, 3, 3, 1000, 100);
    const int before = calls, live = live_allocations;
    ASSERT_OK(cw_check_cert2_dbg(&made.batch, made.debug, &error));
    const int count = calls - before;
    ck_assert(count > 4 && count < 20); /* none is made for each sweep */
    for (int i = 0; i < count; i++) {
        failing_call = calls + i;
        ASSERT_FAILS(cw_check_cert2_dbg(&made.batch, made.debug, &error),
                     i == 0 ? CW_ERROR_MEMORY : CW_ERROR_DEVICE, "CUDA failed");
        ck_assert_int_eq(made.batch.results[999].verdict, CW_VERDICT_UNDECIDED);
        ck_assert_int_eq(live_allocations, live);
        ASSERT_OK(cw_check_cert2(&made.batch, &error));
        ck_assert_int_eq(made.batch.results[999].verdict, CW_VERDICT_FREE);
    }
    case_free(&made);
}
END_TEST

void add_tests(TCase *tests)
{
    if (test_backend() != CW_BACKEND_CUDA)
        skip_program("run this as `test_cert_device cuda`");
    tcase_add_loop_test(tests, a_captured_stream_gives_the_results_of_the_cpu, 0, 4);
    tcase_add_loop_test(tests, bad_numbers_in_device_memory_prove_nothing, 0, 4);
    tcase_add_loop_test(tests, a_refused_device_batch_is_left_undecided, 0, 3);
    tcase_add_test(tests, each_failed_call_is_reported_and_leaks_nothing);
}
