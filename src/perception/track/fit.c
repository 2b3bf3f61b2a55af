#define CW_DOUBLE
#include "perception/track/fit.h"

#include <math.h>

enum {
    BISECTIONS = 30
};

/* The audit's matrix for one agreeing pixel on average. */
static cw_matrix6 mean_matrix(const double *audit, double count)
{
    cw_matrix6 mean;
    for (int i = 0; i < 6; i++)
        for (int j = i; j < 6; j++)
            mean.at[i][j] = mean.at[j][i] = audit[CW_SUM_AT(i, j)] / count;
    return mean;
}

/* The same, with turns taken about the points' centre
 * and measured by how far they move the points. A turn and a shift can then be compared. */
static cw_matrix6 balanced(const double *audit)
{
    const double count = audit[CW_SUM_AT(4, 6)];
    const double x = audit[CW_SUM_AT(0, 6)] / count, y = audit[CW_SUM_AT(1, 6)] / count;
    const double z = audit[CW_SUM_AT(2, 6)] / count;
    const double k = 1 / sqrt(audit[CW_SUM_AT(3, 6)] / count - (x * x + y * y + z * z));
    const cw_matrix6 change = {{{k, 0, 0, 0, k * z, -k * y},
                                {0, k, 0, -k * z, 0, k * x},
                                {0, 0, k, k * y, -k * x, 0},
                                {0, 0, 0, 1, 0, 0},
                                {0, 0, 0, 0, 1, 0},
                                {0, 0, 0, 0, 0, 1}}};
    const cw_matrix6 mean = mean_matrix(audit, count);
    return cw_matrix6_changed(&change, &mean);
}

/* They do if elimination meets only positive pivots once `bound` is taken off the diagonal. */
static bool eigenvalues_exceed(cw_matrix6 a, double bound)
{
    for (int k = 0; k < 6; k++) {
        const double pivot = a.at[k][k] - bound;
        if (!(pivot > 0))
            return false;
        for (int i = k + 1; i < 6; i++)
            for (int j = i; j < 6; j++)
                a.at[i][j] -= a.at[k][i] * a.at[k][j] / pivot;
    }
    return true;
}

/* Within [0, 1], and 0 for NaN. */
static double least_eigenvalue(cw_matrix6 a)
{
    double lower = 0;
    for (int i = 1; i <= BISECTIONS; i++)
        if (eigenvalues_exceed(a, lower + ldexp(1, -i)))
            lower += ldexp(1, -i);
    return lower;
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

cw_icp_fit cw_icp_fit_of(const cw_icp_outcome *outcome)
{
    const double *sums = outcome->sums, *audit = outcome->audit;
    return (cw_icp_fit){.valid = (uint32_t)sums[CW_SUM_VALID],
                        .inliers = (uint32_t)sums[CW_SUM_INLIERS],
                        .iterations = outcome->iterations,
                        .residual = sqrt(share(sums[CW_SUM_SQUARES], sums[CW_SUM_INLIERS])),
                        .step = outcome->step,
                        .overlap = share(audit[CW_SUM_AGREEING], audit[CW_SUM_VALID]),
                        .agreement = share(audit[CW_SUM_AGREEING], audit[CW_SUM_LANDED]),
                        .conditioning = least_eigenvalue(balanced(audit))};
}

double cw_icp_depth_of(const cw_icp_outcome *outcome)
{
    return sqrt(outcome->audit[CW_SUM_AT(3, 6)] / outcome->audit[CW_SUM_AT(4, 6)]);
}

/* Noise averages out over thousands of pixels, but a distorted frame is wrong in all of them at
 * once. Whatever errors e the pixels have, least squares turns them into a twist x with
 * x' H x <= mean(e^2), where H is the mean matrix. The part of e that the twist absorbs cannot be
 * seen, and is taken to be as large as the part that it leaves: the residual of the coarsest level,
 * which has little noise. So a whole frame counts as one measurement. */
cw_matrix6 cw_icp_covariance_of(const cw_icp_outcome *outcome)
{
    const double *audit = outcome->audit, count = audit[CW_SUM_AT(4, 6)];
    const cw_matrix6 mean = mean_matrix(audit, count);
    return cw_matrix6_inverse(&mean, audit[CW_SUM_AT(5, 6)] / count);
}

cw_matrix6 cw_icp_information_of(const cw_icp_outcome *outcome)
{
    return mean_matrix(outcome->audit, outcome->audit[CW_SUM_AT(5, 6)]);
}

double cw_icp_relief_of(const cw_icp_outcome *outcome)
{
    const double *audit = outcome->audit;
    const double count = audit[CW_SUM_AT(3, 3)] + audit[CW_SUM_AT(4, 4)] + audit[CW_SUM_AT(5, 5)];
    const cw_matrix6 mean = mean_matrix(audit, count), inverse = cw_matrix6_inverse(&mean, 1);
    double left = audit[CW_SUM_SQUARES] / count;
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            left -=
                audit[CW_SUM_AT(i, 6)] / count * inverse.at[i][j] * audit[CW_SUM_AT(j, 6)] / count;
    return left > 0 ? sqrt(left) : 0;
}
