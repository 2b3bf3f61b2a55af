/* Defines the cw_answerer for the including file's CW_ARM. */
#include "collide/cpu/answer.h"

#include "collide/verdict.h"

#include <clearway/arm.h>

/* Where an arm's course keeps its arrays. */
typedef struct course_room {
    cw_ramp ramps[CW_MAX_JOINTS];
    uint8_t slices[CW_SIEVE_PARTS * (CW_SIEVE_PARTS + 1) / 2];
} course_room;

static void lend(cw_course *course, course_room *room)
{
    course->ramps = room->ramps;
    course->slices = room->slices;
}

static double answer(const cw_query *query, cw_quick_walk *quick_walk, const double *from,
                     const double *to, cw_goal goal, cw_result *result, cw_work *work)
{
    if (!query_accepts(query, from) || !query_accepts(query, to)) {
        result_clear(result, CW_VERDICT_UNDECIDED, CW_REASON_BAD_STATE);
        return 0;
    }
    cw_course course;
    course_room room;
    lend(&course, &room);
    course_make(&course, query, from, to, 0);
    const cw_findings quick = course_suits_float(&course, query)
                                  ? quick_walk(query, &course, goal, work)
                                  : findings_none();
    if (goal == CW_GOAL_ANY && settle_quickly(query, &course, &quick, result))
        return 0;

    claim stack[CW_CPU_STACK];
    inquiry q = {query, from, to, goal, stack, CW_CPU_STACK, work, result, 0, 0};
    settle(&q, &course, &quick);
    return q.free_until;
}

static double clearance(const cw_query *query, const double *from, const double *to, double limit,
                        cw_work *work)
{
    if (pair_count(query) == 0)
        return limit;
    /* The search starts from a margin that no clearance can exceed: the scale of the course. */
    cw_query search = *query;
    cw_course course;
    course_room room;
    lend(&course, &room);
    search.margin = 0;
    course_make(&course, &search, from, to, 0);
    search.margin = fmin(limit, course.scale);
    course_make(&course, &search, from, to, 0);

    const cw_findings none = findings_none();
    claim stack[CW_CPU_STACK];
    cw_result result;
    inquiry q = {&search, from, to, CW_GOAL_NEAREST, stack, CW_CPU_STACK, work, &result, 0, 0};
    settle(&q, &course, &none);
    return q.clearance;
}

const cw_answerer CW_FOR_ROBOT(cw_answerer) = {answer, clearance};
