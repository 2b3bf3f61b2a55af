/* The step of a proof that tests two pieces. See step.h. */
#ifndef CW_COLLIDE_LEAF_TEST_H
#define CW_COLLIDE_LEAF_TEST_H

#include "collide/task.h"
#include "shape/gjk.h"
#include "shape/separating_axis.h"

/* After this many leaves that its number type cannot resolve, a traversal gives the whole motion
 * up. */
#define UNCLEAR_LIMIT 64

/* The hit that a task on two leaves would be. */
CW_INLINE cw_hit task_hit(const task *c, const pairing *p, const cw_query *query)
{
    const cw_hit hit = {task_middle(c), c->object,
                        box_first(pairing_ours(p, query)->boxes + c->robot_box),
                        box_first(p->boxes + c->other_box), c->pair};
    return hit;
}

/* How hard a step looks for a face. */
typedef enum leaf_effort {
    EFFORT_GUESS, /* in float, it makes a guess and no search */
    EFFORT_SEARCH,
    EFFORT_EXACT /* a contact's distance is the least there is */
} leaf_effort;

typedef enum leaf_kind {
    LEAF_SPLIT,   /* the middle may be proved, and up to two tasks are left */
    LEAF_CONTACT, /* at the middle time */
    LEAF_UNCLEAR, /* too near to prove in this number type, and too far for a witness */
    LEAF_DEFERRED /* a guess was not enough, and the whole task is left */
} leaf_kind;

typedef struct leaf_outcome {
    leaf_kind kind;
    real distance;
    bool has_before, has_after;
    task before, after;
} leaf_outcome;

/* A face of one body, with a unit normal in that body's frame, as another that `p` places there
 * sees it. The other must stay on the side that the normal points to. */
CW_INLINE lane_plane face_plane(const lane_transform *p, vec normal, real face)
{
    return cert_plane(p, lane_vec_of(vec_scale(normal, -1)), lanes_of(face));
}

CW_INLINE lanes face_gap(const convex *moving, const lane_transform *p, vec normal, real face)
{
    const lane_plane plane = face_plane(p, normal, face);
    return -convex_coefficient(moving, &plane);
}

/* Raises the shares of the two half intervals, outward from the middle, to what one face proves. */
CW_INLINE void prove_by_face(real share[2], const convex *fixed, const convex *moving,
                             const lane_transform at[MOMENT_ROWS], vec normal, const deviation *b,
                             const required_clearance *required)
{
    const real face = convex_extent(fixed, normal) + required->distance + required->error +
                      deviation_along(b, normal);
    lanes gaps[MOMENT_ROWS];
    CW_UNROLL
    for (int row = 0; row < MOMENT_ROWS; row++)
        gaps[row] = face_gap(moving, &at[row], normal, face);
    const real middle = AT_MOMENT(gaps, AT_MIDDLE);
    share[AT_START] = real_max(cert_share(middle, AT_MOMENT(gaps, AT_START)), share[AT_START]);
    share[AT_END] = real_max(cert_share(middle, AT_MOMENT(gaps, AT_END)), share[AT_END]);
}

/* Whether the whole of a task is proved by one face of `theirs`, with the corners of `ours` on
 * arcs. A chord takes a turn to deviate by its angle squared, and an arc by a hundredth of its
 * cube. */
CW_INLINE bool prove_by_arcs(const task *c, const convex *ours, const convex *theirs,
                             const lane_transform at[MOMENT_ROWS], vec normal, const pairing *p,
                             const cw_query *query)
{
    arc path;
    if (!convex_is_hull(ours) ||
        !relative_arc(&p->motion, &query->robot.frames, c->to - c->from, &path))
        return false;
    const real face = convex_extent(theirs, normal) + ours->radius + p->required.distance +
                      CW_CERT_ARC_ERRORS * p->required.error + deviation_along(&path.off, normal) +
                      real_abs(vec_dot(normal, path.sag));
    lanes heights[3][MOMENT_ROWS];
    CW_UNROLL
    for (int row = 0; row < MOMENT_ROWS; row++) {
        const lane_plane plane = face_plane(&at[row], normal, face);
        CW_UNROLL
        for (int i = 0; i < 3; i++)
            heights[i][row] = cert_coefficient(&plane, lane_vec_of(ours->v[i]));
    }
    bool holds = true;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        holds &= cert_arc_holds(AT_MOMENT(heights[i], AT_START), AT_MOMENT(heights[i], AT_MIDDLE),
                                AT_MOMENT(heights[i], AT_END), path.weight);
    return holds;
}

