/* A query's segments. Doubles only. */
#ifndef CW_COLLIDE_SEGMENT_H
#define CW_COLLIDE_SEGMENT_H

#include "collide/query.h"
#include "motion/segment_make.h"

/* segment_make, for the query's robot and world. */
CW_INLINE void query_segment(cw_segment *segment, const cw_query *query, const cw_segment_def *def,
                             uint32_t ways)
{
    const cw_layout *scene = &query->scene;
    const segment_scale scale = {scene->origin,
                                 scene->radius,
                                 scene->magnitude,
                                 query->robot.tree.centre,
                                 query->robot.tree.radius,
                                 query->margin + query->beyond,
                                 query->arm.most_margin};
    segment_make(segment, &query->robot.frames, &scale, def, ways);
}

/* Whether a traversal in float is worth making, and safe from overflow and underflow. */
CW_INLINE bool segment_suits_float(const cw_segment *segment, const cw_query *query)
{
    const double margin = query->margin + query->beyond, scale = segment->scale + margin;
    return scale > 0x1p-30 && scale < 0x1p30 &&
           scale < 0x1p13 * (query->robot.tree.radius + margin) && segment->rate < 0x1p20;
}

#endif
