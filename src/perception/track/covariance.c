#define CW_DOUBLE
#include "perception/track/covariance.h"

cw_matrix6 cw_matrix6_step(const cw_matrix6 *a, double k, const cw_matrix6 *b)
{
    cw_matrix6 sum;
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            sum.at[i][j] = a->at[i][j] + k * b->at[i][j];
    return sum;
}

/* a * b transposed */
static cw_matrix6 times_transpose(const cw_matrix6 *a, const cw_matrix6 *b)
{
    cw_matrix6 product = {{{0}}};
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            for (int k = 0; k < 6; k++)
                product.at[i][j] += a->at[i][k] * b->at[j][k];
    return product;
}

cw_matrix6 cw_matrix6_changed(const cw_matrix6 *change, const cw_matrix6 *a)
{
    const cw_matrix6 half = times_transpose(change, a);
    return times_transpose(change, &half);
}

/* By Gauss-Jordan elimination in place. */
cw_matrix6 cw_matrix6_inverse(const cw_matrix6 *a, double scale)
{
    cw_matrix6 b = *a;
    for (int k = 0; k < 6; k++) {
        const double inverse = b.at[k][k] > 0 ? 1 / b.at[k][k] : NAN;
        b.at[k][k] = 1;
        for (int j = 0; j < 6; j++)
            b.at[k][j] *= inverse;
        for (int i = 0; i < 6; i++) {
            if (i == k)
                continue;
            const double factor = b.at[i][k];
            b.at[i][k] = 0;
            for (int j = 0; j < 6; j++)
                b.at[i][j] -= factor * b.at[k][j];
        }
    }
    return cw_matrix6_step(&(cw_matrix6){{{0}}}, scale, &b);
}

cw_matrix6 cw_adjoint(pose at)
{
    const transform placed = transform_of(at.turn, at.position);
    const vec axes[3] = {placed.x, placed.y, placed.z};
    cw_matrix6 adjoint = {{{0}}};
    for (int j = 0; j < 3; j++) {
        double axis[3], moment[3];
        vec_store(axis, axes[j]);
        vec_store(moment, vec_cross(at.position, axes[j]));
        for (int i = 0; i < 3; i++) {
            adjoint.at[i][j] = adjoint.at[3 + i][3 + j] = axis[i];
            adjoint.at[3 + i][j] = moment[i];
        }
    }
    return adjoint;
}

/* a / p + b / (1 - p) is such a bound for any p between 0 and 1. This p is the best for the turn.
 */
cw_matrix6 cw_covariance_sum(const cw_matrix6 *a, const cw_matrix6 *b)
{
    const double x = sqrt(a->at[0][0] + a->at[1][1] + a->at[2][2]);
    const double y = sqrt(b->at[0][0] + b->at[1][1] + b->at[2][2]);
    const cw_matrix6 first = cw_matrix6_step(a, x > 0 ? y / x : 0, a);
    return cw_matrix6_step(&first, y > 0 ? 1 + x / y : 1, b);
}

/* The root of the largest eigenvalue of the 3 x 3 block from `first` on, by Viete's cosines. */
static double worst_deviation(const cw_matrix6 *a, int first)
{
    const double mean =
        (a->at[first][first] + a->at[first + 1][first + 1] + a->at[first + 2][first + 2]) / 3;
    const vec x = vec_sub(vec_from_doubles(&a->at[first][first]), vec_of(mean, 0, 0));
    const vec y = vec_sub(vec_from_doubles(&a->at[first + 1][first]), vec_of(0, mean, 0));
    const vec z = vec_sub(vec_from_doubles(&a->at[first + 2][first]), vec_of(0, 0, mean));
    const double spread = sqrt((vec_dot(x, x) + vec_dot(y, y) + vec_dot(z, z)) / 6);
    const double cosine = vec_dot(x, vec_cross(y, z)) / (2 * spread * spread * spread);
    const double largest = mean + 2 * spread * cos(acos(fmax(-1, fmin(cosine, 1))) / 3);
    return isnan(largest) ? INFINITY : sqrt(fabs(largest));
}

cw_pose_error cw_covariance_errors(const cw_matrix6 *covariance, pose camera)
{
    const cw_matrix6 to_camera = cw_adjoint(pose_inverse(camera));
    const cw_matrix6 own = cw_matrix6_changed(&to_camera, covariance);
    /* The point at depth z moves by (shift.x + z turn.y, shift.y - z turn.x, shift.z). */
    const double best = (own.at[0][4] - own.at[1][3]) / (own.at[0][0] + own.at[1][1]);
    const double depth = best > 0 && best < INFINITY ? best : 0;
    const cw_matrix6 to_point = cw_adjoint((pose){{0, 0, -depth}, {{0, 0, 0}, 1}});
    const cw_matrix6 there = cw_matrix6_changed(&to_point, &own);
    return (cw_pose_error){worst_deviation(&there, 3), worst_deviation(&there, 0), depth};
}
