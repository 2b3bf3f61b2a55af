/* Mending a scene's tree of boxes when one object moves, along the path from its leaf to the root.
 * Each box on that path becomes the upright one round all the objects below it. */
#ifndef CW_MODEL_WORLD_REFIT_H
#define CW_MODEL_WORLD_REFIT_H

#include "model/world/layout.h"

enum {
    CW_BOX_CORNERS = 8
};

typedef struct cw_refit cw_refit;

/* The corners of an object's root box, in the scene's frame, each rounded once. */
void cw_object_corners(const cw_object *object, float (*corners)[3]);

/* For a scene whose tree is as it was built. Both return NULL if out of memory, and free() frees
 * what they make. */
cw_refit *cw_refit_create(const cw_layout *scene, size_t box_count);
cw_refit *cw_refit_copy(const cw_refit *refit);

/* Mends the scene's boxes, and raises its radius, for an object that has a new pose. */
void cw_refit_object(cw_refit *refit, cw_layout *scene, uint32_t object);

/* Whether the tree is so loose that building another would pay, or the scene's origin and radius
 * no longer suit its objects. It is sound all the same. */
bool cw_refit_is_worn(const cw_refit *refit, const cw_layout *scene);

#endif
