/* Spheres that together hold a shape, nearly: they are fitted to samples of its surface. They serve
 * guesses, and no proof rests on them. */
#ifndef CW_SHAPE_COVER_COVER_H
#define CW_SHAPE_COVER_COVER_H

#include "math/vector.h"

#include <clearway/shape.h>

/* A node of a tree that is stored depth first: its children follow it. */
typedef struct cw_sphere {
    float centre[3];
    float radius;
    uint32_t size; /* the nodes of its subtree; 1 for a leaf */
} cw_sphere;

typedef struct cw_cover {
    float overshoot;        /* about how far the leaves stand out past the shape */
    const cw_sphere *nodes; /* about the centre of the shape's tree */
} cw_cover;

/* A cover that stands out by about `tolerance`, or by more if the shape is too intricate for that.
 * The shape keeps it, and any thread may ask. NULL if memory runs out. */
const cw_cover *cw_shape_cover(cw_shape *shape, float tolerance);

/* Makes `out` hold `count` spheres, and not much more. */
void cw_spheres_enclose(const cw_sphere *spheres, size_t count, cw_sphere *out);

#endif
