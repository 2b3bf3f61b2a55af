/* Triangle soups made of boxes, and questions about their solids. */
#ifndef TESTS_SHAPE_SOLID_SOUP_H
#define TESTS_SHAPE_SOLID_SOUP_H

#include "shape/solid/inside.h"
#include "shape/solid/solids.h"

/* Start it zeroed. No two triangles share a vertex index. */
typedef struct soup {
    double (*corners)[3][3];
    size_t count, capacity;
} soup;

typedef struct block {
    double lower[3], upper[3];
} block;

/* How a box is made. These may be combined. */
enum {
    OUTWARD = 0,
    INWARD = 1,
    DOUBLE_SIDED = 2,
    FLIPPED_FACE = 4,
    UNLIKE_DIAGONALS = 8, /* opposite faces are cut differently, so glued faces are not repeats */
    LIDLESS = 16
};

#define POINT(x, y, z) ((const double[3]){x, y, z})

block cube(double lower, double upper);

void add_triangle(soup *mesh, const double a[3], const double b[3], const double c[3]);

void add_box(soup *mesh, block box, int style);

#define LATTICE 4 /* points along each axis */

/* Up to 61 boxes on a lattice, which share and cross in every way, less some triangles. */
soup lattice_tangle(uint64_t *seed);

/* Welds and builds, as the library does. */
cw_status try_solids(const soup *mesh, bool surfaces, cw_solid_set **out, cw_error *error);

/* The solids of `mesh`, which is emptied. */
cw_solid_set *solids_of(soup *mesh);

#endif
