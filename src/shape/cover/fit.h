/* Choosing the leaves of a cover. */
#ifndef CW_SHAPE_COVER_FIT_H
#define CW_SHAPE_COVER_FIT_H

#include "shape/cover/cover.h"

enum {
    CW_MOST_LEAVES = 128
};

typedef struct cw_leaves {
    cw_sphere spheres[CW_MOST_LEAVES];
    size_t count;
    float overshoot;
} cw_leaves;

/* Returns false if memory runs out. */
bool cw_leaves_fit(cw_leaves *leaves, const cw_shape *shape, float tolerance);

#endif
