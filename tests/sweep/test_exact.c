/* check_cert against exact arithmetic. Odd values of _i use body faces. */
#include "cases.h"
#include "oracle.h"
#include "support/flushing.h"

/* Shares of a pair's size: the least slack that the manual promises, less a little for the
 * arithmetic, and the most that it can be for a rotation that was rounded once. */
#define LEAST_SLACK (0.999 * 0x1p-21)
#define MOST_SLACK 0x1p-19

typedef struct tally {
    int verdicts[3];
    int crossings[256];
} tally;

static double norm_of(const float n[3])
{
    return hypot(hypot(n[0], (double)n[1]), (double)n[2]);
}

static double size_of(const cw_sweep *sweep, bool body, const float v[3], const float face[4])
{
    double lengths = fabsf(sweep->dilate) + 0x1p-36;
    for (int i = 0; i < 3; i++)
        lengths += (double)fabsf(v[i]) + fabsf(sweep->displacement[i]) +
                   (body ? 0 : fabsf(sweep->position[i]));
    return (norm_of(face) + 0x1p-36) * lengths + fabsf(face[3]);
}

static void audit_pair(const cert_case *made, bool body, size_t s, size_t f, size_t v, tally *seen)
{
    const cw_cert_batch *batch = &made->batch;
    const cw_sweep *sweep = &made->sweeps[s];
    float vertex[3], face[4];
    column_of(&batch->vertices, 3, v, vertex);
    column_of(&batch->faces, 4, f, face);
    const double size = size_of(sweep, body, vertex, face);
    const exact_pair exact = exact_judge(sweep, body, vertex, face, 0);
    const exact_pair nearer = exact_judge(sweep, body, vertex, face, MOST_SLACK * size);
    const exact_pair farther = exact_judge(sweep, body, vertex, face, -MOST_SLACK * size);

    const size_t pair = (s * batch->faces.count + f) * batch->vertices.count + v;
    const int crossings = batch->crossings[pair];
    seen->crossings[crossings]++;
    if (crossings != CW_CERT_UNRESOLVED)
        ck_assert_int_eq(crossings, exact.roots);
    else
        ck_assert(!nearer.inside && (nearer.roots != 0 || farther.roots != 0 || farther.inside));
    for (int j = 0; j < 4; j++)
        ck_assert(fabs(made->debug[pair].coefficients[j] - exact.coefficients[j]) <=
                  0x1p-44 * size * pow(1.0 + fabsf(sweep->gamma), j < 2 ? j : 2));

    const cw_cert_result result = batch->results[s];
    const size_t face_column = batch->faces.first + f, vertex_column = batch->vertices.first + v;
    const bool named = face_column == result.face && vertex_column == result.vertex;
    const bool earlier =
        face_column < result.face || (face_column == result.face && vertex_column < result.vertex);
    if (result.verdict == CW_VERDICT_FREE)
        ck_assert(exact_judge(sweep, body, vertex, face, LEAST_SLACK * size).inside);
    else if (result.verdict == CW_VERDICT_UNDECIDED)
        ck_assert(farther.inside && !(named && nearer.inside));
    else if (named)
        ck_assert(!exact_judge(sweep, body, vertex, face, -LEAST_SLACK * size).inside);
    else if (earlier)
        ck_assert(farther.inside);
}

static void audit(const cert_case *made, bool body, tally *seen)
{
    const cw_cert_batch *batch = &made->batch;
    for (size_t s = 0; s < batch->sweep_count; s++) {
        const cw_cert_result result = batch->results[s];
        ck_assert_uint_le(result.verdict, CW_VERDICT_BLOCKED);
        seen->verdicts[result.verdict]++;
        if (result.verdict == CW_VERDICT_FREE)
            ck_assert(result.face == CW_NO_INDEX && result.vertex == CW_NO_INDEX);
        else
            ck_assert(result.face - batch->faces.first < batch->faces.count &&
                      result.vertex - batch->vertices.first < batch->vertices.count);
        for (size_t f = 0; f < batch->faces.count; f++)
            for (size_t v = 0; v < batch->vertices.count; v++)
                audit_pair(made, body, s, f, v, seen);
    }
}

START_TEST(random_batches_agree)
{
    uint64_t seed = 1 + (uint64_t)_i;
    tally seen = {0};
    for (int round = 0; round < 24; round++) {
        cert_case made = case_make(&seed, 1 + round % 5, 1 + round % 11, 6, 0.1 * round);
        case_run(&made, _i);
        audit(&made, _i, &seen);
        case_free(&made);
    }
    ck_assert(seen.verdicts[CW_VERDICT_FREE] > 10 && seen.verdicts[CW_VERDICT_BLOCKED] > 10);
    ck_assert(seen.crossings[1] > 10 && seen.crossings[2] > 3);
}
END_TEST

