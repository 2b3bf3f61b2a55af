/* MPFI's intervals as plain values, and vectors and frames of them. Each encloses the true value.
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

typedef struct vector {
    real at[3];
} vector;

/* Takes x to rows x + shift. */
typedef struct frame {
    vector rows[3], shift;
} frame;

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

vector vector_of(const double x[3]);
vector plus(vector a, vector b);
vector minus(vector a, vector b);
vector times(real factor, vector a);
vector cross(vector a, vector b);
real dot(vector a, vector b);
real length(vector a);

/* The turn of the quaternion (v, w), which may have any length but 0. */
frame frame_from(vector v, real w, vector shift);
frame frame_of(const double pose[7]);
frame compose(const frame *outer, const frame *inner);
vector turn(const frame *f, vector x);
vector turn_back(const frame *f, vector x);
vector carry(const frame *f, vector x);
vector carry_back(const frame *f, vector x);

#endif
