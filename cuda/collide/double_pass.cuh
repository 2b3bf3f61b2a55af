/* The kernels before and after the traversal in float. All work in double. */
#ifndef CW_CUDA_COLLIDE_DOUBLE_PASS_CUH
#define CW_CUDA_COLLIDE_DOUBLE_PASS_CUH

#include "collide/verdict.h"
#include "cuda/collide/block_per_motion.cuh"

enum {
    FINISH_STACK = 512,
    FINISH_WARPS = 12 /* on each processor */
};

static __device__ cw_outcome outcome_of(const cw_record &record)
{
    const cw_outcome found = {record.hit, __longlong_as_double(record.open_from),
                              __longlong_as_double(record.open_to), 0, record.exhausted};
    return found;
}

/* Queues a motion of which `found` is known. A traversal starts with nothing open, and the times
 * that were; the cast and the finish take the outcome as it is. */
static __device__ void enqueue(const cw_job &job, uint32_t motion, cw_pass pass,
                               const cw_outcome &found)
{
    const cw_hit no_hit = outcome_none().hit;
    job.records[motion] =
        pass == CW_PASS_FINISH || pass == CW_PASS_CAST
            ? cw_record{0,
                        0,
                        cw_time_bits(found.open_from),
                        cw_time_bits(found.open_to),
                        found.hit,
                        found.exhausted}
            : cw_record{found.open_from, found.open_to, cw_time_bits(2), 0, no_hit, false};
    /* Neighbours stay together, with one atomic operation among them. */
    const unsigned peers = __match_any_sync(__activemask(), pass);
    const int leader = __ffs(peers) - 1;
    const int lane = threadIdx.x % WARP;
    const uint32_t first =
        lane == leader ? atomicAdd(&job.counters->queued[pass], __popc(peers)) : 0;
    job.queues[pass][__shfl_sync(peers, first, leader) + __popc(peers & lower_lanes())] = motion;
}

static __device__ void prepare_motion(const cw_job &job, uint32_t motion, cw_segment *segment)
{
    const cw_segment_def def = batch_motion(&job.query, &job.batch, motion);
    cw_result result;
    if (!batch_admits(&job.query, &def, motion, &result)) {
        batch_answer(&job.query, &job.batch, motion, &result, 0);
        return;
    }
    segment->curves.lines = job.curves.lines + (size_t)motion * job.query.robot.frames.joint_count;
    segment->curves.bulges = job.curves.bulges + motion * cw_bulge_count(job.query);
    segment->slices = job.slices + motion * cw_slices_size(job.query.arm);
    query_segment(segment, &job.query, &def, 0);
    job.batch.verdicts[motion] = CW_VERDICT_UNDECIDED;
    const cw_pass traversal =
        segment_suits_float(segment, &job.query) ? job.first_pass : CW_PASS_DOUBLE;
    enqueue(job, motion,
            job.batch.free_until || pair_count(&job.query) == 0 ? CW_PASS_FINISH : traversal,
            outcome_none());
}

/* The segments are made in shared memory, so that they can be written in whole lines. */
static __global__ void __launch_bounds__(BLOCK) prepare(const __grid_constant__ cw_job job)
{
    __shared__ cw_segment segments[BLOCK];
    const uint32_t first = blockIdx.x * blockDim.x;
    const uint32_t count = min((uint32_t)job.batch.count - first, blockDim.x);
    if (threadIdx.x < count)
        prepare_motion(job, first + threadIdx.x, &segments[threadIdx.x]);
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < count * (sizeof(cw_segment) / sizeof(uint4));
         i += blockDim.x)
        ((uint4 *)(job.segments + first))[i] = ((const uint4 *)segments)[i];
}

static __global__ void __launch_bounds__(BLOCK)
    conclude(const __grid_constant__ cw_job job, cw_pass pass)
{
    /* The double pass has few motions, which each get a warp as far as there are any. */
    const uint32_t place = pass == CW_PASS_DOUBLE ? threadIdx.x * gridDim.x + blockIdx.x
                                                  : blockIdx.x * blockDim.x + threadIdx.x;
    if (place >= job.counters->queued[pass])
        return;
    const uint32_t motion = job.queues[pass][place];
    const cw_outcome found = outcome_of(job.records[motion]);
    cw_result result;
    if (decide_from_float_pass(&job.query, &job.segments[motion], &found, &result))
        batch_answer(&job.query, &job.batch, motion, &result, 0);
    else
        enqueue(job, motion,
                !found.exhausted && !outcome_proves(&found) ? (cw_pass)(pass + 1) : CW_PASS_FINISH,
                found);
}

static __global__ void __launch_bounds__(WARP) finish(const __grid_constant__ cw_job job)
{
    __shared__ task stack[FINISH_STACK];
    const uint32_t queued = job.counters->queued[CW_PASS_FINISH];
    for (uint32_t place = blockIdx.x; place < queued;) {
        const size_t motion = job.queues[CW_PASS_FINISH][place];
        const cw_outcome float_outcome = outcome_of(job.records[motion]);
        cw_work work = {0, 0};
        cw_result result;
        const cw_segment_def def = batch_motion(&job.query, &job.batch, motion);
        query_context q = {&job.query,
                           &def,
                           job.batch.free_until ? CW_GOAL_FIRST : CW_GOAL_ANY,
                           stack,
                           FINISH_STACK,
                           &work,
                           &result,
                           0,
                           0};
        decide(&q, &job.segments[motion], &float_outcome);
        if (threadIdx.x == 0) {
            batch_answer(&job.query, &job.batch, motion, &result, q.free_until);
            place = gridDim.x + atomicAdd(&job.counters->taken[CW_PASS_FINISH], 1);
        }
        place = __shfl_sync(~0U, place, 0);
    }
}

/* The threads of a block, for a kernel with one for each motion. A warp takes as long as all of its
 * threads' branches together, so a small batch is spread over every scheduler. */
static size_t thin_block(const cw_job &job, size_t least)
{
    return min(max(job.batch.count / (4 * (size_t)job.processors) + 1, least), (size_t)BLOCK);
}

static void launch_conclude(const cw_job &job, cw_pass pass, cudaStream_t stream)
{
    const size_t threads = thin_block(job, 1);
    CW_LAUNCH(conclude, (job.batch.count + threads - 1) / threads, threads, job, pass);
}

void CW_FOR_ROBOT(cw_launch_prepare)(const cw_job &job, cudaStream_t stream)
{
    const size_t threads = thin_block(job, WARP);
    CW_LAUNCH(prepare, (job.batch.count + threads - 1) / threads, threads, job);
}

void CW_FOR_ROBOT(cw_launch_conclude)(const cw_job &job, cudaStream_t stream)
{
    launch_conclude(job, CW_PASS_FLOAT, stream);
}

#ifndef CW_ARM
void cw_launch_conclude_cast(const cw_job &job, cudaStream_t stream)
{
    launch_conclude(job, CW_PASS_CAST, stream);
}
#endif

void CW_FOR_ROBOT(cw_launch_double_pass)(const cw_job &job, cudaStream_t stream)
{
    launch_block_per_motion(job, stream);
    launch_conclude(job, CW_PASS_DOUBLE, stream);
    CW_LAUNCH(finish, min((size_t)job.processors * FINISH_WARPS, job.batch.count), WARP, job);
}

#endif
