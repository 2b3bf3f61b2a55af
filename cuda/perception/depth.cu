/* A thread takes one pixel. Stencils are read through the cache. */
#include "perception/depth/gpu.h"

#include "base/device.h"
#include "cuda/base/runtime.cuh"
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

static cw_status require_ends(const void *start, size_t bytes, const char *what, cw_error *error)
{
    CW_TRY(cw_gpu_require_reachable(start, what, error));
    return cw_gpu_require_reachable((const char *)start + bytes - 1, what, error);
}

static cw_status begin_in_device_memory(cw_depth_call &call, size_t scratch_bytes, cw_error *error)
{
    const cw_depth_image &image = call.image;
    CW_TRY(require_ends(image.pixels, (image.height - 1) * image.pitch + call.in_row_bytes,
                        "the input", error));
    CW_TRY(require_ends(call.out, (call.out_height - 1) * call.out_pitch + call.out_row_bytes,
                        "the output", error));
    if (call.options.scratch)
        return require_ends(call.options.scratch, scratch_bytes, "the scratch memory", error);
    void *scratch = nullptr;
    CW_CUDA_TRY(cudaMallocAsync(&scratch, scratch_bytes, (cudaStream_t)call.options.stream),
                "allocating a depth frame");
    call.options.scratch = scratch;
    return CW_OK;
}

/* One allocation holds the scratch, then rows that are first the input and then the output. */
static cw_status begin_in_host_memory(cw_depth_call &call, size_t scratch_bytes, cw_error *error)
{
    const cw_depth_image host = call.image;
    const size_t rows_bytes = max(call.in_row_bytes, call.out_row_bytes) * host.height;
    char *memory = nullptr;
    CW_CUDA_TRY(cudaMalloc(&memory, scratch_bytes + rows_bytes), "allocating a depth frame");
    call.options.scratch = memory;
    call.image.pixels = call.out = (float *)(memory + scratch_bytes);
    call.image.pitch = call.in_row_bytes;
    call.out_pitch = call.out_row_bytes;
    return cw_cuda_status(cudaMemcpy2DAsync(call.out, call.image.pitch, host.pixels, host.pitch,
                                            call.in_row_bytes, host.height, cudaMemcpyDefault,
                                            (cudaStream_t)call.options.stream),
                          "copying a depth image", error);
}

cw_status cw_gpu_depth_begin(cw_depth_call *copy, size_t scratch_bytes, size_t fill_bytes,
                             cw_error *error)
{
    CW_TRY(copy->image.memory == CW_MEMORY_DEVICE
               ? begin_in_device_memory(*copy, scratch_bytes, error)
               : begin_in_host_memory(*copy, scratch_bytes, error));
    return cw_cuda_status(cudaMemsetAsync(copy->options.scratch, CW_PLANE_FILL, fill_bytes,
                                          (cudaStream_t)copy->options.stream),
                          "clearing a depth frame", error);
}

cw_status cw_gpu_depth_end(const cw_depth_call *call, const cw_depth_call *copy, cw_status status,
                           cw_error *error)
{
    const cudaStream_t stream = (cudaStream_t)call->options.stream;
    if (copy->options.scratch == call->options.scratch) /* nothing was allocated */
        return status;
    if (call->image.memory == CW_MEMORY_DEVICE) {
        (void)cw_cuda_status(cudaFreeAsync(copy->options.scratch, stream), "freeing", nullptr);
        return status;
    }
    if (status == CW_OK)
        status = cw_cuda_status(cudaMemcpy2DAsync(call->out, call->out_pitch, copy->out,
                                                  copy->out_pitch, call->out_row_bytes,
                                                  call->out_height, cudaMemcpyDefault, stream),
                                "copying a depth result", error);
    /* Wait even after a failure: queued copies still use the caller's rows. */
    const cudaError_t waited = cudaStreamSynchronize(stream);
    (void)cw_cuda_status(cudaFree(copy->options.scratch), "freeing", nullptr);
    CW_TRY(status);
    return cw_cuda_status(waited, "working on a depth image", error);
}
