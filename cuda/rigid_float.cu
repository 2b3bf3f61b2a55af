#include "spread.cuh"

void cw_launch_float_rigid(const cw_job &job, cudaStream_t stream)
{
    launch_spread(job, stream);
}
