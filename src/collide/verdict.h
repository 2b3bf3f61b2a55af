/* From what traversals found to a verdict. Doubles only.
 *
 * A traversal in float decides nearly every motion. Its witness is confirmed here, and the
 * times that it left open are traversed again in double. */
#ifndef CW_COLLIDE_VERDICT_H
#define CW_COLLIDE_VERDICT_H

#include "collide/batch_motion.h"
#include "collide/contain.h"
#include "collide/segment.h"
#include "collide/traversal.h"
#include "shape/crossing.h"

enum {
    MOST_HALF_TURNS = 8 /* in one motion; more would take too many ways round */
};

/* One motion, and where its answer goes. */
typedef struct query_context {
    const cw_query *query;
    const cw_segment_def *def;
    cw_goal goal;
    task *stack;
    uint32_t capacity;
    cw_work *work;
    cw_result *result;
    double free_until; /* for CW_GOAL_FIRST */
    double clearance;  /* for CW_GOAL_NEAREST */
} query_context;

/* The outcome of a traversal that was not made. */
CW_INLINE cw_outcome outcome_none(void)
{
    const cw_outcome none = {{0, CW_NO_INDEX, 0, 0, 0}, 0, 1, 0, false};
    return none;
}

CW_INLINE bool outcome_proves(const cw_outcome *found)
{
    return found->open_from > found->open_to;
}

CW_INLINE cw_reason contact_reason(uint32_t piece_kind)
{
    if (piece_kind == CW_PIECE_OCCUPIED)
        return CW_REASON_OCCUPIED;
    return piece_kind == CW_PIECE_UNKNOWN ? CW_REASON_UNKNOWN : CW_REASON_CONTACT;
}

/* Measures a hit in double, and writes it to `result` if it is a witness. A guess may have any
 * time, and the kinematics go on past a motion's ends. */
CW_OUTLINE bool confirm_hit(const cw_query *query, const cw_segment *segment, const cw_hit *hit,
                            cw_result *result)
{
    if (!(hit->time >= 0 && hit->time <= 1))
        return false;
    const scene_motion in_scene = scene_motion_make(segment, query, query->margin);
    pairing p;
    pairing_make(&p, query, segment, &in_scene, hit->pair, hit->object);
    const required_clearance *required = &p.required;
    const cw_tree *trees[2] = {pairing_ours(&p, query), other_tree(query, hit->pair, hit->object)};
    const transform at = pairing_at(&p, query, hit->time);
    const convex ours = convex_load(trees[0], hit->robot_piece);
    const convex placed = convex_place(&ours, &at);
    const convex theirs = convex_load(trees[1], hit->other_piece);
    const separation apart = find_nearest(&placed, &theirs, required->error / 32, query->slack / 8);
    /* The slack is half of what the tolerance leaves, so this keeps the witness within it. */
    if (!(apart.distance + required->error + 2 * segment->error <=
          required->distance + 2 * query->slack))
        return false;

    placed_tree other =
        hit->object == OWN_PART
            ? place_part(query, segment, pair_at(query, hit->pair).other_part, hit->time)
            : place_object_for(query, hit->pair, hit->object);
    other.at.origin = vec_add(other.at.origin, vec_from_doubles(query->scene.origin));
    result_clear(result, CW_VERDICT_BLOCKED, contact_reason(theirs.kind));
    result->time = hit->time;
    result->distance = apart.distance;
    vec_store(result->robot_point, place_point(&other.at, apart.on_first));
    vec_store(result->other_point, place_point(&other.at, apart.on_second));
    name_bodies(result, query, hit->pair, hit->object);
    result->robot_piece = piece_source(trees[0], hit->robot_piece);
    result->other_piece = piece_source(trees[1], hit->other_piece);
    return true;
}

CW_INLINE bool confirm_outcome(const cw_query *query, const cw_segment *segment,
                               const cw_outcome *found, cw_result *result)
{
    if (found->hit.object == CW_NO_INDEX || !confirm_hit(query, segment, &found->hit, result))
        return false;
    if (segment_is_still(&query->robot.frames, segment))
        result->time = 0;
    return true;
}

/* For a segment that starts with its surfaces apart. Leaves `result` alone and returns true if the
 * start is outside every solid. */
