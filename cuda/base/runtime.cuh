/* CUDA's errors as statuses. */
#ifndef CW_CUDA_BASE_RUNTIME_CUH
#define CW_CUDA_BASE_RUNTIME_CUH

#include "base/fail.h"

#include <cuda_runtime.h>

static inline cw_status cw_cuda_status(cudaError_t code, const char *doing, cw_error *error)
{
    if (code == cudaSuccess)
        return CW_OK;
    (void)cudaGetLastError(); /* or the next launch would be blamed for it */
    return cw_error_set(error,
                        code == cudaErrorMemoryAllocation ? CW_ERROR_MEMORY : CW_ERROR_DEVICE,
                        "CUDA failed %s: %s", doing, cudaGetErrorString(code));
}

/* Returns from the calling function, which has a cw_error *error, unless `call` succeeds. */
#define CW_CUDA_TRY(call, doing) CW_TRY(cw_cuda_status(call, doing, error))

#endif
