/* From an alignment's sums to the figures that say how far to trust it. */
#ifndef CW_TRACK_FIT_H
#define CW_TRACK_FIT_H

#include "kernel/icp_job.h"

cw_icp_fit cw_icp_fit_of(const cw_icp_outcome *outcome);

#endif
