/* From an alignment's sums to the figures that say how far to trust it. */
#ifndef CW_PERCEPTION_TRACK_FIT_H
#define CW_PERCEPTION_TRACK_FIT_H

#include "perception/track/icp_job.h"

cw_icp_fit cw_icp_fit_of(const cw_icp_outcome *outcome);

#endif
