/* Guessing paths on a CUDA device. */
#ifndef CW_GUESS_GPU_H
#define CW_GUESS_GPU_H

#include "collide/gpu.h"
#include "guess/job.h"

CW_BEGIN_DECLS

/* Takes the best attempt at a query, with its path. */
typedef cw_status cw_guess_taker(void *context, size_t query, const cw_guess_outcome *outcome,
                                 const float *states);

/* Makes `tries` attempts at each of `count` queries. The best is the one that finds a path with the
 * least work, which does not depend on the order that they run in. `take` is called for each query
 * that has one. The query's pointers are the device's, and all others the host's. */
cw_status cw_gpu_guess(cw_gpu *gpu, const cw_query *query, const cw_guess_job *job,
                       const float *ends, size_t count, uint32_t tries, cw_guess_taker *take,
                       void *context, cw_error *error);

CW_END_DECLS

#endif
