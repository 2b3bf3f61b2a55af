/* Gathering a batch's steps from tensors, and concluding its rows. */
#define CW_DOUBLE
#include "collide/tensors/gpu.h"

#include "base/device.h"
#include "collide/tensors/steps.h"
#include "cuda/collide/batch.cuh"

static __global__ void gather_steps(const __grid_constant__ cw_tensor_job job)
{
    const size_t index = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (index < job.count * job.batch.steps)
        gather_step(&job, index);
}

static __global__ void conclude_rows(const __grid_constant__ cw_tensor_job job)
{
    const size_t index = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (index < job.count)
        conclude_row(&job, index);
}

/* `*device` is that of the arrays so far, or -1. Pinned host memory suits any. */
static cw_status find_device(const void *array, const char *name, int *device, cw_error *error)
{
    if (!array)
        return CW_OK;
    cudaPointerAttributes attributes;
    CW_CUDA_TRY(cudaPointerGetAttributes(&attributes, array), "looking up a pointer");
    if (attributes.type != cudaMemoryTypeDevice && attributes.type != cudaMemoryTypeManaged)
        return cw_gpu_require_reachable(array, name, error);
    if (*device >= 0 && attributes.device != *device)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s is on CUDA device %d, but the checker works on device %d: make a "
                       "checker for each device",
                       name, attributes.device, *device);
    *device = attributes.device;
    return CW_OK;
}

cw_status cw_gpu_enter(const cw_gpu *gpu, const cw_tensor_batch *batch, int *previous,
                       cw_error *error)
{
    int device = gpu ? gpu->device : -1, current = -1;
    *previous = -1;
    CW_TRY(find_device(batch->states.data, "the batch's `states`", &device, error));
    CW_TRY(find_device(batch->starts.data, "the batch's `starts`", &device, error));
    CW_TRY(find_device(batch->verdicts, "the batch's `verdicts`", &device, error));
    CW_TRY(find_device(batch->free_steps, "the batch's `free_steps`", &device, error));
    CW_TRY(find_device(batch->free_until, "the batch's `free_until`", &device, error));
    CW_CUDA_TRY(cudaGetDevice(&current), "finding the device");
    if (device >= 0 && device != current) {
        CW_CUDA_TRY(cudaSetDevice(device), "choosing the device");
        *previous = current;
    }
    cudaStreamCaptureStatus capture;
    CW_CUDA_TRY(cudaStreamIsCapturing((cudaStream_t)batch->stream, &capture), "asking of a stream");
    if (capture != cudaStreamCaptureStatusNone)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a batch cannot be captured in a graph, which would not follow the world");
    return CW_OK;
}

void cw_gpu_leave(int previous)
{
    if (previous >= 0)
        (void)cw_cuda_status(cudaSetDevice(previous), "", NULL);
}

cw_status cw_gpu_reserve_steps(cw_gpu *gpu, size_t bytes, void **out, cw_error *error)
{
    CW_TRY(cw_gpu_reserve(gpu, &gpu->steps, bytes, error));
    *out = gpu->steps.data;
    return CW_OK;
}

static cw_status queue(cw_gpu *gpu, void (*kernel)(cw_tensor_job), size_t threads,
                       const cw_tensor_job *job, cw_error *error)
{
    const cudaStream_t stream = (cudaStream_t)job->batch.stream;
    CW_CUDA_TRY(cudaStreamWaitEvent(stream, gpu->done), "ordering batches");
    CW_LAUNCH(kernel, (threads + BLOCK - 1) / BLOCK, BLOCK, *job);
    return cw_gpu_note_launches(gpu, stream, error);
}

cw_status cw_gpu_gather_steps(cw_gpu *gpu, const cw_tensor_job *job, cw_error *error)
{
    return queue(gpu, gather_steps, job->count * job->batch.steps, job, error);
}

cw_status cw_gpu_conclude_rows(cw_gpu *gpu, const cw_tensor_job *job, cw_error *error)
{
    return queue(gpu, conclude_rows, job->count, job, error);
}

bool cw_gpu_is_busy(const cw_gpu *gpu)
{
    return gpu->queued && cw_cuda_status(cudaEventQuery(gpu->done), "", NULL) != CW_OK;
}
