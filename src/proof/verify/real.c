#include "proof/verify/real.h"

/* MPFI may reallocate a result's digits, so it writes here, and only ever reads a `real`. */
static _Thread_local mpfi_t result, term, sum;

void real_begin(void)
{
    mpfi_init2(result, REAL_BITS);
    mpfi_init2(term, REAL_BITS);
    mpfi_init2(sum, REAL_BITS);
}

void real_end(void)
{
    mpfi_clear(result);
    mpfi_clear(term);
    mpfi_clear(sum);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

/* Points a copy at its own digits. */
static mpfi_srcptr view(real *x)
{
    mpfr_custom_move(&x->range.left, x->digits[0]);
    mpfr_custom_move(&x->range.right, x->digits[1]);
    return &x->range;
}

static real taken(void)
{
    real x = {.range = *result};
    const mp_limb_t *left = mpfr_custom_get_significand(&result->left);
    const mp_limb_t *right = mpfr_custom_get_significand(&result->right);
    for (size_t i = 0; i < sizeof x.digits[0] / sizeof *left; i++) {
        x.digits[0][i] = left[i];
        x.digits[1][i] = right[i];
    }
    return x;
}

static real combine(int (*function)(mpfi_ptr, mpfi_srcptr, mpfi_srcptr), real *a, real *b)
{
    function(result, view(a), view(b));
    return taken();
}

real between(double low, double high)
{
    mpfi_interv_d(result, low, high);
    return taken();
}

real exact(double x)
{
    return between(x, x);
}

real real_pi(void)
{
    mpfi_const_pi(result);
    return taken();
}

double lower(real x)
{
    return mpfr_get_d(&view(&x)->left, MPFR_RNDD);
}

double upper(real x)
{
    return mpfr_get_d(&view(&x)->right, MPFR_RNDU);
}

real apply(int (*function)(mpfi_ptr, mpfi_srcptr), real x)
{
    function(result, view(&x));
    return taken();
}

real add(real a, real b)
{
    return combine(mpfi_add, &a, &b);
}

real sub(real a, real b)
{
    return combine(mpfi_sub, &a, &b);
}

real mul(real a, real b)
{
    return combine(mpfi_mul, &a, &b);
}

real over(real a, real b)
{
    return combine(mpfi_div, &a, &b);
}

real angle_of(real y, real x)
{
    return combine(mpfi_atan2, &y, &x);
}

vector vector_of(const double x[3])
{
    return (vector){{exact(x[0]), exact(x[1]), exact(x[2])}};
}

vector plus(vector a, vector b)
{
    return (vector){{add(a.at[0], b.at[0]), add(a.at[1], b.at[1]), add(a.at[2], b.at[2])}};
}

vector minus(vector a, vector b)
{
    return (vector){{sub(a.at[0], b.at[0]), sub(a.at[1], b.at[1]), sub(a.at[2], b.at[2])}};
}

vector times(real factor, vector a)
{
    return (vector){{mul(factor, a.at[0]), mul(factor, a.at[1]), mul(factor, a.at[2])}};
}

vector cross(vector a, vector b)
{
    vector c;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        c.at[k] = sub(mul(a.at[i], b.at[j]), mul(a.at[j], b.at[i]));
    }
    return c;
}

real dot(vector a, vector b)
{
    mpfi_mul(result, view(&a.at[0]), view(&b.at[0]));
    mpfi_mul(term, view(&a.at[1]), view(&b.at[1]));
    mpfi_add(sum, result, term);
    mpfi_mul(term, view(&a.at[2]), view(&b.at[2]));
    mpfi_add(result, sum, term);
    return taken();
}

real length(vector a)
{
    return apply(mpfi_sqrt, apply(mpfi_abs, dot(a, a)));
}

frame frame_from(vector v, real w, vector shift)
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

frame frame_of(const double pose[7])
{
    return frame_from(vector_of(pose + 3), exact(pose[6]), vector_of(pose));
}

frame compose(const frame *outer, const frame *inner)
{
    return (frame){{turn_back(inner, outer->rows[0]), turn_back(inner, outer->rows[1]),
                    turn_back(inner, outer->rows[2])},
                   carry(outer, inner->shift)};
}

vector turn(const frame *f, vector x)
{
    return (vector){{dot(f->rows[0], x), dot(f->rows[1], x), dot(f->rows[2], x)}};
}

vector turn_back(const frame *f, vector x)
{
    vector y;
    for (int k = 0; k < 3; k++)
        y.at[k] = dot((vector){{f->rows[0].at[k], f->rows[1].at[k], f->rows[2].at[k]}}, x);
    return y;
}

vector carry(const frame *f, vector x)
{
    return plus(turn(f, x), f->shift);
}

vector carry_back(const frame *f, vector x)
{
    return turn_back(f, minus(x, f->shift));
}
