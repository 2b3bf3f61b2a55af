/* The first, coarse proof of an arm's motion. The kinematics are worked out once, at eight times in
 * eight lanes, and a ball round each part is tested on the seven chords between them. Most pairs
 * need no more. It runs in float, with SIMD or on eight neighbouring GPU threads. */
#ifndef CW_COLLIDE_BROAD_PHASE_H
#define CW_COLLIDE_BROAD_PHASE_H

#include "collide/box_test.h"
#include "collide/pairing.h"

#ifdef __CUDACC__

CW_INLINE unsigned broad_phase_threads(void)
{
    return 0xffU << (threadIdx.x & 24);
}

CW_INLINE bool is_first_broad_phase_thread(void)
{
    return threadIdx.x % 8 == 0;
}

CW_INLINE lanes broad_phase_times(void)
{
    return slice_start(threadIdx.x % 8);
}

CW_INLINE lanes at_next_time(lanes a)
{
    return __shfl_down_sync(broad_phase_threads(), a, 1, 8);
}

CW_INLINE uint32_t from_first_thread(uint32_t a)
{
    return __shfl_sync(broad_phase_threads(), a, 0, 8);
}

/* Of some slices, a bit for each that is in this thread's lanes. */
CW_INLINE uint32_t own_slices(uint32_t slices)
{
    return slices >> threadIdx.x % 8 & 1;
}

/* A bit for each slice in which a < b is not known. */
CW_INLINE uint32_t slices_unless_less(lanes a, lanes b)
{
    return ~__ballot_sync(broad_phase_threads(), a < b) >> (threadIdx.x & 24) & CW_ALL_SLICES;
}

#else

CW_INLINE bool is_first_broad_phase_thread(void)
{
    return true;
}

#define from_first_thread(a) (a)
#define own_slices(slices) (slices)

CW_INLINE lanes broad_phase_times(void)
{
    return lanes_counting() / lanes_of(CW_SLICES);
}

CW_INLINE lanes at_next_time(lanes a)
{
    return lanes_next(a);
}

CW_INLINE uint32_t slices_unless_less(lanes a, lanes b)
{
    return ~lanes_less(a, b) & CW_ALL_SLICES;
}

#endif

/* A part's centre at the start of each slice, and how far from its chords the part can be. */
typedef struct ball {
    lane_vec centre;
    real radius;
} ball;

CW_INLINE lane_vec vec_at_next_time(lane_vec a)
{
    const lane_vec next = {at_next_time(a.x), at_next_time(a.y), at_next_time(a.z)};
    return next;
}

/* Of `slices`, those in which no face of the box has both ends of the chord `room` outside it. */
CW_INLINE uint32_t broad_phase_box(const cw_box *box, lane_vec centre, lane_vec next, real room,
                                   uint32_t slices)
{
    const lane_vec middle = lane_vec_of(vec_from_floats(box->centre));
    lanes gap = lanes_of(-INFINITY);
    CW_UNROLL
    for (int i = 0; i < 3; i++) {
        const lane_vec axis = lane_vec_of(vec_from_floats(box->side[i].axis));
        const lanes first = lane_dot(axis, lane_sub(centre, middle));
        const lanes last = lane_dot(axis, lane_sub(next, middle));
        gap = lanes_raise(gap, cert_least_offset(first, last) - lanes_of(box->side[i].half));
    }
    return slices & slices_unless_less(lanes_of(room), gap);
}

/* The slices in which a ball may come within `required` of the box of some object. */
CW_INLINE uint32_t broad_phase_world(const cw_query *query, uint32_t pair, const ball *b,
                                     real required)
{
    const lane_vec next = vec_at_next_time(b->centre);
    uint32_t near = 0;
    box_search search;
    box_search_begin(&search);
    for (const cw_box *box;
         near != CW_ALL_SLICES && (box = box_search_next(&search, query->scene.boxes));) {
        const uint32_t slices = broad_phase_box(box, b->centre, next, b->radius + required, ~near);
        if (slices && box_count(box) > 0)
            box_search_open(&search, box);
        else if (slices && !pair_may_touch(query, pair, box_first(box)))
            near |= slices;
    }
    return near;
}

