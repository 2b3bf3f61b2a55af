#include "follow.h"

#include <math.h>

cw_trajectory_def points_of(const cw_trajectory *trajectory)
{
    cw_trajectory_def def = CW_TRAJECTORY_DEF_INIT;
    cw_trajectory_get_def(trajectory, &def);
    return def;
}

double duration_of(const cw_trajectory *trajectory)
{
    const cw_trajectory_def def = points_of(trajectory);
    return def.times[def.point_count - 1];
}

double follow(const cw_trajectory_def *def, size_t segment, size_t joint, int derivative,
              double share)
{
    const size_t from = segment * DOF + joint, to = from + DOF;
    const double h = def->times[segment + 1] - def->times[segment];
    const double d = def->positions[to] - def->positions[from];
    const double v = def->velocities[from] * h, w = def->velocities[to] * h;
    const double a = def->accelerations[from] * h * h, b = def->accelerations[to] * h * h;
    double powers[6] = {def->positions[from],
                        v,
                        a / 2,
                        10 * d - 6 * v - 4 * w - 1.5 * a + 0.5 * b,
                        -15 * d + 8 * v + 7 * w + 1.5 * a - b,
                        6 * d - 3 * v - 3 * w - 0.5 * a + 0.5 * b};
    for (int order = 0; order < derivative; order++)
        for (int k = 0; k < 6; k++)
            powers[k] = k < 5 ? (k + 1) * powers[k + 1] / h : 0;
    double value = 0;
    for (int k = 5; k >= 0; k--)
        value = value * share + powers[k];
    return value;
}

static double peak(const cw_trajectory_def *def, size_t joint, int derivative)
{
    const int steps = 16;
    double most = 0;
    for (size_t segment = 0; segment + 1 < def->point_count; segment++)
        for (int k = 0; k <= steps; k++)
            most = fmax(most, fabs(follow(def, segment, joint, derivative, (double)k / steps)));
    return most;
}

void assert_runs_within(const cw_trajectory *trajectory, const rate_limits *limits)
{
    const cw_trajectory_def def = points_of(trajectory);
    const size_t last = (def.point_count - 1) * DOF;
    bool whole = def.times[0] == 0;
    for (size_t i = 0; i < def.point_count; i++)
        whole &= def.times[i] == round(def.times[i] * 1e9) / 1e9;
    ck_assert(whole && !def.derivatives);
    for (size_t joint = 0; joint < DOF; joint++) {
        ck_assert(def.velocities[joint] == 0 && def.velocities[last + joint] == 0);
        ck_assert(def.accelerations[joint] == 0 && def.accelerations[last + joint] == 0);
        for (int order = 0; order < 3; order++)
            if (limits->most[order][joint] > 0)
                ck_assert_double_le(peak(&def, joint, order + 1), limits->most[order][joint]);
    }
}
