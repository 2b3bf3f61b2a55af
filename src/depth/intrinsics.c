/* The pinhole camera. */
#include <clearway/depth.h>

#include <math.h>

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
