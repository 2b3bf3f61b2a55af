/* Poses as quaternions, on the host. Doubles only. */
#ifndef CW_MATH_POSE_H
#define CW_MATH_POSE_H

#include "math/valid.h"
#include "math/vector.h"

typedef struct pose {
    vec position;
    quat turn; /* of unit length */
} pose;

static inline pose pose_from_doubles(const double *numbers)
{
    return (pose){vec_from_doubles(numbers), quat_direction(quat_from_doubles(numbers + 3))};
}

static inline void pose_store(double *to, pose p)
{
    vec_store(to, p.position);
    quat_store(to + 3, p.turn);
}

/* `inner`, and then `outer`. */
static inline pose pose_compose(pose outer, pose inner)
{
    const transform at = transform_of(outer.turn, outer.position);
    return (pose){place_point(&at, inner.position),
                  quat_direction(quat_multiply(outer.turn, inner.turn))};
}

#endif
