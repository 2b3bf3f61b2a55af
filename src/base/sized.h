/* Public structs begin with their size, as a check that a program's headers match the library. */
#ifndef CW_BASE_SIZED_H
#define CW_BASE_SIZED_H

#include "base/fail.h"

static inline cw_status cw_require_size(const void *given, size_t size, const char *type,
                                        cw_error *error)
{
    if (!given)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s is NULL", type);
    if (*(const size_t *)given != size)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s.struct_size is %zu, not %zu: start it from its INIT macro, and rebuild "
                       "the program with the headers of Clearway %s",
                       type, *(const size_t *)given, size, cw_version());
    return CW_OK;
}

/* Returns from the calling function unless `given` points to a `type` of the right size. */
#define CW_REQUIRE_STRUCT(type, given, error)                                                      \
    CW_TRY(cw_require_size(given, sizeof(type), #type, error))

/* For calls that cannot fail: a struct of another size is left as it is, rather than overrun. */
#define CW_FILL_STRUCT(given, value)                                                               \
    ((given)->struct_size == sizeof(value) ? (void)(*(given) = (value)) : (void)0)

#endif
