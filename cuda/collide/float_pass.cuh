/* Defines the launch of the traversal in float, for the including file's CW_ARM and CW_STRAIGHT. */
#ifndef CW_CUDA_COLLIDE_FLOAT_PASS_CUH
#define CW_CUDA_COLLIDE_FLOAT_PASS_CUH

#include "cuda/collide/block_per_motion.cuh"
#include "cuda/collide/thread_per_motion.cuh"

#ifdef CW_ARM
#include "collide/broad_phase.h"

enum {
    BROAD_PHASE_THREADS = CW_SLICES + 1
};

static __global__ void __launch_bounds__(BLOCK) broad_phase(const __grid_constant__ cw_job job)
{
    const uint32_t place = (blockIdx.x * BLOCK + threadIdx.x) / BROAD_PHASE_THREADS;
    if (place >= job.counters->queued[CW_PASS_FLOAT])
        return;
    cw_segment *segment = &job.segments[job.queues[CW_PASS_FLOAT][place]];
    ball balls[CW_BROAD_PHASE_PARTS];
    broad_phase_segment(&job.query, segment, balls);
    if (is_first_broad_phase_thread())
        segment->culled = true;
}

/* A block lists one pair of some motions. Blocks start roughly in order, so the list begins with
 * the last pair, as a traversal does. */
static __global__ void __launch_bounds__(BLOCK) list_open_pairs(const __grid_constant__ cw_job job)
{
    const uint32_t pairs = listed_pairs(job);
    const uint32_t pair = pairs - 1 - blockIdx.y;
    const uint32_t place = blockIdx.x * BLOCK + threadIdx.x;
    if (pair >= pair_count(&job.query) || place >= job.counters->queued[CW_PASS_FLOAT])
        return;
    const uint32_t entry = job.queues[CW_PASS_FLOAT][place] * pairs + pair;
    if (job.slices[entry])
        job.open_pairs[atomicAdd(&job.counters->open_pairs, 1)] = entry;
}
#endif

#ifdef CW_STRAIGHT
#define LAUNCH_FLOAT CW_FOR_ROBOT(cw_launch_straight)
#else
#define LAUNCH_FLOAT CW_FOR_ROBOT(cw_launch_float)
#endif

void LAUNCH_FLOAT(const cw_job &job, cudaStream_t stream)
{
#ifdef CW_ARM
    if (job.query.arm.has_broad_phase)
        CW_LAUNCH(broad_phase, blocks_for(job, BROAD_PHASE_THREADS), BLOCK, job);
    if (listed_pairs(job) && !cw_suits_block_per_motion(job.batch.count, job.processors))
        CW_LAUNCH(list_open_pairs, dim3((unsigned)blocks_for(job, 1), listed_pairs(job)), BLOCK,
                  job);
#endif
    if (cw_suits_block_per_motion(job.batch.count, job.processors))
        launch_block_per_motion(job, stream);
    else
        launch_thread_per_motion(job, stream);
}

#endif
