/* A joint's value over the times from 0 to 1: a polynomial, held as the line between its ends and
 * what it bulges from that line. */
#ifndef CW_MOTION_CURVE_H
#define CW_MOTION_CURVE_H

#include "math/lanes.h"

#include <clearway/trajectory.h>

#include <stdalign.h>

typedef struct cw_line {
    double start, change;
} cw_line;

/* The bulge at time t is (1 - x^2) P(x), where x = 2t - 1. So it is exactly 0 at both ends, and
 * P's coefficients are about as large as the bulge itself. */
enum {
    CW_BULGE_TERMS = CW_MAX_DEGREE - 1, /* of P, from the constant up */
    CW_BULGE_SPEED = CW_BULGE_TERMS,    /* bounds that of the whole curve */
    CW_BULGE_ACCELERATION,
    CW_BULGE_NUMBERS
};

typedef struct cw_bulge {
    alignas(32) float narrow[CW_BULGE_NUMBERS];
    double exact[CW_BULGE_NUMBERS];
} cw_bulge;

/* Of some joints. A straight motion has no bulges. */
typedef struct cw_curves {
    cw_line *lines;
    cw_bulge *bulges;
} cw_curves;

/* Planners ask only about straight motions without tracking errors. The traversal in float is
 * compiled once more for those, with CW_STRAIGHT defined, and then has no code for anything else.
 */
#ifdef CW_STRAIGHT
#define CW_CURVED false
#else
#define CW_CURVED true
#endif

CW_INLINE real bulge_number(const cw_bulge *bulge, int which)
{
#ifdef CW_DOUBLE
    return bulge->exact[which];
#else
    return bulge->narrow[which];
#endif
}

/* With S the sum of the coefficients' sizes, it is off by at most 24u S: 1 for narrowing them, 10
 * for Horner's rule, 7 for the error of x, and 6 for the factor. */
CW_INLINE lanes bulge_value(const cw_bulge *bulge, lanes time)
{
    const lanes x = time + time - (real)1;
    lanes sum = lanes_of(bulge_number(bulge, CW_BULGE_TERMS - 1));
    CW_UNROLL
    for (int k = CW_BULGE_TERMS - 2; k >= 0; k--)
        sum = sum * x + lanes_of(bulge_number(bulge, k));
    return ((real)1 - x * x) * sum;
}

CW_INLINE lanes curve_value(const cw_curves *curves, uint32_t j, lanes time)
{
    const cw_line *line = &curves->lines[j];
    const lanes value = lanes_of((real)line->start) + time * lanes_of((real)line->change);
    if (!CW_CURVED || !curves->bulges)
        return value;
    return value + bulge_value(&curves->bulges[j], time);
}

CW_INLINE real curve_speed_upper(const cw_curves *curves, uint32_t j)
{
    return CW_CURVED && curves->bulges ? bulge_number(&curves->bulges[j], CW_BULGE_SPEED)
                                       : real_abs((real)curves->lines[j].change);
}

CW_INLINE real curve_acceleration_upper(const cw_curves *curves, uint32_t j)
{
    return CW_CURVED && curves->bulges ? bulge_number(&curves->bulges[j], CW_BULGE_ACCELERATION)
                                       : 0;
}

/* Bounds the size of the value. */
CW_INLINE real curve_size_upper(const cw_curves *curves, uint32_t j)
{
    return real_abs((real)curves->lines[j].start) + curve_speed_upper(curves, j);
}

#endif
