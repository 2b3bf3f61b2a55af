/* Taking a batch in host memory to the device, and its answers back. */
#include "cuda/collide/batch.cuh"

#include <string.h>

/* The host finishes a few motions sooner than further launches would: at most one in HOST_SHARE. */
enum : size_t {
    HOST_SHARE = 128,
    MOST_FOR_HOST = 3
};

static __global__ void copy_rows(uint4 *to, const uint4 *from)
{
    const size_t i = blockIdx.x * BLOCK + threadIdx.x;
    to[i] = from[i];
}

/* Copies parts of a buffer between pinned and device memory. A kernel follows the one before
 * it sooner than the copy engine does. */
static void launch_copy(char *to, const char *from, size_t begin, size_t end, cudaStream_t stream)
{
    CW_LAUNCH(copy_rows, (end - begin) / buffer_layout::UNIT, BLOCK, (uint4 *)(to + begin),
              (const uint4 *)(from + begin));
}

/* Packs `count` rows of `width` doubles. */
static void gather(double *to, const double *from, size_t width, size_t stride, size_t count)
{
    if (width == stride)
        memcpy(to, from, count * width * sizeof *to);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(to + i * width, from + i * stride, width * sizeof *to);
}

/* Packs a batch's states at `here`, and returns the batch that finds them at `there`. */
static cw_batch pack_states(cw_batch batch, size_t dof, double *here, const double *there)
{
    const bool paired = batch.to == batch.from + dof && batch.stride >= 2 * dof;
    const size_t width = paired ? 2 * dof : dof;
    size_t to = paired ? dof : 0;
    gather(here, batch.from, width, batch.stride, batch.count);
    if (!paired && batch.to != batch.from) {
        to = batch.count * dof;
        gather(here + to, batch.to, dof, batch.stride, batch.count);
    }
    batch.from = there;
    batch.to = there + to;
    batch.stride = width;
    return batch;
}

/* Lays out the arrays of the trajectories that `count` motions come from. Unless `here` is NULL, it
 * packs them there, and `timed` then finds them at `there`. */
static void pack_spline(cw_timed_motions *timed, size_t count, size_t dof, buffer_layout *parts,
                        char *here, const char *there)
{
    cw_spline &spline = timed->spline;
    const size_t trajectories = (timed->first + count - 1) / spline_segments(&spline) + 1;
    const size_t row_bytes = trajectories * spline_rows(&spline) * dof * sizeof(double);
    const auto pack = [&](auto *&array, size_t bytes) {
        const size_t start = parts->take(array ? bytes : 0);
        if (!array || !here)
            return;
        memcpy(here + start, array, bytes);
        array = (decltype(+array))(there + start);
    };
    pack(spline.times, spline.point_count * sizeof(double));
    pack(spline.derivatives, spline.point_count);
    pack(spline.positions, row_bytes);
    pack(spline.velocities, row_bytes);
    pack(spline.accelerations, row_bytes);
}

static cw_status wait_for_stream(cudaStream_t stream, cw_error *error)
{
    const cudaError_t code = cudaGetLastError();
    const cudaError_t waited = cudaStreamSynchronize(stream);
    return cw_cuda_status(code == cudaSuccess ? waited : code, "running a batch", error);
}

cw_status cw_gpu_run_from_host(cw_gpu *gpu, const cw_query *query, const cw_batch &batch,
                               size_t dof, cw_error *error)
{
    const size_t result_bytes = batch.results ? batch.count * batch.result_size : 0;
    const size_t until_bytes = batch.free_until ? batch.count * sizeof(double) : 0;
    buffer_layout parts = {0};
    cw_query packed = *query;
    const bool timed = query->timed.spline.point_count > 0;
    if (timed)
        pack_spline(&packed.timed, batch.count, dof, &parts, NULL, NULL);
    else
        parts.take(batch.count * 2 * dof * sizeof(double));
    const size_t counters = parts.take(sizeof(cw_counters)); /* they travel both ways */
    const size_t verdicts = parts.take(batch.count);
    const size_t results = parts.take(result_bytes);
    const size_t free_until = parts.take(until_bytes);
    CW_TRY(cw_gpu_wait(gpu, error));
    CW_TRY(cw_gpu_reserve(gpu, &gpu->pinned, parts.used, error));
    CW_TRY(cw_gpu_reserve(gpu, &gpu->staged, parts.used, error));
    char *here = gpu->pinned.data;
    char *there = gpu->staged.data;

    cw_batch staged = batch;
    buffer_layout inputs = {0};
    if (timed)
        pack_spline(&packed.timed, batch.count, dof, &inputs, here, there);
    else
        staged = pack_states(batch, dof, (double *)here, (const double *)there);
    staged.verdicts = (uint8_t *)(there + verdicts);
    staged.results = batch.results ? (cw_result *)(there + results) : NULL;
    staged.free_until = batch.free_until ? (double *)(there + free_until) : NULL;
    cw_job job;
    CW_TRY(cw_gpu_make_job(gpu, &packed, staged, &job, error));
    job.counters = (cw_counters *)(there + counters);
    cw_counters *tally = (cw_counters *)(here + counters);
    *tally = cw_counters{};

    const cudaStream_t stream = gpu->stream;
    launch_copy(there, here, 0, verdicts, stream);
    cw_launch_float_pass(job, stream);
    launch_copy(here, there, counters, parts.used, stream);
    CW_TRY(wait_for_stream(stream, error));
    const size_t left = tally->queued[CW_PASS_DOUBLE] + tally->queued[CW_PASS_FINISH];
    const bool leave = left <= min(batch.count / HOST_SHARE, (size_t)MOST_FOR_HOST);
    if (!leave) {
        cw_launch_double_pass(job, stream);
        launch_copy(here, there, counters, parts.used, stream);
        CW_TRY(wait_for_stream(stream, error));
    }

    for (size_t i = 0; i < batch.count; i++) {
        const uint8_t verdict = here[verdicts + i];
        batch.verdicts[i] = leave && verdict == CW_VERDICT_UNDECIDED ? CW_LEFT_TO_HOST : verdict;
    }
    if (batch.results)
        memcpy(batch.results, here + results, result_bytes);
    if (batch.free_until)
        memcpy(batch.free_until, here + free_until, until_bytes);
    return CW_OK;
}