/* The greatest n.x(s) - d, by sampling ever more finely in the angle turned. */
static double peak_of(const cw_sweep *sweep, bool body, const float v[3], const float face[4])
{
    const exact_pair pair = exact_judge(sweep, body, v, face, 0);
    const double *c = pair.coefficients, gamma = fmax(fabsf(sweep->gamma), 1e-3);
    const double g = sweep->gamma * norm_of(sweep->axis);
    double peak = -INFINITY, best = 0.5;
    for (int level = 0; level < 4; level++) {
        const double centre = best;
        for (int i = -32; i <= 32; i++) {
            const double t = fmin(1, fmax(0, centre + ldexp(i, -6 - 5 * level)));
            const double s = t < 1 ? fmin(1, tan(t * atan(gamma)) / gamma) : 1;
            const double gap = (c[0] + s * (c[1] + s * (c[2] + s * c[3]))) / (1 + g * g * s * s);
            if (gap > peak) {
                peak = gap;
                best = t;
            }
        }
    }
    return peak;
}

typedef enum sweep_kind {
    ANY,
    NO_TURN,
    TINY_TURN,
    HUGE_GAMMA,
    ALONG_FACE,
    NEARLY_ALONG_FACE,
    FAR_AWAY,
    KIND_COUNT
} sweep_kind;

/* Gives the sweep its kind; for those along the face, the normal must be the z axis. */
static void shape_sweep(uint64_t *seed, sweep_kind kind, bool body, cw_sweep *sweep)
{
    const double draw = random_between(seed, 0, 1);
    if (kind == NO_TURN || kind == TINY_TURN)
        sweep->gamma = kind == NO_TURN ? 0 : (float)pow(10, -44 * draw * draw);
    if (kind == HUGE_GAMMA)
        sweep->gamma = copysignf((float)pow(10, 38 * draw * draw), sweep->gamma);
    if (kind == FAR_AWAY)
        sweep->position[0] = (float)pow(10, 6 * draw);
    if (kind == ALONG_FACE || kind == NEARLY_ALONG_FACE) {
        sweep->displacement[2] = kind == ALONG_FACE ? 0 : (float)pow(10, -3 - 20 * draw);
        if (body)
            memcpy(sweep->rotation, (const float[9]){0, -1, 0, 1, 0, 0, 0, 0, 1}, 36);
    }
}

/* Sweeps of one pair, each dilated to pass from 1e-8 to 1e-3 of its size from tangency. */
static cert_case grazing_case(uint64_t *seed, sweep_kind kind, bool body, float unit, float normal)
{
    cert_case made = case_make(seed, 1, 1, 50, 1);
    float vertex[3], face[4];
    for (size_t row = 0; row < 4; row++) {
        const bool flat = row < 2 && (kind == ALONG_FACE || kind == NEARLY_ALONG_FACE);
        made.faces[row * made.batch.faces.pitch] *= flat ? 0 : normal * (row < 3 ? 1 : unit);
        if (row < 3)
            made.vertices[row * made.batch.vertices.pitch] *= unit;
    }
    column_of(&made.batch.vertices, 3, 0, vertex);
    column_of(&made.batch.faces, 4, 0, face);
    for (size_t s = 0; s < made.batch.sweep_count; s++) {
        cw_sweep *sweep = &made.sweeps[s];
        shape_sweep(seed, kind, body, sweep);
        for (int i = 0; i < 3; i++) {
            sweep->position[i] *= unit;
            sweep->displacement[i] *= unit;
        }
        sweep->dilate = 0;
        const double miss = pow(10, random_between(seed, -8, -3)) * (s % 2 ? 1 : -1);
        const double size = size_of(sweep, body, vertex, face);
        sweep->dilate = (float)((peak_of(sweep, body, vertex, face) + miss * size) / norm_of(face));
    }
    return made;
}

START_TEST(near_tangency_agrees)
{
    uint64_t seed = 100 + (uint64_t)_i;
    tally seen = {0};
    for (int round = 0; round < 8; round++) {
        cert_case made = grazing_case(&seed, (sweep_kind)(_i / 2), _i % 2, 1, 1);
        case_run(&made, _i % 2);
        audit(&made, _i % 2, &seen);
        case_free(&made);
    }
    for (int verdict = 0; verdict < 3; verdict++)
        ck_assert_int_gt(seen.verdicts[verdict], 50);
}
END_TEST

START_TEST(extreme_scales_agree_with_and_without_flushing)
{
    static const float scales[][2] = {{1e14F, 1e-2F}, {1e-3F, 1e13F},  {1e-9F, 1e-9F},
                                      {1e3F, 1e-22F}, {1e-39F, 1e12F}, {1e-22F, 1e-18F}};
    uint64_t seed = 200 + (uint64_t)_i;
    tally seen = {0};
    for (size_t i = 0; i < 2 * sizeof scales / sizeof *scales; i++) {
        cert_case made =
            grazing_case(&seed, i % 2 ? HUGE_GAMMA : ANY, _i, scales[i / 2][0], scales[i / 2][1]);
        case_run(&made, _i);
        audit(&made, _i, &seen);
        set_flushing(true);
        ASSERT_OK(check_form(&made.batch, _i, NULL, &error));
        set_flushing(false);
        audit(&made, _i, &seen);
        case_free(&made);
    }
    ck_assert(seen.verdicts[CW_VERDICT_FREE] > 50 && seen.verdicts[CW_VERDICT_BLOCKED] > 50);
}
END_TEST

