/* Three doubles, by value. */
#ifndef CW_SOLID_VECTOR_H
#define CW_SOLID_VECTOR_H

#include <math.h>

typedef struct cw_vector {
    double x, y, z;
} cw_vector;

static inline cw_vector cw_vector_between(const double from[3], const double to[3])
{
    return (cw_vector){to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

static inline cw_vector cw_vector_cross(cw_vector a, cw_vector b)
{
    return (cw_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double cw_vector_dot(cw_vector a, cw_vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* The sum of the components' sizes. */
static inline double cw_vector_size(cw_vector a)
{
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

#endif