CW_INLINE bool start_is_outside(const cw_query *query, const cw_segment *segment, cw_result *result)
{
    if (!query->scene.has_solids && query->robot.tree.solid_count == 0)
        return true;
    cw_result inside;
    result_clear(&inside, CW_VERDICT_BLOCKED, CW_REASON_NONE);
    const cw_side side = contain_start(
        query, segment, result->verdict == CW_VERDICT_FREE ? CW_ALL_SLICES : 1, &inside);
    if (side == CW_SIDE_INSIDE)
        *result = inside;
    else if (side != CW_SIDE_OUTSIDE && result->verdict != CW_VERDICT_BLOCKED)
        result_clear(result, CW_VERDICT_UNDECIDED, CW_REASON_PRECISION_LIMIT);
    return side == CW_SIDE_OUTSIDE;
}

/* Gives the verdict, for CW_GOAL_ANY, if the float pass is enough. */
CW_INLINE bool decide_from_float_pass(const cw_query *query, const cw_segment *segment,
                                      const cw_outcome *float_outcome, cw_result *result)
{
    if (!outcome_proves(float_outcome) || segment->half_turns > 0)
        return confirm_outcome(query, segment, float_outcome, result);
    result_clear(result, CW_VERDICT_FREE, CW_REASON_NONE);
    start_is_outside(query, segment, result);
    return true;
}

/* Traverses in double what `float_outcome` left open of one way round, and lowers the answer to
 * what this way allows. */
CW_OUTLINE void decide_way(query_context *q, const cw_segment *segment,
                           const cw_outcome *float_outcome, bool long_way)
{
    if (outcome_proves(float_outcome))
        return;
    cw_result result;
    bool blocked =
        q->goal == CW_GOAL_FIRST && confirm_outcome(q->query, segment, float_outcome, &result);
    const double to = blocked ? float_outcome->hit.time : float_outcome->open_to;
    const cw_outcome found =
        float_outcome->exhausted
            ? *float_outcome
            : traverse_segment(q->query, segment, q->goal, float_outcome->open_from, to, NULL,
                               q->stack, q->capacity, q->work);
    q->clearance = fmin(q->clearance, outcome_proves(&found) ? found.margin : 0);
    if (outcome_proves(&found) && !blocked)
        return;

    blocked |= q->goal != CW_GOAL_NEAREST && confirm_outcome(q->query, segment, &found, &result);
    if (!blocked)
        result_clear(&result, CW_VERDICT_UNDECIDED,
                     found.exhausted ? CW_REASON_WORK_LIMIT : CW_REASON_PRECISION_LIMIT);
    result.long_way = blocked && long_way;
    if (q->result->verdict != CW_VERDICT_BLOCKED || (blocked && result.time < q->result->time))
        *q->result = result;
    /* The first open time is itself unproved. */
    const double until = fmin(found.open_from, to) * (1 - 2 * CW_ROUNDOFF);
    q->free_until = segment->rate > CW_ABRUPT_GAMMA ? 0 : fmin(q->free_until, until);
}

/* Answers a query in full, given its segment the short way and what the float pass found on it. */
CW_INLINE void decide(query_context *q, const cw_segment *segment, const cw_outcome *float_outcome)
{
    result_clear(q->result, CW_VERDICT_FREE, CW_REASON_NONE);
    q->free_until = 1;
    q->clearance = q->query->margin;
    decide_way(q, segment, float_outcome, false);
    if (segment->half_turns > MOST_HALF_TURNS && q->result->verdict != CW_VERDICT_BLOCKED)
        result_clear(q->result, CW_VERDICT_UNDECIDED, CW_REASON_WORK_LIMIT);
    if (segment->half_turns > MOST_HALF_TURNS)
        q->free_until = 0;
    /* The other ways reuse an arm's curves, and leave where each starts as it is. */
    for (uint32_t ways = 1;
         segment->half_turns <= MOST_HALF_TURNS && ways < 1U << segment->half_turns &&
         (q->goal == CW_GOAL_FIRST || q->result->verdict != CW_VERDICT_BLOCKED);
         ways++) {
        const cw_outcome none = outcome_none();
        cw_segment other_way = *segment;
        CW_IN_STEP();
        query_segment(&other_way, q->query, q->def, ways);
        CW_IN_STEP();
        decide_way(q, &other_way, &none, true);
    }

    const bool starts_apart =
        q->result->verdict == CW_VERDICT_FREE || (q->goal == CW_GOAL_FIRST && q->free_until > 0);
    if (!starts_apart || !start_is_outside(q->query, segment, q->result))
        q->free_until = q->clearance = 0;
}

#endif
