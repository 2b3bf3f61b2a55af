/* Depth images: filtering, pyramids, points and normals.
 *
 * Lengths are in metres. The camera is at the origin, with x right, y down and z forward, and the
 * centre of the first pixel is (0, 0). Any thread may call these functions. */
#ifndef CLEARWAY_DEPTH_H
#define CLEARWAY_DEPTH_H

#include <clearway/base.h>

CW_BEGIN_DECLS

#define CW_MAX_IMAGE_SIDE 32768 /* pixels */

/* A pinhole camera, in pixels: (x, y, z) shows at (fx x / z + cx, fy y / z + cy). */
typedef struct cw_intrinsics {
    double fx, fy, cx, cy;
} cw_intrinsics;

/* The camera of a level of the pyramid that cw_depth_halve makes; level 0 is the image itself. */
CW_API cw_intrinsics cw_intrinsics_at_level(const cw_intrinsics *intrinsics, uint32_t level);

/* Where a point shows. False, with `pixel` left alone, unless it is in front of the camera. */
CW_API bool cw_intrinsics_project(const cw_intrinsics *intrinsics, const double point[3],
                                  double pixel[2]);

/* The point that shows at `pixel` with that depth. */
CW_API void cw_intrinsics_reproject(const cw_intrinsics *intrinsics, const double pixel[2],
                                    double depth, double point[3]);

/* Fails with CW_ERROR_ARGUMENT if the intrinsics are not valid, or if their principal point shows
 * them to be for an image of another size. Maps and trackers make this check themselves. */
CW_API cw_status cw_intrinsics_check(const cw_intrinsics *intrinsics, uint32_t width,
                                     uint32_t height, cw_error *error);

typedef enum cw_depth_format {
    CW_DEPTH_UINT16 = 0,
    CW_DEPTH_FLOAT
} cw_depth_format;

/* Depths along the optical axis. Zero, negative, infinite and NaN pixels are "no reading", and so
 * is a 16-bit 65535, which some cameras give for a failure. */
typedef struct cw_depth_image {
    size_t struct_size;
    const void *pixels;
    uint32_t width, height;
    size_t pitch; /* bytes from one row to the next; 0: packed */
    cw_depth_format format;
    double scale; /* pixel values per metre, such as 1000. Needed for 16 bits; for floats, 0 is 1 */
    cw_memory memory;
} cw_depth_image;

#define CW_DEPTH_IMAGE_INIT                                                                        \
    CW_SIZED(cw_depth_image, NULL, 0, 0, 0, CW_DEPTH_UINT16, 0.0, CW_MEMORY_HOST)

/* A point for each pixel, in the camera's frame. One that is not finite, or whose z is not
 * positive, is "no reading". */
typedef struct cw_organized_cloud {
    size_t struct_size;
    const float *points; /* each begins x y z */
    uint32_t width, height;
    size_t stride; /* bytes from one point to the next */
    size_t pitch;  /* bytes from one row to the next; 0: packed */
    cw_memory memory;
} cw_organized_cloud;

#define CW_ORGANIZED_CLOUD_INIT CW_SIZED(cw_organized_cloud, NULL, 0, 0, 16, 0, CW_MEMORY_HOST)

typedef struct cw_depth_options {
    size_t struct_size;
    cw_backend backend;  /* auto: CUDA for device memory, otherwise the CPU */
    uint32_t threads;    /* on the CPU; 0 picks one per core */
    void *stream;        /* a cudaStream_t; NULL is the default stream */
    double sigma_pixels; /* the filter's spread in the image */
    double sigma_depth;  /* and in depth; depths over 3 sigma apart are never mixed */
    double jump;         /* a neighbour whose depth differs by this share is on another surface */
    double edge;         /* a pixel is an edge if depth changes across it by more than this share */
    /* NULL, or cw_depth_scratch_bytes of the input's kind of memory, aligned for floats, which
     * saves the call an allocation. Calls that may run at the same time need one each. */
    void *scratch;
} cw_depth_options;

#define CW_DEPTH_OPTIONS_INIT                                                                      \
    CW_SIZED(cw_depth_options, CW_BACKEND_AUTO, 0, NULL, 4.5, 0.04, 0.03, 0.04, NULL)

/* The fourth float of a normal. */
#define CW_NORMAL_SMOOTH 0.0F
#define CW_NORMAL_EDGE 1.0F /* steep, or beside a jump, a hole or the image's border */
#define CW_NORMAL_NO_READING 2.0F

/* The scratch memory that any call below needs for an input of this size. */
CW_API size_t cw_depth_scratch_bytes(uint32_t width, uint32_t height);

/* Each of the rest writes rows of floats to `out`, `pitch` bytes apart (0: packed), in the same
 * kind of memory as its input. Bytes between rows are left alone, and `out` may be the input's own
 * memory. Device memory must last until the stream has run. `options` may be NULL for defaults.
 * Each fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT, CW_ERROR_MEMORY, CW_ERROR_NO_DEVICE or
 * CW_ERROR_DEVICE. */

/* A 7 x 7 bilateral filter. Writes a depth for each pixel, and 0 where it has no reading. */
CW_API cw_status cw_depth_filter(const cw_depth_image *image, const cw_depth_options *options,
                                 float *out, size_t pitch, cw_error *error);

/* The next level of a pyramid: (width + 1) / 2 by (height + 1) / 2 depths. Pixel (u, v) is the mean
 * of the 5 x 5 depths about (2u, 2v) that are within 3 sigma_depth of that one's, and 0 if it has
 * no reading. So all four intrinsics are halved. */
CW_API cw_status cw_depth_halve(const cw_depth_image *image, const cw_depth_options *options,
                                float *out, size_t pitch, cw_error *error);

/* Writes x y z 1 for each pixel; x, y and z are NaN where it has no reading. */
CW_API cw_status cw_depth_points(const cw_depth_image *image, const cw_intrinsics *intrinsics,
                                 const cw_depth_options *options, float *out, size_t pitch,
                                 cw_error *error);

/* Writes four floats for each point: a unit normal that faces the camera, and a CW_NORMAL_ flag.
 * The normal is (0, 0, 0) where the neighbours on the same surface do not span a plane. */
CW_API cw_status cw_cloud_normals(const cw_organized_cloud *cloud, const cw_depth_options *options,
                                  float *out, size_t pitch, cw_error *error);

/* cw_cloud_normals of cw_depth_points. It does not filter. */
CW_API cw_status cw_depth_normals(const cw_depth_image *image, const cw_intrinsics *intrinsics,
                                  const cw_depth_options *options, float *out, size_t pitch,
                                  cw_error *error);

CW_END_DECLS

#endif
