/* Memory and launches for batches of motions. */
#include "cuda/collide/batch.cuh"

#include "base/device.h"

#include <stdlib.h>

enum : size_t {
    DEVICE_CHUNK = 1 << 20, /* motions a launch; this bounds the scratch memory */
    CURVE_BYTES = 1 << 29,  /* as does this, for curves and pairs */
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
    (void)cudaFree(gpu->steps.data);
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

cw_status cw_gpu_require_current(const cw_gpu *gpu, cw_error *error)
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
    CW_TRY(cw_gpu_require_current(gpu, error));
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
    const size_t lines =
        parts.take(batch.count * query->robot.frames.joint_count * sizeof(cw_line));
    const size_t bulges = parts.take(batch.count * cw_bulge_count(*query) * sizeof(cw_bulge));
    const size_t slices = parts.take(batch.count * cw_slices_size(query->arm));
    const size_t open_pairs =
        parts.take(batch.count * cw_slices_size(query->arm) * sizeof(uint32_t));
    const size_t records = parts.take(batch.count * sizeof(cw_record));
    const size_t stacks =
        parts.take(cw_task_slots_needed(batch.count, gpu->processors) * sizeof(cw_task_slot));
    const size_t queues = parts.take(CW_PASSES * batch.count * sizeof(uint32_t));
    const size_t counters = parts.take(sizeof(cw_counters));
    CW_TRY(cw_gpu_reserve(gpu, &gpu->scratch, parts.used, error));
    char *scratch = gpu->scratch.data;
    uint32_t *queue = (uint32_t *)(scratch + queues);
    const bool casts = query->arm.part_count == 0 && !batch.free_until &&
                       !cw_suits_block_per_motion(batch.count, gpu->processors);
    *job = cw_job{*query,
                  batch,
                  (cw_segment *)(scratch + segments),
                  {(cw_line *)(scratch + lines), (cw_bulge *)(scratch + bulges)},
                  (uint8_t *)(scratch + slices),
                  (uint32_t *)(scratch + open_pairs),
                  (cw_record *)(scratch + records),
                  (cw_task_slot *)(scratch + stacks),
                  {queue, queue + batch.count, queue + 2 * batch.count, queue + 3 * batch.count},
                  (cw_counters *)(scratch + counters),
                  casts ? CW_PASS_CAST : CW_PASS_FLOAT,
                  gpu->processors};
    return CW_OK;
}

void cw_launch_float_pass(const cw_job &job, cudaStream_t stream)
{
    const bool arm = job.query.arm.part_count > 0;
    (arm ? cw_launch_prepare_arm : cw_launch_prepare_rigid)(job, stream);
    if (job.first_pass == CW_PASS_CAST) {
        cw_launch_cast(job, stream);
        cw_launch_conclude_cast(job, stream);
    }
    if (cw_bulge_count(job.query) > 0 || job.query.robot.frames.has_tracking)
        (arm ? cw_launch_float_arm : cw_launch_float_rigid)(job, stream);
    else
        (arm ? cw_launch_straight_arm : cw_launch_straight_rigid)(job, stream);
    (arm ? cw_launch_conclude_arm : cw_launch_conclude_rigid)(job, stream);
}

void cw_launch_double_pass(const cw_job &job, cudaStream_t stream)
{
    (job.query.arm.part_count > 0 ? cw_launch_double_pass_arm
                                  : cw_launch_double_pass_rigid)(job, stream);
}

cw_status cw_gpu_note_launches(cw_gpu *gpu, cudaStream_t stream, cw_error *error)
{
    const cudaError_t code = cudaGetLastError();
    const cudaError_t recorded = cudaEventRecord(gpu->done, stream);
    gpu->queued = true;
    return cw_cuda_status(code == cudaSuccess ? recorded : code, "starting a batch", error);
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
    return cw_gpu_note_launches(gpu, stream, error);
}

/* The motions from `first` on, at most `most` of them. `query` is changed to match. */
static cw_batch part_of(cw_query *query, cw_batch batch, size_t first, size_t most)
{
    batch.count = min(batch.count - first, most);
    batch.verdicts += first;
    if (batch.results)
        batch.results += first;
    if (batch.free_until)
        batch.free_until += first;
    cw_spline &spline = query->timed.spline;
    if (spline.point_count == 0) {
        batch.from += first * batch.stride;
        batch.to += first * batch.stride;
        return batch;
    }
    first += query->timed.first;
    query->timed.first = first % spline_segments(&spline);
    const size_t skipped =
        first / spline_segments(&spline) * spline_rows(&spline) * query->robot.frames.dof;
    spline.positions += skipped;
    spline.velocities += spline.velocities ? skipped : 0;
    spline.accelerations += spline.accelerations ? skipped : 0;
    return batch;
}

static cw_status require_reachable(const cw_batch *batch, const cw_spline &spline, cw_error *error)
{
    const struct {
        const void *array;
        const char *name;
    } arrays[] = {{batch->from, "the batch's `from`"},
                  {batch->to, "the batch's `to`"},
                  {batch->verdicts, "the batch's `verdicts`"},
                  {batch->results, "the batch's `results`"},
                  {batch->free_until, "the batch's `free_until`"},
                  {spline.times, "the batch's `times`"},
                  {spline.positions, "the batch's `positions`"},
                  {spline.velocities, "the batch's `velocities`"},
                  {spline.accelerations, "the batch's `accelerations`"},
                  {spline.derivatives, "the batch's `derivatives`"}};
    for (const auto &each : arrays)
        CW_TRY(cw_gpu_require_reachable(each.array, each.name, error));
    return CW_OK;
}

cw_status cw_gpu_run(cw_gpu *gpu, const cw_query *query, const cw_batch *batch, size_t dof,
                     cw_error *error)
{
    CW_TRY(cw_gpu_require_current(gpu, error));
    const bool on_host = batch->memory == CW_MEMORY_HOST;
    if (!on_host)
        CW_TRY(require_reachable(batch, query->timed.spline, error));
    const size_t curve_bytes = query->robot.frames.joint_count * sizeof(cw_line) +
                               cw_bulge_count(*query) * sizeof(cw_bulge) +
                               cw_slices_size(query->arm) * (1 + sizeof(uint32_t));
    const size_t most =
        min((size_t)(on_host ? HOST_CHUNK : DEVICE_CHUNK), CURVE_BYTES / (curve_bytes + 1));
    for (size_t first = 0; first < batch->count; first += most) {
        cw_query own = *query;
        const cw_batch part = part_of(&own, *batch, first, most);
        CW_TRY(on_host ? cw_gpu_run_from_host(gpu, &own, part, dof, error)
                       : run_on_stream(gpu, &own, part, error));
    }
    return CW_OK;
}
