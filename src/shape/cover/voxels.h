/* A shape in a grid: samples of its outer surface, and the middle of its inside. */
#ifndef CW_SHAPE_COVER_VOXELS_H
#define CW_SHAPE_COVER_VOXELS_H

#include "shape/cover/cover.h"

typedef struct cw_voxels {
    float size; /* of a cell */
    vec *surface;
    size_t surface_count;
    cw_sphere *medial; /* spheres inside, to within a cell, that lie in no other */
    size_t medial_count;
} cw_voxels;

/* The cells are larger than `size` if the shape would take too many. It need not be closed. Returns
 * false if memory runs out; free it either way. */
bool cw_voxels_make(cw_voxels *voxels, const cw_shape *shape, float size);

void cw_voxels_free(cw_voxels *voxels);

#endif
