/* How a few points spread, and the plane that fits them best. */
#ifndef CW_MATH_COVARIANCE_H
#define CW_MATH_COVARIANCE_H

#include "math/vector.h"

typedef struct covariance {
    vec x, y, z; /* symmetric, so both rows and columns */
} covariance;

static inline vec covariance_times(const covariance *m, vec a)
{
    return vec_of(vec_dot(m->x, a), vec_dot(m->y, a), vec_dot(m->z, a));
}

/* Of the offsets and the origin, and not divided by their number. */
static inline covariance covariance_of(const vec *offsets, uint32_t count)
{
    vec sum = {0};
    covariance m = {0};
    for (const vec *at = offsets; at < offsets + count; at++) {
        sum = vec_add(sum, *at);
        m = (covariance){vec_step(m.x, at->x, *at), vec_step(m.y, at->y, *at),
                         vec_step(m.z, at->z, *at)};
    }
    const vec mean = vec_scale(sum, 1 / (real)(count + 1));
    return (covariance){vec_step(m.x, -mean.x, sum), vec_step(m.y, -mean.y, sum),
                        vec_step(m.z, -mean.z, sum)};
}

/* The direction of least variance is the adjugate's dominant eigenvector, which power iteration
 * finds. Points on a line have none, and get any. The offsets must be of about unit size. */
static inline vec covariance_normal(const covariance *m)
{
    const covariance adjugate = {vec_cross(m->y, m->z), vec_cross(m->z, m->x),
                                 vec_cross(m->x, m->y)};
    vec normal = adjugate.x.x > adjugate.y.y ? adjugate.x : adjugate.y;
    if (adjugate.z.z > adjugate.x.x && adjugate.z.z > adjugate.y.y)
        normal = adjugate.z;
    for (int i = 0; i < 3; i++)
        normal = covariance_times(&adjugate, normal);
    const real length = vec_length(normal);
    return length > 0 ? vec_scale(normal, 1 / length) : vec_of(0, 0, 1);
}

#endif
