/* Looks for a rigid motion's witness before any proof is tried. It goes down the world's trees
 * alone, and each step costs a fifth of the traversal's. See chord_cast.h. */
#ifndef CW_COLLIDE_CPU_REFUTE_H
#define CW_COLLIDE_CPU_REFUTE_H

#include "collide/chord_cast.h"

enum {
    CAST_STEPS = 48, /* the search gives up after this many boxes */
    CAST_CHORDS = 2, /* stand for a landmark's path, until one of them meets a piece */
    LANDMARK_ROWS = CW_LANDMARKS / CW_LANES
};

typedef struct cast {
    lane_transform at;                              /* the robot, at the ends of the slices */
    lane_vec paths[CAST_CHORDS + 1][LANDMARK_ROWS]; /* the ends of the landmarks' chords */
    const cw_query *query;
    free_joint base;
    int steps;
} cast;

/* The boxes of one tree that are yet to be looked into, and the origin's line in its frame. */
typedef struct cast_search {
    const cw_box *boxes;
    vec start, shift;
    uint32_t height;
    uint32_t stack[CAST_STEPS * CW_TREE_WIDTH];
} cast_search;

CW_INLINE void cast_search_begin(cast_search *s, const cw_box *boxes, vec start, vec shift)
{
    s->boxes = boxes;
    s->start = start;
    s->shift = shift;
    s->height = 1;
    s->stack[0] = 0;
}

/* The next leaf that is near the line, or NULL. */
CW_INLINE const cw_box *cast_search_next(cast_search *s, cast *c)
{
    while (s->height > 0 && c->steps++ < CAST_STEPS) {
        const cw_box *box = s->boxes + s->stack[--s->height];
        if (box_count(box) == 0)
            return box;
        const lane_box b = lane_box_load(s->boxes + box_first(box));
        const passage p =
            line_near_boxes(&b, s->start, s->shift, (real)c->query->robot.frames.reach);
        const uint32_t near = lanes_less(p.enter, p.leave) & ((1U << box_count(box)) - 1);
        CW_UNROLL
        for (uint32_t i = 0; i < CW_TREE_WIDTH; i++) {
            s->stack[s->height] = box_first(box) + i;
            s->height += near >> i & 1;
        }
    }
    return NULL;
}

CW_INLINE void cast_place(cast *c)
{
    const cw_body *robot = &c->query->robot;
    c->at = free_joint_transform(&c->base, &robot->frames, lanes_counting() * (1.0F / CW_SLICES));
    CW_UNROLL
    for (int k = 0; k <= CAST_CHORDS; k++) {
        const transform then = transform_in_lane(&c->at, k * CW_SLICES / CAST_CHORDS);
        const lane_transform all = lane_transform_of(&then);
        CW_UNROLL
        for (int row = 0; row < LANDMARK_ROWS; row++)
            c->paths[k][row] =
                lane_place_point(&all, landmarks_load(&robot->landmarks, row * CW_LANES));
    }
}

/* Follows one landmark on a chord for each slice, and finds when it meets a piece. */
CW_INLINE bool follow_landmark(const cast *c, const target *t, uint32_t landmark, real *time)
{
    const cw_body *robot = &c->query->robot;
    const lane_vec point = lane_vec_of(landmark_at(&robot->landmarks, landmark));
    const lane_vec from = lane_place_point(&c->at, point);
    const lane_vec to = {lanes_next(from.x), lanes_next(from.y), lanes_next(from.z)};
    lanes share;
    const uint32_t met = chords_meet(t, from, to, &share) & CW_ALL_SLICES;
    if (!met)
        return false;
    const uint32_t k = lowest_bit(met);
    *time = ((real)k + lanes_at(share, k)) * (1.0F / CW_SLICES);
    if (t->kind != CW_PIECE_TRIANGLE)
        return true;

    /* A step of Newton's method takes the true path to the triangle's plane. */
    const lane_transform then = free_joint_transform(&c->base, &robot->frames, lanes_of(*time));
    const lanes rate = (target_offset(t, 2, to) - target_offset(t, 2, from)) * (real)CW_SLICES;
    *time -= lanes_at(target_offset(t, 2, lane_place_point(&then, point)) / rate, k);
    return *time >= 0 && *time <= 1;
}

CW_INLINE bool cast_at_piece(cast *c, const target *t, cw_hit *hit)
{
    uint32_t across = 0;
    CW_UNROLL
    for (int k = 0; k < CAST_CHORDS; k++) {
        CW_UNROLL
        for (int row = 0; row < LANDMARK_ROWS; row++)
            across |= lanes_less(cert_least_offset(target_offset(t, 2, c->paths[k][row]),
                                                   target_offset(t, 2, c->paths[k + 1][row])),
                                 lanes_of(t->half[2]));
    }
    if (!across)
        return false;
    uint32_t met = 0;
    CW_UNROLL
    for (int k = 0; k < CAST_CHORDS; k++) {
        CW_UNROLL
        for (int row = 0; row < LANDMARK_ROWS; row++) {
            lanes share;
            met |= chords_meet(t, c->paths[k][row], c->paths[k + 1][row], &share) << row * CW_LANES;
        }
    }
    for (; met; met &= met - 1) {
        real time;
        if (follow_landmark(c, t, lowest_bit(met), &time)) {
            hit->time = time;
            hit->robot_piece = c->query->robot.landmarks.pieces[lowest_bit(met)];
            return true;
        }
    }
    return false;
}

CW_INLINE bool cast_at_object(cast *c, const cw_object *object, cw_hit *hit)
{
    const transform pose = object_pose(object);
    cast_search s;
    cast_search_begin(&s, object->tree.boxes, unplace_point(&pose, c->base.start),
                      unplace_direction(&pose, c->base.shift));
    for (const cw_box *leaf; (leaf = cast_search_next(&s, c));) {
        const target t = target_make(leaf, object->tree.pieces, &pose);
        hit->other_piece = t.piece;
        if (cast_at_piece(c, &t, hit))
            return true;
    }
    return false;
}

/* Returns false if it finds no hit. */
CW_OUTLINE bool guess_hit(cw_hit *hit, const cw_query *query, const cw_segment *segment)
{
    cast c;
    c.query = query;
    c.base = free_joint_of(segment);
    c.steps = 0;
    if (!is_worth_casting(&c.base, query))
        return false;
    cast_place(&c);
    cast_search s;
    cast_search_begin(&s, query->scene.boxes, c.base.start, c.base.shift);
    hit->pair = 0;
    for (const cw_box *leaf; (leaf = cast_search_next(&s, &c));) {
        hit->object = box_first(leaf);
        if (!pair_may_meet(query, 0, hit->object) &&
            cast_at_object(&c, &query->scene.objects[hit->object], hit))
            return true;
    }
    return false;
}

#endif
