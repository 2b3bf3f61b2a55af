/* The body of cw_cert_screen_scalar and _simd. */
#ifndef CW_SWEEP_SCREEN_LOOP_H
#define CW_SWEEP_SCREEN_LOOP_H

#include "sweep/cubic_screen.h"
#include "sweep/screen.h"

static uint32_t screen_group(const cw_cert_job *job, const cw_cert_table *table, float reach,
                             uint32_t face, uint32_t begin, uint32_t end)
{
    const uint32_t left = job->faces.count - face;
    const uint32_t count = left < CW_CERT_GROUP ? left : CW_CERT_GROUP;
    const float *faces = job->faces.data + face;
    size_t pitch = job->faces.pitch;

    /* A short group is copied, so that no lane reads past the window. */
    float padded[4 * CW_CERT_GROUP];
    if (count % CW_LANES != 0) {
        for (size_t row = 0; row < 4; row++)
            for (size_t i = 0; i < CW_CERT_GROUP; i++)
                padded[row * CW_CERT_GROUP + i] = i < count ? faces[row * pitch + i] : 0;
        faces = padded;
        pitch = CW_CERT_GROUP;
    }

    uint32_t unproved = (1U << count) - 1;
    for (uint32_t i = 0; i < count; i += CW_LANES) {
        const cw_cert_planes planes = cw_cert_planes_of(table, faces + i, pitch, reach);
        lanes proved = lanes_of(-1);
        for (uint32_t v = begin; v < end; v++)
            proved = cw_cert_screen(&planes, job->vertices.data + v, job->vertices.pitch, proved);
        unproved &= ~((lanes_signs(proved) & planes.valid) << i);
    }
    return unproved;
}

#endif
