/* A joint's value over the times from 0 to 1. It is a Bezier curve of degree 1, so it has no
 * acceleration. */
#ifndef CW_MOTION_CURVE_H
#define CW_MOTION_CURVE_H

#include "math/lanes.h"

typedef struct cw_curve {
    double start, change;
} cw_curve;

CW_INLINE lanes curve_value(const cw_curve *curve, lanes time)
{
    return lanes_of((real)curve->start) + time * lanes_of((real)curve->change);
}

CW_INLINE real curve_speed_upper(const cw_curve *curve)
{
    return real_abs((real)curve->change);
}

/* Bounds the size of the value. */
CW_INLINE real curve_size_upper(const cw_curve *curve)
{
    return real_abs((real)curve->start) + curve_speed_upper(curve);
}

#endif
