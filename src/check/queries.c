/* Queries about one state, motion or path. */
#include "check/checker.h"

#include "core/sized.h"

#include <stdlib.h>

enum {
    SEGMENTS_A_BATCH = 1 << 20 /* bounds the memory that a path's results take */
};

static int badness(cw_verdict verdict)
{
    return (verdict != CW_VERDICT_FREE) + (verdict == CW_VERDICT_BLOCKED);
}

/* Sets the caller's result to `undecided`, which is what any failure then leaves. */
static cw_status begin(cw_checker *checker, cw_result *result, cw_error *error)
{
    if (!result)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the result is NULL");
    result->verdict = CW_VERDICT_UNDECIDED;
    cw_result sized = CW_NO_RESULT;
    CW_TRY(cw_sized_read(&sized, result, CW_SIZE_THROUGH(cw_result, long_way), "cw_result", error));
    cw_sized_write(result, &CW_NO_RESULT);
    return cw_checker_refresh(checker, error);
}

/* Answers for one motion between valid states, on a refreshed checker. */
static cw_status answer(cw_checker *checker, const double *from, const double *to,
                        double *free_until, cw_result *result, cw_error *error)
{
    cw_result ours;
    uint8_t verdict;
    double until;
    cw_batch batch = CW_BATCH_INIT;
    batch.count = 1;
    batch.from = from;
    batch.to = to;
    batch.stride = cw_robot_dof(checker->robot);
    batch.verdicts = &verdict;
    batch.results = &ours;
    batch.free_until = free_until ? &until : NULL;
    CW_TRY(cw_checker_run(checker, &batch, error));
    cw_sized_write(result, &ours);
    if (free_until)
        *free_until = until;
    return CW_OK;
}

static cw_status check(cw_checker *checker, const double *from, const double *to,
                       double *free_until, cw_result *result, cw_error *error)
{
    CW_TRY(begin(checker, result, error));
    CW_TRY(cw_robot_validate_state(checker->robot, from, error));
    CW_TRY(cw_robot_validate_state(checker->robot, to, error));
    return answer(checker, from, to, free_until, result, error);
}

cw_status cw_check_state(cw_checker *checker, const double *state, cw_result *result,
                         cw_error *error)
{
    return check(checker, state, state, NULL, result, error);
}

cw_status cw_check_motion(cw_checker *checker, const double *from, const double *to,
                          cw_result *result, cw_error *error)
{
    return check(checker, from, to, NULL, result, error);
}

cw_status cw_check_prefix(cw_checker *checker, const double *from, const double *to,
                          double *free_until, cw_result *result, cw_error *error)
{
    if (free_until) {
        *free_until = 0;
        return check(checker, from, to, free_until, result, error);
    }
    CW_TRY(begin(checker, result, error));
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "free_until is NULL");
}

static cw_status validate_path(const cw_checker *checker, const double *states, size_t count,
                               cw_error *error)
{
    if (!states || count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the path has no states");
    cw_error cause;
    for (size_t i = 0; i < count; i++)
        if (cw_robot_validate_state(checker->robot, states + i * cw_robot_dof(checker->robot),
                                    &cause) != CW_OK)
            return CW_FAIL(error, cause.status, "row %zu: %s", i, cause.message);
    return CW_OK;
}

/* Runs the segments in batches, keeping the first of the worst results. */
static cw_status check_segments(cw_checker *checker, cw_batch batch, uint8_t *verdicts,
                                cw_result *result, cw_error *error)
{
    const size_t total = batch.count;
    const size_t most = total < SEGMENTS_A_BATCH ? total : SEGMENTS_A_BATCH;
    batch.results = malloc(most * (sizeof(cw_result) + 1));
    if (!batch.results)
        return CW_OUT_OF_MEMORY(error, "checking a path");
    cw_result worst = CW_NO_RESULT;
    worst.verdict = CW_VERDICT_FREE;
    cw_status status = CW_OK;
    for (size_t done = 0; done < total && status == CW_OK; done += batch.count) {
        batch.count = total - done < most ? total - done : most;
        batch.verdicts = verdicts ? verdicts + done : (uint8_t *)(batch.results + most);
        status = cw_checker_run(checker, &batch, error);
        for (size_t i = 0; i < batch.count && status == CW_OK; i++)
            if (badness(batch.results[i].verdict) > badness(worst.verdict)) {
                worst = batch.results[i];
                worst.segment = done + i;
            }
        batch.from += batch.count * batch.stride;
        batch.to += batch.count * batch.stride;
    }
    free(batch.results);
    if (status == CW_OK)
        cw_sized_write(result, &worst);
    return status;
}

static cw_status check_path(cw_checker *checker, const double *states, size_t count,
                            uint8_t *verdicts, cw_result *result, cw_error *error)
{
    CW_TRY(begin(checker, result, error));
    CW_TRY(validate_path(checker, states, count, error));
    cw_batch batch = CW_BATCH_INIT;
    batch.stride = cw_robot_dof(checker->robot);
    batch.count = count > 1 ? count - 1 : 1;
    batch.from = states;
    batch.to = count > 1 ? states + batch.stride : states;
    return check_segments(checker, batch, verdicts, result, error);
}

cw_status cw_check_path(cw_checker *checker, const double *states, size_t count, uint8_t *verdicts,
                        cw_result *result, cw_error *error)
{
    const cw_status status = check_path(checker, states, count, verdicts, result, error);
    if (status != CW_OK && verdicts)
        memset(verdicts, CW_VERDICT_UNDECIDED, count > 1 ? count - 1 : count);
    return status;
}

cw_status cw_check_clearance(cw_checker *checker, const double *from, const double *to,
                             double limit, double *lower, cw_error *error)
{
    if (!lower)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the clearance is NULL");
    *lower = 0;
    to = to ? to : from;
    CW_TRY(cw_checker_refresh(checker, error));
    CW_TRY(cw_robot_validate_state(checker->robot, from, error));
    CW_TRY(cw_robot_validate_state(checker->robot, to, error));
    if (!(limit >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the limit is %g; it must be a length", limit);

    cw_checker_count_on_cpu(checker, 1);
    *lower = checker->cpu->clearance(&checker->query, from, to, limit, &checker->work);
    return CW_OK;
}
