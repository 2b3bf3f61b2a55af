/* Tests of lasting certificates, a thread for each motion. */
#include "collide/regions/gpu.h"

#include "base/device.h"
#include "collide/regions/inside.h"
#include "cuda/base/runtime.cuh"

#include <stdlib.h>

enum {
    REGION_BLOCK = 128
};

struct cw_gpu_regions {
    int device;
    cw_region *items;
    size_t capacity;
};

static __global__ void test_kernel(const __grid_constant__ cw_regions regions,
                                   const cw_certificates_batch batch)
{
    const size_t i = (size_t)blockIdx.x * REGION_BLOCK + threadIdx.x;
    if (i >= batch.count)
        return;
    const double *from = batch.from + i * batch.stride, *to = batch.to + i * batch.stride;
    const uint32_t first = batch.first[i], second = batch.second[i];
    uint64_t sweeps = 0;
    const bool held = (first < regions.count || first == CW_NO_INDEX) &&
                      (second < regions.count || second == CW_NO_INDEX) &&
                      state_is_valid(regions.hull.motion, 3, from) &&
                      state_is_valid(regions.hull.motion, 3, to) &&
                      regions_hold(&regions, first, second, from, to, &sweeps);
    batch.verdicts[i] = held ? CW_VERDICT_FREE : CW_VERDICT_UNDECIDED;
}

static cw_status validate(const cw_certificates_batch *batch, cw_error *error)
{
    CW_TRY(cw_gpu_require_reachable(batch->from, "`from`", error));
    CW_TRY(cw_gpu_require_reachable(batch->to, "`to`", error));
    CW_TRY(cw_gpu_require_reachable(batch->first, "`first`", error));
    CW_TRY(cw_gpu_require_reachable(batch->second, "`second`", error));
    CW_TRY(cw_gpu_require_reachable(batch->verdicts, "`verdicts`", error));
    cudaStreamCaptureStatus capture;
    CW_CUDA_TRY(cudaStreamIsCapturing((cudaStream_t)batch->stream, &capture), "asking of a stream");
    if (capture != cudaStreamCaptureStatusNone)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "certificates cannot be captured in a graph, which would outlive them");
    return CW_OK;
}

static cw_status send(cw_gpu_regions *copy, const cw_regions *regions, uint32_t *sent,
                      cudaStream_t stream, cw_error *error)
{
    CW_CUDA_TRY(cudaDeviceSynchronize(), "waiting for tests of certificates");
    if (regions->count > copy->capacity) {
        const size_t capacity = 2 * (size_t)regions->count;
        cw_region *items;
        CW_CUDA_TRY(cudaMalloc(&items, capacity * sizeof *items), "making room for certificates");
        (void)cw_cuda_status(cudaFree(copy->items), "", NULL);
        copy->items = items;
        copy->capacity = capacity;
        *sent = 0;
    }
    CW_CUDA_TRY(cudaMemcpyAsync(copy->items + *sent, regions->items + *sent,
                                (regions->count - *sent) * sizeof(cw_region),
                                cudaMemcpyHostToDevice, stream),
                "sending certificates");
    CW_CUDA_TRY(cudaStreamSynchronize(stream), "sending certificates");
    *sent = regions->count;
    return CW_OK;
}

cw_status cw_gpu_regions_test(cw_gpu_regions **copy, const cw_regions *regions, uint32_t *sent,
                              const cw_certificates_batch *batch, cw_error *error)
{
    CW_TRY(validate(batch, error));
    int device;
    CW_CUDA_TRY(cudaGetDevice(&device), "finding the current device");
    if (!*copy) {
        *copy = (cw_gpu_regions *)calloc(1, sizeof **copy);
        if (!*copy)
            return CW_OUT_OF_MEMORY(error, "sending certificates");
        (*copy)->device = device;
    }
    if ((*copy)->device != device)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the certificates are on device %d, not %d",
                       (*copy)->device, device);
    const cudaStream_t stream = (cudaStream_t)batch->stream;
    if (*sent < regions->count)
        CW_TRY(send(*copy, regions, sent, stream, error));

    cw_regions theirs = *regions;
    theirs.items = (*copy)->items;
    const unsigned blocks = (unsigned)((batch->count + REGION_BLOCK - 1) / REGION_BLOCK);
    test_kernel<<<blocks, REGION_BLOCK, 0, stream>>>(theirs, *batch);
    return cw_cuda_status(cudaGetLastError(), "testing certificates", error);
}

void cw_gpu_regions_destroy(cw_gpu_regions *copy)
{
    if (!copy)
        return;
    int current = copy->device;
    (void)cudaGetDevice(&current);
    (void)cudaSetDevice(copy->device);
    (void)cudaDeviceSynchronize();
    (void)cudaFree(copy->items);
    (void)cudaSetDevice(current);
    (void)cudaGetLastError();
    free(copy);
}
