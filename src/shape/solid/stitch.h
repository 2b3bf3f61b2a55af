/* Stitches: thin triangles that fill cracks. They join vertices that the mesh has and move none, so
 * a shell with stitches still has all of its own triangles just where they were given. */
#ifndef CW_SHAPE_SOLID_STITCH_H
#define CW_SHAPE_SOLID_STITCH_H

#include "shape/solid/rim.h"

typedef struct cw_stitch {
    uint32_t corners[3]; /* wound like the triangle that it continues */
    double width;        /* of its crack: how far its corners are from the edge that it continues */
} cw_stitch;

/* Start it zeroed, and free `at`. */
typedef struct cw_stitches {
    cw_stitch *at;
    size_t count, capacity;
} cw_stitches;

bool cw_stitches_push(cw_stitches *stitches, cw_stitch stitch);

/* Adds stitches no wider than `width` along a rim, which is used up. Each edge is first stitched to
 * the edge between its ends, were vertices within `width` welded. Those that are still open are
 * then stitched to the vertices beside them, which closes T-junctions.
 * Fails with CW_ERROR_MEMORY or CW_ERROR_LIMIT. */
cw_status cw_stitch_rim(cw_rim *rim, double width, cw_stitches *out);

#endif
