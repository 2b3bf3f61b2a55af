/* The vector forms of the lane operations, for a test that is not itself built for them. */
#ifndef TESTS_MATH_LANE_CALLS_H
#define TESTS_MATH_LANE_CALLS_H

#include <stdint.h>

enum {
    WIDTH = 8
};

/* What each operation gives for the rows a, b, c and d. */
typedef struct lane_answers {
    float sum[WIDTH], quotient[WIDTH], min[WIDTH], max[WIDTH], abs[WIDTH], sqrt[WIDTH],
        floor[WIDTH], round[WIDTH], flip[WIDTH], fma[WIDTH], both[WIDTH], where_less[WIDTH],
        mask_less[WIDTH], mask_at_most[WIDTH], counting[WIDTH], next[WIDTH], pick[WIDTH],
        evens[WIDTH], fours[4][WIDTH], guess_ratio[WIDTH], guess_inverse_root[WIDTH];
    uint32_t less, signs;
    float most;
    int most_lane;
} lane_answers;

/* `rows` holds the four in turn. Lane i of the fours is read from rows + 3 i. */
void call_lanes(const float rows[4 * WIDTH], uint32_t digits, lane_answers *out);

/* The instructions that it uses. */
extern const char lane_instructions[];

#endif
