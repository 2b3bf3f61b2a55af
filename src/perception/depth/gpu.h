/* The stages of a depth frame on the device. */
#ifndef CW_PERCEPTION_DEPTH_GPU_H
#define CW_PERCEPTION_DEPTH_GPU_H

#include "perception/depth/pixel_job.h"

CW_BEGIN_DECLS

struct cw_depth_call;

/* Launches a kernel for each stage, and does nothing else. */
cw_status cw_gpu_stages_queue(const cw_stage *stages, size_t count, void *stream, cw_error *error);

/* Queues a call in device memory; completes one in host memory. */
cw_status cw_gpu_depth_call(const struct cw_depth_call *call, cw_error *error);

CW_END_DECLS

#endif
