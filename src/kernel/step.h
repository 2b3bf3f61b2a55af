/* The steps of a proof. Each takes one claim, that two boxes' contents stay apart for a stretch of
 * time, and proves it, refutes it, or replaces it by smaller claims that together cover it. The
 * serial walk and the GPU's differ only in how they store and order claims. */
#ifndef CW_KERNEL_STEP_H
#define CW_KERNEL_STEP_H

#include "kernel/boxes.h"
#include "kernel/nearest.h"
#include "kernel/pairing.h"
#include "kernel/parting.h"

/* Time is halved while the robot's bend exceeds this share of the size of the box to be opened. */
#define HALVING_BEND ((real)0.0625)

/* The robot's box is opened unless the other is this much stouter. */
#define OPENING_BIAS 1.25F

/* After this many leaves that its number type cannot resolve, a walk gives the whole motion up. */
#define UNCLEAR_LIMIT 64

typedef struct claim {
    real from, to;
    uint32_t robot_box;
    uint32_t other_box;
    uint32_t object;
    uint32_t pair;
} claim;

typedef enum step_kind {
    STEP_ENTER, /* the other box is a leaf of the scene's tree: go on in that object's */
    STEP_HALVE,
    STEP_OPEN_ROBOT,
    STEP_OPEN_OTHER,
    STEP_LEAVES
} step_kind;

/* Makes the claim on the roots of the next pair below `*cursor` that has any of [from, to] left to
 * prove. Returns false if there is none. The cursor starts at pair_count. */
CW_INLINE bool claim_next_pair(claim *c, const cw_query *query, const cw_course *course,
                               uint32_t *cursor, real from, real to)
{
    while (*cursor > 0) {
        const uint32_t pair = --*cursor;
        const uint32_t slices = pair_unsieved(course, pair);
        if (!slices)
            continue;
        const bool one_object = query->scene.object_count == 1 && query->touch_count == 0;
        const uint32_t world = one_object ? 0U : WHOLE_SCENE;
        const claim roots = {real_max(from, slice_start(lowest_bit(slices))),
                             real_min(to, slice_start(highest_bit(slices) + 1)),
                             0,
                             0,
                             pair_at(query, pair).other_part == CW_NO_INDEX ? world : OWN_PART,
                             pair};
        *c = roots;
        if (roots.from <= roots.to)
            return true;
    }
    return false;
}

/* Whether two claims are about the same two trees. */
CW_INLINE bool claims_are_akin(const claim *a, const claim *b)
{
    return a->object == b->object && a->pair == b->pair;
}

CW_INLINE real claim_middle(const claim *c)
{
    return (c->from + c->to) * (real)0.5;
}

CW_INLINE real claim_time(const claim *c, int when)
{
    if (when == AT_MIDDLE)
        return claim_middle(c);
    return when == AT_START ? c->from : c->to;
}

/* Places the robot's tree at the moments of a row. */
CW_INLINE lane_placement claim_place(const claim *c, pairing *p, const cw_query *query, int row)
{
#if CW_LANES > 1
    const lanes times = {claim_time(c, row), claim_time(c, row + 1), claim_time(c, row + 2)};
#else
    const lanes times = claim_time(c, row);
#endif
    return pairing_place_moments(p, query, times);
}

/* Whether both halves of the stretch are shorter than it, and long enough to matter. */
CW_INLINE bool claim_can_halve(const claim *c)
{
    const real middle = claim_middle(c);
    return c->from < middle && middle < c->to && c->to > CW_ROUNDOFF * CW_ROUNDOFF;
}

/* What is left of a claim once the shares `early` and `late` of its stretch are proved. */
CW_INLINE claim claim_clipped(claim c, real early, real late)
{
    const real span = c.to - c.from;
    const real slop = CW_TIME_SLOP * c.to;
    const real from = real_max(c.from + early * span - slop, c.from);
    c.to = real_min(c.to - late * span + slop, c.to);
    c.from = real_min(from, c.to);
    return c;
}

/* The same claim, on child `box` of the opened box. */
CW_INLINE claim claim_on_child(claim c, bool open_ours, uint32_t box)
{
    c.robot_box = open_ours ? box : c.robot_box;
    c.other_box = open_ours ? c.other_box : box;
    return c;
}

