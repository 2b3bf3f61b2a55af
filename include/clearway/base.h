/* Statuses, verdicts and back ends: what every other header shares.
 *
 * Conventions of the whole API:
 * - Lengths are in the meshes' own unit, angles in radians. A pose is seven doubles,
 *   x y z qx qy qz qw. A quaternion within 1% of unit length is normalised; any other is an error.
 * - A function that can fail returns a cw_status and takes a cw_error, which may be NULL. On
 *   failure, handles are set to NULL and verdicts to CW_VERDICT_UNDECIDED.
 * - A struct that begins with `struct_size` may grow. Start it from its CW_*_INIT macro.
 * - Arrays and strings passed in are copied or done with when the call returns, unless it says
 *   otherwise. Releasing or destroying NULL does nothing.
 * - The library never prints and never exits. It needs the default rounding mode. */
#ifndef CLEARWAY_BASE_H
#define CLEARWAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CW_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define CW_BEGIN_DECLS extern "C" {
#define CW_END_DECLS }
#else
#define CW_BEGIN_DECLS
#define CW_END_DECLS
#endif

CW_BEGIN_DECLS

typedef enum cw_status {
    CW_OK = 0,
    CW_ERROR_ARGUMENT,    /* a value that makes no sense: NULL, NaN, an index out of range */
    CW_ERROR_MEMORY,      /* an allocation failed, on the host or the device */
    CW_ERROR_LIMIT,       /* the input is past a stated limit */
    CW_ERROR_NOT_FOUND,   /* nothing has that name */
    CW_ERROR_FILE,        /* a file cannot be read or written */
    CW_ERROR_FORMAT,      /* a file's content is damaged or malformed */
    CW_ERROR_UNSUPPORTED, /* well formed, but Clearway cannot prove or do it */
    CW_ERROR_NO_DEVICE,   /* CUDA was asked for, and there is no usable device */
    CW_ERROR_DEVICE       /* a CUDA call failed */
} cw_status;

typedef struct cw_error {
    cw_status status;
    char message[1020]; /* one line that names the cause; written only on failure */
} cw_error;

typedef enum cw_verdict {
    CW_VERDICT_UNDECIDED = 0, /* nothing was proved; treat it as not free */
    CW_VERDICT_FREE,          /* proved clear at every instant, rounding included */
    CW_VERDICT_BLOCKED        /* there is a witness */
} cw_verdict;

typedef enum cw_backend {
    CW_BACKEND_AUTO = 0, /* CUDA for device memory and large batches, otherwise the CPU */
    CW_BACKEND_CPU,      /* AVX2 where the processor has it, otherwise scalar */
    CW_BACKEND_CUDA,     /* the calling thread's current device */
    CW_BACKEND_SCALAR    /* the CPU, without vector instructions */
} cw_backend;

/* Where the arrays of a batch lie. */
typedef enum cw_memory {
    CW_MEMORY_HOST = 0, /* the call returns when the results are written */
    CW_MEMORY_DEVICE    /* the call queues its work on the given CUDA stream and returns */
} cw_memory;

/* The library's version, such as "0.1.0". The string is static. */
CW_API const char *cw_version(void);

/* "undecided", "free" or "blocked". The string is static. */
CW_API const char *cw_verdict_name(cw_verdict verdict);

/* "auto", "cpu", "cuda" or "scalar". The string is static. */
CW_API const char *cw_backend_name(cw_backend backend);

/* CW_OK if `backend` can run here, else CW_ERROR_NO_DEVICE with the reason. Asking about
 * CW_BACKEND_CUDA starts the CUDA driver, which does not survive a later fork(). */
CW_API cw_status cw_backend_probe(cw_backend backend, cw_error *error);

/* Fills `error`, if not NULL, as printf would, and returns `status`. For plugins and adapters. */
CW_API cw_status cw_error_set(cw_error *error, cw_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

CW_END_DECLS

#endif
