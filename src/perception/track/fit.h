/* What the sums of an alignment say of it. Doubles only. */
#ifndef CW_PERCEPTION_TRACK_FIT_H
#define CW_PERCEPTION_TRACK_FIT_H

#include "perception/track/covariance.h"
#include "perception/track/icp_job.h"

cw_icp_fit cw_icp_fit_of(const cw_icp_outcome *outcome);

/* The mean distance of the agreeing points from the previous camera. */
double cw_icp_depth_of(const cw_icp_outcome *outcome);

/* Of the pose, in the previous camera's frame. */
cw_matrix6 cw_icp_covariance_of(const cw_icp_outcome *outcome);

/* For a job that audits scale: the root mean square distance of the agreeing points' planes from
 * the point that is nearest to them all. It is 0 for a bare corner, which fixes no length. */
double cw_icp_relief_of(const cw_icp_outcome *outcome);

/* The inverse of the covariance, which exists even if some motion is not fixed. */
cw_matrix6 cw_icp_information_of(const cw_icp_outcome *outcome);

#endif
