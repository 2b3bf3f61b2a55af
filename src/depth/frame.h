/* A depth frame as planes of floats, in memory that its owner reuses from frame to frame.
 *
 * NaN means "none". Every plane has a border of NaN: CW_PLANE_ROWS rows above and below, and
 * CW_PLANE_COLUMNS columns on both sides. So a kernel may read whole lanes past the end of a row,
 * and its neighbours, without a test. Rows start at multiples of 128 bytes into the memory. */
#ifndef CW_DEPTH_FRAME_H
#define CW_DEPTH_FRAME_H

#include <clearway/depth.h>

CW_BEGIN_DECLS

enum {
    CW_MAX_LEVELS = 5,
    CW_PLANE_ROWS = 3,
    CW_PLANE_COLUMNS = 32,
    CW_PLANE_FILL = 0xFF /* a float of these bytes is a NaN */
};

/* Pixel (u, v) of a plane is plane[v * pitch + u]. */
typedef struct cw_depth_level {
    int32_t width, height, pitch;
    float fx, fy, cx, cy;
    float *point[3];  /* x, y, z; z is the filtered depth */
    float *normal[3]; /* unit, facing the camera; all NaN where there is none */
    float *flag;      /* a CW_NORMAL_ value; its border is not kept NaN */
} cw_depth_level;

typedef struct cw_depth_frame {
    uint32_t level_count;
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
