/* Batches. */
#include "collide/checker.h"

#include "base/device.h"
#include "base/parallel.h"
#include "base/sized.h"
#include "collide/batch_motion.h"
#include "collide/gpu.h"

/* Short ranges let the threads finish together, and long ones keep them off each other's cache
 * lines. */
enum {
    RANGES_A_THREAD = 24,
    LONGEST_RANGE = 64
};

typedef struct cpu_batch {
    const cw_checker *checker;
    const cw_query *query;
    const cw_batch *batch;
    atomic_uint_fast64_t tree_steps, leaf_steps;
} cpu_batch;

static void answer_on_cpu(const cw_checker *checker, const cw_query *query, const cw_batch *batch,
                          size_t i, cw_work *work)
{
    const cw_segment_def def = batch_motion(query, batch, i);
    const cw_goal goal = batch->free_until ? CW_GOAL_FIRST : CW_GOAL_ANY;
    cw_result result;
    double free_until = 0;
    if (batch_admits(query, &def, i, &result))
        free_until = checker->cpu->answer(query, checker->float_pass, &def, goal, &result, work);
    batch_answer(query, batch, i, &result, free_until);
}

static void run_range(void *context, size_t begin, size_t end)
{
    cpu_batch *job = context;
    const cw_checker *checker = job->checker; /* other threads write to the job's cache line */
    const cw_query *query = job->query;
    const cw_batch *batch = job->batch;
    cw_work work = {0, 0};
    for (size_t i = begin; i < end; i++)
        answer_on_cpu(checker, query, batch, i, &work);
    job->tree_steps += work.tree_steps;
    job->leaf_steps += work.leaf_steps;
}

static void run_on_cpu(cw_checker *checker, const cw_query *query, const cw_batch *batch)
{
    cw_checker_count_on_cpu(checker, batch->count);
    cpu_batch job = {.checker = checker, .query = query, .batch = batch};
    const uint32_t threads =
        cw_threads_for(batch->count, CW_MOTIONS_A_THREAD, checker->def.threads);
    const size_t grain = batch->count / ((size_t)threads * RANGES_A_THREAD) + 1;
    cw_parallel_for(batch->count, grain < LONGEST_RANGE ? grain : LONGEST_RANGE, threads, run_range,
                    &job);
    checker->work.tree_steps += job.tree_steps;
    checker->work.leaf_steps += job.leaf_steps;
}

/* The first motion of a host batch, from `first` on, that has this verdict; or else the count. */
static size_t next_with(const cw_batch *batch, size_t first, uint8_t verdict)
{
    const uint8_t *found = memchr(batch->verdicts + first, verdict, batch->count - first);
    return found ? (size_t)(found - batch->verdicts) : batch->count;
}

static cw_status run_on_device(cw_checker *checker, const cw_query *query, const cw_batch *batch,
                               cw_error *error)
{
    if (!checker->device_copy)
        CW_TRY(cw_backend_probe(CW_BACKEND_CUDA, error));
    checker->motions += batch->count;
    checker->latest_backend = CW_BACKEND_CUDA;
#ifdef CW_WITH_CUDA
    CW_TRY(cw_device_copy_run(&checker->device_copy, checker->robot, checker->snapshot, query,
                              batch, error));
    checker->device_copy_current = true;
#endif
    cw_work uncounted = {0, 0};
    if (batch->memory == CW_MEMORY_HOST)
        for (size_t i = 0; (i = next_with(batch, i, CW_LEFT_TO_HOST)) < batch->count; i++)
            answer_on_cpu(checker, query, batch, i, &uncounted);
    return CW_OK;
}

cw_status cw_checker_run(cw_checker *checker, const cw_query *query, const cw_batch *batch,
                         cw_error *error)
{
    const cw_backend backend = checker->def.backend;
    if (batch->memory == CW_MEMORY_DEVICE && backend != CW_BACKEND_AUTO &&
        backend != CW_BACKEND_CUDA)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s back end cannot read device memory",
                       cw_backend_name(backend));
    if (batch->count == 0)
        return CW_OK;
    if (cw_checker_wants_device(checker, batch))
        return run_on_device(checker, query, batch, error);
    run_on_cpu(checker, query, batch);
    return CW_OK;
}

cw_status cw_batch_validate_outputs(const cw_batch *batch, cw_error *error)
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

cw_status cw_batch_validate_layout(const cw_checker *checker, const double *states, size_t count,
                                   size_t stride, cw_error *error)
{
    if (count > 0 && !states)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch's states are NULL");
    if (stride < cw_robot_dof(checker->robot) || stride > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a stride of %zu does not suit states of %zu numbers", stride,
                       cw_robot_dof(checker->robot));
    return CW_OK;
}

/* Every back end leaves a motion with a bad state undecided, so only those need a second look. */
static cw_status validate_states(const cw_checker *checker, const cw_batch *batch, cw_error *error)
{
    cw_error cause;
    for (size_t i = 0; (i = next_with(batch, i, CW_VERDICT_UNDECIDED)) < batch->count; i++)
        if (cw_robot_validate_state(checker->robot, batch->from + i * batch->stride, &cause) !=
                CW_OK ||
            cw_robot_validate_state(checker->robot, batch->to + i * batch->stride, &cause) != CW_OK)
            return CW_FAIL(error, cause.status, "motion %zu: %s", i, cause.message);
    return CW_OK;
}

static cw_status check_batch(cw_checker *checker, cw_batch *batch, cw_error *error)
{
    if (batch->results && batch->result_size != sizeof(cw_result)) {
        batch->results = NULL;
        return CW_FAIL(
            error, CW_ERROR_ARGUMENT,
            "result_size is %zu, not %zu: rebuild the program with the headers of Clearway %s",
            batch->result_size, sizeof(cw_result), cw_version());
    }
    CW_TRY(cw_checker_refresh(checker, error));
    batch->to = batch->to ? batch->to : batch->from;
    batch->stride = batch->stride ? batch->stride : cw_robot_dof(checker->robot);
    CW_TRY(cw_batch_validate_layout(checker, batch->from, batch->count, batch->stride, error));
    CW_TRY(cw_checker_run(checker, &checker->query, batch, error));
    return batch->memory == CW_MEMORY_HOST && batch->count > 0
               ? validate_states(checker, batch, error)
               : CW_OK;
}

cw_status cw_check_batch(cw_checker *checker, const cw_batch *batch, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_batch, batch, error);
    cw_batch ours = *batch;
    CW_TRY(cw_batch_validate_outputs(&ours, error));
    const cw_status status = check_batch(checker, &ours, error);
    if (status != CW_OK)
        cw_batch_clear(&ours);
    return status;
}

void cw_batch_clear(const cw_batch *batch)
{
    const cw_query untimed = {0};
    for (size_t i = 0; batch->memory == CW_MEMORY_HOST && i < batch->count; i++)
        batch_answer(&untimed, batch, i, &CW_NO_RESULT, 0);
#ifdef CW_WITH_CUDA
    if (batch->memory == CW_MEMORY_DEVICE) {
        cw_gpu_try_zeroing(batch->verdicts, batch->count, batch->stream);
        cw_gpu_try_zeroing(batch->results, batch->count * batch->result_size, batch->stream);
        cw_gpu_try_zeroing(batch->free_until, batch->count * sizeof(double), batch->stream);
    }
#endif
}
