/* What a segment is made from: two states, or a stretch of a trajectory. Doubles only. */
#ifndef CW_MOTION_SPLINE_H
#define CW_MOTION_SPLINE_H

#include "math/bezier.h"
#include "motion/state.h"

typedef struct cw_segment_def {
    const double *from, *to;
    bool as_written; /* continuous joints go from value to value, and not the short way */
    uint32_t degree; /* of the coordinates' curves */
    /* Those of `from`, followed by those of `to`, for the controller's curves. Without them, the
     * inner control points are the rows after `from`. */
    const double *velocities, *accelerations;
    double start, duration; /* seconds */
    uint32_t number;        /* in its trajectory */
} cw_segment_def;

CW_INLINE cw_segment_def segment_between(const double *from, const double *to)
{
    const cw_segment_def def = {from, to, false, 1, NULL, NULL, 0, 1, 0};
    return def;
}

/* The arrays of one trajectory, or of several that share their times: see cw_trajectory_def. */
typedef struct cw_spline {
    const double *times, *positions, *velocities, *accelerations;
    const uint8_t *derivatives;
    uint32_t point_count; /* of each */
    uint32_t degree;      /* the rows of `positions` from one point to the next */
} cw_spline;

CW_HOST_DEVICE uint32_t spline_segments(const cw_spline *spline)
{
    return spline->point_count > 1 ? spline->point_count - 1 : 1;
}

/* The rows of one trajectory. */
CW_HOST_DEVICE size_t spline_rows(const cw_spline *spline)
{
    return (size_t)(spline->point_count - 1) * spline->degree + 1;
}

CW_INLINE uint32_t spline_derivatives(const cw_spline *spline, uint32_t point)
{
    const uint32_t most = spline->velocities ? 1 + (spline->accelerations != NULL) : 0;
    return spline->derivatives && spline->derivatives[point] < most ? spline->derivatives[point]
                                                                    : most;
}

/* Segments are counted on from one trajectory to the next. */
CW_INLINE cw_segment_def spline_segment(const cw_spline *spline, size_t dof, uint32_t index)
{
    const uint32_t number = index % spline_segments(spline);
    const size_t first =
        (index / spline_segments(spline) * spline_rows(spline) + (size_t)number * spline->degree) *
        dof;
    cw_segment_def def = segment_between(spline->positions + first, spline->positions + first);
    def.as_written = true;
    def.start = spline->times[number];
    def.number = number;
    if (spline->point_count == 1)
        return def;
    const uint32_t here = spline_derivatives(spline, number);
    const uint32_t there = spline_derivatives(spline, number + 1);
    const uint32_t shared = here < there ? here : there;
    def.to += spline->degree * dof;
    def.degree = spline->degree + 2 * shared;
    def.velocities = shared > 0 ? spline->velocities + first : NULL;
    def.accelerations = shared > 1 ? spline->accelerations + first : NULL;
    def.duration = spline->times[number + 1] - def.start;
    return def;
}

/* The first coordinates, which follow curves: all of an arm's, and a rigid body's position. */
CW_INLINE uint32_t curved_coordinates(const cw_frame_tree *frames)
{
    if (is_articulated(frames))
        return frames->dof;
    return frames->kind == CW_MOTION_PLANAR ? 2 : 3;
}

/* How far coordinate i has gone from its start. `*size` bounds the control points, and the error of
 * each is at most 8u of it. */
CW_INLINE bezier coordinate_travel(const cw_segment_def *def, size_t dof, size_t i, double *size)
{
    const uint32_t n = def->degree;
    const double change = def->to[i] - def->from[i];
    bezier b = {n, {0}};
    b.at[n] = change;
    if (!def->velocities) {
        for (uint32_t k = 1; k < n; k++)
            b.at[k] = def->from[k * dof + i] - def->from[i];
        *size = bezier_size_upper(&b);
        return b;
    }
    const double h = def->duration;
    const double leaves = h * def->velocities[i] / n;
    const double arrives = h * def->velocities[dof + i] / n;
    b.at[1] = leaves;
    b.at[n - 1] = change - arrives;
    *size = fabs(change) + 2 * (fabs(leaves) + fabs(arrives));
    if (def->accelerations) {
        const double first = h * (h * def->accelerations[i]) / 20;
        const double last = h * (h * def->accelerations[dof + i]) / 20;
        b.at[2] = 2 * leaves + first;
        b.at[3] = change - 2 * arrives + last;
        *size += fabs(first) + fabs(last);
    }
    return b;
}

/* Why a stretch of a trajectory has no proof, whatever the world. */
typedef enum spline_fault {
    SPLINE_SOUND,
    SPLINE_BAD_STATE,
    SPLINE_BAD_TIME,
    SPLINE_BAD_CURVE, /* a control point is too large, or not a number */
    SPLINE_SPINS,     /* a rigid body's attitude is given a derivative */
    SPLINE_LONG_TURN  /* a planar body's yaw steps by over half a turn */
} spline_fault;

CW_OUTLINE spline_fault spline_segment_fault(const cw_frame_tree *frames, const cw_segment_def *def)
{
    const uint32_t dof = frames->dof;
    if (!state_is_valid(frames->kind, dof, def->from) ||
        !state_is_valid(frames->kind, dof, def->to))
        return SPLINE_BAD_STATE;
    /* In a longer time, a rate that is flushed to zero could carry a joint some way. */
    if (!(def->start >= 0 && def->duration > 0 && is_coordinate(def->duration)))
        return SPLINE_BAD_TIME;
    for (uint32_t i = 0; i < curved_coordinates(frames); i++) {
        double size;
        const bezier travel = coordinate_travel(def, dof, i, &size);
        for (uint32_t k = 1; k < travel.degree; k++)
            if (!is_coordinate(def->from[i] + travel.at[k]))
                return SPLINE_BAD_CURVE;
    }
    for (uint32_t i = curved_coordinates(frames); i < dof; i++)
        for (uint32_t k = i; k < 2 * dof; k += dof)
            if ((def->velocities && def->velocities[k] != 0) ||
                (def->accelerations && def->accelerations[k] != 0))
                return SPLINE_SPINS;
    return frames->kind == CW_MOTION_PLANAR && fabs(def->to[2] - def->from[2]) > M_PI
               ? SPLINE_LONG_TURN
               : SPLINE_SOUND;
}

#endif
