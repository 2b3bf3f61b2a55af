/* Public structs that begin with their size, so that programs built against an older, shorter
 * struct keep working. */
#ifndef CW_BASE_SIZED_H
#define CW_BASE_SIZED_H

#include "base/fail.h"

#include <string.h>

/* The size of `type` up to and including `field`. Naming the last field of a struct's first
 * release gives the least size that a caller can have. */
#define CW_SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

/* A struct larger than ours comes from a newer header, and may ask for something that this library
 * would not honour, so it is refused. */
static inline cw_status cw_sized_check(const void *theirs, size_t least, size_t most,
                                       const char *type, cw_error *error)
{
    if (!theirs)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s is NULL", type);
    const size_t size = *(const size_t *)theirs;
    if (size < least || size > most)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "%s.struct_size is %zu: start it from its INIT macro, with headers no newer "
                       "than the library",
                       type, size);
    return CW_OK;
}

/* Copies the caller's struct over `ours`, which holds the defaults. */
static inline cw_status cw_sized_read(void *ours, const void *theirs, size_t least,
                                      const char *type, cw_error *error)
{
    CW_TRY(cw_sized_check(theirs, least, *(const size_t *)ours, type, error));
    const size_t size = *(const size_t *)theirs;
    memcpy((char *)ours + sizeof size, (const char *)theirs + sizeof size, size - sizeof size);
    return CW_OK;
}

/* Copies as much of `ours` as the caller's struct has room for, leaving its size as it is. */
static inline void cw_sized_write(void *theirs, const void *ours)
{
    const size_t room = *(const size_t *)theirs;
    const size_t size = room < *(const size_t *)ours ? room : *(const size_t *)ours;
    if (size > sizeof size)
        memcpy((char *)theirs + sizeof size, (const char *)ours + sizeof size, size - sizeof size);
}

#endif
