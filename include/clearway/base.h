/* Statuses, verdicts and back ends: what every other header shares.
 *
 * These conventions hold for the whole API, unless a header or a function says otherwise.
 *
 * Units. Lengths are in the meshes' own unit, which is metres wherever a URDF or a depth camera
 * takes part. Angles are in radians. A pose is seven doubles, x y z qx qy qz qw. A quaternion
 * within 1% of unit length is normalised; any other is an error.
 *
 * Ownership. A handle that comes back through `out` is the caller's, to pass once to its _release
 * (which drops one reference) or _destroy; both ignore NULL. Arrays and strings passed in are
 * copied or done with when the call returns.
 *
 * Threads. Each header says how its handles may be shared. Any thread may call a function that
 * takes none. No call may use a handle while the caller's reference to it is being given up.
 *
 * Failures. A function that returns a cw_status checks its arguments, fails with CW_ERROR_ARGUMENT
 * for a bad one, and takes a cw_error, which may be NULL. On failure, handles are set to NULL and
 * verdicts to CW_VERDICT_UNDECIDED. Any other function cannot fail, and trusts its pointers.
 * The library never prints and never exits. It needs the default rounding mode.
 *
 * Later versions. A program keeps working once it is rebuilt. They may add functions, append values
 * to enums, and raise the _MAX_ limits, so give a switch a default. They may add fields to a struct
 * that begins with `struct_size`: start each, for input or for output, from its CW_*_INIT macro.
 * Another size means that the headers do not match the library. The call then fails with
 * CW_ERROR_ARGUMENT or, if it cannot fail, leaves the struct as it is. */
#ifndef CLEARWAY_BASE_H
#define CLEARWAY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of these headers; cw_version gives that of the library. */
#define CW_VERSION_MAJOR 0
#define CW_VERSION_MINOR 2
#define CW_VERSION_PATCH 0

#define CW_MAX_COORDINATE 1e15 /* the size of any coordinate, length or angle */
#define CW_NO_INDEX UINT32_MAX /* in place of an index that does not apply */

/* clang-format off */
#define CW_POSE_IDENTITY {0, 0, 0, 0, 0, 0, 1} /* an initialiser */

/* The rest of the macros here are for Clearway's own headers. */
#define CW_SIZED(type, ...) {sizeof(type), __VA_ARGS__}
/* clang-format on */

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
    CW_ERROR_DEVICE,      /* a CUDA call failed */
    CW_ERROR_CANCELLED    /* the caller's callback asked to stop */
} cw_status;

typedef struct cw_error {
    cw_status status;
    char message[1020]; /* one line that names the cause; written only on failure */
} cw_error;

/* There will never be a fourth. */
typedef enum cw_verdict {
    CW_VERDICT_UNDECIDED = 0, /* nothing was proved; treat it as not free */
    CW_VERDICT_FREE,          /* proved clear at every instant, rounding included */
    CW_VERDICT_BLOCKED        /* there is a witness */
} cw_verdict;

typedef enum cw_backend {
    CW_BACKEND_AUTO = 0, /* CUDA for device memory, and where it is the faster; else the CPU */
    CW_BACKEND_CPU,      /* AVX2 or NEON where the processor has it, otherwise scalar */
    CW_BACKEND_CUDA,     /* the calling thread's current device */
    CW_BACKEND_SCALAR    /* the CPU, without vector instructions */
} cw_backend;

/* Where a call's arrays or images lie. */
typedef enum cw_memory {
    CW_MEMORY_HOST = 0, /* the call returns when the results are written */
    CW_MEMORY_DEVICE    /* the call queues its work on the given CUDA stream and returns */
} cw_memory;

/* The library's version, such as "0.2.0". The string is static. */
CW_API const char *cw_version(void);

/* "undecided", "free" or "blocked". The string is static. */
CW_API const char *cw_verdict_name(cw_verdict verdict);

/* "auto", "cpu", "cuda" or "scalar". The string is static. */
CW_API const char *cw_backend_name(cw_backend backend);

/* CW_OK if `backend` can run here, else CW_ERROR_NO_DEVICE with the reason. Asking about
 * CW_BACKEND_CUDA starts the CUDA driver, which does not survive a later fork(). */
CW_API cw_status cw_backend_probe(cw_backend backend, cw_error *error);

/* Fills `error`, if not NULL, as printf would, but with control characters escaped, and returns
 * `status`. For plugins and adapters. */
CW_API cw_status cw_error_set(cw_error *error, cw_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

CW_END_DECLS

#endif
