/* A tracker's frames, on the host or the device. */
#ifndef CW_PERCEPTION_TRACK_PYRAMIDS_H
#define CW_PERCEPTION_TRACK_PYRAMIDS_H

#include "perception/depth/frame.h"

enum {
    CW_PYRAMIDS = 33
};

typedef struct cw_pyramids {
    cw_depth_frame frames[CW_PYRAMIDS]; /* they share the levels before their first */
    size_t shared_bytes, own_bytes;
    int cleared; /* so many frames hold CW_PLANE_FILL; host memory is not touched before its use */
    cw_depth_options filter;
    cw_memory memory;
    char *block;
    void *upload; /* in the block, on the device: room for an image from the host */
} cw_pyramids;

/* They lie on the device if the filter's back end is CUDA. `pyramids` starts as zeros, and is to be
 * freed even after a failure. */
cw_status cw_pyramids_init(cw_pyramids *pyramids, uint32_t width, uint32_t height,
                           const cw_intrinsics *camera, const cw_depth_options *filter,
                           cw_error *error);
void cw_pyramids_free(cw_pyramids *pyramids);

/* Fills one frame, at most one past all that were filled before, from a caller's image. On the
 * device, the work is only queued. */
cw_status cw_pyramids_fill(cw_pyramids *pyramids, int which, const cw_depth_image *image,
                           void *stream, cw_error *error);

#endif
