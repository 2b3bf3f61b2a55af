/* Batches of tensors on a CUDA device. */
#ifndef CW_COLLIDE_TENSORS_GPU_H
#define CW_COLLIDE_TENSORS_GPU_H

#include "collide/gpu.h"
#include "collide/tensors/job.h"

CW_BEGIN_DECLS

/* Checks the batch's arrays and stream, and makes their device the current one. `gpu` is the
 * checker's, or NULL. Even after a failure, `*previous` is for cw_gpu_leave. */
cw_status cw_gpu_enter(const cw_gpu *gpu, const cw_tensor_batch *batch, int *previous,
                       cw_error *error);

void cw_gpu_leave(int previous);

/* Memory for a job's steps, which the next job takes over. */
cw_status cw_gpu_reserve_steps(cw_gpu *gpu, size_t bytes, void **out, cw_error *error);

/* These two queue their work on the batch's stream, after all that the checker has queued. */
cw_status cw_gpu_gather_steps(cw_gpu *gpu, const cw_tensor_job *job, cw_error *error);
cw_status cw_gpu_conclude_rows(cw_gpu *gpu, const cw_tensor_job *job, cw_error *error);

bool cw_gpu_is_busy(const cw_gpu *gpu);

CW_END_DECLS

#endif
