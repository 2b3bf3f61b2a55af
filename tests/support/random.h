/* Seeded random numbers that are the same on every machine. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <math.h>
#include <stdint.h>

/* SplitMix64. The state is the seed. */
static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline double random_between(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(random_bits(state) >> 11) * 0x1p-53;
}

/* A uniformly drawn unit vector: a direction for count = 3, a rotation for count = 4. */
static inline void random_unit(uint64_t *state, int count, double *out)
{
    double squared;
    do {
        squared = 0;
        for (int i = 0; i < count; i++) {
            out[i] = random_between(state, -1, 1);
            squared += out[i] * out[i];
        }
    } while (squared > 1 || squared < 0.01);
    for (int i = 0; i < count; i++)
        out[i] /= sqrt(squared);
}

#endif
