#define CW_ARM
#include "collide/broad_phase.h"
#include "cuda/collide/float_pass.cuh"

enum {
    SIEVE_THREADS = CW_SLICES + 1
};

static __global__ void __launch_bounds__(BLOCK) sieve(const __grid_constant__ cw_job job)
{
    const uint32_t place = (blockIdx.x * BLOCK + threadIdx.x) / SIEVE_THREADS;
    if (place >= job.counters->queued[CW_PASS_FLOAT])
        return;
    cw_course *course = &job.courses[job.queues[CW_PASS_FLOAT][place]];
    sieve_course(&job.query, course);
    if (is_first_sieve_thread())
        course->sieved = true;
}

void cw_launch_float_arm(const cw_job &job, cudaStream_t stream)
{
    if (job.query.arm.sievable)
        CW_LAUNCH(sieve, blocks_for(job, SIEVE_THREADS), BLOCK, job);
    launch_quick_walk(job, stream);
}
