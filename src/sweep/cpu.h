/* check_cert on the CPU. */
#ifndef CW_SWEEP_CPU_H
#define CW_SWEEP_CPU_H

#include "sweep/job.h"

/* Runs a job in host memory. `backend` only says whether to keep to scalar instructions. */
void cw_cert_run_on_cpu(const cw_cert_job *job, cw_backend backend, uint32_t threads);

#endif
