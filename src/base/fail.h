/* Returning a status with its message. */
#ifndef CW_BASE_FAIL_H
#define CW_BASE_FAIL_H

#include <clearway/base.h>

/* cw_error_set, in a form that shows compilers and analysers which status comes back. */
#define CW_FAIL(error, status, ...) (cw_error_set(error, status, __VA_ARGS__), (status))

#define CW_OUT_OF_MEMORY(error, doing) CW_FAIL(error, CW_ERROR_MEMORY, "out of memory %s", doing)

/* Returns from the calling function unless `call` gives CW_OK. */
#define CW_TRY(call)                                                                               \
    do {                                                                                           \
        const cw_status tried = (call);                                                            \
        if (tried != CW_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#endif
