/* Bezier curves of one number, over the times from 0 to 1, in double. A curve stays between its
 * least and its greatest control point. */
#ifndef CW_MATH_BEZIER_H
#define CW_MATH_BEZIER_H

#include "math/inline.h"

#include <clearway/trajectory.h>

#include <math.h>

typedef struct bezier {
    uint32_t degree;
    double at[CW_MAX_DEGREE + 1];
} bezier;

CW_INLINE bezier bezier_scaled(bezier b, double factor)
{
    for (uint32_t k = 0; k <= b.degree; k++)
        b.at[k] *= factor;
    return b;
}

/* By a time in which the curve takes `duration`. */
CW_INLINE bezier bezier_derivative(bezier b, double duration)
{
    const double factor = b.degree / duration;
    if (b.degree == 0)
        b.at[0] = 0;
    for (uint32_t k = 0; k < b.degree; k++)
        b.at[k] = (b.at[k + 1] - b.at[k]) * factor;
    b.degree -= b.degree > 0;
    return b;
}

/* The stretches before and after a time, by de Casteljau's steps. */
CW_INLINE bezier bezier_until(bezier b, double time)
{
    for (uint32_t step = 1; step <= b.degree; step++)
        for (uint32_t k = b.degree; k >= step; k--)
            b.at[k] = (1 - time) * b.at[k - 1] + time * b.at[k];
    return b;
}

CW_INLINE bezier bezier_from(bezier b, double time)
{
    for (uint32_t step = 1; step <= b.degree; step++)
        for (uint32_t k = 0; k + step <= b.degree; k++)
            b.at[k] = (1 - time) * b.at[k] + time * b.at[k + 1];
    return b;
}

CW_INLINE double bezier_value(const bezier *b, double time)
{
    return bezier_from(*b, time).at[0];
}

CW_INLINE double bezier_upper(const bezier *b)
{
    double most = b->at[0];
    for (uint32_t k = 1; k <= b->degree; k++)
        most = b->at[k] > most ? b->at[k] : most;
    return most;
}

/* Bounds the size of the curve's values. */
CW_INLINE double bezier_size_upper(const bezier *b)
{
    double most = 0;
    for (uint32_t k = 0; k <= b->degree; k++)
        most = fabs(b->at[k]) > most ? fabs(b->at[k]) : most;
    return most;
}

/* The same but for rounding, and tighter, from the control points of its two halves. */
CW_INLINE double bezier_halves_size_upper(bezier b)
{
    double most = fabs(b.at[0]) > fabs(b.at[b.degree]) ? fabs(b.at[0]) : fabs(b.at[b.degree]);
    for (uint32_t left = b.degree; left > 0; left--) {
        for (uint32_t k = 0; k < left; k++)
            b.at[k] = (b.at[k] + b.at[k + 1]) / 2;
        most = fabs(b.at[0]) > most ? fabs(b.at[0]) : most;
        most = fabs(b.at[left - 1]) > most ? fabs(b.at[left - 1]) : most;
    }
    return most;
}

typedef struct peak {
    double value, time;
} peak;

/* The greatest value, if that is above `floor`; otherwise `floor` itself. It is found to a
 * billionth of the control points' size, by halving each stretch that may hold a greater one. */
CW_OUTLINE peak bezier_peak(const bezier *b, double floor)
{
    const uint32_t whole = 1U << 30;
    const double precision = 0x1p-30 * bezier_size_upper(b);
    peak best = {floor, 0};
    for (uint32_t at = 0, span = whole; at < whole;) {
        const double from = (double)at / whole;
        const double to = (double)(at + span) / whole;
        const bezier part = bezier_from(bezier_until(*b, to), from / to);
        const peak ends[2] = {{part.at[0], from}, {part.at[part.degree], to}};
        for (int i = 0; i < 2; i++)
            best = ends[i].value > best.value ? ends[i] : best;
        if (bezier_upper(&part) > best.value + precision && span > 1) {
            span /= 2;
        } else {
            at += span;
            span = at & -at;
        }
    }
    return best;
}

#endif
