#include "perception/depth/arguments.h"

#include "base/sized.h"
#include "math/validate.h"

#include <math.h>

/* Kernels work in floats, where these stay normal when inverted or squared. */
#define LEAST_FACTOR 1e-15
#define MOST_FACTOR 1e15

static cw_status check_factor(double value, const char *what, cw_error *error)
{
    return cw_validate_range(value, LEAST_FACTOR, MOST_FACTOR, what, error);
}

static cw_status check_grid(uint32_t width, uint32_t height, cw_memory memory, cw_error *error)
{
    if (width == 0 || height == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the image is empty: %u x %u", width, height);
    if (width > CW_MAX_IMAGE_SIDE || height > CW_MAX_IMAGE_SIDE)
        return CW_FAIL(error, CW_ERROR_LIMIT, "the image is %u x %u, and the limit is %d a side",
                       width, height, CW_MAX_IMAGE_SIDE);
    if ((unsigned)memory > CW_MEMORY_DEVICE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no kind of memory %d", (int)memory);
    return CW_OK;
}

cw_status cw_validate_rows(const void *rows, size_t *pitch, size_t row_bytes, size_t unit,
                           const char *what, cw_error *error)
{
    if (!rows)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s is NULL", what);
    if (*pitch == 0)
        *pitch = row_bytes;
    if (*pitch < row_bytes || *pitch > PTRDIFF_MAX / CW_MAX_IMAGE_SIDE)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s has a pitch of %zu bytes, and rows of %zu",
                       what, *pitch, row_bytes);
    if ((uintptr_t)rows % unit != 0 || *pitch % unit != 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s has rows that are not aligned to %zu bytes",
                       what, unit);
    return CW_OK;
}

cw_status cw_depth_image_read(const cw_depth_image *theirs, cw_depth_image *ours, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_depth_image, theirs, error);
    *ours = *theirs;
    CW_TRY(check_grid(ours->width, ours->height, ours->memory, error));
    if ((unsigned)ours->format > CW_DEPTH_FLOAT)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "there is no depth format %d", (int)ours->format);
    const bool floats = ours->format == CW_DEPTH_FLOAT;
    if (floats && ours->scale == 0)
        ours->scale = 1;
    CW_TRY(check_factor(ours->scale, "the depth scale (pixel values per metre)", error));
    const size_t unit = floats ? sizeof(float) : sizeof(uint16_t);
    return cw_validate_rows(ours->pixels, &ours->pitch, ours->width * unit, unit, "the image",
                            error);
}

cw_status cw_organized_cloud_read(const cw_organized_cloud *theirs, cw_organized_cloud *ours,
                                  cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_organized_cloud, theirs, error);
    *ours = *theirs;
    CW_TRY(check_grid(ours->width, ours->height, ours->memory, error));
    if (ours->stride < sizeof(float[3]) || ours->stride > UINT32_MAX ||
        ours->stride % sizeof(float))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the cloud's stride is %zu bytes, and must be three or more whole floats",
                       ours->stride);
    return cw_validate_rows(ours->points, &ours->pitch, ours->width * ours->stride, sizeof(float),
                            "the cloud", error);
}

cw_status cw_depth_options_read(const cw_depth_options *theirs, cw_memory memory,
                                cw_depth_options *ours, cw_error *error)
{
    *ours = (cw_depth_options)CW_DEPTH_OPTIONS_INIT;
    if (theirs) {
        CW_REQUIRE_STRUCT(cw_depth_options, theirs, error);
        *ours = *theirs;
    }
    CW_TRY(check_factor(ours->sigma_pixels, "sigma_pixels", error));
    CW_TRY(check_factor(ours->sigma_depth, "sigma_depth", error));
    CW_TRY(check_factor(ours->jump, "jump", error));
    CW_TRY(check_factor(ours->edge, "edge", error));
    if ((uintptr_t)ours->scratch % sizeof(float) != 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the scratch memory is not aligned for floats");
    if (ours->backend == CW_BACKEND_AUTO)
        ours->backend = memory == CW_MEMORY_DEVICE ? CW_BACKEND_CUDA : CW_BACKEND_CPU;
    if (memory == CW_MEMORY_DEVICE && ours->backend != CW_BACKEND_CUDA)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "device memory needs the CUDA back end");
    return cw_backend_probe(ours->backend, error);
}

cw_status cw_validate_intrinsics(const cw_intrinsics *camera, cw_error *error)
{
    if (!camera)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the intrinsics are NULL");
    CW_TRY(check_factor(camera->fx, "the focal length fx", error));
    CW_TRY(check_factor(camera->fy, "the focal length fy", error));
    if (!(fabs(camera->cx) <= MOST_FACTOR && fabs(camera->cy) <= MOST_FACTOR))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the principal point (%g, %g) is out of range",
                       camera->cx, camera->cy);
    return CW_OK;
}
