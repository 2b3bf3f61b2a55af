/* A depth frame as planes of floats, in memory that its owner reuses from frame to frame. */
#ifndef CW_PERCEPTION_DEPTH_FRAME_H
#define CW_PERCEPTION_DEPTH_FRAME_H

#include "perception/depth/pixel_job.h"

CW_BEGIN_DECLS

enum {
    CW_MAX_LEVELS = 5
};

typedef struct cw_depth_frame {
    uint32_t level_count;
    uint32_t first_level;                 /* those before it get only their z */
    float *raw;                           /* unfiltered metres, laid out as level 0 */
    cw_depth_level levels[CW_MAX_LEVELS]; /* each half the size of the one before, rounded up */
} cw_depth_frame;

/* A multiple of 128. */
size_t cw_depth_frame_bytes(uint32_t width, uint32_t height, uint32_t level_count);

/* Lays a frame out in `memory`, on the host or the device, without touching it. The owner fills it
 * with CW_PLANE_FILL once, before its first use. */
cw_depth_frame cw_depth_frame_at(void *memory, uint32_t width, uint32_t height,
                                 uint32_t level_count, const cw_intrinsics *camera);

/* Fills every plane from an image of the frame's size: filter, pyramid, points and normals. `image`
 * and `options` have been through depth/arguments.h. With CUDA, the device must reach both image
 * and frame, and the work is only queued. It never allocates, copies or waits, so a graph can
 * capture it. */
cw_status cw_depth_frame_fill(const cw_depth_frame *frame, const cw_depth_image *image,
                              const cw_depth_options *options, cw_error *error);

CW_END_DECLS

#endif
