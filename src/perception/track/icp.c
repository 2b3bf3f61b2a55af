#define CW_DOUBLE
#include "perception/track/icp.h"

#include "base/sized.h"
#include "math/validate.h"
#include "perception/track/cpu.h"
#include "perception/track/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Radians plus metres: on level 0, a tenth of a pixel of a usual camera, a metre away. */
#define CONVERGED_STEP 2e-4

static cw_status check_def(const cw_icp_def *def, cw_error *error)
{
    CW_TRY(cw_validate_range(def->distance, 1e-6, 1e3, "ICP's distance", error));
    CW_TRY(cw_validate_range(def->angle, 1e-3, M_PI, "ICP's angle", error));
    CW_TRY(cw_validate_range(def->noise, 1e-6, 1, "ICP's noise", error));
    CW_TRY(cw_validate_range(def->noise_growth, 0, 1, "ICP's noise_growth", error));
    if (def->robust != 0)
        CW_TRY(cw_validate_range(def->robust, 1e-2, 1e6, "ICP's robust, unless 0,", error));
    CW_TRY(cw_validate_range(def->widening, 1, 10, "ICP's widening", error));
    return cw_backend_probe(def->backend, error);
}

cw_status cw_icp_create(const cw_icp_def *def, cw_icp **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the cw_icp is NULL");
    *out = NULL;
    cw_icp_def ours = CW_ICP_DEF_INIT;
    if (def) {
        CW_REQUIRE_STRUCT(cw_icp_def, def, error);
        ours = *def;
    }
    CW_TRY(check_def(&ours, error));
    *out = calloc(1, sizeof **out);
    if (!*out)
        return CW_OUT_OF_MEMORY(error, "preparing ICP");
    (*out)->def = ours;
    return CW_OK;
}

void cw_icp_destroy(cw_icp *icp)
{
#ifdef CW_WITH_CUDA
    if (icp)
        cw_gpu_icp_destroy(icp->gpu);
#endif
    free(icp);
}

cw_icp_job cw_icp_job_of(const cw_icp *icp, const double guess[7])
{
    cw_icp_job job = {.cosine = (float)cos(icp->def.angle),
                      .noise = (float)icp->def.noise,
                      .noise_growth = (float)icp->def.noise_growth,
                      .weighted = icp->def.robust > 0};
    const double length = hypot(hypot(guess[3], guess[4]), hypot(guess[5], guess[6]));
    for (int i = 0; i < 7; i++)
        job.guess[i] = (float)(i < 3 ? guess[i] : guess[i] / length);
    return job;
}

cw_icp_stage cw_icp_stage_of(const cw_icp *icp, cw_intrinsics camera, uint32_t level)
{
    const double wider = pow(icp->def.widening, level), distance = icp->def.distance * wider;
    return (cw_icp_stage){.fx = (float)camera.fx,
                          .fy = (float)camera.fy,
                          .cx = (float)camera.cx,
                          .cy = (float)camera.cy,
                          .distance_squared = (float)(distance * distance),
                          .softness =
                              icp->def.robust > 0 ? (float)(1 / (icp->def.robust * wider)) : 0,
                          .converged_step = (float)(CONVERGED_STEP * exp2(level))};
}

static cw_icp_maps maps_of(const cw_depth_level *level)
{
    cw_icp_maps maps = {.form = CW_FORM_PLANES,
                        .place_pitch = level->pitch * (int32_t)sizeof(float)};
    for (int axis = 0; axis < 3; axis++) {
        maps.places[axis] = (const char *)level->point[axis];
        maps.normals[axis] = (const char *)level->normal[axis];
    }
    return maps;
}

cw_icp_stage cw_icp_stage_between(const cw_icp *icp, const cw_depth_level *current,
                                  const cw_depth_level *previous, uint32_t level)
{
    const cw_intrinsics camera = {previous->fx, previous->fy, previous->cx, previous->cy};
    cw_icp_stage stage = cw_icp_stage_of(icp, camera, level);
    stage.current = maps_of(current);
    stage.previous = maps_of(previous);
    stage.width = (uint32_t)current->width;
    stage.height = (uint32_t)current->height;
    return stage;
}

cw_status cw_icp_start_job(cw_icp *icp, const cw_icp_job *job, cw_memory memory, void *stream,
                           cw_error *error)
{
    icp->on_device = memory == CW_MEMORY_DEVICE;
    if (!icp->on_device)
        cw_icp_run_on_cpu(job, icp->def.backend, icp->def.threads, &icp->outcome);
#ifdef CW_WITH_CUDA
    if (icp->on_device && !icp->gpu)
        CW_TRY(cw_gpu_icp_create(&icp->gpu, error));
    if (icp->on_device)
        CW_TRY(cw_gpu_icp_start(icp->gpu, job, stream, error));
#else
    (void)stream, (void)error;
#endif
    icp->started = true;
    return CW_OK;
}

cw_status cw_icp_finish(cw_icp *icp, cw_icp_report *report, cw_error *error)
{
    cw_icp_report ours = CW_ICP_REPORT_INIT;
    CW_REQUIRE_STRUCT(cw_icp_report, report, error);
    if (!icp || !icp->started)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "no ICP task has started");
#ifdef CW_WITH_CUDA
    if (icp->on_device)
        CW_TRY(cw_gpu_icp_finish(icp->gpu, &icp->outcome, error));
#endif
    for (int i = 0; i < 7; i++)
        ours.pose[i] = icp->outcome.pose[i];
    ours.fit = cw_icp_fit_of(&icp->outcome);
    memcpy(ours.sums, icp->outcome.sums, sizeof ours.sums);
    *report = ours;
    return CW_OK;
}
