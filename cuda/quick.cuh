/* Defines the launch of the walk in float, for the including file's CW_ARM. */
#ifndef CW_CUDA_QUICK_CUH
#define CW_CUDA_QUICK_CUH

#include "crowd.cuh"
#include "spread.cuh"

static void launch_quick_walk(const cw_job &job, cudaStream_t stream)
{
    if (cw_suits_crowd(job.batch.count, job.processors))
        launch_crowd(job, stream);
    else
        launch_spread(job, stream);
}

#endif
