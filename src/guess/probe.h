/* Whether an arm's spheres come too near anything, in one state for each lane. */
#ifndef CW_GUESS_PROBE_H
#define CW_GUESS_PROBE_H

#include "collide/query.h"
#include "guess/model.h"
#include "guess/team.h"
#include "motion/joint.h"
#include "shape/convex.h"

enum {
    PROBE_STACK = 8 * CW_TREE_DEPTH + 32,
    PLACING_WORK = 4 /* of a joint, in tests of a sphere */
};

/* The room that a pair keeps on top of what a proof requires. It may be negative. */
typedef struct cw_spare {
    float most;
    float at_ends[2]; /* the start and the goals, from where it widens */
} cw_spare;

typedef struct probe {
    const cw_query *query;
    const cw_guess_model *model;
    cw_spare *spares; /* for each pair; NULL asks for spheres that overlap by their overshoot */
    real most_spare;
    real allowance;    /* is taken off every pair's room */
    lanes widening[2]; /* by how far each lane is from the ends */
    int measured_end;  /* unless it is negative, lower that end's spares to fit, and find nothing */
    uint64_t work;
    lanes room;                             /* of the pair in hand */
    lane_transform frames[TEAM_JOINTS + 1]; /* the base's, and then each joint's */
} probe;

/* Places the frames at `from` + `time` (`to` - `from`). */
CW_INLINE void probe_place(probe *p, const float *from, const float *to, lanes time)
{
    const cw_frame_tree *tree = &p->query->robot.frames;
    const transform base = {
        {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, vec_between(tree->base, p->query->scene.origin)};
    p->frames[0] = lane_transform_of(&base);
    for (uint32_t j = 0; j < tree->joint_count; j++) {
        const cw_joint *joint = &tree->joints[j];
        const uint32_t k = joint->coordinate;
        lanes value = from[k] + time * (to[k] - from[k]);
        if (!joint->leads)
            value = value * (real)joint->multiplier + (real)joint->offset;
        const lane_transform own = joint_transform(joint, value);
        p->frames[j + 1] = lane_compose(&p->frames[joint->parent + 1], &own);
    }
    p->work += (uint64_t)PLACING_WORK * tree->joint_count;
}

CW_INLINE lane_vec sphere_centre(const lane_transform *at, const cw_sphere *sphere)
{
    return lane_place_point(at, lane_vec_of(vec_from_floats(sphere->centre)));
}

CW_INLINE lanes lanes_excess(lanes a, real half)
{
    return lanes_max(lanes_abs(a) - half, lanes_of(0));
}

CW_INLINE lanes squared_to_box(const cw_box *box, lane_vec point)
{
    const lane_vec offset = lane_sub(point, lane_vec_of(vec_from_floats(box->centre)));
    lanes squared = lanes_of(0);
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const lanes excess = lanes_excess(
            lane_dot(lane_vec_of(vec_from_floats(box->side[i].axis)), offset), box->side[i].half);
        squared += excess * excess;
    }
    return squared;
}

/* The lanes in which a distance, given by its square, is less than the radius and the room. */
CW_INLINE uint32_t probe_near(probe *p, lanes squared, real radius)
{
    const lanes reach = p->room + radius;
    p->work++;
    return team_less(squared, reach * lanes_abs(reach));
}

/* For two leaves that are near: the same lanes, unless they are only being measured. */
CW_INLINE uint32_t probe_found(probe *p, uint32_t near, lanes squared, real radius)
{
    if (p->measured_end < 0)
        return near;
    p->room = lanes_sqrt(squared) - radius;
    return 0;
}

/* A piece in a frame of its own: a box or a cylinder, swollen by a radius. */
typedef struct solid {
    transform frame;
    vec half;
    real radius;
    bool round;
    const cw_cut *cuts; /* of a triangle's box */
} solid;

CW_INLINE solid solid_of_box(const cw_box *box)
{
    const solid s = {{vec_from_floats(box->side[0].axis), vec_from_floats(box->side[1].axis),
                      vec_from_floats(box->side[2].axis), vec_from_floats(box->centre)},
                     {box->side[0].half, box->side[1].half, box->side[2].half},
                     0,
                     false,
                     NULL};
    return s;
}

/* A piece too flat to give its own axes is taken for its box. */
CW_INLINE solid solid_of_leaf(const cw_tree *tree, const cw_box *box)
{
    const uint32_t piece = box_first(box), kind = piece_kind(tree, piece);
    solid s = solid_of_box(box);
    if (kind == CW_PIECE_TRIANGLE) {
        s.cuts = tree->pieces[piece].cut;
    } else if (kind == CW_PIECE_ROUND) {
        s.radius = (real)(tree->pieces ? tree->pieces[piece].radius
                                       : spheres_radius(tree->spheres, piece));
        s.half = vec_step(s.half, -s.radius, vec_of(1, 1, 1));
    } else {
        const convex c = convex_load(tree, box_first(box));
        const vec half = {vec_length(c.v[0]), vec_length(c.v[1]), vec_length(c.v[2])};
        if (half.x * half.y * half.z > 0) {
            const transform frame = {vec_scale(c.v[0], 1 / half.x), vec_scale(c.v[1], 1 / half.y),
                                     vec_scale(c.v[2], 1 / half.z), c.v[3]};
            s.frame = frame;
            s.half = half;
            s.round = c.kind == CW_PIECE_CYLINDER;
        }
    }
    return s;
}

