/* The second proof of an arm's motion, of the slices that the broad phase leaves. It puts a face
 * between a whole part and a whole obstacle or another part, and tests it on seven chords at once.
 * A chord that no face proves is cut into seven. All pairs share the kinematics of each cut. Where
 * the convex bodies themselves come too near, the slice is left to the traversal. */
#ifndef CW_COLLIDE_CPU_HULL_PHASE_H
#define CW_COLLIDE_CPU_HULL_PHASE_H

#include "collide/broad_phase.h"
#include "collide/cpu/hull.h"
#include "collide/cpu/traverse.h"
#include "shape/separating_axis.h"

#include <string.h>

enum {
    MOST_CANDIDATES = 64, /* at a time */
    MOST_TRIES = 3,       /* for a contact, in one motion */
    /* The shortest chord is then 7^-3, and CHAIN_UPPER covers the rounding of its ends. */
    HULL_LEVELS = 3
};

/* A search for a face ends with this share of the most room that there is. */
#define FACE_QUALITY 0.6F

/* Two bodies that the balls do not keep apart. An obstacle is in the scene's frame. */
typedef struct candidate {
    convex_body ours, theirs;
    const cw_attachment *our_place, *their_place; /* NULL for an obstacle */
    real required;                                /* with the rounding */
    real deviation;                               /* of ours, from a chord of the whole motion */
    vec normal;                                   /* of the latest face */
    uint32_t pair, object;
    uint8_t open[HULL_LEVELS]; /* the chords at each level that are not proved */
} candidate;

typedef struct hull_phase {
    const cw_query *query;
    const cw_segment *segment;
    cw_work *work;
    scene_motion in_scene;
    uint32_t tries; /* that are left */
    cw_hit hit;
    uint32_t count;
    candidate candidates[MOST_CANDIDATES];
    uint8_t lost[CW_BROAD_PHASE_PAIRS]; /* each pair's slices that are left to the traversal */
} hull_phase;

CW_INLINE bool object_body(convex_body *body, const cw_tree *tree, const cw_fixed_pose *pose)
{
    if (tree->cells || box_count(tree->boxes) > 0)
        return false;
    const convex piece = convex_load(tree, box_first(tree->boxes));
    const transform at =
        transform_of(quat_from_doubles(pose->turn), vec_from_doubles(pose->position));
    body->hull = NULL;
    body->piece = convex_place(&piece, &at);
    return true;
}

CW_INLINE lane_transform place_in_scene(const cw_attachment *attached, const lane_transform *base,
                                        const lane_transform *frames)
{
    const lane_transform origin = lane_transform_fixed(&attached->origin);
    return lane_compose(attached->joint == CW_NO_INDEX ? base : &frames[attached->joint], &origin);
}

/* The mean of a chord's two transforms, which takes each point to the middle of its chord. */
CW_INLINE transform chord_middle(const lane_transform *at, uint32_t chord)
{
    const transform a = transform_in_lane(at, (int)chord);
    const transform b = transform_in_lane(at, (int)chord + 1);
    const transform mean = {vec_scale(vec_add(a.x, b.x), 0.5F), vec_scale(vec_add(a.y, b.y), 0.5F),
                            vec_scale(vec_add(a.z, b.z), 0.5F),
                            vec_scale(vec_add(a.origin, b.origin), 0.5F)};
    return mean;
}

/* The chords that the candidate's face does not prove. Only this test must be right. */
CW_INLINE uint32_t chords_unproved(const candidate *c, const lane_transform *at, real sag)
{
    const real face = body_extent(&c->theirs, c->normal) + c->required + sag;
    const lane_plane plane = cert_plane(at, lane_vec_of(vec_scale(c->normal, -1)), lanes_of(face));
    const uint32_t behind = lanes_less(body_coefficient(&c->ours, &plane), lanes_of(0));
    return ~(behind & behind >> 1) & CW_ALL_SLICES;
}

CW_INLINE vec first_normal(const candidate *c, vec centre)
{
    if (c->theirs.hull)
        return direction_or_any(centre);
    const convex *piece = &c->theirs.piece;
    return direction_or_any(convex_is_hull(piece) ? vec_sub(centre, convex_middle(piece))
                                                  : way_from_solid(piece, centre));
}

