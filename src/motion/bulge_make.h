/* From a coordinate's control points to its bulge. Doubles only. */
#ifndef CW_MOTION_BULGE_MAKE_H
#define CW_MOTION_BULGE_MAKE_H

#include "motion/curve.h"
#include "motion/spline.h"

/* What a bulge adds to the rounding errors of a segment. */
typedef struct bulge_sizes {
    double terms;  /* S of bulge_value, which also bounds the bulge itself */
    double source; /* the polynomial is within 8u of this from the one that was asked for */
} bulge_sizes;

/* Of `factor` times coordinate i.
 *
 * Let e_k be how far control point k of n lies from the line's. With t = (1 + x) / 2, the bulge is
 * (1 - x^2) times the sum of e_k C(n, k) 2^-n (1 + x)^(k - 1) (1 - x)^(n - k - 1).
 *
 * If M bounds the control points, the sizes of that sum's terms add up to at most 2^(n - 1) M, and
 * each meets 2n + 3 roundings. The e_k themselves are off by 12u M. That makes less than 8u times
 * 2^(n + 1) M. A second difference multiplies the same errors by under 256, for which the bounds on
 * speed and acceleration have 2^-32 M to spare. */
CW_OUTLINE bulge_sizes bulge_make(cw_bulge *bulge, const cw_segment_def *def, size_t dof, size_t i,
                                  double factor)
{
    double size;
    const bezier travel = bezier_scaled(coordinate_travel(def, dof, i, &size), factor);
    const uint32_t n = travel.degree;
    size *= fabs(factor);

    /* Horner's rule in (1 - x), while `power` runs through those of (1 + x). */
    double terms[CW_BULGE_TERMS] = {0};
    double power[CW_BULGE_TERMS + 1] = {1};
    double weight = 1.0 / (1U << n);
    for (uint32_t k = 1; k < n; k++) {
        weight = weight * (n - k + 1) / k;
        const double off = weight * (travel.at[k] - travel.at[n] * k / n);
        for (uint32_t m = k; m-- > 0;) {
            terms[m] += off * power[m] - (m > 0 ? terms[m - 1] : 0);
            power[m + 1] += power[m];
        }
    }

    bulge_sizes sizes = {0, size * (2U << n)};
    for (int m = 0; m < CW_BULGE_TERMS; m++) {
        bulge->exact[m] = terms[m];
        sizes.terms += fabs(terms[m]);
    }
    const bezier speed = bezier_derivative(travel, 1);
    bulge->exact[CW_BULGE_SPEED] = bezier_halves_size_upper(speed) + 0x1p-32 * size;
    bulge->exact[CW_BULGE_ACCELERATION] =
        bezier_halves_size_upper(bezier_derivative(speed, 1)) + 0x1p-32 * size;
    for (int m = 0; m < CW_BULGE_NUMBERS; m++)
        bulge->narrow[m] = (float)bulge->exact[m];
    return sizes;
}

#endif
