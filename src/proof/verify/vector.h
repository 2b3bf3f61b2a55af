/* Vectors and frames of intervals. */
#ifndef CW_PROOF_VERIFY_VECTOR_H
#define CW_PROOF_VERIFY_VECTOR_H

#ifdef VERIFY_COARSE
#include "proof/verify/coarse.h"
#else
#include "proof/verify/real.h"
#endif

typedef struct vector {
    real at[3];
} vector;

/* Takes x to rows x + shift. */
typedef struct frame {
    vector rows[3], shift;
} frame;

static inline vector vector_of(const double x[3])
{
    return (vector){{exact(x[0]), exact(x[1]), exact(x[2])}};
}

static inline vector plus(vector a, vector b)
{
    return (vector){{add(a.at[0], b.at[0]), add(a.at[1], b.at[1]), add(a.at[2], b.at[2])}};
}

static inline vector minus(vector a, vector b)
{
    return (vector){{sub(a.at[0], b.at[0]), sub(a.at[1], b.at[1]), sub(a.at[2], b.at[2])}};
}

static inline vector times(real factor, vector a)
{
    return (vector){{mul(factor, a.at[0]), mul(factor, a.at[1]), mul(factor, a.at[2])}};
}

static inline vector cross(vector a, vector b)
{
    vector c;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        c.at[k] = sub(mul(a.at[i], b.at[j]), mul(a.at[j], b.at[i]));
    }
    return c;
}

static inline real dot(vector a, vector b)
{
    return add(add(mul(a.at[0], b.at[0]), mul(a.at[1], b.at[1])), mul(a.at[2], b.at[2]));
}

static inline real length(vector a)
{
    return root(size_of(dot(a, a)));
}

static inline vector turn(const frame *f, vector x)
{
    return (vector){{dot(f->rows[0], x), dot(f->rows[1], x), dot(f->rows[2], x)}};
}

static inline vector turn_back(const frame *f, vector x)
{
    vector y;
    for (int k = 0; k < 3; k++)
        y.at[k] = dot((vector){{f->rows[0].at[k], f->rows[1].at[k], f->rows[2].at[k]}}, x);
    return y;
}

static inline vector carry(const frame *f, vector x)
{
    return plus(turn(f, x), f->shift);
}

static inline vector carry_back(const frame *f, vector x)
{
    return turn_back(f, minus(x, f->shift));
}

/* The turn of the quaternion (v, w), which may have any length but 0. */
static inline frame frame_from(vector v, real w, vector shift)
{
    const real ww = mul(w, w), vv = dot(v, v), squared = add(ww, vv);
    const real diagonal = over(sub(ww, vv), squared);
    const vector twice = times(over(exact(2), squared), v), skew = times(w, twice);
    frame f = {.shift = shift};
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        const real product = mul(twice.at[i], v.at[j]);
        f.rows[k].at[k] = add(mul(twice.at[k], v.at[k]), diagonal);
        f.rows[i].at[j] = sub(product, skew.at[k]);
        f.rows[j].at[i] = add(product, skew.at[k]);
    }
    return f;
}

static inline frame frame_of(const double pose[7])
{
    return frame_from(vector_of(pose + 3), exact(pose[6]), vector_of(pose));
}

static inline frame compose(const frame *outer, const frame *inner)
{
    return (frame){{turn_back(inner, outer->rows[0]), turn_back(inner, outer->rows[1]),
                    turn_back(inner, outer->rows[2])},
                   carry(outer, inner->shift)};
}

#endif
