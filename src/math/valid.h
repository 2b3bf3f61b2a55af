/* Which numbers may stand for a coordinate or a pose. NaN is none of them. */
#ifndef CW_MATH_VALID_H
#define CW_MATH_VALID_H

#include "math/real.h"

#include <clearway/base.h>

CW_INLINE bool is_coordinate(double value)
{
    return fabs(value) <= CW_MAX_COORDINATE;
}

CW_INLINE bool is_attitude(const double *q)
{
    const double squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    return squared >= 0.99 * 0.99 - 0x1p-50 && squared <= 1.01 * 1.01 + 0x1p-50;
}

/* x y z qx qy qz qw */
CW_INLINE bool is_pose(const double *numbers)
{
    return is_coordinate(numbers[0]) && is_coordinate(numbers[1]) && is_coordinate(numbers[2]) &&
           is_attitude(numbers + 3);
}

#endif