/* Returns what is left of the `open` chords. In `stuck` go those that no cutting would prove. */
CW_INLINE uint32_t prove_chords(candidate *c, const lane_transform *at, real sag, uint32_t open,
                                bool inner, uint32_t *stuck, cw_work *work)
{
    bool has_face = inner;
    const real enough = c->required + body_radius(&c->ours) + body_radius(&c->theirs);
    if (has_face)
        open &= chords_unproved(c, at, sag);
    for (uint32_t untried = open; untried; untried &= open) {
        const uint32_t middle = (lowest_bit(untried) + highest_bit(untried)) / 2;
        const uint32_t chord = middle + lowest_bit(untried >> middle);
        untried &= ~(1U << chord);
        const transform halfway = chord_middle(at, chord);
        const core_gap found = find_core_gap(&c->ours, &halfway, &c->theirs,
                                             has_face ? c->normal : first_normal(c, halfway.origin),
                                             enough, FACE_QUALITY);
        c->normal = direction_or_any(found.normal);
        has_face = true;
        work->leaf_steps++;
        if (found.gap > enough + sag)
            open &= chords_unproved(c, at, sag);
        else if (!(found.gap > enough))
            *stuck |= 1U << chord;
        /* Below the top, all chords are in one slice, which is then lost. */
        if (inner && *stuck)
            break;
    }
    return open;
}

CW_INLINE bool has_hit(const hull_phase *h)
{
    return h->hit.object != CW_NO_INDEX;
}

/* Where convex bodies meet, the parts often do. That saves proving all else first. */
CW_INLINE void try_for_hit(hull_phase *h, const candidate *c, real time)
{
    const task instant = {time, time, 0, 0, c->object, c->pair};
    h->tries--;
    h->hit = traverse_on_cpu(h->query, h->segment, CW_GOAL_ANY, 1, 0, &instant, h->work).hit;
}

/* Tries the candidates with a bit in `members` on the times from `from` to `to`. Below the top
 * level those lie in one slice, whose bit is `slice`. */
static void prove_level(hull_phase *h, uint64_t members, int level, real from, real to,
                        uint32_t slice)
{
    const lanes share = broad_phase_times();
    const lanes times = ((real)1 - share) * from + share * to;
    const real span = (to - from) / CW_SLICES;
    uint32_t any_open = 0;
    {
        const lane_transform base = base_transform(&h->in_scene.base);
        lane_transform frames[CW_BROAD_PHASE_JOINTS];
        frames_transform(&h->query->robot.frames, h->segment, &base, times, frames);
        for (uint64_t left = members; left; left &= left - 1) {
            candidate *c = &h->candidates[__builtin_ctzll(left)];
            uint8_t *lost = &h->lost[c->pair];
            uint32_t open = level == 0 ? c->open[0] & ~*lost : *lost & slice ? 0 : CW_ALL_SLICES;
            uint32_t stuck = 0;
            if (open) {
                lane_transform at = place_in_scene(c->our_place, &base, frames);
                if (c->their_place) {
                    const lane_transform viewer = place_in_scene(c->their_place, &base, frames);
                    at = lane_relative(&viewer, &at);
                }
                open = prove_chords(c, &at, c->deviation * span * span, open, level > 0, &stuck,
                                    h->work);
            }
            if (stuck && h->tries > 0)
                try_for_hit(h, c, times[highest_bit(stuck)] + span / 2);
            if (has_hit(h))
                return;
            stuck = level + 1 == HULL_LEVELS ? open : stuck & open;
            *lost |= level == 0 ? stuck : stuck ? slice : 0;
            c->open[level] = (uint8_t)(level > 0 && stuck ? 0 : open & ~stuck);
            any_open |= c->open[level];
        }
    }
    for (; any_open && !has_hit(h); any_open &= any_open - 1) {
        const uint32_t chord = lowest_bit(any_open);
        const uint32_t own_slice = level == 0 ? 1U << chord : slice;
        uint64_t inner = 0;
        for (uint64_t left = members; left; left &= left - 1) {
            const candidate *c = &h->candidates[__builtin_ctzll(left)];
            if (c->open[level] >> chord & 1 && !(h->lost[c->pair] & own_slice))
                inner |= left & -left;
        }
        if (inner)
            prove_level(h, inner, level + 1, times[chord], times[chord + 1], own_slice);
    }
}