CW_INLINE lanes squared_to_solid(const solid *s, lane_vec point)
{
    const lanes x = s->round
                        ? lanes_excess(lanes_sqrt(point.x * point.x + point.y * point.y), s->half.x)
                        : lanes_excess(point.x, s->half.x);
    const lanes y = s->round ? lanes_of(0) : lanes_excess(point.y, s->half.y);
    const lanes z = lanes_excess(point.z, s->half.z);
    lanes across = x * x + y * y;
    for (int i = 0; s->cuts && i < CW_CUTS; i++) {
        const cw_cut *cut = &s->cuts[i];
        const lanes excess =
            lanes_excess(cut->mix[0] * point.x + cut->mix[1] * point.y - cut->middle, cut->half);
        across = lanes_max(across, excess * excess);
    }
    return across + z * z;
}

/* `at` takes the spheres to the frame that the solid is placed in. */
CW_INLINE uint32_t probe_solid(probe *p, const cw_sphere *root, const lane_transform *at,
                               const solid *s)
{
    const lane_transform frame = lane_transform_of(&s->frame);
    const lane_transform seen = lane_relative(&frame, at);
    for (const cw_sphere *sphere = root, *end = root + root->size; sphere < end;) {
        const lanes squared = squared_to_solid(s, sphere_centre(&seen, sphere));
        const uint32_t near = probe_near(p, squared, sphere->radius + s->radius);
        if (near && sphere->size == 1 && probe_found(p, near, squared, sphere->radius + s->radius))
            return near;
        sphere += near ? 1 : sphere->size;
    }
    return 0;
}

typedef struct node_pair {
    uint32_t ours, theirs;
} node_pair;

/* A part against an object, whose frame `at` takes it to. A box that is smaller than the error of
 * the spheres is not opened. */
CW_INLINE uint32_t probe_object(probe *p, const cw_guess_pair *pair, const lane_transform *at,
                                const cw_tree *tree)
{
    const cw_sphere *spheres = p->model->spheres;
    node_pair stack[PROBE_STACK];
    stack[0].ours = pair->sphere;
    stack[0].theirs = 0;
    for (uint32_t count = 1; count > 0;) {
        const node_pair next = stack[--count];
        const cw_sphere *sphere = &spheres[next.ours];
        const cw_box *box = &tree->boxes[next.theirs];
        if (!probe_near(p, squared_to_box(box, sphere_centre(at, sphere)), sphere->radius))
            continue;
        if (box_count(box) == 0 || box_size(box) < pair->overshoot) {
            const solid s = box_count(box) == 0 ? solid_of_leaf(tree, box) : solid_of_box(box);
            const uint32_t near = probe_solid(p, sphere, at, &s);
            if (near)
                return near;
        } else if (sphere->size == 1 || box_count(box) == 1 || box_size(box) > sphere->radius) {
            for (uint32_t i = 0; i < box_count(box); i++, count++) {
                stack[count].ours = next.ours;
                stack[count].theirs = box_first(box) + i;
            }
        } else {
            for (uint32_t i = 1; i < sphere->size; i += sphere[i].size, count++) {
                stack[count].ours = next.ours + i;
                stack[count].theirs = next.theirs;
            }
        }
    }
    return 0;
}

/* Two parts. `at` takes the first to the other's frame. */
CW_INLINE uint32_t probe_parts(probe *p, const cw_guess_pair *pair, const lane_transform *at)
{
    const cw_sphere *spheres = p->model->spheres;
    node_pair stack[PROBE_STACK];
    stack[0].ours = pair->sphere;
    stack[0].theirs = pair->other_sphere;
    for (uint32_t count = 1; count > 0;) {
        const node_pair next = stack[--count];
        const cw_sphere *ours = &spheres[next.ours];
        const lane_vec centre = sphere_centre(at, ours);
        for (uint32_t k = next.theirs, end = k + spheres[k].size; k < end;) {
            const cw_sphere *theirs = &spheres[k];
            const lane_vec offset = lane_sub(centre, lane_vec_of(vec_from_floats(theirs->centre)));
            const lanes squared = lane_dot(offset, offset);
            const real radius = ours->radius + theirs->radius;
            const uint32_t near = probe_near(p, squared, radius);
            if (near && theirs->size > 1 && (ours->size == 1 || theirs->radius > ours->radius)) {
                k++;
                continue;
            }
            if (near && ours->size == 1 && probe_found(p, near, squared, radius))
                return near;
            for (uint32_t i = 1; near && i < ours->size; i += ours[i].size, count++) {
                stack[count].ours = next.ours + i;
                stack[count].theirs = k;
            }
            k += theirs->size;
        }
    }
    return 0;
}

