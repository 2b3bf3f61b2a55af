/* What real.h offers, with doubles for ends: far quicker, and precise enough for most proofs. */
#ifndef CW_PROOF_VERIFY_COARSE_H
#define CW_PROOF_VERIFY_COARSE_H

#include "proof/verify/coarse_names.h"

#include <math.h>
#include <mpfi.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "The verifier needs IEEE 754 arithmetic"
#endif

typedef struct real {
    double low, high;
} real;

/* These come from MPFI. */
real coarse_apply(int (*function)(mpfi_ptr, mpfi_srcptr), real x);
real coarse_angle_of(real y, real x);
#define apply coarse_apply
#define angle_of coarse_angle_of

/* Each end is the result of one rounded operation, so the true one lies short of the next double.
 * That is at most 2^-52 of its size away, unless it underflowed. If either end is NaN, both are. */
static inline real outward(double low, double high)
{
    const real x = {low - (0x1p-52 * fabs(low) + 0x1p-300),
                    high + (0x1p-52 * fabs(high) + 0x1p-300)};
    return x.low <= x.high ? x : (real){NAN, NAN};
}

static inline real between(double low, double high)
{
    return (real){low, high};
}

static inline real exact(double x)
{
    return (real){x, x};
}

static inline real real_pi(void)
{
    return outward(M_PI, M_PI);
}

static inline double lower(real x)
{
    return x.low;
}

static inline double upper(real x)
{
    return x.high;
}

static inline real add(real a, real b)
{
    return outward(a.low + b.low, a.high + b.high);
}

static inline real sub(real a, real b)
{
    return outward(a.low - b.high, a.high - b.low);
}

/* The least interval round four rounded numbers. */
static inline real round_all(double a, double b, double c, double d)
{
    if (isnan(a + b + c + d))
        return (real){NAN, NAN};
    const real first = {a < b ? a : b, a > b ? a : b}, second = {c < d ? c : d, c > d ? c : d};
    return outward(first.low < second.low ? first.low : second.low,
                   first.high > second.high ? first.high : second.high);
}

static inline real mul(real a, real b)
{
    return round_all(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

static inline real over(real a, real b)
{
    if (!(b.low > 0 || b.high < 0))
        return (real){NAN, NAN};
    return round_all(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
}

static inline real size_of(real x)
{
    if (x.low < 0 && x.high > 0)
        return (real){0, -x.low > x.high ? -x.low : x.high};
    return x.low < 0 ? (real){-x.high, -x.low} : x;
}

static inline real root(real x)
{
    return outward(sqrt(x.low), sqrt(x.high));
}

#endif
