/* The spheres of a cloud, in one block without pointers. They stand in for a tree's pieces, and
 * take a seventh of the memory or less. */
#ifndef CW_SHAPE_SPHERES_H
#define CW_SHAPE_SPHERES_H

#include "math/inline.h"

#include <stddef.h>
#include <stdint.h>

/* The centres follow it, in the user's order, and then the radii. Either are floats if that loses
 * nothing, and otherwise doubles. */
typedef struct cw_spheres {
    uint64_t bytes;                      /* of the block */
    uint64_t radii;                      /* their offset in it */
    double largest_radius;               /* if `radius_bytes` is 0, all have this one */
    uint32_t centre_bytes, radius_bytes; /* of one number */
} cw_spheres;

CW_INLINE double spheres_number(const void *numbers, uint32_t bytes, size_t index)
{
    return bytes == sizeof(float) ? (double)((const float *)numbers)[index]
                                  : ((const double *)numbers)[index];
}

CW_INLINE void spheres_centre(const cw_spheres *spheres, size_t index, double centre[3])
{
    CW_UNROLL
    for (size_t k = 0; k < 3; k++)
        centre[k] = spheres_number(spheres + 1, spheres->centre_bytes, 3 * index + k);
}

CW_INLINE double spheres_radius(const cw_spheres *spheres, size_t index)
{
    return spheres->radius_bytes == 0 ? spheres->largest_radius
                                      : spheres_number((const char *)spheres + spheres->radii,
                                                       spheres->radius_bytes, index);
}

#endif
