/* Finding a direction that keeps two convex sets apart for a whole interval of time. */
#ifndef CW_PROOF_RECORD_LEAF_H
#define CW_PROOF_RECORD_LEAF_H

#include "collide/step.h"

/* A leaf has room for this many times the deviation, since a verifier's own bound may be looser. */
#define DEVIATION_ROOM 1.5

/* Two sets, each in its own tree's frame, over an interval of time. */
typedef struct convex_pair {
    convex ours, theirs;
    transform at[3];   /* of ours in the frame of theirs, at each moment */
    deviations strays; /* of all their points */
    double required;   /* with the rounding error and the room to spare */
} convex_pair;

typedef struct leaf {
    vec normal;   /* from theirs towards ours */
    bool in_ours; /* the frame that it is fixed in */
} leaf;

/* The engine bounds the deviation of only those points of the other body that come within the
 * required clearance. A leaf speaks of all in a box, so they are bounded as for a distance that
 * reaches them.
 */
static deviations deviations_of_all(const pairing *p, const cw_query *query, const task *c,
                                    const cw_box *ours, const cw_box *theirs,
                                    const transform *middle)
{
    const vec between = vec_sub(place_point(middle, vec_from_floats(ours->centre)),
                                vec_from_floats(theirs->centre));
    const double near = CW_UPPER * (vec_length(between) + box_size(ours) + box_size(theirs));
    return relative_deviations(&p->motion, &query->robot.frames, c->from, c->to - c->from, near);
}

/* How much more than enough a direction proves at one end of the interval. */
static double surplus_at(const convex_pair *e, leaf l, moment when)
{
    const vec normal = vec_scale(l.normal, (l.in_ours ? -1 : 1) / vec_length(l.normal));
    const deviation *b = l.in_ours ? &e->strays.other : &e->strays.robot;
    const double face = convex_extent(l.in_ours ? &e->ours : &e->theirs, normal) + e->required +
                        DEVIATION_ROOM * deviation_along(b, normal);
    lane_transform at = lane_transform_of(&e->at[when]);
    at = l.in_ours ? lane_inverse(&at) : at;
    return face_gap(l.in_ours ? &e->theirs : &e->ours, &at, normal, face);
}

/* The least gap of the chords is concave in time, so the two ends decide. */
static bool leaf_holds(const convex_pair *e, leaf l)
{
    return surplus_at(e, l, AT_START) > 0 && surplus_at(e, l, AT_END) > 0;
}

/* Tries a direction that was found at one moment, fixed in each body in turn. */
static bool leaf_try(const convex_pair *e, vec normal, moment when, leaf *out)
{
    *out = (leaf){normal, false};
    if (leaf_holds(e, *out))
        return true;
    *out = (leaf){unplace_direction(&e->at[when], normal), true};
    return leaf_holds(e, *out);
}

static separation separation_at(const convex_pair *e, moment when,
                                const required_clearance *required)
{
    const convex placed = convex_place(&e->ours, &e->at[when]);
    return find_separation(&placed, &e->theirs, required->distance, required->error / 32, 0);
}

/* How much the gap along a direction grows over the interval. */
static double opening_along(const convex_pair *e, vec normal)
{
    const leaf l = {normal, false};
    return surplus_at(e, l, AT_END) - surplus_at(e, l, AT_START);
}

/* Tries `normal`, the best direction at the middle; then the best at the end where the sets are
 * nearer; then, if they pass each other in between, the blend that is square to their motion. */
static bool leaf_find(const convex_pair *e, vec normal, const required_clearance *required,
                      leaf *out)
{
    if (leaf_try(e, normal, AT_MIDDLE, out))
        return true;
    const double opening = opening_along(e, normal);
    const moment nearer = opening > 0 ? AT_START : AT_END;
    const separation there = separation_at(e, nearer, required);
    if (!(there.gap > e->required))
        return false;
    if (leaf_try(e, there.normal, nearer, out))
        return true;
    const double other = opening_along(e, there.normal);
    const double share = opening / (opening - other);
    return opening * other < 0 &&
           leaf_try(e, vec_step(vec_scale(normal, 1 - share), share, there.normal), AT_MIDDLE, out);
}

#endif
