/* The check_cert family: checks the arguments and picks a back end. */
#include "base/sized.h"
#include "sweep/cpu.h"
#include "sweep/cubic_roots.h"
#include "sweep/gpu.h"

#include <string.h>

/* Enough work to be worth starting the CUDA driver for. */
#define DEVICE_PAIRS 0x1p32

_Static_assert(sizeof(cw_sweep) == 80 && sizeof(cw_cert_result) == 12 &&
                   sizeof(cw_cert_debug) == 64,
               "callers' arrays have these layouts");

static cw_status read_window(const cw_window *window, const char *name, cw_cert_rows *rows,
                             cw_error *error)
{
    if (!window->data || window->count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the window of %s is NULL or empty", name);
    if (window->pitch > CW_CERT_MAX_COUNT)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the pitch of the %s is %zu, and the limit is %d",
                       name, window->pitch, CW_CERT_MAX_COUNT);
    if (window->count > window->pitch || window->first > window->pitch - window->count)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%zu %s from column %zu do not fit in a pitch of %zu", window->count, name,
                       window->first, window->pitch);
    *rows = (cw_cert_rows){window->data + window->first, window->pitch, (uint32_t)window->count,
                           (uint32_t)window->first};
    return CW_OK;
}

static cw_status check_rows(const cw_cert_rows *rows, size_t row_count, const char *name,
                            cw_error *error)
{
    for (size_t row = 0; row < row_count; row++)
        for (uint32_t i = 0; i < rows->count; i++) {
            const float number = rows->data[row * rows->pitch + i];
            if (!cw_cert_in_range(number))
                return CW_FAIL(error, CW_ERROR_ARGUMENT,
                               "%s %u has %g in row %zu: it must be finite and under %g in size",
                               name, rows->first + i, number, row, CW_MAX_COORDINATE);
        }
    return CW_OK;
}

static cw_status check_sweep(const cw_sweep *sweep, uint32_t index, cw_error *error)
{
    const cw_cert_motion motion = cw_cert_motion_of(sweep, false);
    if (motion.slack < INFINITY)
        return CW_OK;
    const char *cause = "position, displacement or dilate is not finite, or is too large";
    if (!(motion.g_squared < INFINITY))
        cause = "gamma or axis is not finite";
    else if (!(cw_cert_defect(&motion, sweep) <= CW_CERT_MAX_DEFECT))
        cause = "rotation is not a rotation matrix, or its axis is not of unit length";
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "sweep %u: its %s", index, cause);
}

static cw_status check_numbers(const cw_cert_job *job, cw_error *error)
{
    CW_TRY(check_rows(&job->vertices, 3, "vertex", error));
    CW_TRY(check_rows(&job->faces, 4, "face", error));
    for (uint32_t i = 0; i < job->sweep_count; i++)
        CW_TRY(check_sweep(&job->sweeps[i], i, error));
    return CW_OK;
}

static double pairs_of(const cw_cert_job *job)
{
    return (double)job->sweep_count * job->faces.count * job->vertices.count;
}

static cw_status read_batch(const cw_cert_batch *batch, cw_cert_job *job, cw_error *error)
{
    if (batch->memory != CW_MEMORY_HOST && batch->memory != CW_MEMORY_DEVICE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no kind of memory %d",
                       (int)batch->memory);
    CW_TRY(read_window(&batch->vertices, "vertices", &job->vertices, error));
    CW_TRY(read_window(&batch->faces, "faces", &job->faces, error));
    if (batch->sweep_count > 0 && (!batch->sweeps || !batch->results))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the sweeps or the results are NULL");
    job->sweeps = batch->sweeps;
    job->sweep_count = (uint32_t)batch->sweep_count;
    job->results = batch->results;
    job->crossings = batch->crossings;
    if ((job->crossings || job->debug) && pairs_of(job) > (double)(SIZE_MAX / 256))
        return CW_FAIL(error, CW_ERROR_LIMIT, "no array can hold %g pairs", pairs_of(job));
    return CW_OK;
}

static cw_backend pick_backend(const cw_cert_batch *batch, const cw_cert_job *job)
{
    if (batch->backend != CW_BACKEND_AUTO)
        return batch->backend;
    if (batch->memory == CW_MEMORY_DEVICE)
        return CW_BACKEND_CUDA;
    /* Copying an output for each pair would cost more than the device saves. */
    const bool large = !job->crossings && !job->debug && pairs_of(job) >= DEVICE_PAIRS;
    return large && cw_backend_probe(CW_BACKEND_CUDA, NULL) == CW_OK ? CW_BACKEND_CUDA
                                                                     : CW_BACKEND_CPU;
}

static cw_status run(const cw_cert_batch *batch, cw_cert_job *job, cw_error *error)
{
    CW_TRY(read_batch(batch, job, error));
    const cw_backend backend = pick_backend(batch, job);
    CW_TRY(cw_backend_probe(backend, error));
    if (batch->memory == CW_MEMORY_HOST)
        CW_TRY(check_numbers(job, error));
    else if (backend != CW_BACKEND_CUDA)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s back end cannot read device memory",
                       cw_backend_name(backend));
    if (job->sweep_count == 0)
        return CW_OK;
#ifdef CW_WITH_CUDA
    if (backend == CW_BACKEND_CUDA)
        return cw_gpu_cert_run(job, batch->memory, batch->stream, error);
#endif
    cw_cert_run_on_cpu(job, backend, batch->threads);
    return CW_OK;
}

/* No `free` may be left behind by a call that failed. */
static void clear_results(const cw_cert_batch *batch)
{
    if (!batch->results || batch->sweep_count == 0)
        return;
    if (batch->memory == CW_MEMORY_HOST)
        memset(batch->results, 0, batch->sweep_count * sizeof *batch->results);
#ifdef CW_WITH_CUDA
    if (batch->memory == CW_MEMORY_DEVICE)
        cw_gpu_cert_clear(batch->results, batch->sweep_count, batch->stream);
#endif
}

static cw_status check_cert(const cw_cert_batch *theirs, cw_cert_job job, bool wants_debug,
                            cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_cert_batch, theirs, error);
    cw_cert_batch batch = *theirs;
    if (batch.sweep_count > CW_CERT_MAX_COUNT)
        return CW_FAIL(error, CW_ERROR_LIMIT, "there are %zu sweeps, and the limit is %d",
                       batch.sweep_count, CW_CERT_MAX_COUNT);
    const cw_status status = wants_debug && !job.debug && batch.sweep_count > 0
                                 ? CW_FAIL(error, CW_ERROR_ARGUMENT, "the debug array is NULL")
                                 : run(&batch, &job, error);
    if (status != CW_OK)
        clear_results(&batch);
    return status;
}

cw_status cw_check_cert(const cw_cert_batch *batch, cw_error *error)
{
    return check_cert(batch, (cw_cert_job){.body_faces = true}, false, error);
}

cw_status cw_check_cert2(const cw_cert_batch *batch, cw_error *error)
{
    return check_cert(batch, (cw_cert_job){.body_faces = false}, false, error);
}

cw_status cw_check_cert_dbg(const cw_cert_batch *batch, cw_cert_debug *pairs, cw_error *error)
{
    return check_cert(batch, (cw_cert_job){.body_faces = true, .debug = pairs}, true, error);
}

cw_status cw_check_cert2_dbg(const cw_cert_batch *batch, cw_cert_debug *pairs, cw_error *error)
{
    return check_cert(batch, (cw_cert_job){.body_faces = false, .debug = pairs}, true, error);
}
