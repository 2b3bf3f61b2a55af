#define CW_DOUBLE
#include "spread.cuh"

void cw_launch_spread_double(const cw_job &job, cudaStream_t stream)
{
    launch_spread(job, stream);
}
