/* Defines the launch of the traversal in float, for the including file's CW_ARM. */
#ifndef CW_CUDA_COLLIDE_FLOAT_PASS_CUH
#define CW_CUDA_COLLIDE_FLOAT_PASS_CUH

#include "cuda/collide/block_per_motion.cuh"
#include "cuda/collide/thread_per_motion.cuh"

static void launch_float_traversal(const cw_job &job, cudaStream_t stream)
{
    if (cw_suits_block_per_motion(job.batch.count, job.processors))
        launch_block_per_motion(job, stream);
    else
        launch_thread_per_motion(job, stream);
}

#endif
