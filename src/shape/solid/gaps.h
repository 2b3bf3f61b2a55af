/* The patches of an open mesh, and how far each is from being closed. */
#ifndef CW_SHAPE_SOLID_GAPS_H
#define CW_SHAPE_SOLID_GAPS_H

#include "shape/solid/rim.h"

/* Triangles that hang together across edges used twice, unless a crack runs along the edge. */
typedef struct cw_patch_gap {
    double size; /* the longest side of its box; 0 if it has no free edge */
    double gap;  /* the farthest that the middle of a free edge is from all the rest of the rim */
} cw_patch_gap;

/* A free edge has only one triangle. No stitches narrower than about its gap close a patch. */
typedef struct cw_gaps {
    uint32_t count;
    cw_patch_gap *patches;
    uint32_t *patch_of;  /* by triangle; CW_NO_INDEX if two of its vertices are equal */
    cw_groups triangles; /* of each patch */
    cw_groups borders;   /* of each patch: the corners whose edges it ends at */
    bool *shared;        /* by corner of a border: whether its edge is not free */
} cw_gaps;

/* Fails with CW_ERROR_MEMORY or CW_ERROR_LIMIT. */
cw_status cw_gaps_measure(cw_scratch *scratch, const cw_welded *mesh, const cw_box_frame *frame,
                          cw_gaps *out);

/* Adds the borders of a patch to a rim. */
bool cw_gaps_add_borders(const cw_gaps *gaps, uint32_t patch, cw_rim *rim);

#endif
