/* Vectors, quaternions and rigid transforms, in the kernel's number type. */
#ifndef CW_MATH_VECTOR_H
#define CW_MATH_VECTOR_H

#include "math/real.h"

typedef struct vec {
    real x, y, z;
} vec;

typedef struct quat {
    vec v;
    real w;
} quat;

/* Takes p to x p.x + y p.y + z p.z + origin. */
typedef struct transform {
    vec x, y, z, origin;
} transform;

CW_INLINE vec vec_of(real x, real y, real z)
{
    const vec a = {x, y, z};
    return a;
}

CW_INLINE vec vec_from_doubles(const double *a)
{
    return vec_of((real)a[0], (real)a[1], (real)a[2]);
}

CW_INLINE vec vec_from_floats(const float *a)
{
    return vec_of(a[0], a[1], a[2]);
}

/* a - b, rounded only after the subtraction. */
CW_INLINE vec vec_between(const double *a, const double *b)
{
    return vec_of((real)(a[0] - b[0]), (real)(a[1] - b[1]), (real)(a[2] - b[2]));
}

CW_INLINE void vec_store(double *to, vec a)
{
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}

CW_INLINE void vec_narrow(float *to, vec a)
{
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

CW_INLINE vec vec_add(vec a, vec b)
{
    return vec_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

CW_INLINE vec vec_sub(vec a, vec b)
{
    return vec_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

CW_INLINE vec vec_scale(vec a, real k)
{
    return vec_of(a.x * k, a.y * k, a.z * k);
}

/* a + k b */
CW_INLINE vec vec_step(vec a, real k, vec b)
{
    return vec_of(a.x + k * b.x, a.y + k * b.y, a.z + k * b.z);
}

CW_INLINE real vec_dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

CW_INLINE vec vec_cross(vec a, vec b)
{
    return vec_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

CW_INLINE real vec_length(vec a)
{
    return real_sqrt(vec_dot(a, a));
}

/* The sum of the components' sizes. */
CW_INLINE real vec_size(vec a)
{
    return real_abs(a.x) + real_abs(a.y) + real_abs(a.z);
}

CW_INLINE quat quat_of(vec v, real w)
{
    const quat q = {v, w};
    return q;
}

CW_INLINE quat quat_from_doubles(const double *q)
{
    return quat_of(vec_from_doubles(q), (real)q[3]);
}

CW_INLINE void quat_store(double *to, quat q)
{
    vec_store(to, q.v);
    to[3] = q.w;
}

CW_INLINE real quat_dot(quat a, quat b)
{
    return vec_dot(a.v, b.v) + a.w * b.w;
}

CW_INLINE quat quat_scale(quat a, real k)
{
    return quat_of(vec_scale(a.v, k), a.w * k);
}

/* j a + k b */
CW_INLINE quat quat_blend(real j, quat a, real k, quat b)
{
    return quat_of(vec_step(vec_scale(a.v, j), k, b.v), j * a.w + k * b.w);
}

/* `q` at unit length, or zero if it is too short to have a direction. */
CW_INLINE quat quat_direction(quat q)
{
    const real squared = quat_dot(q, q);
    return quat_scale(q, squared > CW_TINY ? 1 / real_sqrt(squared) : 0);
}

CW_INLINE quat quat_conjugate(quat a)
{
    return quat_of(vec_scale(a.v, -1), a.w);
}

CW_INLINE quat quat_multiply(quat a, quat b)
{
    return quat_of(vec_step(vec_step(vec_cross(a.v, b.v), a.w, b.v), b.w, a.v),
                   a.w * b.w - vec_dot(a.v, b.v));
}

/* The three axes of the rotation of a quaternion (v, w), where d is 2 v over its squared length.
 * It is a macro so that it serves lanes too. */
#define ROTATION_AXES(v, w, d)                                                                     \
    {1 - ((d).y * (v).y + (d).z * (v).z), (d).x * (v).y + (d).z * (w),                             \
     (d).x * (v).z - (d).y * (w)},                                                                 \
        {(d).x * (v).y - (d).z * (w), 1 - ((d).x * (v).x + (d).z * (v).z),                         \
         (d).y * (v).z + (d).x * (w)},                                                             \
    {                                                                                              \
        (d).x *(v).z + (d).y *(w), (d).y *(v).z - (d).x *(w), 1 - ((d).x * (v).x + (d).y * (v).y)  \
    }

/* The rotation that a quaternion of any length stands for, followed by a move to `origin`. */
CW_INLINE transform transform_of(quat q, vec origin)
{
    const vec d = vec_scale(q.v, 2 / quat_dot(q, q));
    const transform p = {ROTATION_AXES(q.v, q.w, d), origin};
    return p;
}

CW_INLINE vec place_direction(const transform *p, vec a)
{
    return vec_step(vec_step(vec_scale(p->x, a.x), a.y, p->y), a.z, p->z);
}

CW_INLINE vec place_point(const transform *p, vec a)
{
    return vec_step(vec_step(vec_step(p->origin, a.x, p->x), a.y, p->y), a.z, p->z);
}

CW_INLINE vec unplace_direction(const transform *p, vec a)
{
    return vec_of(vec_dot(p->x, a), vec_dot(p->y, a), vec_dot(p->z, a));
}

CW_INLINE vec unplace_point(const transform *p, vec a)
{
    return unplace_direction(p, vec_sub(a, p->origin));
}

#endif
