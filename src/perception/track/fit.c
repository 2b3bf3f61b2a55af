#include "perception/track/fit.h"

#include <math.h>

enum {
    BISECTIONS = 30
};

typedef struct matrix {
    double at[6][6];
} matrix;

/* The audit's matrix for one agreeing pixel on average, with turns taken about the points' centre
 * and measured by how far they move the points. A turn and a shift can then be compared. */
static matrix balanced(const double *audit)
{
    const double count = audit[CW_SUM_AT(4, 6)];
    const double x = audit[CW_SUM_AT(0, 6)] / count, y = audit[CW_SUM_AT(1, 6)] / count;
    const double z = audit[CW_SUM_AT(2, 6)] / count;
    const double k = 1 / sqrt(audit[CW_SUM_AT(3, 6)] / count - (x * x + y * y + z * z));
    const double change[6][6] = {{k, 0, 0, 0, k * z, -k * y}, {0, k, 0, -k * z, 0, k * x},
                                 {0, 0, k, k * y, -k * x, 0}, {0, 0, 0, 1, 0, 0},
                                 {0, 0, 0, 0, 1, 0},          {0, 0, 0, 0, 0, 1}};
    matrix result = {{{0}}};
    for (int p = 0; p < 6; p++)
        for (int q = 0; q < 6; q++) {
            const double entry = audit[p < q ? CW_SUM_AT(p, q) : CW_SUM_AT(q, p)] / count;
            for (int i = 0; i < 6; i++)
                for (int j = 0; j < 6; j++)
                    result.at[i][j] += change[i][p] * entry * change[j][q];
        }
    return result;
}

/* They do if elimination meets only positive pivots once `bound` is taken off the diagonal. */
static bool eigenvalues_exceed(matrix a, double bound)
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
static double least_eigenvalue(matrix a)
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
