/* check_cert on the device. */
#ifndef CW_SWEEP_GPU_H
#define CW_SWEEP_GPU_H

#include "sweep/job.h"

CW_BEGIN_DECLS

/* Runs a job of at least one sweep, in one launch. In device memory, it is only queued. */
cw_status cw_gpu_cert_run(const cw_cert_job *job, cw_memory memory, void *stream, cw_error *error);

/* Queues the setting of results in device memory to `undecided`, if the device still allows it. */
void cw_gpu_cert_clear(cw_cert_result *results, size_t count, void *stream);

CW_END_DECLS

#endif
