/* Thirty bits, and a checksum, in the last 14 bits of each number of a pose's quaternion. A tracker
 * keeps the pose's errors there. */
#ifndef CW_MATH_POSE_BITS_H
#define CW_MATH_POSE_BITS_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    CW_TAG_BITS = 14,
    CW_TAG_MASK = (1 << CW_TAG_BITS) - 1,
    CW_TAG_CHECK_BITS = 4 * CW_TAG_BITS - 30
};

/* The signs are left out, since q and -q are one turn. */
static inline uint64_t pose_tag_of(const uint64_t words[4], uint64_t payload)
{
    uint64_t hash = payload + 1;
    for (int i = 0; i < 4; i++)
        hash = (hash ^ hash >> 32 ^ words[i] << 1 >> (CW_TAG_BITS + 1)) * 0x9e3779b97f4a7c15U;
    return payload << CW_TAG_CHECK_BITS | hash >> (64 - CW_TAG_CHECK_BITS);
}

static inline void pose_write_bits(double numbers[7], uint64_t payload)
{
    for (int i = 3; i < 7; i++) /* a tag would make 0 subnormal, which some parsers refuse */
        numbers[i] = fabs(numbers[i]) < DBL_EPSILON ? DBL_EPSILON : numbers[i];
    uint64_t words[4];
    memcpy(words, numbers + 3, sizeof words);
    const uint64_t tag = pose_tag_of(words, payload);
    for (int i = 0; i < 4; i++)
        words[i] = (words[i] & ~(uint64_t)CW_TAG_MASK) | (tag >> CW_TAG_BITS * i & CW_TAG_MASK);
    memcpy(numbers + 3, words, sizeof words);
}

/* False if the checksum does not fit. */
static inline bool pose_read_bits(const double numbers[7], uint64_t *payload)
{
    uint64_t words[4], tag = 0;
    memcpy(words, numbers + 3, sizeof words);
    for (int i = 0; i < 4; i++)
        tag |= (words[i] & CW_TAG_MASK) << CW_TAG_BITS * i;
    *payload = tag >> CW_TAG_CHECK_BITS;
    return tag == pose_tag_of(words, *payload);
}

static inline bool pose_is_tagged(const double numbers[7])
{
    uint64_t payload;
    return pose_read_bits(numbers, &payload);
}

#endif
