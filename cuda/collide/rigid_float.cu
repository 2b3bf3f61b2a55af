#include "cuda/collide/float_pass.cuh"

void cw_launch_float_rigid(const cw_job &job, cudaStream_t stream)
{
    launch_float_traversal(job, stream);
}
