/* The body of the functions in band.h. */
#ifndef CW_PERCEPTION_TRACK_BAND_LOOP_H
#define CW_PERCEPTION_TRACK_BAND_LOOP_H

#include "perception/track/band.h"
#include "perception/track/icp_pixel.h"

static void sum_band(const cw_icp_job *job, const cw_icp_state *state, uint32_t begin, uint32_t end,
                     double *sums)
{
    const cw_icp_stage stage = job->stages[state->stage];
    const transform pose = transform_of(state->turn, state->shift);
    int32_t *matches = cw_icp_matches(job, state);
    lanes partial[CW_SUMS];
    for (int i = 0; i < CW_SUMS; i++)
        partial[i] = lanes_of(0);
    for (uint32_t y = begin; y < end; y++)
        for (uint32_t x = 0; x < stage.width; x += CW_LANES)
            cw_icp_add_pixels(job, &stage, &pose, state->auditing, x, y, matches, partial);
    for (int i = 0; i < CW_SUMS; i++) {
        float each[CW_LANES];
        lanes_store(each, partial[i]);
        sums[i] = 0;
        for (int lane = 0; lane < CW_LANES; lane++)
            sums[i] += each[lane];
    }
}

#endif
