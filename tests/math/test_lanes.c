/* Each vector operation against plain C, and that the engine runs the vector code. */
#include "base/backend.h"
#include "collide/checker.h"
#include "math/lane_calls.h"
#include "support/queries.h"
#include "support/random.h"

#include <float.h>

enum {
    TRIALS = 4000
};

static float draw(uint64_t *seed)
{
    static const float corners[] = {
        0, 0.5F, 1, 1.5F, 2.5F, 0x1p23F + 1, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, INFINITY, NAN};
    const int pick = (int)(random_bits(seed) % (2 * (uint64_t)COUNT(corners)));
    const float size =
        pick < COUNT(corners) ? corners[pick] : (float)exp(random_between(seed, -9, 9));
    return random_bits(seed) & 1 ? -size : size;
}

static uint32_t bits_of(float a)
{
    uint32_t bits;
    memcpy(&bits, &a, sizeof a);
    return bits;
}

/* Zeros of opposite signs differ, and NaNs do not. */
static bool same(float a, float b)
{
    return bits_of(a) == bits_of(b) || (isnan(a) && isnan(b));
}

static bool near(float guess, float exact)
{
    return fabsf(guess - exact) <= 0x1p-11F * fabsf(exact);
}

static bool is_moderate(float a)
{
    return fabsf(a) > 1e-9F && fabsf(a) < 1e9F;
}

/* Check's own assertions write to a file even when they hold. */
#define EXPECT(holds) ((holds) ? (void)0 : (void)(wrong = #holds))

/* The text of a claim that fails, or NULL. */
static const char *fault_in_lane(const float *rows, uint32_t digits, const lane_answers *got, int i)
{
    const char *wrong = NULL;
    const float a = rows[i], b = rows[WIDTH + i], c = rows[2 * WIDTH + i], d = rows[3 * WIDTH + i];
    EXPECT(same(got->sum[i], a + rows[WIDTH]));
    EXPECT(same(got->quotient[i], a / b));
    EXPECT(same(got->min[i], a < b ? a : b));
    EXPECT(same(got->max[i], a > b ? a : b));
    EXPECT(same(got->abs[i], fabsf(a)));
    EXPECT(same(got->sqrt[i], sqrtf(a)));
    EXPECT(same(got->floor[i], floorf(a)));
    EXPECT(same(got->round[i], rintf(a)));
    EXPECT(same(got->flip[i], signbit(b) ? -a : a));
    EXPECT(same(got->fma[i], fmaf(a, b, c)));
    EXPECT(same(got->where_less[i], a < b ? c : d));
    EXPECT(bits_of(got->both[i]) == (bits_of(a) & bits_of(b)));
    EXPECT(bits_of(got->mask_less[i]) == (a < b ? UINT32_MAX : 0));
    EXPECT(bits_of(got->mask_at_most[i]) == (a <= b ? UINT32_MAX : 0));
    EXPECT((got->less >> i & 1) == (a < b));
    EXPECT((got->signs >> i & 1) == (signbit(a) != 0));
    EXPECT((got->less | got->signs) >> WIDTH == 0);
    EXPECT(got->counting[i] == i);
    EXPECT(same(got->next[i], rows[i + 1 < WIDTH ? i + 1 : i]));
    EXPECT(same(got->pick[i], rows[digits >> 4 * i & 7]));
    EXPECT(same(got->evens[i], rows[2 * i]));
    for (int j = 0; j < 4; j++)
        EXPECT(same(got->fours[j][i], rows[3 * i + j]));
    EXPECT(!(a > got->most));
    if (is_moderate(a) && is_moderate(b)) {
        EXPECT(near(got->guess_ratio[i], a / b));
        EXPECT(b < 0 || near(got->guess_inverse_root[i], 1 / sqrtf(b)));
        EXPECT(got->most == rows[got->most_lane]);
    }
    return wrong;
}

START_TEST(operations_agree_with_plain_c)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        float rows[4 * WIDTH];
        for (int i = 0; i < COUNT(rows); i++)
            rows[i] = draw(&seed);
        const uint32_t digits = (uint32_t)random_bits(&seed) & 0x77777777;
        lane_answers got;
        call_lanes(rows, digits, &got);
        for (int i = 0; i < WIDTH; i++) {
            const char *wrong = fault_in_lane(rows, digits, &got, i);
            if (wrong)
                ck_abort_msg("%s fails in lane %d for %a and %a", wrong, i, rows[i],
                             rows[WIDTH + i]);
        }
    }
}
END_TEST

START_TEST(the_cpu_back_end_runs_this_processors_vector_code)
{
#ifdef __aarch64__
    ck_assert_str_eq(lane_instructions, "NEON");
#else
    ck_assert_str_eq(lane_instructions, "AVX2");
#endif
    cw_checker *checker = cube_and_sheet(CW_MOTION_SLERP, 0, 0);
    ck_assert(checker->float_pass == cw_float_pass_straight_rigid);
    cw_checker_destroy(checker);
}
END_TEST

void add_tests(TCase *tests)
{
#ifdef __x86_64__
    if (!cw_has_simd())
        skip_program("this processor lacks AVX2 or FMA");
#endif
    tcase_add_test(tests, operations_agree_with_plain_c);
    tcase_add_test(tests, the_cpu_back_end_runs_this_processors_vector_code);
}
