/* The kernels that work in double. */
#define CW_DOUBLE
#include "job.cuh"
#include "kernel/verdict.h"

enum {
    BLOCK = 128,
    FINISH_STACK = 512,
    FINISH_WARPS = 12 /* on each processor */
};

static __device__ const double *state_of(const double *states, const cw_job &job, size_t motion)
{
    return states + motion * job.batch.stride;
}

static __device__ void write_answer(const cw_batch &batch, size_t motion, cw_result &result,
                                    double free_until)
{
    batch.verdicts[motion] = (uint8_t)result.verdict;
    if (batch.free_until)
        batch.free_until[motion] = free_until;
    if (batch.results) {
        result.struct_size = batch.result_size;
        size_t *words = (size_t *)((char *)batch.results + motion * batch.result_size);
        for (size_t i = 0; i < batch.result_size / sizeof *words; i++)
            memcpy(words + i, (const char *)&result + i * sizeof *words, sizeof *words);
    }
}

static __device__ cw_findings findings_of(const cw_record &record)
{
    if (record.stage == CW_STAGE_TOO_FINE)
        return findings_none();
    const cw_findings found = {{record.time, record.object, record.robot_piece, record.other_piece},
                               __int_as_float(record.open_from),
                               __int_as_float(record.open_to),
                               0,
                               record.stage == CW_STAGE_EXHAUSTED};
    return found;
}

static __global__ void __launch_bounds__(BLOCK) prepare(const __grid_constant__ cw_job job)
{
    const size_t motion = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (motion == 0)
        *job.counters = cw_counters{0, 0, 0};
    if (motion >= job.batch.count)
        return;
    const double *from = state_of(job.batch.from, job, motion);
    const double *to = state_of(job.batch.to, job, motion);
    cw_record record = {CW_STAGE_INVALID, __float_as_int(2), 0, CW_NO_INDEX, 0, 0, 0};
    if (is_state(job.query.robot.motion, from) && is_state(job.query.robot.motion, to)) {
        cw_course course;
        course_make(&course, &job.query, from, to, false);
        job.courses[motion] = course;
        const bool quick = !job.batch.free_until && job.query.scene.object_count > 0 &&
                           course_suits_float(&course, &job.query);
        record.stage = quick ? CW_STAGE_QUICK : CW_STAGE_TOO_FINE;
    }
    job.records[motion] = record;
    job.batch.verdicts[motion] = CW_VERDICT_UNDECIDED;
}

static __global__ void __launch_bounds__(BLOCK) conclude(const __grid_constant__ cw_job job)
{
    const size_t motion = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (motion >= job.batch.count)
        return;
    const cw_record record = job.records[motion];
    const cw_findings quick = findings_of(record);
    cw_result result;
    if (record.stage == CW_STAGE_INVALID) {
        result_clear(&result, CW_VERDICT_UNDECIDED, CW_REASON_BAD_STATE);
    } else if (!settle_quickly(&job.query, &job.courses[motion], &quick, &result)) {
        job.queue[atomicAdd(&job.counters->queued, 1)] = (uint32_t)motion;
        return;
    }
    write_answer(job.batch, motion, result, 0);
}

static __global__ void __launch_bounds__(WARP) finish(const __grid_constant__ cw_job job)
{
    __shared__ claim stack[FINISH_STACK];
    const uint32_t queued = job.counters->queued;
    for (uint32_t place = blockIdx.x; place < queued;) {
        const size_t motion = job.queue[place];
        const cw_findings quick = findings_of(job.records[motion]);
        cw_work work = {0, 0};
        cw_result result;
        inquiry q = {&job.query,
                     state_of(job.batch.from, job, motion),
                     state_of(job.batch.to, job, motion),
                     job.batch.free_until ? CW_GOAL_FIRST : CW_GOAL_ANY,
                     stack,
                     FINISH_STACK,
                     &work,
                     &result,
                     0,
                     0};
        settle(&q, &job.courses[motion], &quick);
        if (threadIdx.x == 0) {
            write_answer(job.batch, motion, result, q.free_until);
            place = gridDim.x + atomicAdd(&job.counters->finished, 1);
        }
        place = __shfl_sync(~0U, place, 0);
    }
}

static unsigned blocks_for(const cw_job &job)
{
    return (unsigned)((job.batch.count + BLOCK - 1) / BLOCK);
}

void cw_launch_prepare(const cw_job &job, cudaStream_t stream)
{
    prepare<<<blocks_for(job), BLOCK, 0, stream>>>(job);
}

void cw_launch_conclude(const cw_job &job, cudaStream_t stream)
{
    conclude<<<blocks_for(job), BLOCK, 0, stream>>>(job);
}

void cw_launch_finish(const cw_job &job, cudaStream_t stream)
{
    const size_t warps = (size_t)job.processors * FINISH_WARPS;
    finish<<<(unsigned)min(warps, job.batch.count), WARP, 0, stream>>>(job);
}
