/* Paths. */
#include "base/fail.h"
#include "collide/checker.h"

#include <stdlib.h>
#include <string.h>

enum {
    SEGMENTS_A_BATCH = 1 << 20 /* bounds the memory that a path's results take */
};

/* A breach of limits comes before a contact, since it often explains it: rows in degrees, say. */
static int badness(const cw_result *result)
{
    return (result->verdict != CW_VERDICT_FREE) + (result->verdict == CW_VERDICT_BLOCKED) +
           (result->reason == CW_REASON_JOINT_LIMIT);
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

/* A path is for a machine to follow, which asks more of a segment than a query on two states does:
 * joints keep to their limits, and a continuous one may go as it is written. */
static void check_as_driven(cw_checker *checker, const double *from, const double *to,
                            bool both_ways, cw_result *result)
{
    if (!cw_check_limits(checker->robot, from, result))
        return;
    if (!cw_check_limits(checker->robot, to, result)) {
        result->time = 1;
        return;
    }
    if (!both_ways || result->verdict == CW_VERDICT_BLOCKED ||
        cw_robot_long_step(checker->robot, from, to) == CW_NO_INDEX)
        return;
    cw_segment_def def = segment_between(from, to);
    def.as_written = true;
    cw_result long_way;
    cw_work uncounted = {0, 0};
    checker->cpu->answer(&checker->query, checker->float_pass, &def, CW_GOAL_ANY, &long_way,
                         &uncounted);
    long_way.long_way = long_way.verdict == CW_VERDICT_BLOCKED;
    if (badness(&long_way) > badness(result))
        *result = long_way;
}

/* Runs the segments in batches, keeping the first of the worst results. */
static cw_status check_segments(cw_checker *checker, cw_batch batch, bool both_ways,
                                uint8_t *verdicts, cw_result *result, cw_error *error)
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
        status = cw_checker_run(checker, &checker->query, &batch, error);
        for (size_t i = 0; i < batch.count && status == CW_OK; i++) {
            cw_result *own = &batch.results[i];
            check_as_driven(checker, batch.from + i * batch.stride, batch.to + i * batch.stride,
                            both_ways, own);
            batch.verdicts[i] = (uint8_t)own->verdict;
            if (badness(own) > badness(&worst)) {
                worst = *own;
                worst.segment = done + i;
            }
        }
        batch.from += batch.count * batch.stride;
        batch.to += batch.count * batch.stride;
    }
    free(batch.results);
    if (status == CW_OK)
        *result = worst;
    return status;
}

cw_status cw_checker_check_path(cw_checker *checker, const double *states, size_t count,
                                bool both_ways, uint8_t *verdicts, cw_result *result,
                                cw_error *error)
{
    CW_TRY(cw_checker_begin(checker, result, error));
    CW_TRY(validate_path(checker, states, count, error));
    cw_batch batch = CW_BATCH_INIT;
    batch.stride = cw_robot_dof(checker->robot);
    batch.count = count > 1 ? count - 1 : 1;
    batch.from = states;
    batch.to = count > 1 ? states + batch.stride : states;
    return check_segments(checker, batch, both_ways, verdicts, result, error);
}

cw_status cw_check_path(cw_checker *checker, const double *states, size_t count, uint8_t *verdicts,
                        cw_result *result, cw_error *error)
{
    const cw_status status =
        cw_checker_check_path(checker, states, count, true, verdicts, result, error);
    if (status != CW_OK && verdicts)
        memset(verdicts, CW_VERDICT_UNDECIDED, count > 1 ? count - 1 : count);
    return status;
}
