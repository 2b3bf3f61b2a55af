/* Random batches for the check_cert tests. */
#ifndef TESTS_SWEEP_CASES_H
#define TESTS_SWEEP_CASES_H

#include "support/random.h"
#include "support/runner.h"

/* A batch that owns its arrays. Its windows have NaN before them and between their rows, and end
 * where their allocations do; its outputs start as garbage. */
typedef struct cert_case {
    cw_cert_batch batch;
    float *vertices, *faces; /* the windows' first columns */
    cw_sweep *sweeps;
    cw_cert_debug *debug;
    size_t pairs;
} cert_case;

/* Vertices and positions lie within about 1 of the origin, and faces about `room` from it. */
cert_case case_make(uint64_t *seed, size_t vertices, size_t faces, size_t sweeps, double room);
void case_free(cert_case *made);

/* Gathers a column of a window. */
void column_of(const cw_window *window, size_t rows, size_t index, float *out);

/* Calls one of the four functions. */
cw_status check_form(const cw_cert_batch *batch, bool body_faces, cw_cert_debug *debug,
                     cw_error *error);

/* Fills all outputs, and asserts that they are the same bits with fewer outputs asked for, and on
 * the scalar back end. */
void case_run(cert_case *made, bool body_faces);

#endif
