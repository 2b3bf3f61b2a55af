/* Queries about one state or motion. */
#include "collide/checker.h"

#include "base/sized.h"

#include <string.h>

cw_status cw_checker_begin(cw_checker *checker, cw_result *result, cw_error *error)
{
    if (!result)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the result is NULL");
    result->verdict = CW_VERDICT_UNDECIDED;
    CW_REQUIRE_STRUCT(cw_result, result, error);
    *result = CW_NO_RESULT;
    return cw_checker_refresh(checker, error);
}

/* Answers for one motion between valid states, on a refreshed checker. */
static cw_status answer(cw_checker *checker, const double *from, const double *to,
                        double *free_until, cw_result *result, cw_error *error)
{
    if (checker->def.backend != CW_BACKEND_CUDA) {
        const cw_segment_def def = segment_between(from, to);
        cw_checker_count_on_cpu(checker, 1);
        const double until =
            checker->cpu->answer(&checker->query, checker->float_pass, &def,
                                 free_until ? CW_GOAL_FIRST : CW_GOAL_ANY, result, &checker->work);
        if (free_until)
            *free_until = until;
        return CW_OK;
    }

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
    CW_TRY(cw_checker_run(checker, &checker->query, &batch, error));
    *result = ours;
    if (free_until)
        *free_until = until;
    return CW_OK;
}

static cw_status check(cw_checker *checker, const double *from, const double *to,
                       double *free_until, cw_result *result, cw_error *error)
{
    CW_TRY(cw_checker_begin(checker, result, error));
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
    CW_TRY(cw_checker_begin(checker, result, error));
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "free_until is NULL");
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
    CW_TRY(cw_validate_limit(limit, error));

    cw_checker_count_on_cpu(checker, 1);
    if (memcmp(from, to, cw_robot_dof(checker->robot) * sizeof *from) == 0) {
        *lower = cw_checker_clearance_at(checker, from, limit);
        return CW_OK;
    }
    const cw_query query = cw_checker_whole_query(checker);
    const cw_segment_def def = segment_between(from, to);
    *lower = checker->cpu->clearance(&query, &def, limit, &checker->work);
    return CW_OK;
}
