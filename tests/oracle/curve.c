#include "oracle/curve.h"

#include <math.h>

/* The coefficient of t^k is C(n, k) times the kth difference of the control points. */
static oracle_curve through_control_points(const double *first, size_t stride, uint32_t degree)
{
    oracle_curve curve = {{0}};
    long double *c = curve.power, choices = 1;
    for (uint32_t k = 0; k <= degree; k++)
        c[k] = first[k * stride];
    for (uint32_t k = 1; k <= degree; k++)
        for (uint32_t m = degree; m >= k; m--)
            c[m] -= c[m - 1];
    for (uint32_t k = 1; k <= degree; k++) {
        choices = choices * (degree - k + 1) / k;
        c[k] *= choices;
    }
    return curve;
}

static int derivatives_at(const cw_trajectory_def *def, size_t point)
{
    const int given = (def->velocities != NULL) + (def->accelerations != NULL);
    return def->derivatives && def->derivatives[point] < given ? def->derivatives[point] : given;
}

/* Hermite's cubic, or his quintic, from number `at` of the arrays to the one a row later. */
static oracle_curve through_rates(const cw_trajectory_def *def, size_t at, size_t dof,
                                  long double h, bool quintic)
{
    const long double p = def->positions[at], d = def->positions[at + dof] - p;
    const long double v = h * def->velocities[at], w = h * def->velocities[at + dof];
    if (!quintic)
        return (oracle_curve){{p, v, 3 * d - 2 * v - w, v + w - 2 * d}};
    const long double a = h * h * def->accelerations[at], b = h * h * def->accelerations[at + dof];
    return (oracle_curve){{p, v, a / 2, 10 * d - 6 * v - 4 * w - (3 * a - b) / 2,
                           8 * v + 7 * w - 15 * d + (3 * a - 2 * b) / 2,
                           6 * d - 3 * (v + w) - (a - b) / 2}};
}

void oracle_curves_of(const cw_trajectory_def *def, size_t dof, size_t segment,
                      oracle_curve *curves)
{
    const uint32_t degree = def->degree ? def->degree : 1;
    const int here = derivatives_at(def, segment), there = derivatives_at(def, segment + 1);
    const long double duration = (long double)def->times[segment + 1] - def->times[segment];
    for (size_t i = 0; i < dof; i++) {
        const size_t at = segment * degree * dof + i;
        curves[i] = here && there ? through_rates(def, at, dof, duration, here + there == 4)
                                  : through_control_points(def->positions + at, dof, degree);
    }
}

long double oracle_curve_at(const oracle_curve *curve, int order, long double time)
{
    long double sum = 0;
    for (int k = CW_MAX_DEGREE; k >= order; k--) {
        int factor = 1;
        for (int m = 0; m < order; m++)
            factor *= k - m;
        sum = sum * time + factor * curve->power[k];
    }
    return sum;
}

/* By the sizes of the terms of Taylor's series about the time. */
double oracle_curve_bound(const oracle_curve *curve, int order, double time, double half_span)
{
    oracle_curve about = *curve;
    for (int k = 0; k <= CW_MAX_DEGREE; k++) {
        for (int m = CW_MAX_DEGREE - 1; m >= k; m--)
            about.power[m] += time * about.power[m + 1];
        about.power[k] = fabsl(about.power[k]);
    }
    return (double)oracle_curve_at(&about, order, half_span);
}
