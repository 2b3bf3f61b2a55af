/* What the benchmark programs share: options, clocks, problems and random motions.
 * Any failure ends the program with a message. */
#ifndef BENCHMARKS_BENCH_H
#define BENCHMARKS_BENCH_H

#include <clearway/clearway.h>
#include <clearway/mesh_file.h>
#include <clearway/scene_file.h>

CW_BEGIN_DECLS

enum {
    POSE = 7,
    MOTION = 2 * POSE
}; /* doubles in each */

void bench_fail(const char *message) __attribute__((noreturn));

/* Ends the program unless `call`, which is given &error, returns CW_OK. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        cw_error error = {CW_OK, ""};                                                              \
        if ((call) != CW_OK)                                                                       \
            bench_fail(error.message);                                                             \
    } while (0)

/* Zeroed memory, to be freed. */
void *bench_allocate(size_t count, size_t size);

typedef struct bench_options {
    const char *data;    /* the folder of .cfg files */
    const char *problem; /* only those whose file name holds this */
    size_t count;
    bool alone; /* leave out what Clearway is compared with */
} bench_options;

/* Reads the command line and prints a heading that names the processor. `counted` says what
 * --count counts. */
bench_options bench_begin(int argc, char **argv, const char *title, const char *counted,
                          size_t default_count);

double bench_wall_seconds(void);
double bench_thread_seconds(void);
double bench_process_seconds(void);

/* A running geometric mean. Starts as zeros. */
typedef struct bench_mean {
    double logarithms;
    size_t count;
} bench_mean;

void bench_mean_add(bench_mean *mean, double value);
double bench_mean_of(const bench_mean *mean);

/* Sorts the values. */
double bench_median(double *values, size_t count);

typedef struct bench_problem {
    cw_scene_info scene;
    cw_mesh_def robot; /* as in its file: scene.origin is still to be taken off */
    cw_mesh_def world;
} bench_problem;

typedef void bench_visit(const bench_problem *problem, const bench_options *options, void *context);

/* Loads and visits each chosen problem, in order of name; the 2D ones only if `planar`. */
void bench_each_problem(const bench_options *options, bool planar, bench_visit *visit,
                        void *context);

/* Visits a problem with its robot made `factor` times as large, about its origin. */
void bench_visit_enlarged(const bench_problem *problem, double factor, const bench_options *options,
                          bench_visit *visit, void *context);

/* A checker with the default margin and tolerance, to be destroyed. */
cw_checker *bench_checker(const bench_problem *problem, cw_backend backend, uint32_t threads);

/* `count` distinct motions of a 3D problem, two poses each, to be freed. The first pose is uniform
 * among those that `checker` finds free. The second lies towards another uniform pose, at 20% of
 * the space's extent in OMPL's metric, and may collide. */
double *bench_random_motions(const bench_problem *problem, cw_checker *checker, size_t count);

/* Proves such motions one a call, and returns the thread's CPU time for that. */
double bench_prove_motions(cw_checker *checker, const double *motions, size_t count,
                           cw_verdict *verdicts);

/* A batch of such motions. */
cw_batch bench_batch(const double *motions, size_t count, uint8_t *verdicts);

CW_END_DECLS

#endif
