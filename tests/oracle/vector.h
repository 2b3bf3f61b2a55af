/* Vectors in extended precision. */
#ifndef TESTS_ORACLE_VECTOR_H
#define TESTS_ORACLE_VECTOR_H

#include <math.h>

typedef struct vector {
    long double x, y, z;
} vector;

static inline vector vector_of(const double v[3])
{
    return (vector){v[0], v[1], v[2]};
}

static inline void vector_store(vector v, double out[3])
{
    out[0] = (double)v.x;
    out[1] = (double)v.y;
    out[2] = (double)v.z;
}

static inline vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector times(long double k, vector v)
{
    return (vector){k * v.x, k * v.y, k * v.z};
}

/* a + k b */
static inline vector along(vector a, long double k, vector b)
{
    return (vector){a.x + k * b.x, a.y + k * b.y, a.z + k * b.z};
}

static inline long double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline long double length(vector v)
{
    return sqrtl(dot(v, v));
}

#endif