CW_INLINE void probe_begin_pair(probe *p, uint32_t index)
{
    const cw_guess_pair *pair = &p->model->pairs[index];
    if (!p->spares) {
        p->room = lanes_of(pair->required - pair->overshoot);
        return;
    }
    const cw_spare *spare = &p->spares[index];
    p->room = pair->required - p->allowance +
              lanes_min(lanes_of(spare->most), lanes_min(spare->at_ends[0] + p->widening[0],
                                                         spare->at_ends[1] + p->widening[1]));
}

CW_INLINE void probe_end_pair(probe *p, uint32_t index)
{
    if (p->measured_end < 0)
        return;
    const real left = team_at(p->room, 0) - p->model->pairs[index].required;
    float *spare = &p->spares[index].at_ends[p->measured_end];
    TEAM_FOR(once, 1)
    *spare = real_min(*spare, left);
}

/* A held object keeps its room from a support as from anything, but for what the ends lack, and so
 * it lifts off. For other links, and in a test for a sure contact, only sunk spheres count. */
CW_INLINE bool probe_lets_rest(const probe *p, const cw_guess_pair *pair, uint32_t object)
{
    return (!pair->held || !p->spares) &&
           find_touch(p->query, p->query->rest_count, pair->link, object);
}

/* The parts of one frame against an object. */
CW_INLINE uint32_t probe_frame_object(probe *p, uint32_t first, uint32_t index)
{
    const cw_guess_pair *pairs = p->model->pairs;
    const cw_object *object = &p->query->scene.objects[index];
    const transform placed =
        transform_of(quat_from_doubles(object->pose.turn), vec_from_doubles(object->pose.position));
    const lane_transform frame = lane_transform_of(&placed);
    const lane_transform at = lane_relative(&frame, &p->frames[pairs[first].joint + 1]);
    for (uint32_t i = first; i < first + pairs[first].size; i++) {
        if (pairs[i].size > 1 || link_may_touch(p->query, pairs[i].link, index))
            continue;
        const bool rests = probe_lets_rest(p, &pairs[i], index);
        if (rests)
            p->room = lanes_of(-pairs[i].overshoot - (real)p->query->most_lift);
        else
            probe_begin_pair(p, i);
        const uint32_t near = probe_object(p, &pairs[i], &at, &object->tree);
        if (near)
            return near;
        if (!rests)
            probe_end_pair(p, i);
    }
    return 0;
}

CW_INLINE uint32_t probe_frame_world(probe *p, uint32_t first)
{
    const cw_guess_pair *pair = &p->model->pairs[first];
    const cw_sphere *sphere = &p->model->spheres[pair->sphere];
    const lane_vec centre = sphere_centre(&p->frames[pair->joint + 1], sphere);
    const real reach = sphere->radius + pair->required + p->most_spare;
    box_search search;
    box_search_begin(&search);
    for (const cw_box *box; (box = box_search_next(&search, p->query->scene.boxes));) {
        p->work++;
        if (!team_less(squared_to_box(box, centre), lanes_of(reach * reach)))
            continue;
        if (box_count(box) > 0) {
            box_search_open(&search, box);
            continue;
        }
        const uint32_t near = probe_frame_object(p, first, box_first(box));
        if (near)
            return near;
    }
    return 0;
}

CW_INLINE bool probe_roots_are_near(probe *p, const cw_guess_pair *pair)
{
    const cw_sphere *ours = &p->model->spheres[pair->sphere];
    const cw_sphere *theirs = &p->model->spheres[pair->other_sphere];
    const lane_vec offset = lane_sub(sphere_centre(&p->frames[pair->joint + 1], ours),
                                     sphere_centre(&p->frames[pair->other_joint + 1], theirs));
    const real reach = ours->radius + theirs->radius + pair->required + p->most_spare;
    p->work++;
    return team_less(lane_dot(offset, offset), lanes_of(reach * reach)) != 0;
}

CW_INLINE uint32_t probe_own_pairs(probe *p)
{
    for (uint32_t i = p->model->world_pair_count; i < p->model->pair_count;) {
        const cw_guess_pair *pair = &p->model->pairs[i];
        if (!probe_roots_are_near(p, pair)) {
            i += pair->size;
            continue;
        }
        if (pair->size == 1) {
            const lane_transform at =
                lane_relative(&p->frames[pair->other_joint + 1], &p->frames[pair->joint + 1]);
            probe_begin_pair(p, i);
            const uint32_t near = probe_parts(p, pair, &at);
            if (near)
                return near;
            probe_end_pair(p, i);
        }
        i++;
    }
    return 0;
}

/* Some of the lanes in which the arm is too near something; none if it is clear in all. */
CW_OUTLINE uint32_t probe_states(probe *p, const float *from, const float *to, lanes time)
{
    probe_place(p, from, to, time);
    const uint32_t world_pairs = p->query->scene.object_count > 0 ? p->model->world_pair_count : 0;
    for (uint32_t i = 0; i < world_pairs; i += p->model->pairs[i].size) {
        const uint32_t near = probe_frame_world(p, i);
        if (near)
            return near;
    }
    return probe_own_pairs(p);
}

#endif
