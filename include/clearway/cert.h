/* check_cert: proofs that moving vertices stay inside a set of faces. For s in [0, 1], a sweep
 * carries the vertex v to
 *
 *     x(s) = Rot(axis, 2 atan(gamma s)) rotation v + position + s displacement,
 *
 * which is inside the face (n, d) if n.x < d + dilate |n|. Normals need not have unit length.
 *
 * Each pair of a vertex and a face is judged to within a slack of about 1e-6 of the sizes involved,
 * which covers the rounding of the sweep's numbers to float as well as the arithmetic;
 * docs/guides/certificates.md gives it exactly. All back ends give the same results.
 *
 * Any thread may call these functions at any time. */
#ifndef CLEARWAY_CERT_H
#define CLEARWAY_CERT_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

#define CW_CERT_MAX_COUNT 0x7fffffff /* of sweeps, and of floats in a pitch */
#define CW_CERT_UNRESOLVED 255       /* in place of a number of crossings */

/* Columns [first, first + count) of an array whose row r begins at data + r * pitch. Nothing
 * outside them is read. Each number must be smaller in size than CW_MAX_COORDINATE. */
typedef struct cw_window {
    const float *data;
    size_t first;
    size_t count; /* at least 1 */
    size_t pitch; /* in floats */
} cw_window;

typedef struct cw_sweep {
    float rotation[3][3];  /* at s = 0, as [row][column]; orthonormal to within 1e-4 */
    float axis[3];         /* in the world's frame; of unit length likewise, unless gamma is 0 */
    float position[3];     /* at s = 0 */
    float displacement[3]; /* from s = 0 to s = 1 */
    float gamma;           /* tan(turn / 2); any finite number */
    float dilate;          /* a length by which every face moves outward. To keep a margin from
                              the faces, make it negative */
} cw_sweep;

/* `free`: every vertex is inside every face at every instant. `blocked`: this pair, the first by
 * face and then by vertex, is proved outside at some instant. `undecided`: no pair is, but this one
 * is the first to come within the slack of its face, as one that just touches it does. */
typedef struct cw_cert_result {
    cw_verdict verdict;
    uint32_t vertex; /* a column of the whole array, not of the window; CW_NO_INDEX if free */
    uint32_t face;
} cw_cert_result;

typedef struct cw_cert_debug {
    double face[4];         /* n and d in the world's frame, dilated */
    double coefficients[4]; /* of 1, s, s^2 and s^3 in (1 + gamma^2 s^2)(n.x(s) - d) */
} cw_cert_debug;

/* Every sweep is tested against the same vertices and faces. Arrays with an element for each pair
 * are packed as [sweep][face][vertex], counted from the start of each window. */
typedef struct cw_cert_batch {
    size_t struct_size;
    cw_window vertices; /* rows x, y, z, in the body's frame */
    cw_window faces;    /* rows nx, ny, nz, d */
    const cw_sweep *sweeps;
    size_t sweep_count;      /* default 1 */
    cw_cert_result *results; /* out: one for each sweep */
    uint8_t *crossings;      /* out, optional: how often each vertex passes through each face, 0 to
                                3, or CW_CERT_UNRESOLVED if it starts, ends or turns round within
                                the slack. One that stays outside has 0, and is not free */
    cw_backend backend;
    uint32_t threads; /* on the CPU; 0 picks one per core */
    cw_memory memory; /* of all the arrays */
    void *stream;     /* a cudaStream_t; NULL is the default stream */
} cw_cert_batch;

#define CW_CERT_BATCH_INIT                                                                         \
    CW_SIZED(cw_cert_batch, {NULL, 0, 0, 0}, {NULL, 0, 0, 0}, NULL, 1, NULL, NULL,                 \
             CW_BACKEND_AUTO, 0, CW_MEMORY_HOST, NULL)

/* Tests faces that are given in the body's frame, and stay where the start pose puts them.
 *
 * In host memory, one bad number fails the whole batch, and the message says where it is. In device
 * memory it leaves its pairs undecided, and the arrays must last until the stream has run.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT, CW_ERROR_NO_DEVICE, CW_ERROR_MEMORY or
 * CW_ERROR_DEVICE; `crossings` then means nothing. */
CW_API cw_status cw_check_cert(const cw_cert_batch *batch, cw_error *error);

/* The same, for faces that are given in the world's frame. */
CW_API cw_status cw_check_cert2(const cw_cert_batch *batch, cw_error *error);

/* The same two, much slower, which also fill an element of `pairs` for each pair. */
CW_API cw_status cw_check_cert_dbg(const cw_cert_batch *batch, cw_cert_debug *pairs,
                                   cw_error *error);
CW_API cw_status cw_check_cert2_dbg(const cw_cert_batch *batch, cw_cert_debug *pairs,
                                    cw_error *error);

/* Writes the sweep of CW_MOTION_RATIONAL between two poses, with dilate = 0. Verdicts on it hold
 * for the poses as given. Fails with CW_ERROR_ARGUMENT, or with CW_ERROR_UNSUPPORTED within 2e-6
 * radians of a half turn, which has no shorter way round. */
CW_API cw_status cw_sweep_between(const double from[7], const double to[7], cw_sweep *sweep,
                                  cw_error *error);

CW_END_DECLS

#endif
