/* Adding a frame to a map. The back ends only report what the frame shows; the cells stay on the
 * host, where snapshots are made. */
#define CW_DOUBLE
#include "base/backend.h"
#include "base/sized.h"
#include "math/validate.h"
#include "math/vector.h"
#include "perception/depth/arguments.h"
#include "perception/map/age.h"
#include "perception/map/carve_cpu.h"
#include "perception/map/trust.h"

#include <stdlib.h>
#include <string.h>

enum {
    BAND_GRAIN = 4,
    BRICK_GRAIN = 64
};

/* Of the window's extent: see carve.h. */
static const double ROUNDING = 256 * CW_FLOAT_ROUNDOFF;

/* Focal lengths and scales within this factor of 1 neither overflow nor underflow in floats. */
static const double MAX_FACTOR = 1e9;

static cw_status describe_image(cw_view *view, const cw_map_frame *frame,
                                const cw_depth_image *image, cw_error *error)
{
    const cw_intrinsics *camera = &frame->intrinsics;
    if (fmax(fmax(camera->fx, camera->fy), image->scale) > MAX_FACTOR ||
        fmin(fmin(camera->fx, camera->fy), image->scale) < 1 / MAX_FACTOR)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "fx, fy and the depth scale must be from %g to %g",
                       1 / MAX_FACTOR, MAX_FACTOR);
    if (frame->mask && frame->mask_pitch != 0 && frame->mask_pitch < image->width)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the mask's pitch, %zu, is less than a row",
                       frame->mask_pitch);
    *view = (cw_view){.pixels = image->pixels,
                      .mask = frame->mask,
                      .pitch = image->pitch,
                      .mask_pitch = frame->mask_pitch ? frame->mask_pitch : image->width,
                      .floats = image->format == CW_DEPTH_FLOAT,
                      .unit = (float)(1 / image->scale),
                      .width = (int)image->width,
                      .height = (int)image->height,
                      .tiles_wide = ((int)image->width + CW_CARVE_TILE - 1) / CW_CARVE_TILE,
                      .tiles_high = ((int)image->height + CW_CARVE_TILE - 1) / CW_CARVE_TILE,
                      .fx = (float)camera->fx,
                      .fy = (float)camera->fy,
                      .cx = (float)camera->cx,
                      .cy = (float)camera->cy};
    return CW_OK;
}

/* Writes a box that holds all that cells_of_reading can give, and returns a bound on any length
 * within it. A reading's cells are bounded by a function convex in its pixel and its depth, but for
 * the depth error, which is taken at its largest. */
static double enclose_view(const cw_view *view, const cw_map_def *def, const transform *camera,
                           double lower[3], double upper[3])
{
    vec_store(lower, camera->origin);
    vec_store(upper, camera->origin);
    double length = 0;
    for (int i = 0; i < 4; i++) {
        const vec ray = vec_of(((i & 1 ? view->width : 0) - (double)view->cx) / view->fx,
                               ((i & 2 ? view->height : 0) - (double)view->cy) / view->fy, 1);
        double corner[3];
        vec_store(corner, place_point(camera, vec_scale(ray, def->range)));
        length = fmax(length, vec_length(ray) + view->ray_spread);
        for (int k = 0; k < 3; k++) {
            lower[k] = fmin(lower[k], corner[k]);
            upper[k] = fmax(upper[k], corner[k]);
        }
    }
    const double along = reading_error(view, view->range);
    const double stray = along * length + def->position_error +
                         (def->range + along) * (view->ray_spread + def->rotation_error * length);
    const double extent = 2 * (def->range * length + stray + CW_BRICK * def->cell_size);
    const double pad = stray + 2 * ROUNDING * extent;
    for (int k = 0; k < 3; k++) {
        lower[k] -= pad;
        upper[k] += pad;
    }
    return extent;
}

/* The ray nearest to a point of an obstacle may miss it, but a ball as wide as a pixel's diagonal
 * stops the ray nearest to its centre, at no greater depth. Such a ball fits with its centre within
 * sqrt(3) radii of a square corner. That distance is `share` of the centre's depth, which in turn
 * exceeds the corner's by no more than the distance. */
static float tip_spread_of(const cw_view *view)
{
    const double share = sqrt(3) / 2 * hypot(1.0 / view->fx, 1.0 / view->fy);
    return (float)(share / fmax(1 - share, 1 / MAX_FACTOR));
}

static cw_status place_view(cw_view *view, const cw_map *map, const double at[7], cw_pose_error own,
                            cw_error *error)
{
    const cw_map_def *def = &map->def;
    view->cell_size = (float)def->cell_size;
    view->range = (float)def->range;
    view->depth_error = (float)def->depth_error;
    view->depth_growth = (float)def->depth_growth;
    view->rotation_error = (float)def->rotation_error;
    view->own_position = (float)own.position;
    view->own_rotation = (float)own.rotation;
    view->own_depth = (float)own.depth;
    view->pixel_reach = (float)(def->pixel_error + 0.5);
    view->ray_spread = view->pixel_reach * hypotf(1 / view->fx, 1 / view->fy);
    view->tip_spread = tip_spread_of(view);

    const transform camera = transform_of(quat_from_doubles(at + 3), vec_from_doubles(at));
    double lower[3];
    double upper[3];
    const double extent = enclose_view(view, def, &camera, lower, upper);
    CW_TRY(cw_map_window(map, lower, upper, "the camera's view", view->first, view->bricks, error));
    view->slack = (float)(def->position_error + ROUNDING * extent);
    vec_narrow(view->axis[0], camera.x);
    vec_narrow(view->axis[1], camera.y);
    vec_narrow(view->axis[2], camera.z);
    for (int k = 0; k < 3; k++)
        view->eye[k] = (float)(at[k] / def->cell_size - view->first[k] * CW_BRICK);
    return CW_OK;
}

