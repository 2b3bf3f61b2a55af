#include "perception/track/cpu.h"

#include "base/backend.h"
#include "base/parallel.h"
#include "perception/track/band.h"

enum {
    BANDS = 60,              /* an image is cut into these, whatever the number of threads */
    PIXELS_PER_RANGE = 40000 /* some 150 microseconds of work */
};

typedef struct cpu_pass {
    const cw_icp_job *job;
    cw_icp_band_fn *band;
    cw_icp_state state;
    double sums[BANDS][CW_SUMS];
} cpu_pass;

static void sum_bands(void *context, size_t begin, size_t end)
{
    cpu_pass *pass = context;
    const size_t height = pass->job->stages[pass->state.stage].height;
    for (size_t band = begin; band < end; band++)
        pass->band(pass->job, &pass->state, (uint32_t)(band * height / BANDS),
                   (uint32_t)((band + 1) * height / BANDS), pass->sums[band]);
}

void cw_icp_run_on_cpu(const cw_icp_job *job, cw_backend backend, uint32_t threads,
                       cw_icp_outcome *outcome)
{
    cpu_pass pass = {.job = job, .band = cw_icp_band_scalar, .state = cw_icp_begin(job)};
    if (backend != CW_BACKEND_SCALAR && cw_has_simd()) {
#ifdef CW_WITH_SIMD
        pass.band = cw_icp_band_simd;
#endif
    }
    while (!pass.state.done) {
        const cw_icp_stage *stage = &job->stages[pass.state.stage];
        const size_t pixels = (size_t)stage->width * stage->height;
        cw_parallel_for(BANDS, (size_t)BANDS * PIXELS_PER_RANGE / pixels + 1, threads, sum_bands,
                        &pass);
        double sums[CW_SUMS] = {0};
        for (int band = 0; band < BANDS; band++)
            for (int i = 0; i < CW_SUMS; i++)
                sums[i] += pass.sums[band][i];
        cw_icp_advance(job, sums, &pass.state, outcome);
    }
}
