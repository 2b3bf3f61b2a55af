/* Sizes, windows, debug output, poses and bad arguments. */
#include "cases.h"

/* Vertices, faces and sweeps, on either side of each vector, run, tile, block and range. */
static const size_t sizes[][3] = {{1, 1, 1},     {7, 9, 3},     {8, 8, 2},     {63, 33, 5},
                                  {65, 31, 5},   {513, 3, 4},   {1100, 7, 2},  {3, 129, 3},
                                  {130, 300, 2}, {70, 5, 2051}, {2, 1, 140001}};

START_TEST(all_sizes_agree_across_outputs_and_back_ends)
{
    uint64_t seed = (uint64_t)_i;
    const size_t *size = sizes[_i / 2];
    cert_case made = case_make(&seed, size[0], size[1], size[2], 1.7);
    made.batch.threads = 3;
    case_run(&made, _i % 2);
    case_free(&made);
}
END_TEST

START_TEST(a_lone_offending_pair_is_found_wherever_it_is)
{
    uint64_t seed = (uint64_t)_i;
    const size_t *size = sizes[_i];
    for (size_t round = 0; round < 8; round++) {
        cert_case made = case_make(&seed, size[0], size[1], 1, 100);
        const size_t v = round ? random_bits(&seed) % size[0] : size[0] - 1;
        const size_t f = round ? random_bits(&seed) % size[1] : size[1] - 1;
        ASSERT_OK(cw_check_cert(&made.batch, &error));
        ck_assert_int_eq(made.batch.results->verdict, CW_VERDICT_FREE);

        made.sweeps->gamma = 0;
        made.vertices[v] = 20;
        for (size_t row = 0; row < 4; row++)
            made.faces[row * made.batch.faces.pitch + f] = (const float[]){1, 0, 0, 10}[row];
        case_run(&made, true);
        ck_assert_int_eq(made.batch.results->verdict, CW_VERDICT_BLOCKED);
        ck_assert_uint_eq(made.batch.results->vertex, made.batch.vertices.first + v);
        ck_assert_uint_eq(made.batch.results->face, made.batch.faces.first + f);
        case_free(&made);
    }
}
END_TEST

START_TEST(debug_output_has_the_dilated_face_in_the_world)
{
    /* A quarter turn about z takes the body's x axis to y, and the body stands at y = 5. */
    const float vertex[3] = {0, 0, 0}, face[4] = {2, 0, 0, 3};
    const cw_sweep sweep = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {0}, {0, 5, 0}, {0}, 0, 0.25F};
    const double expected[2][4] = {{2, 0, 0, 3.5}, {0, 2, 0, 13.5}};
    cw_cert_result result;
    cw_cert_debug debug;
    cw_cert_batch batch = CW_CERT_BATCH_INIT;
    batch.vertices = (cw_window){vertex, 0, 1, 1};
    batch.faces = (cw_window){face, 0, 1, 1};
    batch.sweeps = &sweep;
    batch.results = &result;
    batch.backend = _i < 2 ? test_backend() : CW_BACKEND_AUTO;
    ASSERT_OK(check_form(&batch, _i % 2, &debug, &error));
    for (int i = 0; i < 4; i++) {
        ck_assert_double_eq(debug.face[i], expected[_i % 2][i]);
        ck_assert_double_eq(debug.coefficients[i], i ? 0 : -3.5);
    }
    ck_assert_int_eq(result.verdict, CW_VERDICT_FREE);
}
END_TEST

/* n.x for the vertex at a pose, whose quaternion need not have unit length. */
static double height_at(const double pose[7], const float v[3], const float n[3])
{
    const double *q = pose + 3, along = q[0] * v[0] + q[1] * v[1] + q[2] * v[2];
    const double squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
    double height = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double turned = (q[3] * q[3] - squared) * v[i] + 2 * along * q[i] +
                              2 * q[3] * (q[j] * v[k] - q[k] * v[j]);
        height += n[i] * (pose[i] + turned / (squared + q[3] * q[3]));
    }
    return height;
}