/* Makes a quick guess at the face between two pieces, which will do for most that are well apart or
 * well into each other. It may take a degenerate pair for a contact, which is then not confirmed
 * and is left to the traversal in double. So that one makes no guesses. */
CW_INLINE bool guess_face(separation *apart, const convex *first, const convex *second,
                          const required_clearance *required, real near)
{
    if (sizeof(real) > sizeof(float))
        return false;
    const separating_axis guess = find_separating_axis(first, second);
    apart->normal = guess.normal;
    apart->gap = guess.gap;
    apart->distance = guess.gap < 0 ? 0 : INFINITY;
    return guess.gap < -required->error / 32 || guess.gap > near + 2 * required->error;
}

/* Finds a face between two pieces at the middle time. It is tried fixed to each of them, on the
 * chords from there to both ends. */
CW_INLINE leaf_outcome step_leaves(const task *c, const cw_hit *hit, pairing *p,
                                   const cw_query *query, leaf_effort effort)
{
    const convex ours = convex_load(pairing_ours(p, query), hit->robot_piece);
    const convex theirs = convex_load(other_tree(query, c->pair, c->object), hit->other_piece);
    const required_clearance *required = &p->required;
    const real middle = task_middle(c);
    const real near = required->distance + (real)query->slack;
    lane_transform at[MOMENT_ROWS];
    at[AT_MIDDLE / CW_LANES] = task_place(c, p, query, AT_MIDDLE / CW_LANES);
    const transform halfway = transform_in_lane(&at[AT_MIDDLE / CW_LANES], AT_MIDDLE % CW_LANES);
    const convex placed = convex_place(&ours, &halfway);

    leaf_outcome out = {LEAF_DEFERRED, 0, false, false, *c, *c};
    separation apart;
    if (!guess_face(&apart, &placed, &theirs, required, near)) {
        if (effort == EFFORT_GUESS && sizeof(real) == sizeof(float))
            return out;
        apart = find_separation(
            &placed, &theirs,
            effort == EFFORT_EXACT ? 0 : required->distance + (real)query->slack / 2,
            required->error / 32, (real)query->slack / 8);
    }
    out.distance = apart.distance;
    out.kind = apart.distance <= near ? LEAF_CONTACT : LEAF_UNCLEAR;
    if (!(apart.gap > required->distance + 2 * required->error))
        return out;

    const deviations strays =
        pairing_deviations(p, query, c->from, real_max(middle - c->from, c->to - middle));
    real share[2] = {0, 0};
    CW_UNROLL
    for (int row = 0; row < AT_MIDDLE / CW_LANES; row++)
        at[row] = task_place(c, p, query, row);
    prove_by_face(share, &theirs, &ours, at, apart.normal, &strays.robot, required);
    if (!(share[0] > 1 && share[1] > 1) &&
        prove_by_arcs(c, &ours, &theirs, at, apart.normal, p, query))
        share[0] = share[1] = INFINITY;
    if (!(share[0] > 1 && share[1] > 1)) {
        CW_UNROLL
        for (int row = 0; row < MOMENT_ROWS; row++)
            at[row] = lane_inverse(&at[row]);
        const vec normal = unplace_direction(&halfway, apart.normal);
        prove_by_face(share, &ours, &theirs, at, vec_scale(normal, -1 / vec_length(normal)),
                      &strays.other, required);
    }

    out.has_before = !(share[0] > 1);
    out.has_after = !(share[1] > 1);
    if ((out.has_before || out.has_after) && (out.kind == LEAF_CONTACT || !task_can_halve(c)))
        return out;
    out.kind = LEAF_SPLIT;
    out.before.to = out.after.from = middle;
    out.before = task_clipped(out.before, 0, real_min(share[0], 1));
    out.after = task_clipped(out.after, real_min(share[1], 1), 0);
    return out;
}

#endif
