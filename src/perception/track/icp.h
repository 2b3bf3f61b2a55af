/* What the tracker needs of ICP, to align frames that it has checked itself. */
#ifndef CW_PERCEPTION_TRACK_ICP_H
#define CW_PERCEPTION_TRACK_ICP_H

#include "perception/depth/pixel_job.h"
#include "perception/track/gpu.h"

struct cw_icp {
    cw_icp_def def;
    cw_gpu_icp *gpu; /* NULL until it is needed */
    bool started, on_device;
    cw_icp_outcome outcome;
};

/* A job without stages, from a valid pose. */
cw_icp_job cw_icp_job_of(const cw_icp *icp, const double guess[7]);

/* A stage without images, their size or iterations. `camera` is that of its images. */
cw_icp_stage cw_icp_stage_of(const cw_icp *icp, cw_intrinsics camera, uint32_t level);

/* The same with two levels of one camera, and their size. */
cw_icp_stage cw_icp_stage_between(const cw_icp *icp, const cw_depth_level *current,
                                  const cw_depth_level *previous, uint32_t level);

/* As cw_icp_start. */
cw_status cw_icp_start_job(cw_icp *icp, const cw_icp_job *job, cw_memory memory, void *stream,
                           cw_error *error);

#endif
