/* Queries about trajectories. */
#define CW_DOUBLE
#include "model/robot/trajectory.h"

#include "base/sized.h"
#include "collide/batch_motion.h"
#include "collide/checker.h"

#include <stdlib.h>
#include <string.h>

enum {
    SEGMENTS_A_BATCH = 1 << 20 /* bounds the memory that a trajectory's results take */
};

/* Returns whether a segment breaks a limit, and then writes the breach. */
static bool find_breach(const cw_robot *robot, const cw_spline *spline, uint32_t segment,
                        cw_result *result)
{
    const cw_breach breach = spline_segment_breach(&robot->body.frames, spline, segment);
    if (breach.derivative == CW_NO_BREACH)
        return false;
    const cw_segment_def def = spline_segment(spline, robot->dof, segment);
    result_of_breach(result, &breach);
    result_in_trajectory(result, &def);
    return true;
}

bool cw_check_trajectory_limits(const cw_robot *robot, const cw_trajectory *trajectory,
                                cw_result *breach)
{
    cw_result lowest = CW_NO_RESULT;
    const bool suits = cw_trajectory_require_robot(trajectory, robot, NULL) == CW_OK;
    for (uint32_t i = 0; suits && i < spline_segments(&trajectory->spline); i++) {
        cw_result found;
        if (find_breach(robot, &trajectory->spline, i, &found) &&
            (lowest.reason == CW_REASON_NONE || found.reason < lowest.reason))
            lowest = found;
    }
    const bool within = suits && lowest.reason == CW_REASON_NONE;
    if (!within && breach)
        CW_FILL_STRUCT(breach, lowest);
    return within;
}

/* Which of two results tells most. A position past its limit often explains a contact: points in
 * degrees, say. A contact matters more than a speed, since slowing down does not mend it. */
static int badness(const cw_result *result)
{
    if (result->verdict != CW_VERDICT_BLOCKED)
        return result->verdict != CW_VERDICT_FREE;
    if (result->reason > CW_REASON_JOINT_LIMIT)
        return 2 + (int)(CW_REASON_JERK_LIMIT - result->reason);
    return 2 + CW_LIMITED_DERIVATIVES + (result->reason == CW_REASON_JOINT_LIMIT);
}

/* Tracking errors often bring neighbouring links within their bound of each other, and a device
 * gives whichever witness it meets first. The CPU tries the world first, and that tells more. */
static void prefer_the_world(const cw_checker *checker, const cw_spline *spline, cw_result *result)
{
    if (checker->latest_backend != CW_BACKEND_CUDA || result->other_link == CW_NO_INDEX ||
        !checker->query.robot.frames.has_tracking)
        return;
    const cw_segment_def def =
        spline_segment(spline, checker->robot->dof, (uint32_t)result->segment);
    cw_result again;
    cw_work uncounted = {0, 0};
    checker->cpu->answer(&checker->query, checker->float_pass, &def, CW_GOAL_ANY, &again,
                         &uncounted);
    result_in_trajectory(&again, &def);
    if (again.verdict == CW_VERDICT_BLOCKED)
        *result = again;
}

static cw_status check_segments(cw_checker *checker, const cw_spline *spline, uint8_t *verdicts,
                                cw_result *result, cw_error *error)
{
    const uint32_t total = spline_segments(spline);
    const uint32_t most = total < SEGMENTS_A_BATCH ? total : SEGMENTS_A_BATCH;
    cw_batch batch = CW_BATCH_INIT;
    batch.results = malloc(most * (sizeof(cw_result) + 1));
    if (!batch.results)
        return CW_OUT_OF_MEMORY(error, "checking a trajectory");
    cw_query query = checker->query;
    cw_result worst;
    result_clear(&worst, CW_VERDICT_FREE, CW_REASON_NONE);
    cw_status status = CW_OK;
    for (uint32_t done = 0; done < total && status == CW_OK; done += most) {
        query.timed = (cw_timed_motions){*spline, done, false};
        batch.count = total - done < most ? total - done : most;
        batch.verdicts = verdicts ? verdicts + done : (uint8_t *)(batch.results + most);
        status = cw_checker_run(checker, &query, &batch, error);
        for (uint32_t i = 0; i < batch.count && status == CW_OK; i++) {
            cw_result breach;
            const cw_result *own = &batch.results[i];
            if (find_breach(checker->robot, spline, done + i, &breach) &&
                badness(&breach) > badness(own))
                own = &breach;
            batch.verdicts[i] = (uint8_t)own->verdict;
            if (badness(own) > badness(&worst))
                worst = *own;
        }
    }
    free(batch.results);
    CW_TRY(status);
    prefer_the_world(checker, spline, &worst);
    *result = worst;
    return CW_OK;
}

cw_status cw_check_trajectory(cw_checker *checker, const cw_trajectory *trajectory,
                              uint8_t *verdicts, cw_result *result, cw_error *error)
{
    cw_status status = cw_checker_begin(checker, result, error);
    if (status == CW_OK)
        status = cw_trajectory_require_robot(trajectory, checker->robot, error);
    if (status == CW_OK)
        status = check_segments(checker, &trajectory->spline, verdicts, result, error);
    if (status != CW_OK && verdicts && trajectory)
        memset(verdicts, CW_VERDICT_UNDECIDED, spline_segments(&trajectory->spline));
    return status;
}

cw_status cw_check_trajectory_clearance(cw_checker *checker, const cw_trajectory *trajectory,
                                        double limit, double *lower, cw_error *error)
{
    if (!lower)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the clearance is NULL");
    *lower = 0;
    CW_TRY(cw_checker_refresh(checker, error));
    CW_TRY(cw_trajectory_require_robot(trajectory, checker->robot, error));
    if (!(limit >= 0))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the limit is %g; it must be a length", limit);

    const cw_query query = cw_checker_whole_query(checker);
    for (uint32_t i = 0; i < spline_segments(&trajectory->spline) && limit > 0; i++) {
        const cw_segment_def def = spline_segment(&trajectory->spline, checker->robot->dof, i);
        cw_checker_count_on_cpu(checker, 1);
        limit = checker->cpu->clearance(&query, &def, limit, &checker->work);
    }
    *lower = limit;
    return CW_OK;
}

static cw_status run_trajectories(cw_checker *checker, const cw_spline *spline,
                                  const cw_batch *segments, cw_error *error)
{
    CW_TRY(cw_checker_refresh(checker, error));
    cw_query query = checker->query;
    query.timed = (cw_timed_motions){*spline, 0, true};
    return cw_checker_run(checker, &query, segments, error);
}

cw_status cw_check_trajectories(cw_checker *checker, const cw_trajectory_batch *batch,
                                cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_trajectory_batch, batch, error);
    CW_REQUIRE_STRUCT(cw_trajectory_def, batch->def, error);
    const size_t each = batch->def->point_count - (batch->def->point_count > 1);
    if (each > 0 && batch->count > CW_MAX_BATCH / each)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the batch has more than %d segments", CW_MAX_BATCH);
    cw_batch segments = CW_BATCH_INIT;
    segments.count = batch->count * each;
    segments.verdicts = batch->verdicts;
    segments.results = batch->results;
    segments.memory = batch->memory;
    segments.stream = batch->stream;
    CW_TRY(cw_batch_validate_outputs(&segments, error));

    cw_spline spline;
    cw_status status = cw_spline_read(&spline, batch->def, error);
    if (status == CW_OK)
        status = run_trajectories(checker, &spline, &segments, error);
    if (status != CW_OK)
        cw_batch_clear(&segments);
    return status;
}
