/* Batches of tensors. */
#define CW_DOUBLE
#include "base/device.h"
#include "base/parallel.h"
#include "base/sized.h"
#include "collide/checker.h"
#include "collide/tensors/gpu.h"
#include "collide/tensors/steps.h"

#include <stdlib.h>
#include <string.h>

enum {
    HOST_BYTES = 1 << 24, /* for a job's steps, unless one row needs more */
    DEVICE_BYTES = 1 << 27,
    STEPS_A_RANGE = 4096
};

static size_t size_of(cw_number_type type)
{
    return type == CW_FLOAT32 ? sizeof(float) : sizeof(double);
}

static bool is_aligned(const void *array, size_t size)
{
    return (uintptr_t)array % size == 0;
}

/* Checks all that says where the outputs are. */
static cw_status validate_outputs(const cw_tensor_batch *batch, cw_error *error)
{
    cw_batch rows = CW_BATCH_INIT;
    rows.count = batch->count;
    rows.verdicts = batch->verdicts;
    rows.memory = batch->memory;
    CW_TRY(cw_batch_validate_outputs(&rows, error));
    if ((unsigned)batch->states.type > CW_FLOAT32 || (unsigned)batch->starts.type > CW_FLOAT32)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a tensor's type is not a cw_number_type");
    return CW_OK;
}

static cw_status validate_inputs(const cw_tensor_batch *batch, cw_error *error)
{
    if (batch->steps == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch's rows have no steps");
    if (batch->count > CW_MAX_BATCH / batch->steps)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the batch has more than %d steps", CW_MAX_BATCH);
    if (batch->count > 0 && !batch->states.data)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch's states are NULL");
    if (batch->starts.data && batch->current)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch has both `starts` and `current`");
    if (!is_aligned(batch->states.data, size_of(batch->states.type)) ||
        !is_aligned(batch->starts.data, size_of(batch->starts.type)) ||
        !is_aligned(batch->free_until, size_of(batch->states.type)) ||
        !is_aligned(batch->free_steps, sizeof *batch->free_steps))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "an array is not aligned for its type");
    return CW_OK;
}

static void describe_inputs(cw_tensor_job *job)
{
    const cw_tensor_batch *batch = &job->batch;
    const int64_t dof = job->frames.dof;
    const int64_t packed[] = {(int64_t)batch->steps * dof, dof, 1};
    const int64_t *all = batch->states.strides ? batch->states.strides : packed;
    const int64_t *first = batch->starts.strides ? batch->starts.strides : packed + 1;
    job->states = (cw_strided){batch->states.data, batch->states.type, all[0], all[1], all[2]};
    job->starts = batch->starts.data
                      ? (cw_strided){batch->starts.data, batch->starts.type, first[0], 0, first[1]}
                      : job->states;
    if (batch->current)
        memcpy(job->current, batch->current, job->frames.dof * sizeof(double));
}

static bool may_have_long_steps(const cw_checker *checker, const cw_tensor_batch *batch)
{
    const cw_frame_tree *frames = &checker->query.robot.frames;
    bool wraps = false;
    for (uint32_t j = 0; j < frames->joint_count; j++)
        wraps |= frames->joints[j].wraps;
    return wraps && !batch->short_way && (batch->steps > 1 || batch->starts.data || batch->current);
}

static void *take(char *memory, size_t *used, size_t bytes)
{
    *used += bytes;
    return memory && bytes > 0 ? memory + (*used - bytes) : NULL;
}

/* Shares out `memory`, unless it is NULL, among the steps of `rows`. Returns the bytes needed. */
static size_t lay_out(const cw_checker *checker, cw_tensor_job *job, size_t rows, char *memory)
{
    const size_t steps = rows * job->batch.steps;
    const size_t pairs = steps * 2 * job->frames.dof * sizeof(double);
    const bool long_steps = may_have_long_steps(checker, &job->batch);
    cw_step_arrays *arrays = &job->arrays;
    size_t used = 0;
    arrays->pairs = take(memory, &used, pairs);
    arrays->long_pairs = take(memory, &used, long_steps ? pairs : 0);
    arrays->times = take(memory, &used, 2 * sizeof(double));
    arrays->free_until = take(memory, &used, job->batch.free_until ? steps * sizeof(double) : 0);
    arrays->kinds = take(memory, &used, steps);
    arrays->verdicts = take(memory, &used, steps);
    arrays->long_verdicts = take(memory, &used, steps);
    return used;
}

static size_t rows_within(const cw_checker *checker, cw_tensor_job *job, size_t bytes)
{
    const size_t rows = bytes / lay_out(checker, job, 1, NULL) + 1;
    return rows < job->batch.count ? rows : job->batch.count;
}

/* Moves on to at most `most` further rows, and returns whether there are any. */
static bool next_rows(cw_tensor_job *job, size_t most)
{
    job->first += job->count;
    const size_t left = job->batch.count - job->first;
    job->count = left < most ? left : most;
    return left > 0;
}