/* The face between two balls is square to the line between the middles of their chords. */
CW_INLINE uint32_t broad_phase_balls(const ball *a, const ball *b, real required)
{
    const lane_vec first = lane_sub(a->centre, b->centre);
    const lane_vec last = vec_at_next_time(first);
    const lane_vec normal = lane_step(first, lanes_of(1), last);
    const lanes gap = lanes_min(lane_dot(normal, first), lane_dot(normal, last));
    return slices_unless_less(
        lanes_sqrt(lane_dot(normal, normal)) * lanes_of(a->radius + b->radius + required), gap);
}

CW_INLINE real broad_phase_required(const scene_motion *in_scene, real margin)
{
    return (in_scene->required.distance + margin) * CW_UPPER + in_scene->required.error;
}

/* What a part's ball must keep from the world. */
CW_INLINE real broad_phase_from_world(const cw_query *query, const scene_motion *in_scene,
                                      uint32_t part)
{
    return broad_phase_required(in_scene, in_scene->margin) +
           (real)(query->scene.uncertainty + query->most_lift) * CW_UPPER +
           (real)query->arm.parts[part].padding * CW_UPPER;
}

/* Closes the slices that a table proves. It asks for the tolerance too, so that no verdict depends
 * on which tables there are. On a GPU, only the first thread has written the slices. */
CW_INLINE void broad_phase_table(const cw_query *query, const cw_segment *segment,
                                 const cw_pair_table *table, real required)
{
    const uint32_t pair = query->arm.held_pair_count + table->pair;
    const uint32_t open =
        from_first_thread(is_first_broad_phase_thread() ? segment->slices[pair] : 0);
    if (!open)
        return;
    const lanes distance =
        pair_table_distance(table, &query->robot.frames, &segment->curves, broad_phase_times(),
                            (real)1 / CW_SLICES, own_slices(open));
    const real own = (real)(pair_margin(query, query->arm.pairs[pair]) + query->tolerance);
    const uint32_t left = open & slices_unless_less(lanes_of(required + own * CW_UPPER), distance);
    if (is_first_broad_phase_thread())
        segment->slices[pair] = (uint8_t)left;
}

/* Writes, for each pair, the slices that are not proved, and each part's ball. The arm must be one
 * that has a broad phase. */
CW_INLINE void broad_phase_segment(const cw_query *query, const cw_segment *segment,
                                   ball balls[CW_BROAD_PHASE_PARTS])
{
    const cw_arm *arm = &query->arm;
    const cw_frame_tree *tree = &query->robot.frames;
    const scene_motion in_scene = scene_motion_make(segment, query, query->margin);
    const lane_transform base = base_transform(&in_scene.base);
    lane_transform frames[CW_BROAD_PHASE_JOINTS];
    frames_transform(tree, segment, &base, broad_phase_times(), frames);

    for (uint32_t i = 0; i < arm->part_count; i++) {
        const cw_arm_part *part = &arm->parts[i];
        const cw_attachment *attached = &part->attachment;
        const real deviation_upper =
            attachment_deviation_upper(tree, segment, attached, (real)1 / CW_SLICES);
        balls[i].centre =
            lane_place_point(attached->joint == CW_NO_INDEX ? &base : &frames[attached->joint],
                             lane_vec_of(vec_from_floats(attached->origin.narrow[3])));
        balls[i].radius = (part->radius + (real)part->margin + deviation_upper) * CW_UPPER;
    }

    /* Two parts are each placed from the base, so both their errors count. */
    const real required = broad_phase_required(&in_scene, in_scene.self_margin);
    const real across = broad_phase_required(&in_scene, own_pair_margin(&in_scene, true));
    for (uint32_t i = 0; i < pair_count(query); i++) {
        const cw_pair who = arm->pairs[i];
        const uint32_t left =
            (who.other_part == CW_NO_INDEX
                 ? broad_phase_world(query, i, &balls[who.part],
                                     broad_phase_from_world(query, &in_scene, who.part))
                 : broad_phase_balls(&balls[who.part], &balls[who.other_part],
                                     2 * (who.of_two_robots ? across : required)));
        if (is_first_broad_phase_thread())
            segment->slices[i] = (uint8_t)left;
    }
    for (uint32_t i = 0; i < arm->table_count; i++) {
        const cw_pair *who = &arm->pairs[arm->held_pair_count + arm->tables[i].pair];
        broad_phase_table(query, segment, &arm->tables[i],
                          (who->of_two_robots ? across : required) +
                              (real)query->robot.tree.uncertainty * CW_UPPER);
    }
}

#endif
