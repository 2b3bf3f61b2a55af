/* Checking a caller's ICP task, and turning it into a job. */
#include "base/device.h"
#include "base/sized.h"
#include "math/validate.h"
#include "perception/depth/arguments.h"
#include "perception/track/icp.h"

/* An image's size and place. All of a level's share a size, and all of a task's a kind of memory.
 */
typedef struct extent {
    uint32_t width, height;
    cw_memory memory;
} extent;

/* Checks rows of `size` bytes a pixel, and fills in a `pitch` of 0. */
static cw_status check_rows(const void *rows, extent image, size_t size, size_t *pitch,
                            const char *what, cw_error *error)
{
    const size_t row = image.width * size;
    const size_t alignment = image.memory == CW_MEMORY_DEVICE || size < 4 ? size : 4;
    CW_TRY(cw_validate_rows(rows, pitch, row, alignment, what, error));
    if (*pitch > INT32_MAX / image.height)
        return CW_FAIL(error, CW_ERROR_LIMIT, "%s is too large for ICP", what);
#ifdef CW_WITH_CUDA
    if (image.memory == CW_MEMORY_DEVICE) {
        CW_TRY(cw_gpu_require_reachable(rows, what, error));
        CW_TRY(cw_gpu_require_reachable((const char *)rows + (image.height - 1) * *pitch + row - 1,
                                        what, error));
    }
#endif
    return CW_OK;
}

static cw_status check_memory(cw_backend backend, cw_memory memory, cw_error *error)
{
    const bool on_device = memory == CW_MEMORY_DEVICE;
    if (backend != CW_BACKEND_AUTO && on_device != (backend == CW_BACKEND_CUDA))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "ICP on the %s back end cannot use %s memory",
                       cw_backend_name(backend), on_device ? "device" : "host");
    return on_device ? cw_backend_probe(CW_BACKEND_CUDA, error) : CW_OK;
}

static cw_status read_view(const cw_icp *icp, const cw_icp_view *view, cw_icp_maps *maps,
                           extent *image, cw_error *error)
{
    if (!view->depth == !view->points)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a cw_icp_view needs either depths or points");
    size_t pitch = 0, size = 16, normal_pitch = view->normal_pitch;
    if (view->depth) {
        cw_depth_image depth = CW_DEPTH_IMAGE_INIT;
        CW_TRY(cw_depth_image_read(view->depth, &depth, error));
        *maps = (cw_icp_maps){.places = {depth.pixels},
                              .form = depth.format == CW_DEPTH_FLOAT ? CW_FORM_FLOAT : CW_FORM_U16,
                              .metres = (float)(1 / depth.scale)};
        *image = (extent){depth.width, depth.height, depth.memory};
        pitch = depth.pitch;
        size = depth.format == CW_DEPTH_FLOAT ? 4 : 2;
    } else {
        cw_organized_cloud cloud = CW_ORGANIZED_CLOUD_INIT;
        CW_TRY(cw_organized_cloud_read(view->points, &cloud, error));
        if (cloud.stride != size)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "ICP needs points with a stride of 16, not %zu", cloud.stride);
        *maps = (cw_icp_maps){.places = {(const char *)cloud.points}, .form = CW_FORM_POINTS};
        *image = (extent){cloud.width, cloud.height, cloud.memory};
        pitch = cloud.pitch;
    }
    CW_TRY(check_memory(icp->def.backend, image->memory, error));
    CW_TRY(
        check_rows(maps->places[0], *image, size, &pitch, "an image of depths or points", error));
    CW_TRY(check_rows(view->normals, *image, 16, &normal_pitch, "an image of normals", error));
    maps->normals[0] = (const char *)view->normals;
    maps->place_pitch = (int32_t)pitch;
    maps->normal_pitch = (int32_t)normal_pitch;
    return CW_OK;
}

static cw_status read_level(const cw_icp *icp, const cw_icp_level *level, cw_icp_stage *stage,
                            extent *image, cw_error *error)
{
    extent other;
    CW_TRY(read_view(icp, &level->current, &stage->current, image, error));
    CW_TRY(read_view(icp, &level->previous, &stage->previous, &other, error));
    if (image->width != other.width || image->height != other.height ||
        image->memory != other.memory)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the frames of a level differ in size or kind of memory");
    if (level->iterations > CW_ICP_MAX_ITERATIONS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a level has at most %d iterations",
                       CW_ICP_MAX_ITERATIONS);
    stage->width = image->width;
    stage->height = image->height;
    stage->iterations = level->iterations;
    return CW_OK;
}

cw_status cw_icp_start(cw_icp *icp, const cw_icp_task *task, cw_error *error)
{
    if (!icp)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the cw_icp is NULL");
    icp->started = false;
    CW_REQUIRE_STRUCT(cw_icp_task, task, error);
    cw_icp_task ours = *task;
    CW_TRY(cw_validate_intrinsics(&ours.intrinsics, error));
    CW_TRY(cw_validate_pose(ours.guess, "ICP's guess", error));
    const uint32_t count = ours.level_count;
    if (!ours.levels || count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the ICP task has no levels");
    if ((uint64_t)ours.first_level + count > CW_ICP_MAX_LEVELS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "ICP has at most %d levels", CW_ICP_MAX_LEVELS);

    cw_icp_job job = cw_icp_job_of(icp, ours.guess);
    extent images[CW_ICP_MAX_LEVELS];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t level = ours.first_level + i;
        job.stages[i] =
            cw_icp_stage_of(icp, cw_intrinsics_at_level(&ours.intrinsics, level), level);
        CW_TRY(read_level(icp, &ours.levels[i], &job.stages[i], &images[i], error));
        if (images[i].memory != images[0].memory)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "the levels differ in kind of memory");
    }
    size_t packed = 0;
    if (ours.matches)
        CW_TRY(check_rows(ours.matches, images[0], 4, &packed, "the image of matches", error));
    job.stage_count = count;
    job.matches = ours.matches;
    return cw_icp_start_job(icp, &job, images[0].memory, ours.stream, error);
}
