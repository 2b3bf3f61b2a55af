#include "cases.h"

#include <stdlib.h>

/* As floats these bytes are NaN, and as crossings they are no count. */
static void *garbage(size_t bytes)
{
    void *memory = malloc(bytes);
    ck_assert_ptr_nonnull(memory);
    return memset(memory, 0xff, bytes);
}

static float *make_window(uint64_t *seed, size_t rows, size_t count, cw_window *window)
{
    const size_t first = 1 + random_bits(seed) % 9, pitch = first + count + random_bits(seed) % 5;
    float *data = garbage(((rows - 1) * pitch + first + count) * sizeof *data);
    *window = (cw_window){data, first, count, pitch};
    return data + first;
}

static cw_sweep random_sweep(uint64_t *seed)
{
    double poses[2][7];
    for (int i = 0; i < 2; i++) {
        random_unit(seed, 3, poses[i]);
        random_unit(seed, 4, poses[i] + 3);
    }
    cw_sweep sweep;
    if (cw_sweep_between(poses[0], poses[1], &sweep, NULL) != CW_OK)
        return random_sweep(seed); /* a half turn */
    sweep.gamma *= random_bits(seed) % 2 ? 1.0F : -1.0F;
    sweep.dilate = (float)random_between(seed, -0.2, 0.2);
    return sweep;
}

cert_case case_make(uint64_t *seed, size_t vertices, size_t faces, size_t sweeps, double room)
{
    cert_case made = {.batch = CW_CERT_BATCH_INIT, .pairs = vertices * faces * sweeps};
    cw_cert_batch *batch = &made.batch;
    made.vertices = make_window(seed, 3, vertices, &batch->vertices);
    made.faces = make_window(seed, 4, faces, &batch->faces);
    batch->sweeps = made.sweeps = garbage(sweeps * sizeof *made.sweeps);
    batch->sweep_count = sweeps;
    batch->results = garbage(sweeps * sizeof *batch->results);
    batch->crossings = garbage(made.pairs);
    batch->backend = test_backend();
    made.debug = garbage(made.pairs * sizeof *made.debug);

    for (size_t i = 0; i < vertices; i++)
        for (size_t row = 0; row < 3; row++)
            made.vertices[row * batch->vertices.pitch + i] = (float)random_between(seed, -0.7, 0.7);
    for (size_t i = 0; i < faces; i++) {
        double face[4] = {0, 0, 0, room * random_between(seed, 1, 1.2)};
        random_unit(seed, 3, face);
        const double length = exp2(random_between(seed, -6, 6));
        for (size_t row = 0; row < 4; row++)
            made.faces[row * batch->faces.pitch + i] = (float)(face[row] * length);
    }
    for (size_t i = 0; i < sweeps; i++)
        made.sweeps[i] = random_sweep(seed);
    return made;
}

void case_free(cert_case *made)
{
    free(made->vertices - made->batch.vertices.first);
    free(made->faces - made->batch.faces.first);
    free(made->sweeps);
    free(made->batch.results);
    free(made->batch.crossings);
    free(made->debug);
}

void column_of(const cw_window *window, size_t rows, size_t index, float *out)
{
    for (size_t row = 0; row < rows; row++)
        out[row] = window->data[row * window->pitch + window->first + index];
}

cw_status check_form(const cw_cert_batch *batch, bool body_faces, cw_cert_debug *debug,
                     cw_error *error)
{
    if (debug)
        return (body_faces ? cw_check_cert_dbg : cw_check_cert2_dbg)(batch, debug, error);
    return (body_faces ? cw_check_cert : cw_check_cert2)(batch, error);
}

static void assert_same(const cert_case *made, bool body_faces, cw_backend backend, int outputs)
{
    const size_t result_bytes = made->batch.sweep_count * sizeof(cw_cert_result);
    const size_t debug_bytes = made->pairs * sizeof(cw_cert_debug);
    cw_cert_batch batch = made->batch;
    batch.backend = backend;
    batch.results = garbage(result_bytes);
    batch.crossings = outputs > 1 ? garbage(made->pairs) : NULL;
    void *debug = outputs > 2 ? garbage(debug_bytes) : NULL;
    ASSERT_OK(check_form(&batch, body_faces, debug, &error));
    ck_assert(memcmp(batch.results, made->batch.results, result_bytes) == 0);
    ck_assert(!batch.crossings || memcmp(batch.crossings, made->batch.crossings, made->pairs) == 0);
    ck_assert(!debug || memcmp(debug, (const void *)made->debug, debug_bytes) == 0);
    free(batch.results);
    free(batch.crossings);
    free(debug);
}

void case_run(cert_case *made, bool body_faces)
{
    ASSERT_OK(check_form(&made->batch, body_faces, made->debug, &error));
    assert_same(made, body_faces, made->batch.backend, 1);
    assert_same(made, body_faces, made->batch.backend, 2);
    assert_same(made, body_faces, CW_BACKEND_SCALAR, 3);
}
