#define CW_DOUBLE
#include "cpu/answer.h"

#include "kernel/verdict.h"

double cw_cpu_answer(const cw_query *query, cw_quick_walk *quick_walk, const double *from,
                     const double *to, cw_goal goal, cw_result *result, cw_work *work)
{
    cw_course course;
    course_make(&course, query, from, to, false);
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

double cw_cpu_clearance(const cw_query *query, const double *from, const double *to, double limit,
                        cw_work *work)
{
    if (query->scene.object_count == 0)
        return limit;
    /* The search starts from a margin that no clearance can exceed: the scale of the course. */
    cw_query search = *query;
    cw_course course;
    search.margin = 0;
    course_make(&course, &search, from, to, false);
    search.margin = fmin(limit, course.scale);
    course_make(&course, &search, from, to, false);

    const cw_findings none = findings_none();
    claim stack[CW_CPU_STACK];
    cw_result result;
    inquiry q = {&search, from, to, CW_GOAL_NEAREST, stack, CW_CPU_STACK, work, &result, 0, 0};
    settle(&q, &course, &none);
    return q.clearance;
}
