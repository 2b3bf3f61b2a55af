/* Batches of motions on a CUDA device. */
#ifndef CW_COLLIDE_GPU_H
#define CW_COLLIDE_GPU_H

#include "collide/query.h"

CW_BEGIN_DECLS

/* In place of a verdict: the host would finish this motion sooner than the device. */
#define CW_LEFT_TO_HOST UINT8_MAX

/* Memory of one device, and the work queued on it, for one checker. */
typedef struct cw_gpu cw_gpu;

/* Uses the calling thread's current device. */
cw_status cw_gpu_create(cw_gpu **out, cw_error *error);

/* Waits for the queued batches first. */
void cw_gpu_destroy(cw_gpu *gpu);

/* Waits for the queued batches, so that what they read may be freed. */
cw_status cw_gpu_wait(cw_gpu *gpu, cw_error *error);

/* Copies `bytes` > 0 to new device memory. On failure, *out is NULL. */
cw_status cw_gpu_upload(cw_gpu *gpu, const void *data, size_t bytes, const void **out,
                        cw_error *error);

void cw_gpu_free(const void *memory);

/* Runs a batch whose fields are all filled in, `to` and `stride` too. The query's pointers are the
 * device's. In host memory, a few verdicts may be CW_LEFT_TO_HOST. */
cw_status cw_gpu_run(cw_gpu *gpu, const cw_query *query, const cw_batch *batch, size_t dof,
                     cw_error *error);

CW_END_DECLS

#endif
