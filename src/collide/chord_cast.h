/* Casting the chords of a rigid robot's landmarks at the world's pieces. All of it is guesswork: it
 * offers a hit, which counts only once the double pass has confirmed it. */
#ifndef CW_COLLIDE_CHORD_CAST_H
#define CW_COLLIDE_CHORD_CAST_H

#include "collide/box_test.h"
#include "collide/pairing.h"

/* A box is looked into if the robot's origin passes within this many times its middle half size.
 * So walls and floors are found from afar, and fine detail, which chords seldom hit, is skipped. */
#ifdef __CUDACC__ /* where a step of the search costs more, beside the traversal's */
#define NEARNESS 0.75F
#else
#define NEARNESS 1.0F
#endif

/* A motion that moves no point by this share of the robot's reach is seldom worth the cast. */
#define LEAST_TRAVEL 0.5F

/* Stands for no change. No length of a segment that suits float overflows when divided by it. */
#define LEAST_CHANGE 0x1p-70F

/* The shares of a chord at which it enters and leaves something. */
typedef struct passage {
    lanes enter, leave;
} passage;

/* Narrows a passage to where `offset` plus a share of `change` is within `half` of 0. */
CW_INLINE void passage_cut(passage *p, lanes offset, lanes change, lanes half)
{
    const lanes inverse = lanes_guess_ratio(lanes_of(-1), change + LEAST_CHANGE);
    const lanes spread = lanes_abs(inverse) * half;
    const lanes middle = offset * inverse;
    p->enter = lanes_max(p->enter, middle - spread);
    p->leave = lanes_min(p->leave, middle + spread);
}

/* Where the line of the robot's origin is near each lane's box. */
CW_INLINE passage line_near_boxes(const lane_box *b, vec start, vec shift, real reach)
{
    const lanes near = lanes_min(lanes_of(reach), b->half[1] * NEARNESS);
    const lane_vec from = lane_sub(lane_vec_of(start), b->centre);
    passage p = {lanes_of(0), lanes_of(1)};
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        passage_cut(&p, lane_dot(b->axis[i], from), lane_dot(b->axis[i], lane_vec_of(shift)),
                    b->half[i] + near);
    return p;
}

/* A piece as chords see it: its box in the scene's frame, less what is cut off a triangle's. */
typedef struct target {
    vec axis[3];
    real offset[3], half[3];
    cw_cut cut[CW_CUTS];
    uint32_t piece, kind;
} target;

/* `pieces` is NULL for a cloud's spheres. */
CW_INLINE target target_make(const cw_box *leaf, const cw_piece *pieces, const transform *pose)
{
    const vec centre = place_point(pose, vec_from_floats(leaf->centre));
    target t;
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        t.axis[i] = place_direction(pose, vec_from_floats(leaf->side[i].axis));
        t.offset[i] = -vec_dot(t.axis[i], centre);
        t.half[i] = leaf->side[i].half;
    }
    t.piece = box_first(leaf);
    t.kind = pieces ? pieces[t.piece].kind : (uint32_t)CW_PIECE_ROUND;
    const cw_cut none = {{0, 0}, 0, 0};
    CW_UNROLL
    for (int i = 0; i < CW_CUTS; i++)
        t.cut[i] = pieces ? pieces[t.piece].cut[i] : none;
    return t;
}

/* From the middle of the box. Axis 2 is across its thinnest side. */
CW_INLINE lanes target_offset(const target *t, int axis, lane_vec point)
{
    return cert_dot(lane_vec_of(t->axis[axis]), point, lanes_of(t->offset[axis]));
}

/* A bit for each lane whose chord seems to meet the piece, which it does at `share` of its length.
 * Its ends are given as target_offset does. A curved piece is taken for the ellipsoid in its box.
 */
CW_INLINE uint32_t offsets_meet(const target *t, const lanes from[3], const lanes to[3],
                                lanes *share)
{
    lanes at[3];
    lanes change[3];
    passage p = {lanes_of(0), lanes_of(1)};
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        change[i] = to[i] - from[i];
        passage_cut(&p, from[i], change[i], lanes_of(t->half[i]));
    }
    *share = (p.enter + p.leave) * 0.5F;
    lanes outside = p.enter - p.leave;
    CW_UNROLL
    for (int i = 0; i < 3; i++)
        at[i] = from[i] + *share * change[i];
    if (t->kind == CW_PIECE_TRIANGLE) {
        CW_UNROLL
        for (int i = 0; i < CW_CUTS; i++) {
            const cw_cut cut = t->cut[i];
            const lanes along = at[0] * cut.mix[0] + at[1] * cut.mix[1] - cut.middle;
            outside = lanes_max(outside, lanes_abs(along) - cut.half);
        }
    } else if (t->kind <= CW_PIECE_CYLINDER) {
        const lane_vec unit = {at[0] * (1 / t->half[0]), at[1] * (1 / t->half[1]),
                               at[2] * (1 / t->half[2])};
        outside = lanes_max(outside, lane_dot(unit, unit) - 1.0F);
    }
    return lanes_less(outside, lanes_of(CW_TINY));
}

/* The same, for ends in the scene's frame. */
CW_INLINE uint32_t chords_meet(const target *t, lane_vec from, lane_vec to, lanes *share)
{
    const lanes ends[2][3] = {
        {target_offset(t, 0, from), target_offset(t, 1, from), target_offset(t, 2, from)},
        {target_offset(t, 0, to), target_offset(t, 1, to), target_offset(t, 2, to)}};
    return offsets_meet(t, ends[0], ends[1], share);
}

CW_INLINE lane_vec landmarks_load(const cw_landmarks *all, int first)
{
    const lane_vec row = {lanes_load(all->coordinates[0] + first),
                          lanes_load(all->coordinates[1] + first),
                          lanes_load(all->coordinates[2] + first)};
    return row;
}

CW_INLINE vec landmark_at(const cw_landmarks *all, uint32_t i)
{
    return vec_of(all->coordinates[0][i], all->coordinates[1][i], all->coordinates[2][i]);
}

CW_INLINE transform object_pose(const cw_object *object)
{
    return transform_of(quat_from_doubles(object->pose.turn),
                        vec_from_doubles(object->pose.position));
}

CW_INLINE bool is_worth_casting(const free_joint *base, const cw_query *query)
{
    return pair_count(query) > 0 &&
           vec_length(base->shift) > (LEAST_TRAVEL - base->rate) * (real)query->robot.frames.reach;
}

#endif