/* A rotation and an axis that are 1e-4 out widen the slack, so the true sweep is still covered. */
START_TEST(verdicts_hold_for_the_nearest_true_rotation)
{
    uint64_t seed = 300 + (uint64_t)_i;
    cert_case made = grazing_case(&seed, ANY, _i % 2, 1, 1);
    float vertex[3], face[4];
    column_of(&made.batch.vertices, 3, 0, vertex);
    column_of(&made.batch.faces, 4, 0, face);
    for (size_t s = 0; s < made.batch.sweep_count; s++) {
        const cw_sweep meant = made.sweeps[s];
        const float stretch = s % 4 < 2 ? 0.9999F : 1.0001F;
        for (int i = 0; i < 9; i++)
            if (_i < 4)
                made.sweeps[s].rotation[i / 3][i % 3] *= stretch;
            else if (i < 3)
                made.sweeps[s].axis[i] *= stretch;
        ASSERT_OK(check_form(&made.batch, _i % 2, NULL, &error));
        const bool inside = exact_judge(&meant, _i % 2, vertex, face, 0).inside;
        ck_assert_int_ne(made.batch.results[s].verdict,
                         inside ? CW_VERDICT_BLOCKED : CW_VERDICT_FREE);
    }
    case_free(&made);
}
END_TEST

/* The vertex (1, 0, 0) turns about z, with y = 2 gamma s / (1 + gamma^2 s^2) + s rise, against the
 * face y < d. */
static const struct {
    float gamma, rise, d;
    cw_verdict verdict;
    int crossings, roots;
} by_hand[] = {
    {2, 0, 1, CW_VERDICT_UNDECIDED, CW_CERT_UNRESOLVED, 1},        /* tangent at s = 1/2 */
    {3, 0, 1, CW_VERDICT_UNDECIDED, CW_CERT_UNRESOLVED, 1},        /* at 1/3, which no float is */
    {0x1p100F, 0, 1, CW_VERDICT_UNDECIDED, CW_CERT_UNRESOLVED, 1}, /* at 2^-100 */
    {1, 0, 1, CW_VERDICT_UNDECIDED, CW_CERT_UNRESOLVED, -1},       /* at the end */
    {-1, 0, 0, CW_VERDICT_UNDECIDED, CW_CERT_UNRESOLVED, -1},      /* starts on the face */
    {0, 0, 0, CW_VERDICT_UNDECIDED, CW_CERT_UNRESOLVED, -1},       /* slides in it */
    {1, 0, 0, CW_VERDICT_BLOCKED, CW_CERT_UNRESOLVED, -1},         /* starts on it, and leaves */
    {0, 0, -1, CW_VERDICT_BLOCKED, 0, 0},                          /* stays outside */
    {0, -2, -1, CW_VERDICT_BLOCKED, 1, 1},                         /* comes in */
    {2, 0, 0.99999F, CW_VERDICT_BLOCKED, 2, 2},
    {20, 1, 0.9F, CW_VERDICT_BLOCKED, 3, 3},
    {2, 0, 1.00001F, CW_VERDICT_FREE, 0, 0},
};

START_TEST(tangency_is_never_free)
{
    const float vertex[3] = {1, 0, 0}, face[4] = {0, 1, 0, by_hand[_i].d};
    const cw_sweep sweep = {.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                            .axis = {0, 0, 1},
                            .displacement = {0.5F, by_hand[_i].rise, 0},
                            .gamma = by_hand[_i].gamma};
    ck_assert_int_eq(exact_judge(&sweep, false, vertex, face, 0).roots, by_hand[_i].roots);
    for (int body = 0; body < 2; body++) {
        cw_cert_result result;
        uint8_t crossings;
        cw_cert_batch batch = CW_CERT_BATCH_INIT;
        batch.vertices = (cw_window){vertex, 0, 1, 1};
        batch.faces = (cw_window){face, 0, 1, 1};
        batch.sweeps = &sweep;
        batch.results = &result;
        batch.crossings = &crossings;
        batch.backend = test_backend();
        ASSERT_OK(check_form(&batch, body, NULL, &error));
        ck_assert_int_eq(result.verdict, by_hand[_i].verdict);
        ck_assert_int_eq(crossings, by_hand[_i].crossings);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_batches_agree, 0, 2);
    tcase_add_loop_test(tests, near_tangency_agrees, 0, 2 * KIND_COUNT);
    tcase_add_loop_test(tests, extreme_scales_agree_with_and_without_flushing, 0, 2);
    tcase_add_loop_test(tests, verdicts_hold_for_the_nearest_true_rotation, 0, 8);
    tcase_add_loop_test(tests, tangency_is_never_free, 0, sizeof by_hand / sizeof *by_hand);
}
