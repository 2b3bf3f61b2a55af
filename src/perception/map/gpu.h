/* Carving free space from a depth frame on a CUDA device. */
#ifndef CW_PERCEPTION_MAP_GPU_H
#define CW_PERCEPTION_MAP_GPU_H

#include "perception/map/carve.h"

CW_BEGIN_DECLS

typedef struct cw_gpu_carver cw_gpu_carver;

/* Makes `*carver` if it is NULL, works on `stream` and waits for it. The view's image and mask are
 * in `memory`; its working arrays are not set. The updates, in any order, are in host memory and
 * last until the next call. */
cw_status cw_gpu_carve(cw_gpu_carver **carver, const cw_view *view, cw_memory memory, void *stream,
                       cw_brick_update **updates, size_t *count, cw_error *error);

/* These two take NULL. */
size_t cw_gpu_carver_bytes(const cw_gpu_carver *carver);
void cw_gpu_carver_destroy(cw_gpu_carver *carver);

CW_END_DECLS

#endif
