#include "proof/verify/real.h"

/* MPFI may reallocate a result's digits, so it writes here, and only ever reads a `real`. */
static _Thread_local mpfi_t result;

void real_begin(void)
{
    mpfi_init2(result, REAL_BITS);
}

void real_end(void)
{
    mpfi_clear(result);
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

real size_of(real x)
{
    return apply(mpfi_abs, x);
}

real root(real x)
{
    return apply(mpfi_sqrt, x);
}
