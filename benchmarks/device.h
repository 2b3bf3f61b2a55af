/* For the benchmarks that call CUDA themselves. */
#ifndef BENCHMARKS_DEVICE_H
#define BENCHMARKS_DEVICE_H

#include "bench.h"

#include <cuda_runtime_api.h>

/* A failed call to CUDA is remembered until this asks. */
static inline void finish_on_device(void)
{
    cudaDeviceSynchronize();
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess)
        bench_fail(cudaGetErrorString(status));
}

#endif
