#include "io/mesh/transform.h"

#include <math.h>

/* What one step may lose, relative to the norms involved, with u = 2^-53. An entry of a product is
 * off by at most 4u of the sum of its terms' sizes, which is 12u in the 2-norm. A step's own
 * entries are off by u if parsed, and by under 64u if made from an angle or a quaternion: 192u in
 * the 2-norm. 512u covers both, and the rounding of these bounds themselves. Errors scale with the
 * sizes of the terms and not of their sum, so they survive cancellation. */
#define STEP_ROUNDING 0x1p-44

double cw_length_of(const double *vector, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += vector[i] * vector[i];
    return sqrt(sum);
}

/* The squared 2-norm is at most the largest row sum of |A A^T|, which is tight for rotations. */
static double norm_upper(const cw_affine *map)
{
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = map->rows[i];
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += fabs(a[0] * map->rows[j][0] + a[1] * map->rows[j][1] + a[2] * map->rows[j][2]);
        largest = fmax(largest, sum);
    }
    return sqrt(largest) * (1 + STEP_ROUNDING);
}

/* The error in the image of a vector, for each unit of its length. */
static double error_per_length(const cw_transform *transform)
{
    return transform->linear_error + STEP_ROUNDING * transform->norm_upper;
}

cw_transform cw_transform_identity(void)
{
    return (cw_transform){.map = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, .norm_upper = 1};
}

double cw_transform_apply(const cw_transform *transform, const double point[3], double point_error,
                          double moved[3])
{
    double offset[3];
    for (int i = 0; i < 3; i++) {
        const double *row = transform->map.rows[i];
        offset[i] = row[3];
        moved[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
    return transform->offset_error + STEP_ROUNDING * cw_length_of(offset, 3) +
           error_per_length(transform) * cw_length_of(point, 3) +
           transform->norm_upper * point_error;
}

void cw_transform_append(cw_transform *transform, const cw_affine *step)
{
    const cw_transform before = *transform;
    const double origin[3] = {step->rows[0][3], step->rows[1][3], step->rows[2][3]};
    double offset[3];
    transform->offset_error = cw_transform_apply(&before, origin, 0, offset);
    for (int i = 0; i < 3; i++) {
        const double *row = before.map.rows[i];
        for (int j = 0; j < 3; j++)
            transform->map.rows[i][j] =
                row[0] * step->rows[0][j] + row[1] * step->rows[1][j] + row[2] * step->rows[2][j];
        transform->map.rows[i][3] = offset[i];
    }
    transform->linear_error = error_per_length(&before) * norm_upper(step);
    transform->norm_upper = norm_upper(&transform->map) + transform->linear_error;
}

void cw_transform_translate(cw_transform *transform, const double offset[3])
{
    const cw_affine step = {{{1, 0, 0, offset[0]}, {0, 1, 0, offset[1]}, {0, 0, 1, offset[2]}}};
    cw_transform_append(transform, &step);
}

void cw_transform_scale(cw_transform *transform, const double factors[3])
{
    const cw_affine step = {{{factors[0], 0, 0, 0}, {0, factors[1], 0, 0}, {0, 0, factors[2], 0}}};
    cw_transform_append(transform, &step);
}

void cw_transform_rotate(cw_transform *transform, const double unit_quaternion[4])
{
    const double x = unit_quaternion[0];
    const double y = unit_quaternion[1];
    const double z = unit_quaternion[2];
    const double w = unit_quaternion[3];
    const cw_affine step = {
        {{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), 0},
         {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), 0},
         {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), 0}}};
    cw_transform_append(transform, &step);
}

bool cw_transform_mirrors(const cw_transform *transform)
{
    const double(*m)[4] = transform->map.rows;
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] -
                                  m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    return determinant < 0;
}
