#include "perception/depth/call.h"

#include "base/fail.h"
#include "perception/depth/arguments.h"
#include "perception/depth/gpu.h"
#include "perception/depth/stage.h"

#include <stdlib.h>
#include <string.h>

size_t cw_depth_scratch_bytes(uint32_t width, uint32_t height)
{
    return cw_depth_frame_bytes(width, height, 1);
}

/* The leading bytes of the scratch memory that must hold CW_PLANE_FILL. */
static size_t fill_bytes(const cw_depth_call *call)
{
    /* Borders are read in the raw plane, and for normals in the three planes that follow it. */
    const size_t plane = cw_depth_frame_bytes(call->image.width, call->image.height, 0);
    return call->goal == CW_STAGE_NORMALS || call->goal == CW_STAGE_POINTS ? 4 * plane : plane;
}

/* Runs or queues the stages, when the back end can reach all of the call's memory. */
static cw_status run_stages(const cw_depth_call *call, void *scratch, cw_error *error)
{
    const cw_depth_image *image = &call->image;
    const cw_depth_frame frame =
        cw_depth_frame_at(scratch, image->width, image->height, 1, &call->camera);
    const bool depths = call->goal == CW_STAGE_FILTER || call->goal == CW_STAGE_HALVE;
    cw_depth_level level = frame.levels[0];
    cw_stage stages[4];
    size_t count = 0;
    stages[count++] = cw_stage_read(image, &level, depths ? frame.raw : level.point[2]);
    level.width = (int32_t)call->out_width;
    level.height = (int32_t)call->out_height;
    if (call->stride) {
        stages[0].kind = CW_STAGE_READ_POINTS;
        stages[0].stride = call->stride;
    } else if (call->goal == CW_STAGE_NORMALS) {
        stages[count++] = cw_stage_of(CW_STAGE_POINTS, &level, NULL, &call->options);
    }
    stages[count++] = cw_stage_of(call->goal, &level, frame.raw, &call->options);
    stages[count++] = (cw_stage){.kind = depths                          ? CW_STAGE_WRITE_DEPTHS
                                         : call->goal == CW_STAGE_POINTS ? CW_STAGE_WRITE_POINTS
                                                                         : CW_STAGE_WRITE_NORMALS,
                                 .level = level,
                                 .rows = (char *)call->out,
                                 .row_pitch = call->out_pitch};
    return cw_stages_run(stages, count, &call->options, error);
}

static cw_status run_on_cpu(const cw_depth_call *call, cw_error *error)
{
    void *lent = call->options.scratch;
    void *scratch =
        lent ? lent : malloc(cw_depth_scratch_bytes(call->image.width, call->image.height));
    if (!scratch)
        return CW_OUT_OF_MEMORY(error, "working on a depth image");
    memset(scratch, CW_PLANE_FILL, fill_bytes(call));
    const cw_status status = run_stages(call, scratch, error);
    if (!lent)
        free(scratch);
    return status;
}

/* Finishes a call whose input has been checked. */
static cw_status deliver(cw_depth_call *call, const cw_depth_options *options, float *out,
                         size_t pitch, cw_error *error)
{
    const uint32_t shrink = call->goal == CW_STAGE_HALVE ? 2 : 1;
    const size_t floats = call->goal == CW_STAGE_POINTS || call->goal == CW_STAGE_NORMALS ? 4 : 1;
    call->out = out;
    call->out_pitch = pitch;
    call->out_width = (call->image.width + shrink - 1) / shrink;
    call->out_height = (call->image.height + shrink - 1) / shrink;
    call->out_row_bytes = call->out_width * floats * sizeof(float);
    CW_TRY(cw_validate_rows(out, &call->out_pitch, call->out_row_bytes, sizeof(float), "the output",
                            error));
    CW_TRY(cw_depth_options_read(options, call->image.memory, &call->options, error));
#ifdef CW_WITH_CUDA
    if (call->options.backend == CW_BACKEND_CUDA) {
        const size_t bytes = cw_depth_scratch_bytes(call->image.width, call->image.height);
        cw_depth_call copy = *call;
        cw_status status = cw_gpu_depth_begin(&copy, bytes, fill_bytes(call), error);
        if (status == CW_OK)
            status = run_stages(&copy, copy.options.scratch, error);
        return cw_gpu_depth_end(call, &copy, status, error);
    }
#endif
    return run_on_cpu(call, error);
}

static cw_status from_image(cw_depth_call call, const cw_depth_image *image,
                            const cw_depth_options *options, float *out, size_t pitch,
                            cw_error *error)
{
    CW_TRY(cw_depth_image_read(image, &call.image, error));
    call.in_row_bytes =
        call.image.width * (call.image.format == CW_DEPTH_FLOAT ? sizeof(float) : sizeof(uint16_t));
    return deliver(&call, options, out, pitch, error);
}

cw_status cw_depth_filter(const cw_depth_image *image, const cw_depth_options *options, float *out,
                          size_t pitch, cw_error *error)
{
    return from_image((cw_depth_call){.goal = CW_STAGE_FILTER}, image, options, out, pitch, error);
}

cw_status cw_depth_halve(const cw_depth_image *image, const cw_depth_options *options, float *out,
                         size_t pitch, cw_error *error)
{
    return from_image((cw_depth_call){.goal = CW_STAGE_HALVE}, image, options, out, pitch, error);
}

cw_status cw_depth_points(const cw_depth_image *image, const cw_intrinsics *intrinsics,
                          const cw_depth_options *options, float *out, size_t pitch,
                          cw_error *error)
{
    CW_TRY(cw_validate_intrinsics(intrinsics, error));
    return from_image((cw_depth_call){.goal = CW_STAGE_POINTS, .camera = *intrinsics}, image,
                      options, out, pitch, error);
}

cw_status cw_depth_normals(const cw_depth_image *image, const cw_intrinsics *intrinsics,
                           const cw_depth_options *options, float *out, size_t pitch,
                           cw_error *error)
{
    CW_TRY(cw_validate_intrinsics(intrinsics, error));
    return from_image((cw_depth_call){.goal = CW_STAGE_NORMALS, .camera = *intrinsics}, image,
                      options, out, pitch, error);
}

cw_status cw_cloud_normals(const cw_organized_cloud *cloud, const cw_depth_options *options,
                           float *out, size_t pitch, cw_error *error)
{
    cw_organized_cloud ours;
    CW_TRY(cw_organized_cloud_read(cloud, &ours, error));
    cw_depth_call call = {.goal = CW_STAGE_NORMALS,
                          .image = {.pixels = ours.points,
                                    .width = ours.width,
                                    .height = ours.height,
                                    .pitch = ours.pitch,
                                    .memory = ours.memory},
                          .stride = ours.stride,
                          .in_row_bytes = (ours.width - 1) * ours.stride + sizeof(float[3])};
    return deliver(&call, options, out, pitch, error);
}
