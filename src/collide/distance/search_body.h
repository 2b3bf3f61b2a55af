/* Defines the cw_distance_search for the including file's CW_ARM.
 *
 * Pairs of bodies are taken best first. The one with the least lower bound gets a tighter bound, or
 * if it has the tightest, a descent of its two trees. The nearest two pieces so far rule out all
 * that is farther. Bounds that overlap are never ruled out, so no contact is passed over, and only
 * such bodies can be inside each other, maps apart. */
#include "collide/distance/bodies.h"
#include "collide/distance/candidates.h"
#include "collide/distance/search.h"
#include "collide/verdict.h"

#include <string.h>

/* The share of the tolerance to which a cylinder's distance is found. Its normal is then right to
 * about the root of that length over the distance. */
#define CURVED_PRECISION 0x1p-16

/* Parallel faces have as many nearest pairs as triangles. After this many that tie, a
 * search looks only for those that are nearer by the slack. Two corners make fewer. */
#define MOST_TIES 256

typedef struct search {
    cw_tree_pair trees; /* of `current`. It comes first: see measure_pieces */
    candidate current;
    body_pair placed; /* of `current` too */
    const cw_distance_query *shared;
    double touching; /* pieces this near are in contact, or may be in a closed crack */
    double upper;    /* the clearance of `nearest`, or the limit */
    double lower;    /* no two pieces that were measured have less */
    uint32_t ties;
    cw_distance *nearest;
    cw_distance_guess *guess;
    cw_work work;
    bodies bodies;
    candidates waiting;
} search;

static bool is_over(const search *s)
{
    return s->nearest->reason != CW_REASON_NONE;
}

/* Pairs with no less clearance than this are ruled out. It never rises. */
static double clearance_sought(const search *s)
{
    return s->ties < MOST_TIES ? s->upper : s->upper - s->bodies.query->slack;
}

static double reach_of(const search *s, const candidate *c)
{
    const double upper = c->rests ? real_min(clearance_sought(s), 0) : clearance_sought(s);
    return real_max(upper + c->kept, s->touching + s->bodies.error);
}

/* `other` is an object, or OWN_PART. */
CW_INLINE candidate candidate_of(const search *s, uint32_t pair, uint32_t other, double gap,
                                 bound_kind kind)
{
    return (candidate){gap,  bodies_kept(&s->bodies, pair, other),    pair, other,
                       kind, pair_rests(s->bodies.query, pair, other)};
}

/* Float must neither overflow, nor blur the robot's boxes. */
static const cw_descent *descent_for(const search *s, const cw_tree_pair *trees)
{
#ifdef CW_WITH_SIMD
    if (s->shared->has_lanes && trees->size > 0x1p-30 && trees->size < 0x1p30 &&
        trees->size < 0x1p13 * s->bodies.query->robot.tree.radius)
        return &cw_descent_simd;
#endif
    (void)s, (void)trees;
    return &cw_descent_double;
}

static void enter(search *s, const candidate *c)
{
    s->current = *c;
    body_pair_make(&s->placed, &s->trees, &s->bodies, c->pair, c->other);
    s->trees.reach = reach_of(s, c);
}

/* Makes the current bodies the answer. Its points stay in the scene's frame until the end. */
static void take_current(search *s, vec robot_point, vec other_point)
{
    const cw_pair who = pair_at(s->bodies.query, s->current.pair);
    s->nearest->link = who.link;
    s->nearest->other_link = who.other_link;
    s->nearest->object = s->current.other == OWN_PART ? CW_NO_INDEX : s->current.other;
    vec_store(s->nearest->robot_point, robot_point);
    vec_store(s->nearest->other_point, other_point);
}

static void end_in_contact(search *s, cw_reason reason)
{
    s->nearest->reason = reason;
    s->nearest->distance = 0;
    vec_store(s->nearest->normal, vec_of(0, 0, 0));
    s->lower = real_min(s->lower, -s->current.kept);
}

