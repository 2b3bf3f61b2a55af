/* The CUDA device, as the C code sees it. Headers in this folder declare what cuda/ defines; call
 * them only under CW_WITH_CUDA. */
#ifndef CW_BASE_DEVICE_H
#define CW_BASE_DEVICE_H

#include <clearway/base.h>

CW_BEGIN_DECLS

/* CW_OK if the calling thread's current device can run our kernels, else CW_ERROR_NO_DEVICE. */
cw_status cw_gpu_probe(cw_error *error);

/* CW_ERROR_ARGUMENT, naming `what`, unless `pointer` is NULL or the device can reach it. A kernel
 * that touched it would otherwise take the caller's whole CUDA context down. */
cw_status cw_gpu_require_reachable(const void *pointer, const char *what, cw_error *error);

/* Queues the zeroing of device memory, after a failure; does nothing if that fails too. */
void cw_gpu_try_zeroing(void *memory, size_t bytes, void *stream);

CW_END_DECLS

#endif
