/* Testing states and motions against a set of certificates. */
#include "base/device.h"
#include "base/parallel.h"
#include "base/sized.h"
#include "collide/regions/set.h"

#include <string.h>

enum {
    TESTS_A_RANGE = 4096
};

static cw_status validate_test(const cw_certificates *set, uint32_t first, uint32_t second,
                               const double *from, const double *to, cw_error *error)
{
    CW_TRY(cw_certificates_validate(set, first, error));
    CW_TRY(cw_certificates_validate(set, second, error));
    CW_TRY(cw_robot_validate_state(set->checker->robot, from, error));
    return cw_robot_validate_state(set->checker->robot, to, error);
}

cw_status cw_certificates_test(cw_certificates *set, uint32_t first, uint32_t second,
                               const double *from, const double *to, cw_verdict *verdict,
                               cw_error *error)
{
    if (!verdict)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the verdict is NULL");
    *verdict = CW_VERDICT_UNDECIDED;
    to = to ? to : from;
    CW_TRY(cw_certificates_refresh(set, error));
    CW_TRY(validate_test(set, first, second, from, to, error));
    if (set->hold(&set->regions, first, second, from, to, &set->info.sweeps))
        *verdict = CW_VERDICT_FREE;
    return CW_OK;
}

typedef struct cpu_tests {
    const cw_certificates *set;
    const cw_certificates_batch *batch;
} cpu_tests;

static void test_range(void *context, size_t begin, size_t end)
{
    const cw_certificates *set = ((const cpu_tests *)context)->set;
    const cw_certificates_batch *batch = ((const cpu_tests *)context)->batch;
    uint64_t sweeps = 0;
    for (size_t i = begin; i < end; i++) {
        const bool held =
            set->hold(&set->regions, batch->first[i], batch->second[i],
                      batch->from + i * batch->stride, batch->to + i * batch->stride, &sweeps);
        batch->verdicts[i] = held ? CW_VERDICT_FREE : CW_VERDICT_UNDECIDED;
    }
}

static cw_status test_on_cpu(cw_certificates *set, const cw_certificates_batch *batch,
                             cw_error *error)
{
    cw_error cause;
    for (size_t i = 0; i < batch->count; i++)
        if (validate_test(set, batch->first[i], batch->second[i], batch->from + i * batch->stride,
                          batch->to + i * batch->stride, &cause) != CW_OK)
            return CW_FAIL(error, cause.status, "motion %zu: %s", i, cause.message);
    cpu_tests job = {set, batch};
    cw_parallel_for(batch->count, TESTS_A_RANGE, set->checker->def.threads, test_range, &job);
    return CW_OK;
}

static cw_status test_on_device(cw_certificates *set, const cw_certificates_batch *batch,
                                cw_error *error)
{
    const cw_backend backend = set->checker->def.backend;
    if (backend != CW_BACKEND_AUTO && backend != CW_BACKEND_CUDA)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s back end cannot read device memory",
                       cw_backend_name(backend));
    if (!set->device)
        CW_TRY(cw_backend_probe(CW_BACKEND_CUDA, error));
#ifdef CW_WITH_CUDA
    return cw_gpu_regions_test(&set->device, &set->regions, &set->sent, batch, error);
#else
    (void)batch;
    return CW_ERROR_NO_DEVICE;
#endif
}

static cw_status test_batch(cw_certificates *set, cw_certificates_batch *batch, cw_error *error)
{
    CW_TRY(cw_certificates_refresh(set, error));
    batch->to = batch->to ? batch->to : batch->from;
    batch->second = batch->second ? batch->second : batch->first;
    batch->stride = batch->stride ? batch->stride : set->dof;
    if (batch->stride < set->dof || batch->stride > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "a stride of %zu does not suit states of %zu numbers", batch->stride,
                       set->dof);
    if (batch->count == 0)
        return CW_OK;
    if (!batch->from || !batch->first)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the batch's states or certificates are NULL");
    return (batch->memory == CW_MEMORY_HOST ? test_on_cpu : test_on_device)(set, batch, error);
}

cw_status cw_certificates_test_batch(cw_certificates *set, const cw_certificates_batch *batch,
                                     cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_certificates_batch, batch, error);
    cw_certificates_batch ours = *batch;
    if (ours.count > CW_MAX_BATCH)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%zu tests are past the limit of %d", ours.count,
                       CW_MAX_BATCH);
    if ((unsigned)ours.memory > CW_MEMORY_DEVICE || (ours.count > 0 && !ours.verdicts))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the batch's verdicts are NULL, or in no known kind of memory");
    const cw_status status = test_batch(set, &ours, error);
    if (status == CW_OK || ours.count == 0)
        return status;

    /* No stale `free` may outlive a failure. */
    if (ours.memory == CW_MEMORY_HOST)
        memset(ours.verdicts, CW_VERDICT_UNDECIDED, ours.count);
#ifdef CW_WITH_CUDA
    if (ours.memory == CW_MEMORY_DEVICE)
        cw_gpu_try_zeroing(ours.verdicts, ours.count, ours.stream);
#endif
    return status;
}