static bool measure_pieces(cw_tree_pair *trees, uint32_t our_piece, uint32_t their_piece)
{
    search *s = (search *)trees;
    const convex own = convex_load(trees->ours, our_piece);
    const convex ours = convex_place(&own, &s->placed.at);
    const convex theirs = convex_load(trees->theirs, their_piece);
    const double noise = s->bodies.error / 64;
    const separation apart = find_separation(&ours, &theirs, noise, noise,
                                             CURVED_PRECISION * s->bodies.query->tolerance);
    const bool touches = !(apart.distance > s->touching);
    if (s->current.rests && !touches && apart.gap > s->current.kept)
        return true;
    s->lower = real_min(s->lower, real_max(apart.gap, 0) - s->current.kept);
    if (!touches && apart.distance - s->current.kept >= s->upper) {
        s->ties += s->ties < MOST_TIES && s->nearest->link != CW_NO_INDEX &&
                   apart.distance - s->current.kept < s->upper + s->bodies.query->slack;
        trees->reach = reach_of(s, &s->current);
        return true;
    }

    const transform *viewer = &s->placed.theirs.at;
    take_current(s, place_point(viewer, apart.on_first), place_point(viewer, apart.on_second));
    s->nearest->distance = apart.distance;
    vec_store(s->nearest->normal, place_direction(viewer, apart.normal));
    s->nearest->robot_piece = piece_source(trees->ours, our_piece);
    s->nearest->other_piece = piece_source(trees->theirs, their_piece);
    *s->guess =
        (cw_distance_guess){true, {0, s->current.other, our_piece, their_piece, s->current.pair}};
    s->upper = apart.distance - s->current.kept;
    trees->reach = reach_of(s, &s->current);
    if (touches)
        end_in_contact(s, contact_reason(theirs.kind));
    return !touches;
}

/* For the current bodies, whose surfaces are apart. */
static void test_containment(search *s)
{
    containment found = {CW_SIDE_OUTSIDE, CW_REASON_NONE, 0, {0, 0, 0}};
    cw_result inside = {.reason = CW_REASON_PRECISION_LIMIT,
                        .robot_piece = CW_NO_INDEX,
                        .other_piece = CW_NO_INDEX};
    contain_bodies(&found, s->bodies.query, &s->placed.ours, &s->placed.theirs, s->bodies.error,
                   &inside);
    if (found.side == CW_SIDE_OUTSIDE)
        return;
    take_current(s, found.where, found.where);
    s->nearest->robot_piece = inside.robot_piece;
    s->nearest->other_piece = inside.other_piece;
    end_in_contact(s, inside.reason);
}

static void descend_current(search *s)
{
    const cw_descent *descent = descent_for(s, &s->trees);
    if (!descent->descend(&s->trees, &s->work, s->bodies.query->work_limit)) {
        s->nearest->reason = CW_REASON_WORK_LIMIT;
        s->lower = real_min(s->lower, 0);
    }
    if (!is_over(s) && s->current.gap <= s->touching && !s->trees.theirs->cells)
        test_containment(s);
}

static void refine(search *s, const candidate *c);

/* With the heap full, a candidate is settled at once. That nests no deeper than the scene's tree.
 */
static void offer(search *s, const candidate *c)
{
    if (is_over(s) || c->gap > reach_of(s, c))
        return;
    if (s->waiting.count < MOST_CANDIDATES)
        candidates_push(&s->waiting, c);
    else
        refine(s, c);
}

/* Offers a part against each of the children of a box of the scene. Those hold the objects as they
 * stand, and a support is met lower down. */
static void open_scene_box(search *s, uint32_t pair, uint32_t first, uint32_t count)
{
    const cw_query *query = s->bodies.query;
    const placed_tree ours = bodies_part(&s->bodies, pair_at(query, pair).part);
    cw_tree_pair trees;
    tree_pair_place(&trees, ours.tree, &ours.at, query->scene.radius);
    double gaps[CW_TREE_WIDTH];
    descent_for(s, &trees)->bound_boxes(&trees, query->scene.boxes + first, count, gaps);
    s->work.tree_steps++;
    const double most_kept = bodies_kept(&s->bodies, pair, WHOLE_SCENE);
    for (uint32_t i = 0; i < count; i++) {
        const cw_box *box = query->scene.boxes + first + i;
        candidate c = {
            gaps[i] - query->most_lift, most_kept, pair, first + i, BOUND_SCENE_BOX, false};
        if (c.gap > reach_of(s, &c))
            continue;
        if (box_count(box) == 0) {
            if (pair_may_touch(query, pair, box_first(box)))
                continue;
            c = candidate_of(s, pair, box_first(box), c.gap, BOUND_BOXES);
        }
        offer(s, &c);
    }
}

static void refine(search *s, const candidate *c)
{
    if (c->kind == BOUND_SCENE_BOX) {
        const cw_box *box = s->bodies.query->scene.boxes + c->other;
        open_scene_box(s, c->pair, box_first(box), box_count(box));
        return;
    }
    enter(s, c);
    const cw_descent *descent = descent_for(s, &s->trees);
    const bool has_hull = descent->bound_hulls && (s->trees.our_hull || s->trees.their_hull);
    if (c->kind == BOUND_HULLS || (c->kind == BOUND_BOXES && !has_hull)) {
        descend_current(s);
        return;
    }
    double gaps[CW_TREE_WIDTH];
    if (c->kind == BOUND_BALLS)
        descent->bound_boxes(&s->trees, s->trees.theirs->boxes, 1, gaps);
    else
        gaps[0] = descent->bound_hulls(&s->trees);
    s->work.tree_steps++;
    candidate tighter = *c;
    tighter.gap = real_max(gaps[0], c->gap);
    tighter.kind = c->kind == BOUND_BALLS ? BOUND_BOXES : BOUND_HULLS;
    offer(s, &tighter);
}

