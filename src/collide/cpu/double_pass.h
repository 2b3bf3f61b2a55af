/* Defines the cw_cpu_queries for the including file's CW_ARM. */
#include "collide/cpu/answer.h"

#include "collide/verdict.h"

#include <clearway/arm.h>

/* Where a segment keeps its arrays. */
typedef struct segment_storage {
    cw_bulge bulges[CW_MAX_JOINTS];
    cw_line lines[CW_MAX_JOINTS];
    uint8_t slices[CW_BROAD_PHASE_PAIRS];
} segment_storage;

static void attach_storage(cw_segment *segment, segment_storage *room)
{
    segment->curves = (cw_curves){room->lines, room->bulges};
    segment->slices = room->slices;
}

static double answer(const cw_query *query, cw_float_pass *float_pass, const cw_segment_def *def,
                     cw_goal goal, cw_result *result, cw_work *work)
{
    cw_segment segment;
    segment_storage room;
    attach_storage(&segment, &room);
    query_segment(&segment, query, def, 0);
    const cw_outcome float_outcome = segment_suits_float(&segment, query)
                                         ? float_pass(query, &segment, goal, work)
                                         : outcome_none();
    if (goal == CW_GOAL_ANY && decide_from_float_pass(query, &segment, &float_outcome, result))
        return 0;

    task stack[CW_CPU_STACK];
    query_context q = {query, def, goal, stack, CW_CPU_STACK, work, result, 0, 0};
    decide(&q, &segment, &float_outcome);
    return q.free_until;
}

static double clearance(const cw_query *query, const cw_segment_def *def, double limit,
                        cw_work *work)
{
    if (pair_count(query) == 0)
        return limit;
    /* The search starts from a margin that no clearance can exceed: the scale of the segment. */
    cw_query search = *query;
    cw_segment segment;
    segment_storage room;
    attach_storage(&segment, &room);
    search.margin = 0;
    search.self_margin = CW_SAME_MARGIN;
    search.beyond = search.most_lift;
    query_segment(&segment, &search, def, 0);
    search.margin = fmin(limit, segment.scale);
    query_segment(&segment, &search, def, 0);

    const cw_outcome none = outcome_none();
    task stack[CW_CPU_STACK];
    cw_result result;
    query_context q = {&search, def, CW_GOAL_NEAREST, stack, CW_CPU_STACK, work, &result, 0, 0};
    decide(&q, &segment, &none);
    return q.clearance;
}

const cw_cpu_queries CW_FOR_ROBOT(cw_cpu_queries) = {answer, clearance};
