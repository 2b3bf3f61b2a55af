/* Morton keys: the bits of three cell indices, interleaved. */
#ifndef CW_MATH_MORTON_H
#define CW_MATH_MORTON_H

#include <stdint.h>

/* Puts two zeros after each of the 21 low bits. */
static inline uint64_t morton_spread(uint64_t bits)
{
    bits &= 0x1fffff;
    bits = (bits | bits << 32) & 0x1f00000000ffff;
    bits = (bits | bits << 16) & 0x1f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    return (bits | bits << 2) & 0x1249249249249249;
}

#endif
