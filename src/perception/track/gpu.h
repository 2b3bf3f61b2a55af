/* ICP on the device. */
#ifndef CW_PERCEPTION_TRACK_GPU_H
#define CW_PERCEPTION_TRACK_GPU_H

#include "perception/track/icp_job.h"

CW_BEGIN_DECLS

/* The buffers that alignments reuse, on the current device. */
typedef struct cw_gpu_icp cw_gpu_icp;

cw_status cw_gpu_icp_create(cw_gpu_icp **out, cw_error *error);
void cw_gpu_icp_destroy(cw_gpu_icp *icp);

/* Queues a whole alignment as one launch, after any earlier one on these buffers. */
cw_status cw_gpu_icp_start(cw_gpu_icp *icp, const cw_icp_job *job, void *stream, cw_error *error);

/* Waits for the latest alignment, and for nothing queued after it. */
cw_status cw_gpu_icp_finish(cw_gpu_icp *icp, cw_icp_outcome *outcome, cw_error *error);

/* Device memory for a tracker's frames, filled with a byte. Free it even after a failure. */
cw_status cw_gpu_frames_allocate(char **memory, size_t bytes, int fill, cw_error *error);
void cw_gpu_frames_free(char *memory);

/* Checks that an image in device memory is there. Queues the copying of one in host memory to
 * `room`, and describes the copy instead. `room` must be on the current device. */
cw_status cw_gpu_frames_reach(cw_depth_image *image, void *room, void *stream, cw_error *error);

CW_END_DECLS

#endif
