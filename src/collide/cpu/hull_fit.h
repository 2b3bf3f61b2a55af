/* A few of a mesh's vertices, whose convex hull holds all of it once swollen by a small radius. */
#ifndef CW_COLLIDE_CPU_HULL_FIT_H
#define CW_COLLIDE_CPU_HULL_FIT_H

#include <clearway/shape.h>

enum {
    CW_HULL_POINTS = 128 /* at most */
};

/* In its tree's frame. */
typedef struct cw_hull {
    float x[CW_HULL_POINTS], y[CW_HULL_POINTS], z[CW_HULL_POINTS];
    uint32_t count; /* the places after the last, up to a whole row of lanes, repeat a point */
    float radius;
} cw_hull;

/* Gives NULL for all but a mesh of several triangles. The first call fits the hull, and the shape
 * keeps it. It needs the processor's lanes. */
cw_status cw_shape_hull(cw_shape *shape, const cw_hull **out, cw_error *error);

#endif
