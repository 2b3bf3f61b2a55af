#include "base/backend.h"

#include "base/device.h"
#include "base/fail.h"

bool cw_has_simd(void)
{
#if !defined(CW_WITH_SIMD)
    return false;
#elif defined(__aarch64__)
    return true; /* each of them has NEON */
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
}

const char *cw_backend_name(cw_backend backend)
{
    switch (backend) {
    case CW_BACKEND_CPU:
        return "cpu";
    case CW_BACKEND_CUDA:
        return "cuda";
    case CW_BACKEND_SCALAR:
        return "scalar";
    default:
        return "auto";
    }
}

cw_status cw_backend_probe(cw_backend backend, cw_error *error)
{
    if ((unsigned)backend > CW_BACKEND_SCALAR)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no back end %d", (int)backend);
    if (backend != CW_BACKEND_CUDA)
        return CW_OK;
#ifdef CW_WITH_CUDA
    return cw_gpu_probe(error);
#else
    return CW_FAIL(error, CW_ERROR_NO_DEVICE,
                   "no CUDA device: this library was built without CUDA");
#endif
}
