/* The chords of an interval of time, and how far the true paths deviate from them. */
#ifndef CW_MOTION_CHORD_H
#define CW_MOTION_CHORD_H

#include "math/lane_vector.h"

/* Of an interval of time. */
typedef enum moment {
    AT_START,
    AT_END,
    AT_MIDDLE
} moment;

/* Moment m is in lane m % CW_LANES of row m / CW_LANES. */
enum {
    END_ROWS = AT_END / CW_LANES + 1,
    MOMENT_ROWS = AT_MIDDLE / CW_LANES + 1
};
#define AT_MOMENT(rows, m) lanes_at((rows)[(m) / CW_LANES], (m) % CW_LANES)

/* Covers the rounding of a deviation, and the error in length of a box's float axes. */
#define CW_UPPER ((real)(1 + 0x1p-16))

/* How far a point strays from its chord along a unit normal n: at most
 * `across` |n x axis| + `anywhere`. */
typedef struct deviation {
    vec axis;
    real across;
    real anywhere;
} deviation;

/* The deviations of the robot's points in the other body's frame, and of the other's in the
 * robot's. */
typedef struct deviations {
    deviation robot, other;
} deviations;

CW_INLINE real deviation_along(const deviation *d, vec normal)
{
    return d->anywhere + d->across * vec_length(vec_cross(normal, d->axis));
}

/* An interval of a motion as a circular arc, for cert_arc_holds. */
typedef struct arc {
    real weight;   /* the cosine of half the turn */
    deviation off; /* how far a point may be from where the arc has it, at the same time */
    vec sag;       /* along a unit normal n, it may be |n.sag| farther still */
} arc;

#endif
