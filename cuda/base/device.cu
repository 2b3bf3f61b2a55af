#include "base/device.h"

#include "cuda/base/runtime.cuh"

static __global__ void probe_kernel()
{
}

cw_status cw_gpu_probe(cw_error *error)
{
    /* Asking about a kernel tests the driver, the device and our code for it at once. */
    cudaFuncAttributes attributes;
    const cudaError_t code = cudaFuncGetAttributes(&attributes, probe_kernel);
    if (code == cudaSuccess)
        return CW_OK;
    (void)cudaGetLastError();
    return CW_FAIL(error, CW_ERROR_NO_DEVICE, "no usable CUDA device: %s",
                   cudaGetErrorString(code));
}

cw_status cw_gpu_require_reachable(const void *pointer, const char *what, cw_error *error)
{
    if (!pointer)
        return CW_OK;
    cudaPointerAttributes attributes;
    CW_CUDA_TRY(cudaPointerGetAttributes(&attributes, pointer), "looking up a pointer");
    if (attributes.type == cudaMemoryTypeUnregistered || !attributes.devicePointer)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s is not in device memory", what);
    return CW_OK;
}

void cw_gpu_try_zeroing(void *memory, size_t bytes, void *stream)
{
    if (memory && cw_gpu_require_reachable(memory, "", NULL) == CW_OK)
        (void)cw_cuda_status(cudaMemsetAsync(memory, 0, bytes, (cudaStream_t)stream), "", NULL);
}
