/* A bulge's bounds on its rounding, speed and acceleration, against the oracle's curve. */
#define CW_DOUBLE
#include "motion/bulge_make.h"
#include "oracle/curve.h"
#include "support/random.h"
#include "support/runner.h"

enum {
    SAMPLES = 64
};

/* Rounds up to CW_MAX_DEGREE have control points. The next is a cubic, and the last a quintic. */
START_TEST(a_bulge_keeps_to_its_bounds)
{
    uint64_t seed = (uint64_t)_i;
    const int rates = _i > CW_MAX_DEGREE ? _i - CW_MAX_DEGREE : 0;
    for (int n = 0; n < 2000; n++) {
        const double times[2] = {random_between(&seed, 0, 1), random_between(&seed, 1.01, 3)};
        double numbers[CW_MAX_DEGREE + 1] = {0};
        for (int k = 1; k <= CW_MAX_DEGREE; k++)
            numbers[k] = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -(n % 9), 0));
        /* Nearly a line, whose bulge is far smaller than the numbers that it is made from. */
        for (int k = 2; n % 4 == 0 && k <= CW_MAX_DEGREE; k++)
            numbers[k] = k * numbers[1] + 1e-9 * numbers[k];
        const cw_trajectory_def given = {sizeof given,
                                         2,
                                         times,
                                         numbers,
                                         rates > 0 ? numbers + 2 : NULL,
                                         rates > 1 ? numbers + 4 : NULL,
                                         NULL,
                                         rates ? 1 : (uint32_t)_i};
        const cw_spline spline = {times, numbers, given.velocities, given.accelerations,
                                  NULL,  2,       given.degree};
        const cw_segment_def def = spline_segment(&spline, 1, 0);
        oracle_curve truth;
        oracle_curves_of(&given, 1, 0, &truth);
        cw_bulge bulge;
        const bulge_sizes sizes = bulge_make(&bulge, &def, 1, 0, 1);
        bool holds = true;
        for (int k = 0; k <= SAMPLES; k++) {
            const double time = fmin(k * random_between(&seed, 1, 1.02) / SAMPLES, 1);
            const long double off = oracle_curve_at(&truth, 0, time) - (long double)time * *def.to;
            holds &= fabsl(bulge_value(&bulge, time) - off) <=
                     CW_DOUBLE_ROUNDOFF * (24 * sizes.terms + 8 * sizes.source);
            holds &= fabs(bulge_value(&bulge, time)) <= sizes.terms;
            holds &= fabsl(oracle_curve_at(&truth, 1, time)) <= bulge.exact[CW_BULGE_SPEED];
            holds &= fabsl(oracle_curve_at(&truth, 2, time)) <= bulge.exact[CW_BULGE_ACCELERATION];
        }
        ck_assert_msg(holds, "curve %d breaks a bound", n);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bulge_keeps_to_its_bounds, 2, CW_MAX_DEGREE + 3);
}
