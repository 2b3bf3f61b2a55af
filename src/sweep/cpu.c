#include "sweep/cpu.h"

#include "base/backend.h"
#include "base/parallel.h"
#include "sweep/cubic_roots.h"
#include "sweep/cubic_screen.h"
#include "sweep/screen.h"

#include <string.h>

enum {
    PAIRS_PER_RANGE = 1 << 19, /* some 200 microseconds of work */
    PAIRS_PER_TABLE = 256      /* take about as long as preparing a sweep does */
};

typedef struct cpu_run {
    const cw_cert_job *job;
    cw_cert_screen_fn *screen;
    float reach; /* of the longest vertex */
} cpu_run;

/* Tests all vertices against the group of faces that begins at `face`. */
static cw_cert_key test_group(const cpu_run *run, const cw_cert_table *tables, uint32_t sweep,
                              uint32_t face, cw_cert_key least)
{
    const cw_cert_job *job = run->job;
    const uint32_t count = job->vertices.count;
    for (uint32_t begin = 0; begin < count && !cw_cert_is_done(job, least, face, begin);
         begin += CW_CERT_RUN) {
        const uint32_t end = count - begin < CW_CERT_RUN ? count : begin + CW_CERT_RUN;
        uint32_t unproved = 0;
        for (uint32_t piece = 0; piece < tables->pieces; piece++)
            unproved |= run->screen(job, &tables[piece], run->reach, face, begin, end);
        for (uint32_t f = face; unproved != 0; f++, unproved >>= 1)
            if (unproved & 1)
                least = cw_cert_solve(job, sweep, f, begin, end, least);
    }
    return least;
}

static void test_sweeps(void *context, size_t begin, size_t end)
{
    const cpu_run *run = context;
    const cw_cert_job *job = run->job;
    const size_t pairs = (size_t)job->faces.count * job->vertices.count;
    for (uint32_t sweep = (uint32_t)begin; sweep < end; sweep++) {
        if (job->crossings)
            memset(job->crossings + sweep * pairs, 0, pairs);
        cw_cert_table tables[CW_CERT_MAX_PIECES];
        for (uint32_t piece = 0; piece < cw_cert_piece_count(&job->sweeps[sweep]); piece++)
            cw_cert_table_of(job, sweep, piece, &tables[piece]);
        cw_cert_key least = CW_CERT_KEY_FREE;
        for (uint32_t face = 0; face < job->faces.count; face += CW_CERT_GROUP)
            least = test_group(run, tables, sweep, face, least);
        job->results[sweep] = cw_cert_result_of(job, least);
    }
}

static cw_cert_screen_fn *pick_screen(cw_backend backend)
{
    const bool vectors = backend != CW_BACKEND_SCALAR && cw_has_simd();
#ifdef CW_WITH_SIMD
    if (vectors)
        return cw_cert_screen_simd;
#endif
    (void)vectors;
    return cw_cert_screen_scalar;
}

void cw_cert_run_on_cpu(const cw_cert_job *job, cw_backend backend, uint32_t threads)
{
    cpu_run run = {job, pick_screen(backend), 0};
    for (uint32_t v = 0; v < job->vertices.count; v++)
        run.reach =
            real_max(run.reach, (float)cw_cert_length(job->vertices.data + v, job->vertices.pitch));
    const size_t cost = (size_t)job->faces.count * job->vertices.count + PAIRS_PER_TABLE;
    cw_parallel_for(job->sweep_count, PAIRS_PER_RANGE / cost + 1, threads, test_sweeps, &run);
}
