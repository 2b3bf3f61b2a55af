/* Random numbers for searches: O'Neill's PCG, with 64 bits of state and the RXS-M-XS output.
 * Any value is a good seed. */
#ifndef CW_BASE_RANDOM_H
#define CW_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct cw_random {
    uint64_t state;
} cw_random;

#ifdef __CUDACC__
__host__ __device__
#endif
    static inline uint64_t
    cw_random_next(cw_random *random)
{
    const uint64_t state = random->state * 6364136223846793005U + 1442695040888963407U;
    random->state = state;
    const uint64_t mixed = ((state >> ((state >> 59) + 5)) ^ state) * 12605985483714917081U;
    return (mixed >> 43) ^ mixed;
}

static inline double cw_random_real(cw_random *random, double lower, double upper)
{
    const double share = (double)(cw_random_next(random) >> 11) * 0x1p-53;
    return lower + share * (upper - lower);
}

/* One of 0 .. count - 1. */
static inline size_t cw_random_index(cw_random *random, size_t count)
{
    return (size_t)(cw_random_next(random) % count);
}

#endif
