/* A small copy of a frame, and its points and normals as an ideal camera would have seen them. */
#ifndef CW_PERCEPTION_REFINE_VIEW_H
#define CW_PERCEPTION_REFINE_VIEW_H

#include "math/vector.h"
#include "perception/depth/frame.h"

/* How a camera departs from its intrinsics. All are 0 for an ideal one. */
enum {
    CW_DISTORTION_SHUTTER, /* the time from the first row to the last, in frame intervals */
    CW_DISTORTION_FOCAL,   /* the share by which x and y are too small */
    CW_DISTORTION_BOW,     /* a depth z at a slope r from the axis is too small by this z^2 r^2 */
    CW_DISTORTIONS
};

/* The small images, each of whose pixels stands for a square block of the frame's. */
typedef struct cw_small_camera {
    uint32_t block, width, height;
    cw_intrinsics intrinsics;
} cw_small_camera;

typedef struct cw_small_frame {
    float *depths;              /* NaN for no reading */
    float depth;                /* their mean */
    float spin[3], velocity[3]; /* in the camera's frame, per frame interval */
} cw_small_frame;

cw_small_camera cw_small_camera_of(uint32_t width, uint32_t height, cw_intrinsics intrinsics);

/* Fills `depths` and `depth` from a checked image in host memory. */
void cw_small_frame_fill(cw_small_frame *frame, const cw_small_camera *camera,
                         const cw_depth_image *image);

/* `memory` has cw_view_size bytes, and holds CW_PLANE_FILL or an earlier view. */
cw_depth_level cw_undistort(const cw_small_frame *frame, const cw_small_camera *camera,
                            const double distortion[CW_DISTORTIONS], cw_backend backend,
                            void *memory);

static inline size_t cw_view_size(const cw_small_camera *camera)
{
    return cw_depth_frame_bytes(camera->width, camera->height, 1);
}

/* How the frame's point p moves with each distortion. A slope of 1 spans `heights` of the image. */
CW_INLINE void cw_distortion_gradient(const cw_small_frame *frame, real heights, vec p,
                                      vec moves[CW_DISTORTIONS])
{
    const real shrink = 1 / p.z;
    const vec flow =
        vec_add(vec_cross(vec_from_floats(frame->spin), p), vec_from_floats(frame->velocity));
    moves[CW_DISTORTION_SHUTTER] = vec_scale(flow, p.y * shrink * heights);
    moves[CW_DISTORTION_FOCAL] = vec_of(p.x, p.y, 0);
    moves[CW_DISTORTION_BOW] = vec_scale(p, (p.x * p.x + p.y * p.y) * shrink);
}

#endif
