/* Checksums and fingerprints, by XXH64. It is compiled in, so any of our libraries may use this. */
#ifndef CW_BASE_CHECKSUM_H
#define CW_BASE_CHECKSUM_H

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <stdint.h>

/* Continues `sum`, which starts as 0. The result depends on how the bytes are divided up. */
static inline uint64_t cw_checksum(uint64_t sum, const void *bytes, size_t size)
{
    return bytes ? XXH64(bytes, size, sum) : sum;
}

#endif
