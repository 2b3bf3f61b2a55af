/* Memory and launches for batches of motions. */
#include "cuda/collide/batch.cuh"

#include "base/device.h"

#include <stdlib.h>

enum : size_t {
    DEVICE_CHUNK = 1 << 20, /* motions a launch; this bounds the scratch memory */
    ARM_BYTES = 1 << 28,    /* as does this, for what only arms need */
    HOST_CHUNK = 1 << 18
};

static cw_status start(cw_gpu *gpu, cw_error *error)
{
    CW_CUDA_TRY(cudaGetDevice(&gpu->device), "finding the device");
    CW_CUDA_TRY(
        cudaDeviceGetAttribute(&gpu->processors, cudaDevAttrMultiProcessorCount, gpu->device),
        "asking about the device");
    CW_CUDA_TRY(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), "making a stream");
    CW_CUDA_TRY(cudaEventCreateWithFlags(&gpu->done, cudaEventDisableTiming), "making an event");
    return CW_OK;
}

cw_status cw_gpu_create(cw_gpu **out, cw_error *error)
{
    cw_gpu *gpu = (cw_gpu *)calloc(1, sizeof *gpu);
    const cw_status status =
        gpu ? start(gpu, error) : CW_OUT_OF_MEMORY(error, "starting the device");
    if (status != CW_OK)
        cw_gpu_destroy(gpu);
    *out = status == CW_OK ? gpu : NULL;
    return status;
}

void cw_gpu_destroy(cw_gpu *gpu)
{
    if (!gpu)
        return;
    if (gpu->done) {
        (void)cudaEventSynchronize(gpu->done);
        (void)cudaEventDestroy(gpu->done);
    }
    if (gpu->stream)
        (void)cudaStreamDestroy(gpu->stream);
    (void)cudaFree(gpu->scratch.data);
    (void)cudaFree(gpu->staged.data);
    (void)cudaFreeHost(gpu->pinned.data);
    (void)cudaGetLastError();
    free(gpu);
}

cw_status cw_gpu_wait(cw_gpu *gpu, cw_error *error)
{
    if (gpu->queued)
        CW_CUDA_TRY(cudaEventSynchronize(gpu->done), "running a batch");
    gpu->queued = false;
    return CW_OK;
}

static cw_status require_own_device(const cw_gpu *gpu, cw_error *error)
{
    int device = -1;
    CW_CUDA_TRY(cudaGetDevice(&device), "finding the device");
    if (device != gpu->device)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the checker is on CUDA device %d, but %d is current", gpu->device, device);
    return CW_OK;
}

cw_status cw_gpu_upload(cw_gpu *gpu, const void *data, size_t bytes, const void **out,
                        cw_error *error)
{
    void *memory = NULL;
    *out = NULL;
    CW_TRY(require_own_device(gpu, error));
    CW_CUDA_TRY(cudaMalloc(&memory, bytes), "allocating memory for geometry");
    cudaError_t code = cudaMemcpyAsync(memory, data, bytes, cudaMemcpyHostToDevice, gpu->stream);
    code = code == cudaSuccess ? cudaStreamSynchronize(gpu->stream) : code;
    if (code == cudaSuccess)
        *out = memory;
    else
        cw_gpu_free(memory);
    return cw_cuda_status(code, "sending geometry", error);
}

void cw_gpu_free(const void *memory)
{
    (void)cw_cuda_status(cudaFree((void *)memory), "", NULL);
}

cw_status cw_gpu_reserve(cw_gpu *gpu, buffer *b, size_t size, cw_error *error)
{
    if (size <= b->size)
        return CW_OK;
    CW_TRY(cw_gpu_wait(gpu, error));
    const bool pinned = b == &gpu->pinned;
    (void)(pinned ? cudaFreeHost(b->data) : cudaFree(b->data));
    size = max(size, 2 * b->size);
    *b = buffer{NULL, 0};
    void *data = NULL;
    CW_CUDA_TRY(pinned ? cudaMallocHost(&data, size) : cudaMalloc(&data, size),
                "allocating memory for a batch");
    *b = buffer{(char *)data, size};
    if (b == &gpu->staged) /* its padding is copied too */
        CW_CUDA_TRY(cudaMemsetAsync(data, 0, size, gpu->stream), "clearing memory for a batch");
    return CW_OK;
}

