/* ICP on the processor. */
#ifndef CW_PERCEPTION_TRACK_CPU_H
#define CW_PERCEPTION_TRACK_CPU_H

#include "perception/track/icp_job.h"

/* The outcome is the same, bit for bit, with any number of threads. */
void cw_icp_run_on_cpu(const cw_icp_job *job, cw_backend backend, uint32_t threads,
                       cw_icp_outcome *outcome);

#endif
