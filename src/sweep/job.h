/* A batch of check_cert as the back ends see it, once its arguments have been checked. */
#ifndef CW_SWEEP_JOB_H
#define CW_SWEEP_JOB_H

#include <clearway/cert.h>

typedef struct cw_cert_rows {
    const float *data; /* the window's first column */
    size_t pitch;
    uint32_t count;
    uint32_t first; /* only to name columns in results */
} cw_cert_rows;

typedef struct cw_cert_job {
    cw_cert_rows vertices, faces;
    const cw_sweep *sweeps;
    uint32_t sweep_count;
    bool body_faces;
    cw_cert_result *results;
    uint8_t *crossings;   /* or NULL */
    cw_cert_debug *debug; /* or NULL */
} cw_cert_job;

/* Exact whenever the job has an array with an element for each pair. */
static inline size_t cw_cert_pair_count(const cw_cert_job *job)
{
    return (size_t)job->sweep_count * job->faces.count * job->vertices.count;
}

#endif
