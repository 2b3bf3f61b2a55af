/* A second opinion on a trajectory's curves. It holds them by powers of time in extended precision,
 * where the engine has control points. Link with clearway_oracle. */
#ifndef TESTS_ORACLE_CURVE_H
#define TESTS_ORACLE_CURVE_H

#include <clearway/trajectory.h>

CW_BEGIN_DECLS

/* One coordinate, over the times from 0 to 1. */
typedef struct oracle_curve {
    long double power[CW_MAX_DEGREE + 1];
} oracle_curve;

/* Writes the `dof` curves of a segment of a valid trajectory of two points or more. */
void oracle_curves_of(const cw_trajectory_def *def, size_t dof, size_t segment,
                      oracle_curve *curves);

/* Derivative number `order`, which is 0 for the value. */
long double oracle_curve_at(const oracle_curve *curve, int order, long double time);

/* Bounds the size of that derivative within `half_span` of a time. */
double oracle_curve_bound(const oracle_curve *curve, int order, double time, double half_span);

CW_END_DECLS

#endif
