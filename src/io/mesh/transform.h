/* Affine transforms composed in doubles, with a bound on what rounding has lost. */
#ifndef CW_IO_MESH_TRANSFORM_H
#define CW_IO_MESH_TRANSFORM_H

#include <stdbool.h>

typedef struct cw_affine {
    double rows[3][4];
} cw_affine;

typedef struct cw_transform {
    cw_affine map;
    double norm_upper;   /* of the exact and the computed 3 by 3 part, in the 2-norm */
    double linear_error; /* of that part, in the same norm */
    double offset_error; /* of the last column, as a length */
} cw_transform;

cw_transform cw_transform_identity(void);

/* Each of these appends a step, which acts on points before the steps that are there already. */
void cw_transform_append(cw_transform *transform, const cw_affine *step);
void cw_transform_translate(cw_transform *transform, const double offset[3]);
void cw_transform_scale(cw_transform *transform, const double factors[3]);
void cw_transform_rotate(cw_transform *transform, const double unit_quaternion[4]);

/* Moves a point that is known to within `point_error`, and returns how well the result is. */
double cw_transform_apply(const cw_transform *transform, const double point[3], double point_error,
                          double moved[3]);

bool cw_transform_mirrors(const cw_transform *transform);

/* The Euclidean length of a vector. */
double cw_length_of(const double *vector, int count);

#endif
