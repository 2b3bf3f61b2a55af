/* Depth images of simple solids, by casting a ray through the centre of each pixel. */
#ifndef TESTS_SUPPORT_RENDER_H
#define TESTS_SUPPORT_RENDER_H

#include <clearway/depth.h>

typedef enum solid_kind {
    SOLID_PLANE,  /* through `a`, with normal `b`; solid behind */
    SOLID_BOX,    /* from corner `a` up to corner `b`; from inside, it is a room */
    SOLID_SPHERE, /* within `radius` of `a` */
    SOLID_ROD     /* within `radius` of the segment from `a` to `b` */
} solid_kind;

typedef struct test_solid {
    solid_kind kind;
    double a[3], b[3], radius;
} test_solid;

typedef struct test_camera {
    uint32_t width, height;
    cw_intrinsics intrinsics;
    double noise, noise_squared; /* a depth z is off by up to noise + noise_squared * z * z */
    double holes;                /* the share of pixels that lose their reading */
    uint64_t seed;               /* moves on with each image */
} test_camera;

/* A camera without noise, with a Kinect's field of view. */
test_camera camera_of_size(uint32_t width, uint32_t height);

/* The pose, camera to world, of an upright camera (world z is up) that does not look along z. */
void look_at(const double eye[3], const double target[3], double pose[7]);

/* Writes width * height depths in metres, 0 where nothing is hit, and describes them. */
cw_depth_image render_depth(test_camera *camera, const double pose[7], const test_solid *solids,
                            size_t count, float *depths);

#endif
