/* The normal equations of ICP between two frames, for their poses and the camera's distortion. */
#ifndef CW_PERCEPTION_REFINE_LINK_H
#define CW_PERCEPTION_REFINE_LINK_H

#include "perception/refine/view.h"
#include "perception/track/icp.h"

enum {
    CW_LINK_UNKNOWNS = 6 + CW_DISTORTIONS /* a twist in the target's frame, then the distortions */
};

typedef struct cw_link_end {
    const cw_small_frame *frame;
    cw_depth_level view;
} cw_link_end;

/* The matrix is the inverse of a covariance, in which the whole source counts as one measurement:
 * see cw_icp_covariance_of. Its last column is the right-hand side. */
typedef struct cw_link_sums {
    double at[CW_LINK_UNKNOWNS][CW_LINK_UNKNOWNS + 1];
    double valid;     /* the share of the source's pixels */
    double agreement; /* as in cw_icp_fit */
} cw_link_sums;

/* `between` is the source's pose in the target's frame. The limits are those of ICP's `level`.
 * The source's pixels within `least_depth` are left out. */
void cw_link_sum(const cw_icp *icp, const cw_link_end *source, const cw_link_end *target,
                 const double between[7], uint32_t level, float least_depth, cw_link_sums *sums);

#endif
