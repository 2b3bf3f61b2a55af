/* A thread takes one pixel. Stencils are read through the cache. */
#include "perception/depth/gpu.h"

#include "base/device.h"
#include "cuda/base/runtime.cuh"
#include "perception/depth/call.h"
#include "perception/depth/pixels.h"

enum : int32_t {
    TILE_WIDTH = 32,
    TILE_HEIGHT = 8
};

#define KERNEL(kind, function, step)                                                               \
    static __global__ void function##_kernel(const __grid_constant__ cw_stage stage)               \
    {                                                                                              \
        const int32_t u = blockIdx.x * TILE_WIDTH + threadIdx.x;                                   \
        const int32_t v = blockIdx.y * TILE_HEIGHT + threadIdx.y;                                  \
        if (u < stage.level.width && v < stage.level.height)                                       \
            function(&stage, u, v);                                                                \
    }
#define KERNEL_CASE(kind, function, step)                                                          \
    case kind:                                                                                     \
        return (const void *)function##_kernel;

CW_EACH_STAGE(KERNEL)

static const void *kernel_of(cw_stage_kind kind)
{
    switch (kind) {
        CW_EACH_STAGE(KERNEL_CASE)
    }
    return nullptr;
}

cw_status cw_gpu_stages_queue(const cw_stage *stages, size_t count, void *stream, cw_error *error)
{
    for (const cw_stage *stage = stages; stage < stages + count; stage++) {
        const dim3 tiles((stage->level.width + TILE_WIDTH - 1) / TILE_WIDTH,
                         (stage->level.height + TILE_HEIGHT - 1) / TILE_HEIGHT);
        void *arguments[] = {const_cast<cw_stage *>(stage)};
        CW_CUDA_TRY(cudaLaunchKernel(kernel_of(stage->kind), tiles, dim3(TILE_WIDTH, TILE_HEIGHT),
                                     arguments, 0, (cudaStream_t)stream),
                    "launching a depth kernel");
    }
    return CW_OK;
}

static cw_status queue(const cw_depth_call &call, void *scratch, cw_error *error)
{
    CW_CUDA_TRY(cudaMemsetAsync(scratch, CW_PLANE_FILL, cw_depth_call_fill_bytes(&call),
                                (cudaStream_t)call.options.stream),
                "clearing a depth frame");
    return cw_depth_call_run(&call, scratch, error);
}

static cw_status require_ends(const void *start, size_t bytes, const char *what, cw_error *error)
{
    CW_TRY(cw_gpu_require_reachable(start, what, error));
    return cw_gpu_require_reachable((const char *)start + bytes - 1, what, error);
}

static cw_status call_in_device_memory(const cw_depth_call &call, size_t scratch_bytes,
                                       cw_error *error)
{
    const cw_depth_image &image = call.image;
    CW_TRY(require_ends(image.pixels, (image.height - 1) * image.pitch + call.in_row_bytes,
                        "the input", error));
    CW_TRY(require_ends(call.out, (call.out_height - 1) * call.out_pitch + call.out_row_bytes,
                        "the output", error));
    void *scratch = call.options.scratch;
    if (scratch) {
        CW_TRY(require_ends(scratch, scratch_bytes, "the scratch memory", error));
        return queue(call, scratch, error);
    }
    const cudaStream_t stream = (cudaStream_t)call.options.stream;
    CW_CUDA_TRY(cudaMallocAsync(&scratch, scratch_bytes, stream), "allocating a depth frame");
    const cw_status status = queue(call, scratch, error);
    (void)cw_cuda_status(cudaFreeAsync(scratch, stream), "freeing", nullptr);
    return status;
}

/* `memory` holds the scratch, then rows that are first the input and then the output. */
static cw_status round_trip(const cw_depth_call &host, char *memory, size_t scratch_bytes,
                            cw_error *error)
{
    const cudaStream_t stream = (cudaStream_t)host.options.stream;
    cw_depth_call device = host;
    device.image.pixels = device.out = (float *)(memory + scratch_bytes);
    device.image.pitch = host.in_row_bytes;
    device.out_pitch = host.out_row_bytes;
    CW_CUDA_TRY(cudaMemcpy2DAsync(device.out, device.image.pitch, host.image.pixels,
                                  host.image.pitch, host.in_row_bytes, host.image.height,
                                  cudaMemcpyDefault, stream),
                "copying a depth image");
    CW_TRY(queue(device, memory, error));
    return cw_cuda_status(cudaMemcpy2DAsync(host.out, host.out_pitch, device.out, device.out_pitch,
                                            host.out_row_bytes, host.out_height, cudaMemcpyDefault,
                                            stream),
                          "copying a depth result", error);
}

static cw_status call_in_host_memory(const cw_depth_call &call, size_t scratch_bytes,
                                     cw_error *error)
{
    const size_t rows_bytes = max(call.in_row_bytes, call.out_row_bytes) * call.image.height;
    void *memory = nullptr;
    CW_CUDA_TRY(cudaMalloc(&memory, scratch_bytes + rows_bytes), "allocating a depth frame");
    const cw_status status = round_trip(call, (char *)memory, scratch_bytes, error);
    /* Wait even after a failure: queued copies still use the caller's rows. */
    const cudaError_t waited = cudaStreamSynchronize((cudaStream_t)call.options.stream);
    (void)cw_cuda_status(cudaFree(memory), "freeing", nullptr);
    CW_TRY(status);
    return cw_cuda_status(waited, "working on a depth image", error);
}

cw_status cw_gpu_depth_call(const cw_depth_call *call, cw_error *error)
{
    const size_t bytes = cw_depth_scratch_bytes(call->image.width, call->image.height);
    return call->image.memory == CW_MEMORY_DEVICE ? call_in_device_memory(*call, bytes, error)
                                                  : call_in_host_memory(*call, bytes, error);
}
