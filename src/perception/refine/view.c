#include "perception/refine/view.h"

#include "perception/depth/image.h"
#include "perception/depth/stage.h"

#include <float.h>

enum {
    LEAST_PIXELS = 4000 /* enough to average out noise, which distortion then outweighs */
};

/* Depth changes by at most so many widths of a pixel across it, on a surface at 79 degrees. More is
 * an edge. */
#define STEEPEST 5.0

cw_small_camera cw_small_camera_of(uint32_t width, uint32_t height, cw_intrinsics intrinsics)
{
    const double fitting = floor(sqrt((double)width * height / LEAST_PIXELS));
    const uint32_t block = (uint32_t)fmax(1, fmin(fitting, fmin(width, height)));
    const double middle = (block - 1) / 2.0;
    return (cw_small_camera){block,
                             width / block,
                             height / block,
                             {intrinsics.fx / block, intrinsics.fy / block,
                              (intrinsics.cx - middle) / block, (intrinsics.cy - middle) / block}};
}

/* In the image's units, and 0 for no reading. */
static float inverse_depth_at(const cw_depth_image *image, uint32_t u, uint32_t v)
{
    const float value = cw_depth_image_at(image, u, v);
    return value >= FLT_MIN ? 1 / value : 0;
}

/* Inverse depth is linear across a plane. So two pixels on opposite sides of the block's centre
 * give the depth there, and holes do not bias it. */
static float depth_of_block(const cw_small_camera *camera, const cw_depth_image *image,
                            uint32_t left, uint32_t top)
{
    const uint32_t side = camera->block, last = side - 1;
    float sum = 0, least = FLT_MAX, most = 0;
    uint32_t count = 0;
    for (uint32_t v = 0; 2 * v < side; v++)
        for (uint32_t u = 0; u < side; u++) {
            const float a = inverse_depth_at(image, left + u, top + v);
            const float b = inverse_depth_at(image, left + last - u, top + last - v);
            const float low = a < b ? a : b, high = a < b ? b : a;
            if (low == 0)
                continue;
            sum += a + b;
            count += 2;
            least = low < least ? low : least;
            most = high > most ? high : most;
        }
    const bool smooth = most - least <= least * STEEPEST / camera->intrinsics.fx;
    return 3 * count >= side * side && smooth ? (float)(count / image->scale / sum) : NAN;
}

void cw_small_frame_fill(cw_small_frame *frame, const cw_small_camera *camera,
                         const cw_depth_image *image)
{
    double sum = 0, count = 0;
    for (uint32_t v = 0; v < camera->height; v++)
        for (uint32_t u = 0; u < camera->width; u++) {
            const float z = depth_of_block(camera, image, u * camera->block, v * camera->block);
            frame->depths[v * camera->width + u] = z;
            sum += isfinite(z) ? z : 0;
            count += isfinite(z) ? 1 : 0;
        }
    frame->depth = count > 0 ? (float)(sum / count) : 1;
}

static vec point_at(const cw_depth_level *level, float u, float v, float z)
{
    return vec_of((u - level->cx) / level->fx * z, (v - level->cy) / level->fy * z, z);
}

/* The corrected point of the reading that the shutter has moved from pixel (u, v), or NaN. */
static vec corrected_point(const cw_small_frame *frame, const cw_depth_level *level,
                           const float *distortion, int32_t u, int32_t v)
{
    const float heights = level->fy / (float)level->height;
    const float shutter = distortion[CW_DISTORTION_SHUTTER];
    vec moves[CW_DISTORTIONS];
    vec p = point_at(level, (float)u, (float)v, frame->depth);
    cw_distortion_gradient(frame, heights, p, moves);
    p = vec_step(p, -shutter, moves[CW_DISTORTION_SHUTTER]);
    const float column = p.x / p.z * level->fx + level->cx + 0.5F;
    const float row = p.y / p.z * level->fy + level->cy + 0.5F;
    if (!(column >= 0 && column < (float)level->width && row >= 0 && row < (float)level->height))
        return vec_of(NAN, NAN, NAN);
    const int32_t x = (int32_t)column, y = (int32_t)row;
    p = point_at(level, (float)x, (float)y, frame->depths[y * level->width + x]);
    cw_distortion_gradient(frame, heights, p, moves);
    p = vec_step(p, shutter, moves[CW_DISTORTION_SHUTTER]);
    return vec_step(p, distortion[CW_DISTORTION_BOW], moves[CW_DISTORTION_BOW]);
}

cw_depth_level cw_undistort(const cw_small_frame *frame, const cw_small_camera *camera,
                            const double distortion[CW_DISTORTIONS], cw_backend backend,
                            void *memory)
{
    float narrow[CW_DISTORTIONS];
    for (int i = 0; i < CW_DISTORTIONS; i++)
        narrow[i] = (float)distortion[i];
    cw_intrinsics own = camera->intrinsics;
    own.fx /= 1 + distortion[CW_DISTORTION_FOCAL];
    own.fy /= 1 + distortion[CW_DISTORTION_FOCAL];
    const cw_depth_level level =
        cw_depth_frame_at(memory, camera->width, camera->height, 1, &own).levels[0];
    for (int32_t v = 0; v < level.height; v++)
        for (int32_t u = 0; u < level.width; u++) {
            const vec p = corrected_point(frame, &level, narrow, u, v);
            level.point[0][v * level.pitch + u] = p.x;
            level.point[1][v * level.pitch + u] = p.y;
            level.point[2][v * level.pitch + u] = p.z;
        }
    cw_depth_options options = CW_DEPTH_OPTIONS_INIT;
    options.backend = backend;
    options.threads = 1;
    options.jump = STEEPEST / camera->intrinsics.fx;
    const cw_stage normals = cw_stage_of(CW_STAGE_NORMALS, &level, NULL, &options);
    (void)cw_stages_run(&normals, 1, &options, NULL); /* only a device can fail */
    return level;
}
