/* Where an arm's motion is likeliest to be blocked. A traversal proves each near miss that it meets
 * before it comes to a contact, so it does well to try that place first. This only orders the work.
 */
#ifndef CW_COLLIDE_CPU_SUSPECT_H
#define CW_COLLIDE_CPU_SUSPECT_H

#include "collide/broad_phase.h"
#include "collide/task.h"

/* A part and an object at one of the broad phase's instants. */
typedef struct suspect {
    task at;
    real gap; /* from the part's centre to the object's box, in radii of the part's ball */
} suspect;

/* Farther off than this, a contact is too unlikely to be worth the try. */
#define SUSPECT_GAP 0.5F

/* Takes the least of the gaps, if that is less than the suspect's. */
CW_INLINE void suspect_lower(suspect *s, lanes gaps, uint32_t pair, uint32_t object)
{
    for (uint32_t left = lanes_less(gaps, lanes_of(s->gap)); left; left &= left - 1) {
        const uint32_t k = lowest_bit(left);
        const suspect found = {{slice_start(k), slice_start(k), 0, 0, object, pair}, gaps[k]};
        *s = found.gap < s->gap ? found : *s;
    }
}

CW_INLINE void suspect_objects(suspect *s, const cw_query *query, uint32_t pair, const ball *b)
{
    box_search search;
    box_search_begin(&search);
    for (const cw_box *box; (box = box_search_next(&search, query->scene.boxes));) {
        const lane_vec offset = lane_sub(b->centre, lane_vec_of(vec_from_floats(box->centre)));
        lanes gaps = lanes_of(-INFINITY);
        CW_UNROLL
        for (int i = 0; i < 3; i++) {
            const lanes along = lane_dot(lane_vec_of(vec_from_floats(box->side[i].axis)), offset);
            gaps = lanes_max(gaps, lanes_abs(along) - lanes_of(box->side[i].half));
        }
        gaps = gaps / lanes_of(b->radius);
        if (!lanes_less(gaps, lanes_of(s->gap)))
            continue;
        if (box_count(box) > 0)
            box_search_open(&search, box);
        else if (!pair_may_meet(query, pair, box_first(box)))
            suspect_lower(s, gaps, pair, box_first(box));
    }
}

/* After the broad phase, which gives the balls. Returns false if there is none. */
CW_INLINE bool find_suspect(task *out, const cw_query *query, const cw_segment *segment,
                            const ball *balls)
{
    suspect s = {{0, 0, 0, 0, CW_NO_INDEX, 0}, SUSPECT_GAP};
    for (uint32_t pair = query->arm.own_pair_count; pair < pair_count(query); pair++)
        if (segment->slices[pair])
            suspect_objects(&s, query, pair, &balls[query->arm.pairs[pair].part]);
    *out = s.at;
    return s.at.object != CW_NO_INDEX;
}

#endif
