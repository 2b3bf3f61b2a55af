/* The functions of coarse intervals that doubles alone do not give. */
#include "proof/verify/coarse.h"

#include <float.h>

static void set_up(mpfi_t range, real x)
{
    mpfi_init2(range, DBL_MANT_DIG);
    mpfi_interv_d(range, x.low, x.high);
}

/* Clears the range. */
static real taken(mpfi_t range)
{
    const real x = {mpfr_get_d(&range->left, MPFR_RNDD), mpfr_get_d(&range->right, MPFR_RNDU)};
    mpfi_clear(range);
    return x.low <= x.high ? x : (real){NAN, NAN};
}

real coarse_apply(int (*function)(mpfi_ptr, mpfi_srcptr), real x)
{
    mpfi_t argument, result;
    set_up(argument, x);
    set_up(result, x);
    function(result, argument);
    mpfi_clear(argument);
    return taken(result);
}

real coarse_angle_of(real y, real x)
{
    mpfi_t rise, run, result;
    set_up(rise, y);
    set_up(run, x);
    set_up(result, x);
    mpfi_atan2(result, rise, run);
    mpfi_clear(rise);
    mpfi_clear(run);
    return taken(result);
}
