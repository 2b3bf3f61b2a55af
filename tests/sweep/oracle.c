#include "oracle.h"

#include <gmp.h>

/* Numbers come from a pool that each judgement reuses, so that formulas can be nested. */
typedef mpq_srcptr number;

enum {
    POOL_SIZE = 4096
};

static mpq_t pool[POOL_SIZE];
static int pool_used, pool_ready;

static mpq_ptr fresh(void)
{
    if (pool_used == pool_ready)
        mpq_init(pool[pool_ready++]);
    return pool[pool_used++];
}

static number exactly(double value)
{
    mpq_ptr out = fresh();
    mpq_set_d(out, value);
    return out;
}

static number apply(void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), number a, number b)
{
    mpq_ptr out = fresh();
    operation(out, a, b);
    return out;
}

#define ADD(a, b) apply(mpq_add, a, b)
#define SUB(a, b) apply(mpq_sub, a, b)
#define MUL(a, b) apply(mpq_mul, a, b)
#define DIV(a, b) apply(mpq_div, a, b)

static number root_of(number square)
{
    mpf_t root;
    mpf_init2(root, 256);
    mpf_set_q(root, square);
    mpf_sqrt(root, root);
    mpq_ptr out = fresh();
    mpq_set_f(out, root);
    mpf_clear(root);
    return out;
}

typedef struct quaternion {
    number v[3], w;
} quaternion;

static quaternion vector_of(const float v[3])
{
    return (quaternion){{exactly(v[0]), exactly(v[1]), exactly(v[2])}, exactly(0)};
}

static number inner(quaternion a, quaternion b)
{
    return ADD(ADD(MUL(a.v[0], b.v[0]), MUL(a.v[1], b.v[1])), MUL(a.v[2], b.v[2]));
}

static quaternion product(quaternion a, quaternion b)
{
    quaternion out = {.w = SUB(MUL(a.w, b.w), inner(a, b))};
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        out.v[i] = ADD(ADD(MUL(a.w, b.v[i]), MUL(b.w, a.v[i])),
                       SUB(MUL(a.v[j], b.v[k]), MUL(a.v[k], b.v[j])));
    }
    return out;
}

static quaternion at_start(const cw_sweep *sweep, quaternion v)
{
    quaternion out = v;
    for (int i = 0; i < 3; i++)
        out.v[i] = inner(vector_of(sweep->rotation[i]), v);
    return out;
}

/* |q|^2 (n.x(s) - d), for the vertex that starts at u from the body's origin. */
static number weighted_gap(const cw_sweep *sweep, quaternion u, quaternion n, number d, double s)
{
    quaternion q = {.w = exactly(1)}, conjugate = q;
    for (int i = 0; i < 3; i++) {
        q.v[i] = MUL(MUL(exactly(s), exactly(sweep->gamma)), exactly(sweep->axis[i]));
        conjugate.v[i] = SUB(exactly(0), q.v[i]);
    }
    const number origin = ADD(inner(n, vector_of(sweep->position)),
                              MUL(exactly(s), inner(n, vector_of(sweep->displacement))));
    return ADD(inner(n, product(product(q, u), conjugate)),
               MUL(ADD(q.w, inner(q, q)), SUB(origin, d)));
}

typedef struct polynomial {
    number c[4];
    int degree; /* -1 for zero */
} polynomial;

static polynomial trimmed(polynomial p)
{
    while (p.degree >= 0 && mpq_sgn(p.c[p.degree]) == 0)
        p.degree--;
    return p;
}

/* The cubic with these values at -1, 0, 1 and 2. */
static polynomial interpolate(const number y[4])
{
    const number even = SUB(DIV(ADD(y[2], y[0]), exactly(2)), y[1]);
    const number odd = DIV(SUB(y[2], y[0]), exactly(2));
    const number third =
        DIV(SUB(SUB(y[3], y[1]), ADD(MUL(exactly(4), even), ADD(odd, odd))), exactly(6));
    return (polynomial){{y[1], SUB(odd, third), even, third}, 3};
}

static polynomial negated_remainder(polynomial a, polynomial b)
{
    while (a.degree >= b.degree) {
        const number factor = DIV(a.c[a.degree], b.c[b.degree]);
        for (int i = 0, at = a.degree - b.degree; i <= b.degree; i++, at++)
            a.c[at] = SUB(a.c[at], MUL(factor, b.c[i]));
        a = trimmed(a);
    }
    for (int i = 0; i <= a.degree; i++)
        a.c[i] = SUB(exactly(0), a.c[i]);
    return a;
}

/* `end` is 0 or 1. */
static int sign_at(polynomial p, int end)
{
    number sum = exactly(0);
    for (int i = 0; i <= p.degree && (end || i == 0); i++)
        sum = ADD(sum, p.c[i]);
    return mpq_sgn(sum);
}

static int count_roots(polynomial p)
{
    int last[2] = {sign_at(p, 0), sign_at(p, 1)}, changes[2] = {0, 0};
    if (last[0] == 0 || last[1] == 0)
        return -1;
    polynomial next = {.degree = p.degree - 1};
    for (int i = 1; i <= p.degree; i++)
        next.c[i - 1] = MUL(exactly(i), p.c[i]);
    while (next.degree >= 0) {
        for (int end = 0; end < 2; end++)
            if (sign_at(next, end) == -last[end]) {
                last[end] = -last[end];
                changes[end]++;
            }
        const polynomial after = negated_remainder(p, next);
        p = next;
        next = after;
    }
    return changes[0] - changes[1];
}

exact_pair exact_judge(const cw_sweep *sweep, bool body_face, const float vertex[3],
                       const float face[4], double shift)
{
    pool_used = 0;
    quaternion n = vector_of(face);
    number d = ADD(SUB(exactly(face[3]), exactly(shift)),
                   MUL(exactly(sweep->dilate), root_of(inner(n, n))));
    if (body_face) {
        n = at_start(sweep, n);
        d = ADD(d, inner(n, vector_of(sweep->position)));
    }
    const quaternion u = at_start(sweep, vector_of(vertex));
    number values[4];
    for (int i = 0; i < 4; i++)
        values[i] = weighted_gap(sweep, u, n, d, i - 1);
    const polynomial cubic = interpolate(values);

    exact_pair pair = {.roots = count_roots(trimmed(cubic))};
    pair.inside = pair.roots == 0 && mpq_sgn(cubic.c[0]) < 0;
    for (int i = 0; i < 4; i++)
        pair.coefficients[i] = mpq_get_d(cubic.c[i]);
    return pair;
}