static cw_status carve_on_cpu(cw_map *map, cw_view *view, const cw_depth_options *options,
                              cw_brick_update **updates, size_t *count, cw_error *error)
{
    const size_t bytes = cw_view_bytes(view);
    if (bytes > map->scratch_bytes) {
        void *scratch = malloc(bytes);
        if (!scratch)
            return CW_OUT_OF_MEMORY(error, "fusing a frame");
        free(map->scratch);
        map->scratch = scratch;
        map->scratch_bytes = bytes;
    }
    cw_view_lay_out(view, map->scratch);
    const size_t bricks = cw_view_brick_count(view);
    memset(view->updates, 0, bricks * sizeof *view->updates);

    cw_range_fn *read_bands = cw_carve_bands_scalar;
    cw_range_fn *look_through = cw_carve_bricks_scalar;
#ifdef CW_WITH_SIMD
    if (options->backend == CW_BACKEND_CPU && cw_has_simd()) {
        read_bands = cw_carve_bands_simd;
        look_through = cw_carve_bricks_simd;
    }
#endif
    cw_parallel_for(view->tiles_high, BAND_GRAIN, options->threads, read_bands, view);
    cw_parallel_for(bricks, BRICK_GRAIN, options->threads, look_through, view);
    for (size_t i = 0; i < bricks; i++) {
        int32_t *at = view->updates[i].at;
        brick_of_index(view->bricks, (int)i, at);
        for (int k = 0; k < 3; k++)
            at[k] += view->first[k];
    }
    *updates = view->updates;
    *count = bricks;
    return CW_OK;
}

/* With too small a depth scale, every reading is past the range, and the whole view looks empty. */
static cw_status require_reading_in_range(const cw_view *view, const cw_brick_update *updates,
                                          size_t count, cw_error *error)
{
    uint64_t through = 0;
    for (size_t i = 0; i < count; i++)
        for (int z = 0; z < CW_BRICK; z++) {
            if (updates[i].evidence.hit[z])
                return CW_OK;
            through |= updates[i].evidence.through[z];
        }
    if (!through)
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "no reading is within the range of %g m at a depth scale of %g: check the scale "
                   "(pixel values per metre), or raise the range",
                   view->range, 1 / view->unit);
}

static cw_status fuse(cw_map *map, cw_view *view, cw_memory memory, const cw_depth_options *options,
                      double time, cw_frame_trust *trust, cw_error *error)
{
    cw_brick_update *updates = NULL;
    size_t count = 0;
    size_t device_bytes = 0;
    if (options->backend != CW_BACKEND_CUDA)
        CW_TRY(carve_on_cpu(map, view, options, &updates, &count, error));
#ifdef CW_WITH_CUDA
    else
        CW_TRY(cw_gpu_carve(&map->gpu, view, memory, options->stream, &updates, &count, error));
    device_bytes = cw_gpu_carver_bytes(map->gpu);
#endif
    (void)memory;
    CW_TRY(require_reading_in_range(view, updates, count, error));
    cw_lock(&map->lock);
    map->working_bytes = map->scratch_bytes + device_bytes;
    cw_age_drop_outdated(map, updates, count, time);
    const cw_status status =
        cw_trust_merge(trust, view, &map->store, updates, count, map->def.clear_after, error);
    if (status == CW_OK)
        cw_age_stamp_frame(map, updates, count, time);
    cw_unlock(&map->lock);
    return status;
}

cw_status cw_map_fuse(cw_map *map, const cw_map_frame *frame, cw_error *error)
{
    if (!map)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the map is NULL");
    CW_REQUIRE_STRUCT(cw_map_frame, frame, error);
    cw_map_frame ours = *frame;
    if (ours.trust)
        *ours.trust = CW_TRUST_NONE;
    cw_depth_image image;
    CW_TRY(cw_depth_image_read(ours.image, &image, error));
    CW_TRY(cw_validate_intrinsics(&ours.intrinsics, error));
    if (!ours.off_centre)
        CW_TRY(cw_intrinsics_check(&ours.intrinsics, image.width, image.height, error));
    CW_TRY(cw_validate_pose(ours.pose, "the camera's pose", error));
    CW_TRY(cw_age_require_time(map, ours.time, "a frame", error));
    cw_depth_options asked = CW_DEPTH_OPTIONS_INIT;
    asked.backend = ours.backend;
    asked.threads = ours.threads;
    asked.stream = ours.stream;
    cw_depth_options options;
    CW_TRY(cw_depth_options_read(&asked, image.memory, &options, error));

    cw_frame_trust trust;
    CW_TRY(cw_trust_of_pose(&ours, &map->def, &trust, error));
    cw_view view;
    CW_TRY(describe_image(&view, &ours, &image, error));
    CW_TRY(place_view(&view, map, ours.pose, trust.error, error));
    cw_lock(&map->fusing);
    const cw_status status = fuse(map, &view, image.memory, &options, ours.time, &trust, error);
    cw_unlock(&map->fusing);
    if (ours.trust && status == CW_OK)
        *ours.trust = trust.verdict;
    return status;
}
