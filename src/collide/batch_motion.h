/* One motion of a batch, on any back end: what it is made from, and where its answer goes. */
#ifndef CW_COLLIDE_BATCH_MOTION_H
#define CW_COLLIDE_BATCH_MOTION_H

#include "collide/query.h"
#include "motion/limits.h"

CW_INLINE void result_clear(cw_result *result, cw_verdict verdict, cw_reason reason)
{
    const cw_result blank = CW_RESULT_INIT;
    *result = blank;
    result->verdict = verdict;
    result->reason = reason;
}

CW_INLINE void result_of_breach(cw_result *result, const cw_breach *breach)
{
    result_clear(result, CW_VERDICT_BLOCKED,
                 (cw_reason)(CW_REASON_JOINT_LIMIT + breach->derivative));
    result->link = breach->link;
    result->distance = breach->excess;
    result->time = breach->time;
}

/* Takes a result from its segment's times to the trajectory's. */
CW_INLINE void result_in_trajectory(cw_result *result, const cw_segment_def *def)
{
    result->segment = def->number;
    if (result->verdict == CW_VERDICT_BLOCKED)
        result->time = def->start + result->time * def->duration;
}

CW_INLINE bool is_timed(const cw_query *query)
{
    return query->timed.spline.point_count > 0;
}

CW_INLINE cw_segment_def batch_motion(const cw_query *query, const cw_batch *batch, size_t i)
{
    if (is_timed(query))
        return spline_segment(&query->timed.spline, query->robot.frames.dof,
                              query->timed.first + (uint32_t)i);
    return segment_between(batch->from + i * batch->stride, batch->to + i * batch->stride);
}

/* Whether motion i needs a traversal. If not, `result` says why it is not free. */
CW_INLINE bool batch_admits(const cw_query *query, const cw_segment_def *def, size_t i,
                            cw_result *result)
{
    const cw_frame_tree *frames = &query->robot.frames;
    if (is_timed(query) ? spline_segment_fault(frames, def) != SPLINE_SOUND
                        : !state_is_valid(frames->kind, frames->dof, def->from) ||
                              !state_is_valid(frames->kind, frames->dof, def->to)) {
        result_clear(result, CW_VERDICT_UNDECIDED, CW_REASON_BAD_STATE);
        return false;
    }
    if (!query->timed.limited)
        return true;
    const cw_breach breach =
        spline_segment_breach(frames, &query->timed.spline, query->timed.first + (uint32_t)i);
    if (breach.derivative != CW_NO_BREACH)
        result_of_breach(result, &breach);
    return breach.derivative == CW_NO_BREACH;
}

CW_INLINE void batch_answer(const cw_query *query, const cw_batch *batch, size_t i,
                            const cw_result *result, double free_until)
{
    batch->verdicts[i] = (uint8_t)result->verdict;
    if (batch->free_until)
        batch->free_until[i] = free_until;
    if (!batch->results)
        return;
    batch->results[i] = *result;
    if (is_timed(query)) {
        const cw_segment_def def = batch_motion(query, batch, i);
        result_in_trajectory(&batch->results[i], &def);
    }
}

#endif
