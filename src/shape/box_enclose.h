/* Making a box from what it must hold, as measured along its axes in float. */
#ifndef CW_SHAPE_BOX_ENCLOSE_H
#define CW_SHAPE_BOX_ENCLOSE_H

#include "shape/tree.h"

#include <cglm/cglm.h>

/* With M bounding the length of any point in a box, and u float's roundoff: a point was rounded (u)
 * and projected (4u); the centre is rounded (u); axes orthonormal to 4u shift the centre's own
 * projection (4u) and make the hull of the corners differ from the space between the faces (4u of
 * the half sizes); the half size is rounded (u). Adding a radius makes that 16u M. */
#define CW_TREE_PADDING (17 * CW_FLOAT_ROUNDOFF)
/* Covers a radius's rounding, and the length of an axis. */
#define CW_RADIUS_UPPER (1 + 8 * (float)CW_FLOAT_ROUNDOFF)
#define CW_LEAST_TREE_PADDING 1e-30 /* covers underflow */

/* Writes the box, and returns a bound on the length of any point in it. */
static inline double cw_box_enclose(cw_box *box, mat3 frame, const vec4 low, const vec4 high)
{
    double centre[3] = {0, 0, 0};
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        const double farthest = glm_max(fabsf(low[i]), fabsf(high[i]));
        squared += farthest * farthest;
        for (int k = 0; k < 3; k++)
            centre[k] += ((double)low[i] + high[i]) / 2 * frame[i][k];
    }
    const double padding = CW_TREE_PADDING * sqrt(squared) + CW_LEAST_TREE_PADDING;
    for (int i = 0; i < 3; i++) {
        box->centre[i] = (float)centre[i];
        glm_vec3_copy(frame[i], box->side[i].axis);
        box->side[i].half = (float)(((double)high[i] - low[i]) / 2 + padding);
    }
    return sqrt(squared) + 4 * padding;
}

#endif
