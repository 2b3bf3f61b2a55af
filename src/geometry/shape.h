#ifndef CW_GEOMETRY_SHAPE_H
#define CW_GEOMETRY_SHAPE_H

#include "core/shared.h"
#include "kernel/model.h"

struct cw_shape {
    cw_references references;
    cw_tree tree;
    size_t box_count;
    size_t piece_count;
    double lower[3], upper[3];
    uint64_t fingerprint; /* of what the user gave, so it does not depend on how trees are built */
};

/* The distance from `point` to the farthest point of the shape, rounded up. */
double cw_shape_reach(const cw_shape *shape, const double point[3]);

#endif
