/* Patches: triangles that hang together across edges used twice. A closed set holds all of a patch
 * or none of it, so shells are put together from patches. Patch p has sides 2 p and 2 p + 1. */
#ifndef CW_SHAPE_SOLID_PATCHES_H
#define CW_SHAPE_SOLID_PATCHES_H

#include "shape/solid/shells.h"
#include "shape/solid/surface.h"

typedef struct cw_patches {
    uint32_t count;
    cw_groups sides; /* of each patch's triangles, wound alike if they can be */
    cw_groups rims;  /* the edges that each uses an odd number of times */
} cw_patches;

/* Peels the open triangles and splits the rest into patches. Those with no rim become shells. */
bool cw_patches_create(cw_scratch *scratch, cw_surface *surface, cw_shells *shells,
                       cw_patches *out);

static inline bool cw_patch_has_rim(const cw_patches *patches, uint32_t patch)
{
    return patches->rims.starts[patch] < patches->rims.starts[patch + 1];
}

static inline uint32_t cw_patch_size(const cw_patches *patches, uint32_t patch)
{
    return patches->sides.starts[patch + 1] - patches->sides.starts[patch];
}

/* Begins an empty shell. */
bool cw_shells_begin(cw_shells *shells);

/* Adds one side of a patch to the last shell. */
bool cw_shells_extend(cw_shells *shells, const cw_patches *patches, uint32_t patch_side);

/* Adds the walls of each cell into which the patches with rims divide space. It leaves open only
 * patches among which any further closed sets must lie: as a rule, none that survive peeling. */
bool cw_shells_add_cells(cw_scratch *scratch, cw_surface *surface, const cw_patches *patches,
                         cw_shells *shells);

/* Adds a basis of the closed sets of the patches with rims. Fails as cw_shells_find does. */
cw_status cw_shells_add_cycles(cw_scratch *scratch, const cw_surface *surface,
                               const cw_patches *patches, cw_shells *shells);

#endif
