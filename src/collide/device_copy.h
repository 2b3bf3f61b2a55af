/* A checker's copy of its robot and world on a CUDA device. When the world changes, only shapes
 * that are new are sent. Built only with CUDA. */
#ifndef CW_COLLIDE_DEVICE_COPY_H
#define CW_COLLIDE_DEVICE_COPY_H

#include "collide/gpu.h"
#include "model/robot/robot.h"
#include "model/world/snapshot.h"

typedef struct cw_device_copy cw_device_copy;

/* Makes `*device_copy` if it is NULL, brings it up to `snapshot`, and points the query to it. */
cw_status cw_device_copy_prepare(cw_device_copy **device_copy, const cw_robot *robot,
                                 cw_snapshot *snapshot, cw_query *query, cw_gpu **gpu,
                                 cw_error *error);

/* The same, and then runs the batch, as cw_gpu_run. */
cw_status cw_device_copy_run(cw_device_copy **device_copy, const cw_robot *robot,
                             cw_snapshot *snapshot, const cw_query *query, const cw_batch *batch,
                             cw_error *error);

/* NULL if there is no copy yet. */
cw_gpu *cw_device_copy_gpu(const cw_device_copy *device_copy);

void cw_device_copy_destroy(cw_device_copy *device_copy);

#endif
