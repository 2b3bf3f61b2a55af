/* MPFI's intervals as plain values. Each encloses the true value.
 * What is undefined is NaN, for which every comparison is false. */
#ifndef CW_PROOF_VERIFY_REAL_H
#define CW_PROOF_VERIFY_REAL_H

#include <mpfi.h>

enum {
    REAL_BITS = 127
};

typedef struct real {
    __mpfi_struct range;
    mp_limb_t digits[2][REAL_BITS / GMP_NUMB_BITS + 1];
} real;

/* A thread computes between these two. */
void real_begin(void);
void real_end(void);

real between(double low, double high);
real exact(double x);
real real_pi(void);
double lower(real x);
double upper(real x);
real apply(int (*function)(mpfi_ptr, mpfi_srcptr), real x);
real add(real a, real b);
real sub(real a, real b);
real mul(real a, real b);
real over(real a, real b);
real angle_of(real y, real x);
real size_of(real x);
real root(real x);

#endif
