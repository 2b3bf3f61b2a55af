/* Batches, and the choice of where they run. */
#include "check/checker.h"

#include "core/parallel.h"
#include "core/sized.h"
#include "gpu/device.h"

enum {
    MOTIONS_A_RANGE = 32,
    /* What CW_BACKEND_AUTO needs in a batch, for each CPU thread, to start the device, which takes
     * some tenths of a second; and to use it once it is started. */
    WORTH_STARTING = 50000,
    WORTH_SENDING = 32
};

typedef struct cpu_batch {
    const cw_checker *checker;
    const cw_batch *batch;
    atomic_uint_fast64_t tree_steps, leaf_steps;
} cpu_batch;

static void write_answer(const cw_batch *batch, size_t i, const cw_result *result,
                         double free_until)
{
    batch->verdicts[i] = (uint8_t)result->verdict;
    if (batch->results) {
        cw_result *theirs = (cw_result *)((char *)batch->results + i * batch->result_size);
        theirs->struct_size = batch->result_size;
        cw_sized_write(theirs, result);
    }
    if (batch->free_until)
        batch->free_until[i] = free_until;
}

static void run_range(void *context, size_t begin, size_t end)
{
    cpu_batch *job = context;
    const cw_batch *batch = job->batch;
    cw_work work = {0, 0};
    for (size_t i = begin; i < end; i++) {
        cw_result result;
        const double free_until = job->checker->cpu->answer(
            &job->checker->query, job->checker->quick_walk, batch->from + i * batch->stride,
            batch->to + i * batch->stride, batch->free_until ? CW_GOAL_FIRST : CW_GOAL_ANY, &result,
            &work);
        write_answer(batch, i, &result, free_until);
    }
    job->tree_steps += work.tree_steps;
    job->leaf_steps += work.leaf_steps;
}

static bool wants_device(cw_checker *checker, const cw_batch *batch)
{
    if (checker->def.backend == CW_BACKEND_CUDA || batch->memory == CW_MEMORY_DEVICE)
        return true;
    if (checker->def.backend != CW_BACKEND_AUTO || checker->no_device ||
        batch->count < WORTH_SENDING)
        return false;
    const size_t threads = checker->def.threads ? checker->def.threads : cw_core_count();
    if (batch->count < threads * (checker->mirror ? WORTH_SENDING : WORTH_STARTING))
        return false;
    checker->no_device = !checker->mirror && cw_backend_probe(CW_BACKEND_CUDA, NULL) != CW_OK;
    return !checker->no_device;
}

cw_status cw_checker_run(cw_checker *checker, const cw_batch *batch, cw_error *error)
{
    if (wants_device(checker, batch)) {
        if (!checker->mirror)
            CW_TRY(cw_backend_probe(CW_BACKEND_CUDA, error));
#ifdef CW_WITH_CUDA
        checker->motions += batch->count;
        checker->latest_backend = CW_BACKEND_CUDA;
        return cw_mirror_run(&checker->mirror, checker->robot, checker->snapshot, &checker->query,
                             batch, error);
#endif
    }
    cpu_batch job = {.checker = checker, .batch = batch};
    cw_parallel_for(batch->count, MOTIONS_A_RANGE, checker->def.threads, run_range, &job);
    cw_checker_count_on_cpu(checker, batch->count);
    checker->work.tree_steps += job.tree_steps;
    checker->work.leaf_steps += job.leaf_steps;
    return CW_OK;
}

static cw_status validate_outputs(const cw_batch *batch, cw_error *error)
{
    if ((unsigned)batch->memory > CW_MEMORY_DEVICE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no kind of memory %d",
                       (int)batch->memory);
    if (batch->count > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a batch of %zu is past the limit of %d",
                       batch->count, CW_MAX_BATCH);
    if (batch->count > 0 && !batch->verdicts)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch's verdicts are NULL");
    return CW_OK;
}

static cw_status validate_inputs(const cw_checker *checker, const cw_batch *batch, cw_error *error)
{
    if (batch->count > 0 && !batch->from)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch's states are NULL");
    if (batch->stride < cw_robot_dof(checker->robot) || batch->stride > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a stride of %zu does not suit states of %zu numbers", batch->stride,
                       cw_robot_dof(checker->robot));
    if (batch->memory == CW_MEMORY_DEVICE) {
        const cw_backend backend = checker->def.backend;
        if (backend == CW_BACKEND_AUTO || backend == CW_BACKEND_CUDA)
            return CW_OK;
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s back end cannot read device memory",
                       cw_backend_name(backend));
    }
    cw_error cause;
    for (size_t i = 0; i < batch->count; i++)
        if (cw_robot_validate_state(checker->robot, batch->from + i * batch->stride, &cause) !=
                CW_OK ||
            cw_robot_validate_state(checker->robot, batch->to + i * batch->stride, &cause) != CW_OK)
            return CW_FAIL(error, cause.status, "motion %zu: %s", i, cause.message);
    return CW_OK;
}

static cw_status check_batch(cw_checker *checker, cw_batch *batch, cw_error *error)
{
    if (batch->results &&
        (batch->result_size < CW_SIZE_THROUGH(cw_result, long_way) ||
         batch->result_size > sizeof(cw_result) || batch->result_size % _Alignof(cw_result) != 0)) {
        batch->results = NULL;
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "result_size is %zu, not sizeof(cw_result)",
                       batch->result_size);
    }
    CW_TRY(cw_checker_refresh(checker, error));
    batch->to = batch->to ? batch->to : batch->from;
    batch->stride = batch->stride ? batch->stride : cw_robot_dof(checker->robot);
    CW_TRY(validate_inputs(checker, batch, error));
    return batch->count > 0 ? cw_checker_run(checker, batch, error) : CW_OK;
}

cw_status cw_check_batch(cw_checker *checker, const cw_batch *batch, cw_error *error)
{
    cw_batch ours = CW_BATCH_INIT;
    CW_TRY(cw_sized_read(&ours, batch, CW_SIZE_THROUGH(cw_batch, stream), "cw_batch", error));
    CW_TRY(validate_outputs(&ours, error));
    const cw_status status = check_batch(checker, &ours, error);
    if (status == CW_OK)
        return status;

    /* No stale `free` may outlive a failure. */
    for (size_t i = 0; ours.memory == CW_MEMORY_HOST && i < ours.count; i++)
        write_answer(&ours, i, &CW_NO_RESULT, 0);
#ifdef CW_WITH_CUDA
    if (ours.memory == CW_MEMORY_DEVICE) {
        cw_gpu_try_zeroing(ours.verdicts, ours.count, ours.stream);
        cw_gpu_try_zeroing(ours.results, ours.count * ours.result_size, ours.stream);
        cw_gpu_try_zeroing(ours.free_until, ours.count * sizeof(double), ours.stream);
    }
#endif
    return status;
}