START_TEST(a_sweep_between_poses_ends_at_them)
{
    uint64_t seed = 5;
    for (int round = 0; round < 100; round++) {
        cert_case made = case_make(&seed, 1, 1, 1, 0);
        double poses[2][7];
        for (int end = 0; end < 2; end++) {
            random_unit(&seed, 3, poses[end]);
            random_unit(&seed, 4, poses[end] + 3);
        }
        for (int i = 3; i < 7; i++)
            poses[1][i] = round % 10 ? 1.005 * poses[1][i] : -poses[0][i];
        ASSERT_OK(cw_sweep_between(poses[0], poses[1], made.sweeps, &error));
        ASSERT_OK(cw_check_cert2_dbg(&made.batch, made.debug, &error));

        float v[3], n[3];
        column_of(&made.batch.vertices, 3, 0, v);
        column_of(&made.batch.faces, 3, 0, n);
        const double *c = made.debug->coefficients, gamma = made.sweeps->gamma;
        const double tolerance = 1e-6 * (fabsf(n[0]) + fabsf(n[1]) + fabsf(n[2]));
        ck_assert_double_eq_tol(c[0], height_at(poses[0], v, n), tolerance);
        ck_assert_double_eq_tol((c[0] + c[1] + c[2] + c[3]) / (1 + gamma * gamma),
                                height_at(poses[1], v, n), tolerance);
        case_free(&made);
    }
}
END_TEST