static void offer_own_pairs(search *s)
{
#ifdef CW_ARM
    const cw_arm *arm = &s->bodies.query->arm;
    vec centres[CW_MAX_PARTS];
    for (uint32_t i = 0; i < arm->part_count; i++)
        centres[i] = bodies_part(&s->bodies, i).at.origin;
    for (uint32_t pair = 0; pair < arm->own_pair_count; pair++) {
        const uint32_t a = arm->pairs[pair].part, b = arm->pairs[pair].other_part;
        const double gap = vec_length(vec_sub(centres[a], centres[b])) - arm->parts[a].radius -
                           arm->parts[b].radius;
        const candidate c = candidate_of(s, pair, OWN_PART, gap, BOUND_BALLS);
        offer(s, &c);
    }
#else
    (void)s;
#endif
}

static void offer_world_pairs(search *s)
{
    const cw_query *query = s->bodies.query;
    for (uint32_t pair = own_pair_count(query); pair < pair_count(query); pair++) {
        const cw_box *root = query->scene.boxes;
        open_scene_box(s, pair, box_count(root) ? box_first(root) : 0,
                       box_count(root) ? box_count(root) : 1);
    }
}

/* A map's unknown space goes on past its boxes. */
static void test_maps(search *s)
{
    const cw_query *query = s->bodies.query;
    for (uint32_t map = 0; map < query->scene.map_count; map++)
        for (uint32_t pair = own_pair_count(query); pair < pair_count(query); pair++) {
            if (is_over(s) || pair_may_touch(query, pair, map))
                continue;
            const candidate c = candidate_of(s, pair, map, 0, BOUND_BOXES);
            enter(s, &c);
            test_containment(s);
        }
}

static void try_guess(search *s)
{
    const cw_hit hit = s->guess->hit;
    const candidate c = candidate_of(s, hit.pair, hit.object, 0, BOUND_BOXES);
    enter(s, &c);
    measure_pieces(&s->trees, hit.robot_piece, hit.other_piece);
}

/* The joints that carry both links move them as one. */
static void write_gradient(const search *s, double *gradient)
{
    const cw_query *query = s->bodies.query;
    const cw_frame_tree *frames = &query->robot.frames;
    memset(gradient, 0, frames->dof * sizeof *gradient);
    if (s->nearest->link == CW_NO_INDEX || s->nearest->distance == 0)
        return;
    const cw_pair who = pair_at(query, s->guess->hit.pair);
    const vec normal = vec_from_doubles(s->nearest->normal);
    posture_add_gradient(&s->bodies.posture, frames, part_attachment(query, who.part), who.common,
                         vec_from_doubles(s->nearest->robot_point), normal, gradient);
    if (who.other_part != CW_NO_INDEX)
        posture_add_gradient(&s->bodies.posture, frames, part_attachment(query, who.other_part),
                             who.common, vec_from_doubles(s->nearest->other_point),
                             vec_scale(normal, -1), gradient);
}

void CW_FOR_ROBOT(cw_distance_search)(const cw_distance_query *shared, const double *state,
                                      cw_against against, double limit, cw_distance_guess *guess,
                                      cw_distance *nearest, double *gradient, cw_work *work)
{
    search s; /* most of it is room, which stays as it is */
    bodies_place(&s.bodies, &shared->query, state);
    s.trees.measure = measure_pieces;
    s.shared = shared;
    s.touching = shared->query.rest_margin + s.bodies.error;
    s.upper = s.lower = limit;
    s.nearest = nearest;
    s.guess = guess;
    s.work = (cw_work){0, 0};
    s.waiting.count = s.ties = 0;
    *nearest = (cw_distance)CW_DISTANCE_INIT;
    nearest->distance = limit;

    if (guess->known)
        try_guess(&s);
    (against == CW_AGAINST_SELF ? offer_own_pairs : offer_world_pairs)(&s);
    while (s.waiting.count > 0 && !is_over(&s)) {
        const candidate c = candidates_pop(&s.waiting);
        if (!(c.gap > reach_of(&s, &c)))
            refine(&s, &c);
    }
    if (against == CW_AGAINST_WORLD)
        test_maps(&s);

    nearest->clearance = real_min(s.lower, clearance_sought(&s));
    if (gradient)
        write_gradient(&s, gradient);
    for (int k = 0; nearest->link != CW_NO_INDEX && k < 3; k++) {
        nearest->robot_point[k] += shared->query.scene.origin[k];
        nearest->other_point[k] += shared->query.scene.origin[k];
    }
    work->tree_steps += s.work.tree_steps;
    work->leaf_steps += s.work.leaf_steps;
}
