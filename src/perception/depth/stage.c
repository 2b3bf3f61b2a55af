#include "perception/depth/stage.h"

#include "base/backend.h"
#include "base/fail.h"
#include "base/parallel.h"
#include "perception/depth/gpu.h"

#include <math.h>

/* Pixels that take longer than starting a thread does. */
enum {
    FILTER_GRAIN = 1 << 14,
    GRAIN = 1 << 17
};

cw_stage cw_stage_read(const cw_depth_image *image, const cw_depth_level *level, float *plane)
{
    const bool floats = image->format == CW_DEPTH_FLOAT;
    cw_stage stage = {.kind = floats ? CW_STAGE_READ_FLOAT : CW_STAGE_READ_UINT16,
                      .level = *level,
                      .rows = (char *)image->pixels,
                      .row_pitch = image->pitch,
                      .scale = (float)image->scale};
    stage.level.point[2] = plane;
    return stage;
}

cw_stage cw_stage_of(cw_stage_kind kind, const cw_depth_level *level, const float *source,
                     const cw_depth_options *options)
{
    cw_stage stage = {.kind = kind,
                      .level = *level,
                      .source = source,
                      .source_pitch = level->pitch,
                      .reach =
                          (float)(options->sigma_depth * (kind == CW_STAGE_FILTER ? sqrt(8) : 3)),
                      .jump = (float)options->jump,
                      .edge = (float)options->edge};
    for (int i = 0; kind == CW_STAGE_FILTER && i < CW_FILTER_SIDE; i++) {
        const double sigmas = (i - CW_PLANE_ROWS) / options->sigma_pixels;
        stage.weights[i] = (float)exp(-sigmas * sigmas / 2);
    }
    return stage;
}

static void run_on_cpu(cw_stage stage, const cw_depth_options *options)
{
    cw_range_fn *rows = cw_stage_rows_scalar;
#ifdef CW_WITH_SIMD
    if (options->backend != CW_BACKEND_SCALAR && cw_has_simd())
        rows = cw_stage_rows_simd;
#endif
    const size_t grain = stage.kind == CW_STAGE_FILTER ? FILTER_GRAIN : GRAIN;
    cw_parallel_for((size_t)stage.level.height, grain / (size_t)stage.level.width + 1,
                    options->threads, rows, &stage);
}

cw_status cw_stages_run(const cw_stage *stages, size_t count, const cw_depth_options *options,
                        cw_error *error)
{
#ifdef CW_WITH_CUDA
    if (options->backend == CW_BACKEND_CUDA)
        return cw_gpu_stages_queue(stages, count, options->stream, error);
#endif
    (void)error;
    for (size_t i = 0; i < count; i++)
        run_on_cpu(stages[i], options);
    return CW_OK;
}
