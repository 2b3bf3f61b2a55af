#include "shape/map_sort.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

const cw_keyed *cw_sort_by_key(cw_keyed *entries, size_t count)
{
    uint64_t differ = 0;
    for (size_t i = 1; i < count; i++)
        differ |= entries[i].key ^ entries[0].key;
    cw_keyed *from = entries;
    cw_keyed *to = entries + count;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((differ >> shift) % DIGITS == 0)
            continue;
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].key >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
        cw_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}
