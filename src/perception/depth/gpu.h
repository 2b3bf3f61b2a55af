/* The stages of a depth frame on the device. */
#ifndef CW_PERCEPTION_DEPTH_GPU_H
#define CW_PERCEPTION_DEPTH_GPU_H

#include "perception/depth/call.h"

CW_BEGIN_DECLS

/* Launches a kernel for each stage, and does nothing else. */
cw_status cw_gpu_stages_queue(const cw_stage *stages, size_t count, void *stream, cw_error *error);

/* Changes a copy of a call so that the device reaches its input, its output and its scratch memory,
 * whose first `fill_bytes` then hold CW_PLANE_FILL. */
cw_status cw_gpu_depth_begin(cw_depth_call *copy, size_t scratch_bytes, size_t fill_bytes,
                             cw_error *error);

/* Follows cw_gpu_depth_begin even after a failure, which `status` tells of and which it returns. A
 * call in device memory is then queued, and one in host memory is complete. */
cw_status cw_gpu_depth_end(const cw_depth_call *call, const cw_depth_call *copy, cw_status status,
                           cw_error *error);

CW_END_DECLS

#endif