START_TEST(bad_poses_are_refused)
{
    const double home[7] = {0, 0, 0, 0, 0, 0, 1}, half_turn[7] = {0, 0, 0, 1, 0, 0, 1e-7};
    const double stretched[7] = {0, 0, 0, 0, 0, 0, 1.02}, lost[7] = {0, NAN, 0, 0, 0, 0, 1};
    cw_sweep sweep;
    ASSERT_FAILS(cw_sweep_between(home, half_turn, &sweep, &error), CW_ERROR_UNSUPPORTED, "half");
    ASSERT_FAILS(cw_sweep_between(stretched, home, &sweep, &error), CW_ERROR_ARGUMENT, "1.02");
    ASSERT_FAILS(cw_sweep_between(home, lost, &sweep, &error), CW_ERROR_ARGUMENT, "nan");
    ASSERT_FAILS(cw_sweep_between(home, NULL, &sweep, &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_sweep_between(home, home, NULL, &error), CW_ERROR_ARGUMENT, "NULL");
}
END_TEST

/* A batch that was free fails, and is left undecided. */
static void assert_refused(const cw_cert_batch *batch, cw_status status, const char *word)
{
    batch->results[1].verdict = CW_VERDICT_FREE;
    ASSERT_FAILS(cw_check_cert2(batch, &error), status, word);
    ck_assert_int_eq(batch->results[1].verdict, CW_VERDICT_UNDECIDED);
}

START_TEST(bad_numbers_are_named)
{
    uint64_t seed = 6;
    cert_case made = case_make(&seed, 5, 5, 2, 100);
    const float bad = (const float[]){NAN, -INFINITY, 2e15F}[_i];
    cw_sweep *sweep = &made.sweeps[1];
    const struct {
        float *at;
        const char *word;
    } places[] = {{&made.vertices[2 * made.batch.vertices.pitch + 4], "vertex"},
                  {&made.faces[3 * made.batch.faces.pitch + 4], "face"},
                  {&sweep->rotation[2][1], "sweep 1: its rotation"},
                  {&sweep->axis[1], "axis"},
                  {&sweep->position[2], "position"},
                  {&sweep->displacement[0], "displacement"},
                  {&sweep->dilate, "dilate"},
                  {&sweep->gamma, "gamma"}};
    for (size_t i = 0; i < sizeof places / sizeof *places - (isfinite(bad) != 0); i++) {
        const float good = *places[i].at;
        *places[i].at = bad;
        assert_refused(&made.batch, CW_ERROR_ARGUMENT, places[i].word);
        *places[i].at = good;
    }
    for (int i = 0; i < 3; i++)
        sweep->rotation[0][i] *= -1;
    assert_refused(&made.batch, CW_ERROR_ARGUMENT, "not a rotation");
    case_free(&made);
}
END_TEST

#define ASSERT_REFUSED_WITH(field, value, status, word)                                            \
    do {                                                                                           \
        cw_cert_batch changed = made.batch;                                                        \
        changed.field = value;                                                                     \
        assert_refused(&changed, status, word);                                                    \
    } while (0)

START_TEST(bad_batches_are_refused)
{
    uint64_t seed = 7;
    cert_case made = case_make(&seed, 5, 5, 2, 100);
    ASSERT_REFUSED_WITH(vertices.data, NULL, CW_ERROR_ARGUMENT, "vertices");
    ASSERT_REFUSED_WITH(faces.count, 0, CW_ERROR_ARGUMENT, "empty");
    ASSERT_REFUSED_WITH(faces.pitch, 5, CW_ERROR_ARGUMENT, "pitch");
    ASSERT_REFUSED_WITH(vertices.first, SIZE_MAX, CW_ERROR_ARGUMENT, "pitch");
    ASSERT_REFUSED_WITH(vertices.pitch, SIZE_MAX, CW_ERROR_LIMIT, "limit");
    ASSERT_REFUSED_WITH(sweeps, NULL, CW_ERROR_ARGUMENT, "NULL");
    ASSERT_REFUSED_WITH(backend, (cw_backend)9, CW_ERROR_ARGUMENT, "back end");
    if (cw_backend_probe(CW_BACKEND_CUDA, NULL) != CW_OK)
        ASSERT_REFUSED_WITH(backend, CW_BACKEND_CUDA, CW_ERROR_NO_DEVICE, "CUDA");
    ASSERT_FAILS(cw_check_cert(NULL, &error), CW_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(cw_check_cert_dbg(&made.batch, NULL, &error), CW_ERROR_ARGUMENT, "debug");

    cw_cert_batch batch = made.batch;
    batch.memory = CW_MEMORY_DEVICE;
    ASSERT_FAILS(cw_check_cert(&batch, &error), CW_ERROR_ARGUMENT, "device memory");
    batch.memory = (cw_memory)2;
    ASSERT_FAILS(cw_check_cert(&batch, &error), CW_ERROR_ARGUMENT, "kind of memory");
    batch.memory = CW_MEMORY_HOST;
    batch.results = NULL;
    ASSERT_FAILS(cw_check_cert(&batch, &error), CW_ERROR_ARGUMENT, "results");
    batch.sweep_count = SIZE_MAX;
    ASSERT_FAILS(cw_check_cert(&batch, &error), CW_ERROR_LIMIT, "sweeps");
    batch.sweep_count = 0;
    ASSERT_OK(cw_check_cert(&batch, &error));
    batch.struct_size = 0;
    ASSERT_FAILS(cw_check_cert(&batch, &error), CW_ERROR_ARGUMENT, "struct_size");
    case_free(&made);
}
END_TEST

void add_tests(TCase *tests)
{
    const int size_count = sizeof sizes / sizeof *sizes;
    tcase_add_loop_test(tests, all_sizes_agree_across_outputs_and_back_ends, 0, 2 * size_count);
    tcase_add_loop_test(tests, a_lone_offending_pair_is_found_wherever_it_is, 0, size_count);
    tcase_add_loop_test(tests, debug_output_has_the_dilated_face_in_the_world, 0, 4);
    tcase_add_test(tests, a_sweep_between_poses_ends_at_them);
    tcase_add_test(tests, bad_poses_are_refused);
    tcase_add_loop_test(tests, bad_numbers_are_named, 0, 3);
    tcase_add_test(tests, bad_batches_are_refused);
}