/* Proves the steps the short way, and then the long ones as written, which trajectories are. */
static cw_status prove_steps(cw_checker *checker, const cw_tensor_job *job, cw_error *error)
{
    const cw_step_arrays *arrays = &job->arrays;
    cw_batch batch = CW_BATCH_INIT;
    batch.count = job->count * job->batch.steps;
    batch.memory = job->batch.memory;
    batch.stream = job->batch.stream;
    cw_batch written = batch;
    batch.from = arrays->pairs;
    batch.to = arrays->pairs + job->frames.dof;
    batch.stride = 2 * (size_t)job->frames.dof;
    batch.verdicts = arrays->verdicts;
    batch.free_until = arrays->free_until;
    CW_TRY(cw_checker_run(checker, &checker->query, &batch, error));
    if (!arrays->long_pairs ||
        (batch.memory == CW_MEMORY_HOST && !memchr(arrays->kinds, CW_STEP_LONG, batch.count)))
        return CW_OK;

    cw_query query = checker->query;
    query.timed.spline = (cw_spline){
        .times = arrays->times, .positions = arrays->long_pairs, .point_count = 2, .degree = 1};
    written.verdicts = arrays->long_verdicts;
    const uint64_t motions = checker->motions, cpu_motions = checker->cpu_motions;
    const cw_status status = cw_checker_run(checker, &query, &written, error);
    checker->motions = motions; /* each step counts once */
    checker->cpu_motions = cpu_motions;
    return status;
}

static void gather_range(void *job, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        gather_step(job, i);
}

static cw_status run_from_host(cw_checker *checker, cw_tensor_job *job, cw_error *error)
{
    const size_t rows = rows_within(checker, job, HOST_BYTES);
    char *memory = malloc(lay_out(checker, job, rows, NULL));
    if (!memory)
        return CW_OUT_OF_MEMORY(error, "checking a batch");
    lay_out(checker, job, rows, memory);
    cw_status status = CW_OK;
    while (status == CW_OK && next_rows(job, rows)) {
        cw_parallel_for(job->count * job->batch.steps, STEPS_A_RANGE, checker->def.threads,
                        gather_range, job);
        status = prove_steps(checker, job, error);
        for (size_t i = 0; status == CW_OK && i < job->count; i++)
            conclude_row(job, i);
    }
    free(memory);
    return status;
}

#ifdef CW_WITH_CUDA
static cw_status queue_rows(cw_checker *checker, cw_tensor_job *job, cw_error *error)
{
    cw_query on_device = checker->query;
    cw_gpu *gpu = NULL;
    CW_TRY(cw_device_copy_prepare(&checker->device_copy, checker->robot, checker->snapshot,
                                  &on_device, &gpu, error));
    job->frames = on_device.robot.frames;
    const size_t rows = rows_within(checker, job, DEVICE_BYTES);
    void *memory = NULL;
    CW_TRY(cw_gpu_reserve_steps(gpu, lay_out(checker, job, rows, NULL), &memory, error));
    lay_out(checker, job, rows, memory);
    while (next_rows(job, rows)) {
        CW_TRY(cw_gpu_gather_steps(gpu, job, error));
        CW_TRY(prove_steps(checker, job, error));
        CW_TRY(cw_gpu_conclude_rows(gpu, job, error));
    }
    return CW_OK;
}
#endif

static cw_status run_on_device(cw_checker *checker, cw_tensor_job *job, cw_error *error)
{
    cw_batch empty = CW_BATCH_INIT; /* which tests that the back end suits the memory */
    empty.memory = job->batch.memory;
    cw_status status = cw_checker_run(checker, &checker->query, &empty, error);
    if (status == CW_OK && !checker->device_copy)
        status = cw_backend_probe(CW_BACKEND_CUDA, error);
#ifdef CW_WITH_CUDA
    int previous = -1;
    if (status == CW_OK)
        status =
            cw_gpu_enter(cw_device_copy_gpu(checker->device_copy), &job->batch, &previous, error);
    if (status == CW_OK)
        status = queue_rows(checker, job, error);
    cw_gpu_leave(previous);
#endif
    return status;
}

static cw_status check_tensors(cw_checker *checker, const cw_tensor_batch *batch, cw_error *error)
{
    CW_TRY(validate_inputs(batch, error));
    CW_TRY(cw_checker_refresh(checker, error));
    if (batch->count == 0)
        return CW_OK;
    cw_tensor_job job = {.batch = *batch, .frames = checker->query.robot.frames};
    describe_inputs(&job);
    return batch->memory == CW_MEMORY_HOST ? run_from_host(checker, &job, error)
                                           : run_on_device(checker, &job, error);
}

static void zero_output(const cw_tensor_batch *batch, void *output, size_t size)
{
    if (output && batch->memory == CW_MEMORY_HOST)
        memset(output, 0, batch->count * size);
#ifdef CW_WITH_CUDA
    if (batch->memory == CW_MEMORY_DEVICE)
        cw_gpu_try_zeroing(output, batch->count * size, batch->stream);
#endif
}

cw_status cw_check_tensors(cw_checker *checker, const cw_tensor_batch *batch, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_tensor_batch, batch, error);
    CW_TRY(validate_outputs(batch, error));
    const cw_status status = check_tensors(checker, batch, error);
    if (status != CW_OK) {
        zero_output(batch, batch->verdicts, sizeof *batch->verdicts);
        zero_output(batch, batch->free_steps, sizeof *batch->free_steps);
        zero_output(batch, batch->free_until, size_of(batch->states.type));
    }
    return status;
}

bool cw_checker_is_busy(const cw_checker *checker)
{
#ifdef CW_WITH_CUDA
    const cw_gpu *gpu = checker ? cw_device_copy_gpu(checker->device_copy) : NULL;
    return gpu && cw_gpu_is_busy(gpu);
#else
    (void)checker;
    return false;
#endif
}

cw_status cw_checker_wait(cw_checker *checker, cw_error *error)
{
    if (!checker)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the checker is NULL");
#ifdef CW_WITH_CUDA
    if (cw_device_copy_gpu(checker->device_copy))
        return cw_gpu_wait(cw_device_copy_gpu(checker->device_copy), error);
#endif
    return CW_OK;
}
