/* Shapes whose pieces are all spheres, kept as cw_spheres. */
#ifndef CW_SHAPE_CLOUD_H
#define CW_SHAPE_CLOUD_H

#include "shape/shape.h"

/* Whether all are valid spheres that are not turned. A cloud gives those back bit for bit. */
bool cw_are_plain_spheres(const cw_primitive *primitives, size_t count);

/* Makes the shape of `count` >= 1 such spheres. */
cw_status cw_cloud_of_primitives(const cw_primitive *spheres, size_t count, cw_shape **out,
                                 cw_error *error);

/* Checks the def, and copies its points as packed doubles, for the caller to free. */
cw_status cw_points_copy(const cw_points_def *def, double **centres, cw_error *error);

/* What the two below have worked out. Few programs ask, and they cost more than the tree. */
typedef struct cw_cloud_views cw_cloud_views;

/* For a shape that has spheres. Any thread may call these. */
const cw_primitive *cw_cloud_primitives(const cw_shape *shape);
uint64_t cw_cloud_fingerprint(const cw_shape *shape);

/* The memory that the views hold so far. */
size_t cw_cloud_views_bytes(cw_cloud_views *views);

void cw_cloud_views_destroy(cw_cloud_views *views);

#endif
