/* Choosing the axes of a box. Any choice is sound; a good one makes the box small. */
#ifndef CW_SHAPE_BOX_AXES_H
#define CW_SHAPE_BOX_AXES_H

#include <cglm/cglm.h>

#include <stddef.h>

/* Replaces `frame`, a first guess, by orthonormal axes in whose directions the box of the points
 * has little surface, the longest side first. `points` are shifted and scaled in place. */
void cw_frame_fit(mat3 frame, vec3 *points, size_t count);

#endif