/* Keeps one half and returns the other. A planner's motion starts from a free state, so a search
 * for any contact does best to keep the later half. */
CW_INLINE claim claim_halve(claim *c, bool keep_later)
{
    const real middle = claim_middle(c);
    claim other = *c;
    if (keep_later)
        c->from = other.to = middle;
    else
        c->to = other.from = middle;
    return other;
}

/* The same claim, on the root of the object that `leaf` of the scene's tree stands for. */
CW_INLINE claim claim_entered(claim c, const cw_box *leaf)
{
    c.object = box_first(leaf);
    c.other_box = 0;
    return c;
}

/* Any choice is sound; these are the quick ones. */
CW_INLINE step_kind step_choose(const claim *c, const cw_box *ours, const cw_box *theirs,
                                const bends *bent, const glide *g)
{
    const bool our_leaf = box_count(ours) == 0;
    const bool their_leaf = box_count(theirs) == 0;
    if (their_leaf && c->object == WHOLE_SCENE)
        return STEP_ENTER;
    if (their_leaf && our_leaf)
        return STEP_LEAVES;
    const bool open_ours =
        their_leaf || (!our_leaf && OPENING_BIAS * box_girth(ours) > box_girth(theirs));
    const real size = box_size(open_ours ? ours : theirs);
    const real bend_size =
        real_max(bent->robot.across + bent->robot.anywhere, bent->other.anywhere / 2);
    if (bend_size > HALVING_BEND * size + g->error && claim_can_halve(c))
        return STEP_HALVE;
    return open_ours ? STEP_OPEN_ROBOT : STEP_OPEN_OTHER;
}

/* Makes a visitor of the box that is not being opened. */
CW_INLINE void step_visit(visitor *v, const claim *c, const cw_box *box, bool open_ours,
                          const bends *bent, pairing *p, const cw_query *query)
{
    lane_placement ends[END_ROWS];
    CW_UNROLL
    for (int row = 0; row < END_ROWS; row++) {
        ends[row] = claim_place(c, p, query, row);
        if (open_ours)
            ends[row] = lane_inverse(&ends[row]);
    }
    const bend own = open_ours ? bent->other : bent->robot;
    const bend others = open_ours ? bent->robot : bent->other;
    const cw_piece *pieces = open_ours ? p->pieces : pairing_ours(p, query)->pieces;
    const cw_piece *piece = box_count(box) == 0 ? &pieces[box_first(box)] : NULL;
    visitor_make(v, box, piece, ends, &p->motion, &own, &others);
}

/* The hit that a claim on two leaves would be. */
CW_INLINE cw_hit claim_hit(const claim *c, const pairing *p, const cw_query *query)
{
    const cw_hit hit = {claim_middle(c), c->object,
                        box_first(pairing_ours(p, query)->boxes + c->robot_box),
                        box_first(p->boxes + c->other_box), c->pair};
    return hit;
}

typedef enum leaf_kind {
    LEAF_SPLIT,   /* the middle may be proved, and up to two claims are left */
    LEAF_CONTACT, /* at the middle time */
    LEAF_UNCLEAR  /* too near to prove in this number type, and too far for a witness */
} leaf_kind;

typedef struct leaf_outcome {
    leaf_kind kind;
    real distance;
    bool has_before, has_after;
    claim before, after;
} leaf_outcome;

/* The gap between a face of `fixed`, with unit normal `normal` in its own frame, and `moving`,
 * which `p` places in that frame. */
CW_INLINE lanes face_gap(const convex *moving, const lane_placement *p, vec normal, real face)
{
    const lane_vec outward = lane_vec_of(normal);
    const lane_vec inward = lane_scale(lane_unplace_direction(p, outward), lanes_of(-1));
    return lane_dot(p->origin, outward) - convex_extents(moving, inward) - face;
}

