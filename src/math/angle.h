/* Sines and cosines with known errors, and the short way between two angles. u is the unit
 * roundoff. */
#ifndef CW_MATH_ANGLE_H
#define CW_MATH_ANGLE_H

#include "math/lanes.h"

/* For |x| <= pi/4 and a little more, to 2u each. Taylor's series alternate, so the error of cutting
 * them is below the first term left out: 2e-9 for the sine and 2e-10 for the cosine. */
CW_INLINE void small_sincos(lanes x, lanes *sine, lanes *cosine)
{
#ifdef CW_DOUBLE
    *sine = sin(x);
    *cosine = cos(x);
#else
    const lanes y = x * x;
    *sine =
        x + x * y * ((-1.0F / 6 + y * (1.0F / 120)) + y * y * (-1.0F / 5040 + y * (1.0F / 362880)));
    *cosine = 1.0F + y * ((-0.5F + y * (1.0F / 24)) +
                          y * y * (-1.0F / 720 + y * (1.0F / 40320 - y * (1.0F / 3628800))));
#endif
}

/* Off by 3u |x| in the angle, and then by at most 24u each: a quarter of the angle is doubled
 * twice. In float it needs |x| < 2^20. */
CW_INLINE void any_sincos(lanes x, lanes *sine, lanes *cosine)
{
#ifdef CW_DOUBLE
    small_sincos(x, sine, cosine);
#else
    const lanes turns = (x * (float)(0.5 / M_PI) + 0x1.8p23F) - 0x1.8p23F;
    lanes s;
    lanes c;
    small_sincos(x * 0.25F - turns * (float)(M_PI / 2), &s, &c);
    const lanes half_sine = (s + s) * c;
    const lanes half_cosine = 1.0F - (s + s) * s;
    *sine = (half_sine + half_sine) * half_cosine;
    *cosine = 1.0F - (half_sine + half_sine) * half_sine;
#endif
}

/* The change of an angle, the short way round. It is off by at most 2u of the angles' sizes. */
CW_INLINE double short_way(double from, double to)
{
    return fabs(to - from) < 3 ? to - from : remainder(to - from, 2 * M_PI);
}

CW_INLINE bool is_half_turn(double from, double to)
{
    return M_PI - fabs(short_way(from, to)) <= 4 * CW_DOUBLE_ROUNDOFF * (fabs(from) + fabs(to));
}

#endif