CW_INLINE void prove_candidates(hull_phase *h)
{
    if (h->count > 0 && !has_hit(h))
        prove_level(h, UINT64_MAX >> (64 - h->count), 0, 0, 1, 0);
    h->count = 0;
}

/* Takes on some slices of a pair against one object or OWN_PART, or else marks them as open. */
static void add_candidate(hull_phase *h, uint32_t pair, uint32_t object, uint32_t slices)
{
    const cw_query *query = h->query;
    const cw_pair who = query->arm.pairs[pair];
    const bool own = object == OWN_PART;
    if (h->count == MOST_CANDIDATES)
        prove_candidates(h);
    candidate *c = &h->candidates[h->count];
    if (!part_body(&c->ours, &query->arm, who.part) ||
        !(own ? part_body(&c->theirs, &query->arm, who.other_part)
              : object_body(&c->theirs, &query->scene.objects[object].tree,
                            pair_object_pose(query, pair, object)))) {
        h->lost[pair] |= slices;
        return;
    }
    pairing p;
    pairing_make(&p, query, h->segment, &h->in_scene, pair, object);
    c->our_place = part_attachment(query, who.part);
    c->their_place = own ? part_attachment(query, who.other_part) : NULL;
    /* Two parts are each placed from the base, so both their errors count. */
    c->required = p.required.distance * CW_UPPER + (own ? 2.0F : 1.0F) * p.required.error;
    c->deviation = pairing_deviations(&p, query, 0, 1).robot.anywhere;
    c->pair = pair;
    c->object = object;
    c->open[0] = (uint8_t)slices;
    h->count++;
}

CW_INLINE void add_near_objects(hull_phase *h, uint32_t pair, const ball *balls, uint32_t open)
{
    const cw_query *query = h->query;
    const uint32_t part = query->arm.pairs[pair].part;
    const ball *b = &balls[part];
    const real room = b->radius + broad_phase_from_world(query, &h->in_scene, part);
    const lane_vec next = vec_at_next_time(b->centre);
    box_search search;
    box_search_begin(&search);
    for (const cw_box *box; (box = box_search_next(&search, query->scene.boxes));) {
        const uint32_t slices = broad_phase_box(box, b->centre, next, room, open & ~h->lost[pair]);
        if (slices && box_count(box) > 0)
            box_search_open(&search, box);
        else if (slices && !pair_may_touch(query, pair, box_first(box)))
            add_candidate(h, pair, box_first(box), slices);
    }
}

/* After the broad phase, which gives the balls. Closes the slices that it proves; or else returns
 * true with a hit, for CW_GOAL_ANY, and closes none. */
CW_INLINE bool hull_phase_segment(cw_hit *hit, const cw_query *query, const cw_segment *segment,
                                  cw_goal goal, const ball *balls, cw_work *work)
{
    hull_phase h;
    h.query = query;
    h.segment = segment;
    h.work = work;
    h.in_scene = scene_motion_make(segment, query, query->margin);
    h.tries = goal == CW_GOAL_ANY ? MOST_TRIES : 0;
    h.hit.object = CW_NO_INDEX;
    h.count = 0;
    for (uint32_t pair = pair_count(query); pair-- > 0 && !has_hit(&h);) {
        const uint32_t open = pair_open_slices(segment, pair);
        h.lost[pair] = 0;
        if (open && pair < query->arm.own_pair_count)
            add_candidate(&h, pair, OWN_PART, open);
        else if (open)
            add_near_objects(&h, pair, balls, open);
    }
    prove_candidates(&h);
    if (has_hit(&h))
        *hit = h.hit;
    else
        memcpy(segment->slices, h.lost, pair_count(query));
    return has_hit(&h);
}

#endif
