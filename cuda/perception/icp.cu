/* A whole alignment is one cooperative kernel, with a block on each multiprocessor. After a pass
 * the blocks meet once. Each then adds up all blocks' sums in the same order and solves for itself,
 * so all take the same next step without being told. */
#include "perception/track/gpu.h"

#include "cuda/base/runtime.cuh"
#include "perception/track/icp_pixel.h"
#include "perception/track/icp_solve.h"

#include <cooperative_groups.h>
#include <stdlib.h>

enum : uint32_t {
    THREADS = 512,
    WARP = 32,
    WARPS = THREADS / WARP
};
static_assert((uint32_t)CW_SUMS == WARP, "each lane of a warp ends up with one sum");

struct cw_gpu_icp {
    int device, blocks;
    float *partial;          /* [2][blocks][CW_SUMS]: a quick block may be a pass ahead */
    cw_icp_outcome *outcome; /* pinned; the kernel writes it */
    cudaEvent_t finished;
};

/* Lane i gets the warp's total of sums[i]. Each round, a lane hands half its sums to another. */
template <uint32_t HALF> static __device__ __forceinline__ float sum_over_warp(float *sums)
{
    const bool upper = threadIdx.x & HALF;
    CW_UNROLL
    for (uint32_t i = 0; i < HALF; i++) {
        const float low = sums[i], high = sums[i + HALF];
        sums[i] = (upper ? high : low) + __shfl_xor_sync(~0U, upper ? low : high, HALF);
    }
    if constexpr (HALF > 1)
        return sum_over_warp<HALF / 2>(sums);
    else
        return sums[0];
}

/* The lanes of the first warp get the total of `value` over that lane of all warps. */
static __device__ __forceinline__ double sum_over_warps(double value)
{
    __shared__ double values[THREADS];
    values[threadIdx.x] = value;
    __syncthreads();
    for (uint32_t warp = 1; threadIdx.x < WARP && warp < WARPS; warp++)
        value += values[warp * WARP + threadIdx.x];
    return value;
}

static __device__ __forceinline__ double sum_own_pixels(const cw_icp_job &job,
                                                        const cw_icp_state &state)
{
    const cw_icp_stage &stage = job.stages[state.stage];
    const transform pose = transform_of(state.turn, state.shift);
    int32_t *matches = cw_icp_matches(&job, &state);
    float sums[CW_SUMS] = {};
    /* Warps are dealt to the blocks in turn, so that a small image is spread over all of them. */
    const uint32_t first =
        (threadIdx.x / WARP * gridDim.x + blockIdx.x) * WARP + threadIdx.x % WARP;
    for (uint32_t i = first; i < stage.width * stage.height; i += gridDim.x * THREADS)
        cw_icp_add_pixels(&job, &stage, &pose, state.auditing, i % stage.width, i / stage.width,
                          matches, sums);
    return sum_over_warps(sum_over_warp<WARP / 2>(sums));
}

static __global__ void __launch_bounds__(THREADS, 1)
    icp_kernel(const __grid_constant__ cw_icp_job job, float *partial, cw_icp_outcome *outcome)
{
    __shared__ cw_icp_state state;
    __shared__ double sums[CW_SUMS];
    if (threadIdx.x == 0)
        state = cw_icp_begin(&job);
    __syncthreads();
    for (uint32_t pass = 0; !state.done; pass++) {
        float *all = partial + pass % 2 * gridDim.x * CW_SUMS;
        const double own = sum_own_pixels(job, state);
        if (threadIdx.x < CW_SUMS)
            all[blockIdx.x * CW_SUMS + threadIdx.x] = (float)own;
        cooperative_groups::this_grid().sync();

        double total = 0;
#pragma unroll 4
        for (uint32_t i = threadIdx.x; i < gridDim.x * CW_SUMS; i += THREADS)
            total += __ldcg(all + i);
        total = sum_over_warps(total);
        if (threadIdx.x < CW_SUMS)
            sums[threadIdx.x] = total;
        __syncwarp();
        if (threadIdx.x == 0)
            cw_icp_advance(&job, sums, &state, blockIdx.x == 0 ? outcome : nullptr);
        __syncthreads();
    }
}

static cw_status allocate(cw_gpu_icp *icp, cw_error *error)
{
    CW_CUDA_TRY(cudaGetDevice(&icp->device), "finding the device");
    CW_CUDA_TRY(cudaDeviceGetAttribute(&icp->blocks, cudaDevAttrMultiProcessorCount, icp->device),
                "counting multiprocessors");
    CW_CUDA_TRY(cudaMalloc(&icp->partial, sizeof(float) * 2 * CW_SUMS * icp->blocks),
                "allocating for ICP");
    CW_CUDA_TRY(cudaMallocHost(&icp->outcome, sizeof *icp->outcome), "pinning ICP's result");
    return cw_cuda_status(cudaEventCreateWithFlags(&icp->finished, cudaEventDisableTiming),
                          "making an event", error);
}

cw_status cw_gpu_icp_create(cw_gpu_icp **out, cw_error *error)
{
    cw_gpu_icp *icp = static_cast<cw_gpu_icp *>(calloc(1, sizeof *icp));
    if (!icp)
        return CW_OUT_OF_MEMORY(error, "preparing ICP");
    const cw_status status = allocate(icp, error);
    if (status == CW_OK)
        *out = icp;
    else
        cw_gpu_icp_destroy(icp);
    return status;
}

void cw_gpu_icp_destroy(cw_gpu_icp *icp)
{
    if (!icp)
        return;
    if (icp->finished) {
        (void)cw_cuda_status(cudaEventSynchronize(icp->finished), "waiting", nullptr);
        (void)cw_cuda_status(cudaEventDestroy(icp->finished), "freeing", nullptr);
    }
    (void)cw_cuda_status(cudaFree(icp->partial), "freeing", nullptr);
    (void)cw_cuda_status(cudaFreeHost(icp->outcome), "freeing", nullptr);
    free(icp);
}

cw_status cw_gpu_icp_start(cw_gpu_icp *icp, const cw_icp_job *job, void *stream, cw_error *error)
{
    int device = 0;
    CW_CUDA_TRY(cudaGetDevice(&device), "finding the device");
    if (device != icp->device)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "ICP was prepared on device %d, not on %d",
                       icp->device, device);
    const cudaStream_t queue = (cudaStream_t)stream;
    void *arguments[] = {const_cast<cw_icp_job *>(job), &icp->partial, &icp->outcome};
    CW_CUDA_TRY(cudaStreamWaitEvent(queue, icp->finished), "queueing ICP");
    CW_CUDA_TRY(cudaLaunchCooperativeKernel((const void *)icp_kernel, icp->blocks, THREADS,
                                            arguments, 0, queue),
                "launching ICP");
    return cw_cuda_status(cudaEventRecord(icp->finished, queue), "queueing ICP", error);
}

cw_status cw_gpu_icp_finish(cw_gpu_icp *icp, cw_icp_outcome *outcome, cw_error *error)
{
    CW_CUDA_TRY(cudaEventSynchronize(icp->finished), "running ICP");
    *outcome = *icp->outcome;
    return CW_OK;
}
