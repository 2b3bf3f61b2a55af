/* Proving a trajectory against things that move. */
#include "base/sized.h"
#include "collide/movers/couple.h"
#include "collide/movers/join.h"
#include "math/validate.h"

#include <string.h>

/* What has been found so far. */
typedef struct findings {
    uint8_t *verdicts; /* optional */
    cw_result result;
    uint32_t mover;
} findings;

static cw_status validate_mover(const cw_checker *checker, const cw_mover *mover, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_mover, mover, error);
    if (!mover->name || !mover->name[0] || !mover->trajectory)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a mover needs a name and a trajectory");
    if (cw_robot_motion(checker->robot) == CW_MOTION_RATIONAL ||
        cw_robot_motion(mover->trajectory->robot) == CW_MOTION_RATIONAL)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "beside the mover '%s', a rigid body must turn at a constant rate, and not "
                       "by the rational motion",
                       mover->name);
    return cw_validate_pose(mover->base, "a mover's base", error);
}

/* Whether a result stands before any contact from `time` on, in cw_check_trajectory's order. */
static bool outranks_contact(const cw_result *result, double time)
{
    return result->verdict == CW_VERDICT_BLOCKED &&
           (result->reason == CW_REASON_JOINT_LIMIT ||
            (result->reason < CW_REASON_JOINT_LIMIT && result->time <= time));
}

static void note(findings *all, const cw_result *found, uint32_t mover)
{
    if (found->verdict == CW_VERDICT_FREE)
        return;
    if (all->verdicts && all->verdicts[found->segment] != CW_VERDICT_BLOCKED)
        all->verdicts[found->segment] = (uint8_t)found->verdict;
    if (found->verdict == CW_VERDICT_BLOCKED ? !outranks_contact(&all->result, found->time)
                                             : all->result.verdict == CW_VERDICT_FREE) {
        all->result = *found;
        all->mover = mover;
    }
}

/* Whether nothing that happens in a segment, from `time` on, could change the findings. */
static bool is_settled(const findings *all, uint32_t segment, double time)
{
    return outranks_contact(&all->result, time) &&
           (!all->verdicts || all->verdicts[segment] == CW_VERDICT_BLOCKED);
}

/* Goes from the first point of either body to the last, stopping at each point of both. */
static cw_status follow(cw_couple *couple, uint32_t mover, findings *all, cw_error *error)
{
    cw_timeline *ours = &couple->lines[0], *theirs = &couple->lines[1];
    const double end = fmax(ours->spline->times[ours->spline->point_count - 1],
                            theirs->spline->times[theirs->spline->point_count - 1]);
    double now = fmin(ours->spline->times[0], theirs->spline->times[0]);
    do {
        const double next = fmin(cw_timeline_advance(ours, now), cw_timeline_advance(theirs, now));
        const double times[2] = {now, fmin(next, end)};
        if (!is_settled(all, ours->segment.number, now)) {
            cw_result found;
            CW_TRY(cw_couple_check(couple, times, &found, error));
            note(all, &found, mover);
        }
        now = next;
    } while (now < end);
    return CW_OK;
}

/* Each link that rests on the mover meets a lowered copy of its own, and then the others meet it.
 */
static cw_status check_mover(cw_checker *checker, const cw_trajectory *trajectory,
                             const cw_mover *movers, uint32_t index, findings *all, cw_error *error)
{
    const cw_definition *robot = &checker->robot->definition;
    cw_status status = CW_OK;
    for (uint32_t link = 0; link <= robot->link_count && status == CW_OK; link++) {
        const bool others = link == robot->link_count;
        if (!others && !cw_rest_on_mover(robot, link, &movers[index]))
            continue;
        cw_couple couple;
        cw_couple_begin(&couple, checker, trajectory, &movers[index], others ? CW_NO_INDEX : link);
        status = follow(&couple, index, all, error);
        cw_couple_end(&couple);
    }
    return status;
}

static cw_status check_all(cw_checker *checker, const cw_trajectory *trajectory,
                           const cw_mover *movers, size_t count, findings *all, cw_error *error)
{
    if ((count > 0 && !movers) || count >= CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the movers are NULL, or too many");
    for (size_t i = 0; i < count; i++)
        CW_TRY(validate_mover(checker, &movers[i], error));
    CW_TRY(cw_check_trajectory(checker, trajectory, all->verdicts, &all->result, error));
    for (uint32_t i = 0; i < count; i++) {
        cw_error cause;
        const cw_status status = check_mover(checker, trajectory, movers, i, all, &cause);
        if (status != CW_OK)
            return CW_FAIL(error, status, "with the mover '%s': %s", movers[i].name, cause.message);
    }
    return CW_OK;
}

cw_status cw_check_among_movers(cw_checker *checker, const cw_trajectory *trajectory,
                                const cw_mover *movers, size_t count, uint8_t *verdicts,
                                cw_result *result, uint32_t *mover, cw_error *error)
{
    findings all = {verdicts, CW_NO_RESULT, CW_NO_INDEX};
    cw_status status = cw_checker_begin(checker, result, error);
    if (status == CW_OK)
        status = check_all(checker, trajectory, movers, count, &all, error);
    if (status == CW_OK)
        *result = all.result;
    else if (verdicts && trajectory)
        memset(verdicts, CW_VERDICT_UNDECIDED, cw_trajectory_segment_count(trajectory));
    if (mover)
        *mover = status == CW_OK ? all.mover : CW_NO_INDEX;
    return status;
}
