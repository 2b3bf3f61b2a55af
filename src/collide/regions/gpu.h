/* A set's regions on a CUDA device. */
#ifndef CW_COLLIDE_REGIONS_GPU_H
#define CW_COLLIDE_REGIONS_GPU_H

#include "collide/regions/job.h"

CW_BEGIN_DECLS

typedef struct cw_gpu_regions cw_gpu_regions;

/* Makes `*copy` if it is NULL, sends it the host's regions from `*sent` on, and queues a batch in
 * device memory whose fields are all filled in. `*sent` stays true after a failure. */
cw_status cw_gpu_regions_test(cw_gpu_regions **copy, const cw_regions *regions, uint32_t *sent,
                              const cw_certificates_batch *batch, cw_error *error);

/* Waits for the queued batches first. */
void cw_gpu_regions_destroy(cw_gpu_regions *copy);

CW_END_DECLS

#endif
