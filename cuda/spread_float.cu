#include "spread.cuh"

void cw_launch_spread_float(const cw_job &job, cudaStream_t stream)
{
    launch_spread(job, stream);
}