/* Raises the shares of the two half stretches, outward from the middle, to what one face proves. */
CW_INLINE void prove_by_face(real share[2], const convex *fixed, const convex *moving,
                             const lane_placement at[MOMENT_ROWS], vec normal, const bend *b,
                             const glide *g)
{
    const real face = convex_extent(fixed, normal) + g->keep + g->error + b->anywhere +
                      b->across * vec_length(vec_cross(normal, b->axis));
    lanes gaps[MOMENT_ROWS];
    CW_UNROLL
    for (int row = 0; row < MOMENT_ROWS; row++)
        gaps[row] = face_gap(moving, &at[row], normal, face);
    const real middle = AT_MOMENT(gaps, AT_MIDDLE);
    share[AT_START] = real_max(chord_share(middle, AT_MOMENT(gaps, AT_START)), share[AT_START]);
    share[AT_END] = real_max(chord_share(middle, AT_MOMENT(gaps, AT_END)), share[AT_END]);
}

/* The face between two pieces, without their nearest points. With `exactly`, a distance within the
 * slack of `keep` is the least there is. A walk in float first makes a quick guess, which settles
 * most pairs that are well apart or well into each other. It may take a degenerate pair for a
 * contact, which is then not confirmed and is left to the walk in double. */
CW_INLINE separation find_face(const convex *first, const convex *second, const glide *g,
                               real slack, bool exactly)
{
#ifndef CW_DOUBLE
    const parting guess = find_parting(first, second);
    const separation rough = {
        guess.normal, guess.gap, guess.gap < 0 ? 0 : INFINITY, {0, 0, 0}, {0, 0, 0}};
    if (guess.gap < -g->error / 32 || guess.gap > g->keep + slack + 2 * g->error)
        return rough;
#endif
    return find_separation(first, second, exactly ? 0 : g->keep + slack / 2, g->error / 32,
                           slack / 8);
}

/* Finds the best face between two pieces at the middle time. It is tried fixed to each of them, on
 * the chords from there to both ends. With `exactly`, a contact's distance is the least there is.
 */
CW_INLINE leaf_outcome step_leaves(const claim *c, const cw_hit *hit, pairing *p,
                                   const cw_query *query, bool exactly)
{
    const convex ours = convex_load(pairing_ours(p, query), hit->robot_piece);
    const convex theirs = convex_load(other_tree(query, c->pair, c->object), hit->other_piece);
    const glide *g = &p->motion;
    const real middle = claim_middle(c);
    const real near = g->keep + (real)query->slack;
    lane_placement at[MOMENT_ROWS];
    at[AT_MIDDLE / CW_LANES] = claim_place(c, p, query, AT_MIDDLE / CW_LANES);
    const placement halfway = placement_in_lane(&at[AT_MIDDLE / CW_LANES], AT_MIDDLE % CW_LANES);
    const convex placed = convex_place(&ours, &halfway);
    const separation apart = find_face(&placed, &theirs, g, (real)query->slack, exactly);

    leaf_outcome out;
    out.distance = apart.distance;
    out.kind = apart.distance <= near ? LEAF_CONTACT : LEAF_UNCLEAR;
    out.has_before = out.has_after = false;
    out.before = out.after = *c;
    if (!(apart.gap > g->keep + 2 * g->error))
        return out;

    const bends bent = pairing_bends(p, query, c->from, real_max(middle - c->from, c->to - middle));
    real share[2] = {0, 0};
    CW_UNROLL
    for (int row = 0; row < AT_MIDDLE / CW_LANES; row++)
        at[row] = claim_place(c, p, query, row);
    prove_by_face(share, &theirs, &ours, at, apart.normal, &bent.robot, g);
    if (!(share[0] > 1 && share[1] > 1)) {
        CW_UNROLL
        for (int row = 0; row < MOMENT_ROWS; row++)
            at[row] = lane_inverse(&at[row]);
        const vec normal = unplace_direction(&halfway, apart.normal);
        prove_by_face(share, &ours, &theirs, at, vec_scale(normal, -1 / vec_length(normal)),
                      &bent.other, g);
    }

    out.has_before = !(share[0] > 1);
    out.has_after = !(share[1] > 1);
    if ((out.has_before || out.has_after) && (out.kind == LEAF_CONTACT || !claim_can_halve(c)))
        return out;
    out.kind = LEAF_SPLIT;
    out.before.to = out.after.from = middle;
    out.before = claim_clipped(out.before, 0, real_min(share[0], 1));
    out.after = claim_clipped(out.after, real_min(share[1], 1), 0);
    return out;
}

#endif
