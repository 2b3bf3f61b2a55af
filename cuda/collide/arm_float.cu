#define CW_ARM
#include "collide/broad_phase.h"
#include "cuda/collide/float_pass.cuh"

enum {
    BROAD_PHASE_THREADS = CW_SLICES + 1
};

static __global__ void __launch_bounds__(BLOCK) broad_phase(const __grid_constant__ cw_job job)
{
    const uint32_t place = (blockIdx.x * BLOCK + threadIdx.x) / BROAD_PHASE_THREADS;
    if (place >= job.counters->queued[CW_PASS_FLOAT])
        return;
    cw_segment *segment = &job.segments[job.queues[CW_PASS_FLOAT][place]];
    broad_phase_segment(&job.query, segment);
    if (is_first_broad_phase_thread())
        segment->culled = true;
}

void cw_launch_float_arm(const cw_job &job, cudaStream_t stream)
{
    if (job.query.arm.has_broad_phase)
        CW_LAUNCH(broad_phase, blocks_for(job, BROAD_PHASE_THREADS), BLOCK, job);
    launch_float_traversal(job, stream);
}
