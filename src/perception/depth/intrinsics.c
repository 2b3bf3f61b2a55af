/* The pinhole camera. */
#include <clearway/depth.h>

#include "base/fail.h"
#include "perception/depth/arguments.h"

#include <math.h>

/* Shares of an image's side by which twice the principal point may differ from it. Calibrations of
 * uncropped cameras stay within the first; halving or doubling an image goes past the second. */
#define USUAL_SIZE_ERROR 0.16
#define MOST_SIZE_ERROR 0.4
#define ASPECT_SLACK 0.04

cw_intrinsics cw_intrinsics_at_level(const cw_intrinsics *intrinsics, uint32_t level)
{
    const double scale = exp2(-(double)level);
    return (cw_intrinsics){intrinsics->fx * scale, intrinsics->fy * scale, intrinsics->cx * scale,
                           intrinsics->cy * scale};
}

bool cw_intrinsics_project(const cw_intrinsics *intrinsics, const double point[3], double pixel[2])
{
    if (!(point[2] > 0))
        return false;
    pixel[0] = intrinsics->fx * point[0] / point[2] + intrinsics->cx;
    pixel[1] = intrinsics->fy * point[1] / point[2] + intrinsics->cy;
    return true;
}

void cw_intrinsics_reproject(const cw_intrinsics *intrinsics, const double pixel[2], double depth,
                             double point[3])
{
    point[0] = depth * (pixel[0] - intrinsics->cx) / intrinsics->fx;
    point[1] = depth * (pixel[1] - intrinsics->cy) / intrinsics->fy;
    point[2] = depth;
}

static bool has_aspect(double width, double height, double aspect)
{
    return fabs(width / height / aspect - 1) < ASPECT_SLACK;
}

/* A principal point is near the middle of its image, so it tells that image's size. One far off is
 * taken for another size's. One a little off is too, if it suggests this image resized or turned,
 * or another of a usual shape. */
static bool suggests_another_size(double wide, double high, uint32_t width, uint32_t height)
{
    const double across = wide / width - 1, down = high / height - 1;
    const double most = fmax(fabs(across), fabs(down)), least = fmin(fabs(across), fabs(down));
    if (most <= USUAL_SIZE_ERROR || most > MOST_SIZE_ERROR)
        return most > MOST_SIZE_ERROR;
    return (across * down > 0 && least > USUAL_SIZE_ERROR / 2) || has_aspect(wide, high, 4.0 / 3) ||
           has_aspect(wide, high, 16.0 / 9) || has_aspect(high, wide, (double)width / height);
}

cw_status cw_intrinsics_check(const cw_intrinsics *intrinsics, uint32_t width, uint32_t height,
                              cw_error *error)
{
    CW_TRY(cw_validate_intrinsics(intrinsics, error));
    const double wide = 2 * intrinsics->cx + 1, high = 2 * intrinsics->cy + 1;
    /* In a tiny image, a pixel either way is a large share. */
    if ((fabs(wide - width) <= 2 && fabs(high - height) <= 2) ||
        !suggests_another_size(wide, high, width, height))
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "the intrinsics are for images of about %.0f x %.0f, by their centre (%g, %g), "
                   "and these are %u x %u: give fx, fy, cx, cy for this size or, if the centre is "
                   "right, set off_centre (--off-centre)",
                   wide, high, intrinsics->cx, intrinsics->cy, width, height);
}
