/* From what walks found to a verdict. Doubles only.
 *
 * A quick walk in float settles nearly every motion. Its witness is confirmed here, and the times
 * that it left open are walked again in double. */
#ifndef CW_KERNEL_VERDICT_H
#define CW_KERNEL_VERDICT_H

#include "kernel/contain.h"
#include "kernel/course.h"
#include "kernel/walk.h"

/* One motion, and where its answer goes. */
typedef struct inquiry {
    const cw_query *query;
    const double *from, *to;
    cw_goal goal;
    claim *stack;
    uint32_t capacity;
    cw_work *work;
    cw_result *result;
    double free_until; /* for CW_GOAL_FIRST */
    double clearance;  /* for CW_GOAL_NEAREST */
} inquiry;

CW_INLINE void result_clear(cw_result *result, cw_verdict verdict, cw_reason reason)
{
    const cw_result blank = {
        sizeof(cw_result), verdict,   reason,      0,           0,           0,
        {0, 0, 0},         {0, 0, 0}, CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX,
        CW_NO_INDEX,       false};
    *result = blank;
}

/* The findings of a walk that was not made. */
CW_INLINE cw_findings findings_none(void)
{
    const cw_findings none = {{0, CW_NO_INDEX, 0, 0}, 0, 1, 0, false};
    return none;
}

CW_INLINE bool findings_prove(const cw_findings *found)
{
    return found->open_from > found->open_to;
}

CW_INLINE cw_reason contact_reason(uint32_t piece_kind)
{
    if (piece_kind == CW_PIECE_OCCUPIED)
        return CW_REASON_OCCUPIED;
    return piece_kind == CW_PIECE_UNKNOWN ? CW_REASON_UNKNOWN : CW_REASON_CONTACT;
}

/* Measures a hit in double, and writes it to `result` if it is a witness. */
CW_OUTLINE bool confirm_hit(const cw_query *query, const cw_course *course, const cw_hit *hit,
                            cw_result *result)
{
    const cw_object *object = &query->scene.objects[hit->object];
    glide g = glide_make(course, query, query->margin);
    glide_enter(&g, object);
    const placement at = glide_place(&g, &query->robot, hit->time);
    const convex ours = convex_load(&query->robot.tree, hit->robot_piece);
    const convex placed = convex_place(&ours, &at);
    const convex theirs = convex_load(&object->tree, hit->other_piece);
    const separation apart = find_separation(&placed, &theirs, 0, g.error / 32, query->slack / 8);
    /* The slack is half of what the tolerance leaves, so this keeps the witness within it. */
    if (!(apart.distance + g.error + 2 * course->error <= g.keep + 2 * query->slack))
        return false;

    placement to_world = place_object(object).at;
    to_world.origin = vec_add(to_world.origin, vec_from_doubles(query->scene.origin));
    result_clear(result, CW_VERDICT_BLOCKED, contact_reason(theirs.kind));
    result->time = hit->time;
    result->distance = apart.distance;
    vec_store(result->robot_point, place_point(&to_world, apart.on_first));
    vec_store(result->other_point, place_point(&to_world, apart.on_second));
    result->link = 0;
    result->object = hit->object;
    result->robot_piece = query->robot.tree.pieces[hit->robot_piece].source;
    result->other_piece = object->tree.pieces[hit->other_piece].source;
    return true;
}

CW_INLINE bool confirm_findings(const cw_query *query, const cw_course *course,
                                const cw_findings *found, cw_result *result)
{
    if (found->hit.object == CW_NO_INDEX || !confirm_hit(query, course, &found->hit, result))
        return false;
    if (course->rate == 0 && course->shift[0] == 0 && course->shift[1] == 0 &&
        course->shift[2] == 0)
        result->time = 0;
    return true;
}

/* For a course that starts with its surfaces apart. Leaves `result` alone and returns true if the
 * start is outside every solid. */
CW_INLINE bool start_is_outside(const cw_query *query, const cw_course *course, cw_result *result)
{
    if (query->scene.object_count == 0 ||
        (!query->scene.has_solids && query->robot.tree.solid_count == 0))
        return true;
    cw_result inside;
    result_clear(&inside, CW_VERDICT_BLOCKED, CW_REASON_NONE);
    const cw_side side = contain_start(query, course, &inside);
    if (side == CW_SIDE_INSIDE)
        *result = inside;
    else if (side != CW_SIDE_OUTSIDE && result->verdict != CW_VERDICT_BLOCKED)
        result_clear(result, CW_VERDICT_UNDECIDED, CW_REASON_PRECISION_LIMIT);
    return side == CW_SIDE_OUTSIDE;
}

/* Gives the verdict, for CW_GOAL_ANY, if a quick walk's findings are enough. */
CW_INLINE bool settle_quickly(const cw_query *query, const cw_course *course,
                              const cw_findings *quick, cw_result *result)
{
    if (!findings_prove(quick) || course->half_turn)
        return confirm_findings(query, course, quick, result);
    result_clear(result, CW_VERDICT_FREE, CW_REASON_NONE);
    start_is_outside(query, course, result);
    return true;
}

/* Walks in double what `quick` left open of one way round, and lowers the inquiry's answer to what
 * this way allows. */
CW_OUTLINE void settle_way(inquiry *q, const cw_course *course, const cw_findings *quick,
                           bool long_way)
{
    if (findings_prove(quick))
        return;
    cw_result result;
    bool blocked = q->goal == CW_GOAL_FIRST && confirm_findings(q->query, course, quick, &result);
    const double to = blocked ? quick->hit.time : quick->open_to;
    const cw_findings found = quick->exhausted
                                  ? *quick
                                  : walk_course(q->query, course, q->goal, quick->open_from, to,
                                                q->stack, q->capacity, q->work);
    q->clearance = fmin(q->clearance, findings_prove(&found) ? found.margin : 0);
    if (findings_prove(&found) && !blocked)
        return;

    blocked |= q->goal != CW_GOAL_NEAREST && confirm_findings(q->query, course, &found, &result);
    if (!blocked)
        result_clear(&result, CW_VERDICT_UNDECIDED,
                     found.exhausted ? CW_REASON_WORK_LIMIT : CW_REASON_PRECISION_LIMIT);
    result.long_way = blocked && long_way;
    if (q->result->verdict != CW_VERDICT_BLOCKED || (blocked && result.time < q->result->time))
        *q->result = result;
    /* The first open time is itself unproved. */
    const double until = fmin(found.open_from, to) * (1 - 2 * CW_ROUNDOFF);
    q->free_until = course->rate > CW_ABRUPT_GAMMA ? 0 : fmin(q->free_until, until);
}

/* Answers an inquiry in full, given its course the short way and what a quick walk found on it. */
CW_INLINE void settle(inquiry *q, const cw_course *course, const cw_findings *quick)
{
    result_clear(q->result, CW_VERDICT_FREE, CW_REASON_NONE);
    q->free_until = 1;
    q->clearance = q->query->margin;
    settle_way(q, course, quick, false);
    if (course->half_turn &&
        (q->goal == CW_GOAL_FIRST || q->result->verdict != CW_VERDICT_BLOCKED)) {
        const cw_findings none = findings_none();
        cw_course other_way;
        course_make(&other_way, q->query, q->from, q->to, true);
        settle_way(q, &other_way, &none, true);
    }

    const bool starts_apart =
        q->result->verdict == CW_VERDICT_FREE || (q->goal == CW_GOAL_FIRST && q->free_until > 0);
    if (!starts_apart || !start_is_outside(q->query, course, q->result))
        q->free_until = q->clearance = 0;
}

#endif
