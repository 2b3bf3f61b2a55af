/* One body's trajectory as the curves of joints, cut at any times. A rigid body is three slides
 * from the start of its present segment, and a turn about that segment's axis. */
#ifndef CW_COLLIDE_MOVERS_TIMELINE_H
#define CW_COLLIDE_MOVERS_TIMELINE_H

#include "model/robot/trajectory.h"

enum {
    CW_RIGID_JOINTS = 4
};

typedef struct cw_timeline {
    const cw_robot *robot;
    const cw_spline *spline;
    uint32_t passed;        /* the points that are not later than now */
    cw_segment_def segment; /* the one under way, or else the nearest */
    uint32_t curve_count;
    double errors[CW_MAX_JOINTS]; /* bound the rounding of each curve, wherever it is cut */
} cw_timeline;

/* A rigid body's segment: the pose at its start, and its turn about an axis of its own frame. */
typedef struct cw_turn {
    double start[7], axis[3], angle;
} cw_turn;

static inline bool cw_timeline_is_rigid(const cw_timeline *line)
{
    return !is_articulated(&line->robot->body.frames);
}

void cw_timeline_begin(cw_timeline *line, const cw_robot *robot, const cw_trajectory *trajectory);

/* Goes on to the time `now`, which is no later than the next point. Returns the time of the point
 * that is then next, or INFINITY. */
double cw_timeline_advance(cw_timeline *line, double now);

/* The ways that the present segment may go: 2 for a rigid body's half turn, and otherwise 1. */
uint32_t cw_timeline_ways(const cw_timeline *line);

cw_turn cw_timeline_turn(const cw_timeline *line, bool long_way);

/* Writes the curves between two times that have no point between them, the first of which is now.
 * Their degree is `degree`, no less than the segment's. Each control point is a row of `points`,
 * and rows are `stride` apart. */
void cw_timeline_cut(const cw_timeline *line, bool long_way, const double times[2], uint32_t degree,
                     double *points, size_t stride);

#endif
