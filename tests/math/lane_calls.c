#define CW_SIMD
#include "math/lane_calls.h"

#include "math/lanes.h"

#ifdef CW_MATH_LANES_NEON_H
const char lane_instructions[] = "NEON";
#else
const char lane_instructions[] = "AVX2";
#endif

void call_lanes(const float rows[4 * WIDTH], uint32_t digits, lane_answers *out)
{
    const lanes a = lanes_load(rows), b = lanes_load(rows + WIDTH);
    const lanes c = lanes_load(rows + 2 * WIDTH), d = lanes_load(rows + 3 * WIDTH);
    lanes_store(out->sum, a + lanes_of(rows[WIDTH]));
    lanes_store(out->quotient, lanes_ratio(a, b));
    lanes_store(out->min, lanes_min(a, b));
    lanes_store(out->max, lanes_max(a, b));
    lanes_store(out->abs, lanes_abs(a));
    lanes_store(out->sqrt, lanes_sqrt(a));
    lanes_store(out->floor, lanes_floor(a));
    lanes_store(out->round, lanes_round(a));
    lanes_store(out->flip, lanes_flip(a, b));
    lanes_store(out->fma, lanes_fma(a, b, c));
    lanes_store(out->both, lanes_and(a, b));
    lanes_store(out->where_less, lanes_where_less(a, b, c, d));
    lanes_store(out->mask_less, lanes_mask_less(a, b));
    lanes_store(out->mask_at_most, lanes_mask_at_most(a, b));
    lanes_store(out->counting, lanes_counting());
    lanes_store(out->next, lanes_next(a));
    lanes_store(out->pick, lanes_pick(a, digits));
    lanes_store(out->evens, lanes_load_evens(rows));
    lanes_store(out->guess_ratio, lanes_guess_ratio(a, b));
    lanes_store(out->guess_inverse_root, lanes_guess_inverse_root(b));
    out->less = lanes_less(a, b);
    out->signs = lanes_signs(a);
    out->most = lanes_most(a, &out->most_lane);

    const float *starts[WIDTH];
    for (int i = 0; i < WIDTH; i++)
        starts[i] = rows + 3 * i;
    lanes columns[4];
    lanes_load_fours(columns, starts);
    for (int j = 0; j < 4; j++)
        lanes_store(out->fours[j], columns[j]);
}
