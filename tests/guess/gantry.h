/* An arm that is easy to reason about: it slides a tool from -1 to 1 along x and along y, so a
 * state is the tool's place. Its links are "x" and "tool". */
#ifndef TESTS_GUESS_GANTRY_H
#define TESTS_GUESS_GANTRY_H

#include "support/queries.h"

CW_BEGIN_DECLS

#define XY(x, y) ((const double[2]){x, y})

typedef struct gantry {
    test_mesh tool, obstacle;
    cw_link_def links[2];
    cw_allowed_pair allowed[1];
    cw_part part;
    cw_arm_def def;
} gantry;

/* The one gantry, anew: with no triangles and no allowed pairs. */
gantry *gantry_begin(void);

/* The same, with a cube of side 0.2 for a tool, and one of side 0.4 at the origin in its way. */
gantry *gantry_and_block(void);

/* The same, with a cup that opens towards +x, and a peg at the origin that fits well inside. */
gantry *gantry_with_cup(void);

/* Takes over the world. If that is NULL, the world has one object, "obstacle". */
cw_checker *gantry_checker(gantry *g, cw_world *world, double margin);

/* The oracle's lower bound on a path's clearance from the obstacle, up to 1. */
double gantry_clearance(gantry *g, const double *states, size_t count);

void assert_same_bytes(const void *a, const void *b, size_t size);

void mesh_add_box(test_mesh *mesh, const double centre[3], const double half[3]);

CW_END_DECLS

#endif