cw_status cw_gpu_make_job(cw_gpu *gpu, const cw_query *query, const cw_batch &batch, cw_job *job,
                          cw_error *error)
{
    buffer_layout parts = {0};
    const size_t segments = parts.take(batch.count * sizeof(cw_segment));
    const size_t curves =
        parts.take(batch.count * query->robot.frames.joint_count * sizeof(cw_curve));
    const size_t slices = parts.take(batch.count * cw_slices_size(query->arm));
    const size_t records = parts.take(batch.count * sizeof(cw_record));
    const size_t stacks =
        parts.take(cw_task_slots_needed(batch.count, gpu->processors) * sizeof(cw_task_slot));
    const size_t queues = parts.take(CW_PASSES * batch.count * sizeof(uint32_t));
    const size_t counters = parts.take(sizeof(cw_counters));
    CW_TRY(cw_gpu_reserve(gpu, &gpu->scratch, parts.used, error));
    char *scratch = gpu->scratch.data;
    uint32_t *queue = (uint32_t *)(scratch + queues);
    *job = cw_job{*query,
                  batch,
                  (cw_segment *)(scratch + segments),
                  (cw_curve *)(scratch + curves),
                  (uint8_t *)(scratch + slices),
                  (cw_record *)(scratch + records),
                  (cw_task_slot *)(scratch + stacks),
                  {queue, queue + batch.count, queue + 2 * batch.count},
                  (cw_counters *)(scratch + counters),
                  gpu->processors};
    return CW_OK;
}

void cw_launch_float_pass(const cw_job &job, cudaStream_t stream)
{
    const bool arm = job.query.arm.part_count > 0;
    (arm ? cw_launch_prepare_arm : cw_launch_prepare_rigid)(job, stream);
    (arm ? cw_launch_float_arm : cw_launch_float_rigid)(job, stream);
    (arm ? cw_launch_conclude_arm : cw_launch_conclude_rigid)(job, stream);
}

void cw_launch_double_pass(const cw_job &job, cudaStream_t stream)
{
    (job.query.arm.part_count > 0 ? cw_launch_double_pass_arm
                                  : cw_launch_double_pass_rigid)(job, stream);
}

static cw_status run_on_stream(cw_gpu *gpu, const cw_query *query, const cw_batch &batch,
                               cw_error *error)
{
    const cudaStream_t stream = (cudaStream_t)batch.stream;
    cw_job job;
    CW_TRY(cw_gpu_make_job(gpu, query, batch, &job, error));
    CW_CUDA_TRY(cudaStreamWaitEvent(stream, gpu->done), "ordering batches");
    CW_CUDA_TRY(cudaMemsetAsync(job.counters, 0, sizeof *job.counters, stream), "starting a batch");
    cw_launch_float_pass(job, stream);
    cw_launch_double_pass(job, stream);
    const cudaError_t code = cudaGetLastError();
    const cudaError_t recorded = cudaEventRecord(gpu->done, stream);
    gpu->queued = true;
    return cw_cuda_status(code == cudaSuccess ? recorded : code, "starting a batch", error);
}

/* The motions from `first` on, at most `most` of them. */
static cw_batch part_of(cw_batch batch, size_t first, size_t most)
{
    batch.count = min(batch.count - first, most);
    batch.from += first * batch.stride;
    batch.to += first * batch.stride;
    batch.verdicts += first;
    if (batch.results)
        batch.results += first;
    if (batch.free_until)
        batch.free_until += first;
    return batch;
}

cw_status cw_gpu_run(cw_gpu *gpu, const cw_query *query, const cw_batch *batch, size_t dof,
                     cw_error *error)
{
    CW_TRY(require_own_device(gpu, error));
    const size_t arm_bytes =
        query->robot.frames.joint_count * sizeof(cw_curve) + cw_slices_size(query->arm);
    const size_t most = min((size_t)DEVICE_CHUNK, ARM_BYTES / (arm_bytes + 1));
    if (batch->memory == CW_MEMORY_HOST) {
        for (size_t first = 0; first < batch->count; first += min(most, (size_t)HOST_CHUNK))
            CW_TRY(cw_gpu_run_from_host(
                gpu, query, part_of(*batch, first, min(most, (size_t)HOST_CHUNK)), dof, error));
        return CW_OK;
    }
    CW_TRY(cw_gpu_require_reachable(batch->from, "the batch's `from`", error));
    CW_TRY(cw_gpu_require_reachable(batch->to, "the batch's `to`", error));
    CW_TRY(cw_gpu_require_reachable(batch->verdicts, "the batch's `verdicts`", error));
    CW_TRY(cw_gpu_require_reachable(batch->results, "the batch's `results`", error));
    CW_TRY(cw_gpu_require_reachable(batch->free_until, "the batch's `free_until`", error));
    for (size_t first = 0; first < batch->count; first += most)
        CW_TRY(run_on_stream(gpu, query, part_of(*batch, first, most), error));
    return CW_OK;
}
