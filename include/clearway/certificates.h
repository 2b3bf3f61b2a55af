/* Lasting certificates: convex regions of free space, each grown once round a free state. A later
 * state or motion that stays inside one is proved free without a traversal of the world's trees.
 *
 * A test gives `free`, with all that a checker's `free` promises, or `undecided`, which only means
 * "ask the checker". It never gives `blocked`.
 *
 * Certificates are numbered from 0, and a number is never used again. Every call but
 * cw_certificates_get_info first takes up the world as it now is, and retires the certificates that
 * an added or moved object touches; these prove nothing from then on. That may fail as a checker's
 * query does. A set and its checker together serve one thread at a time. */
#ifndef CLEARWAY_CERTIFICATES_H
#define CLEARWAY_CERTIFICATES_H

#include <clearway/cert.h>

CW_BEGIN_DECLS

#define CW_CERTIFICATE_FACES 32 /* of one region, at most */

typedef struct cw_certificates cw_certificates;

typedef struct cw_certificates_info {
    size_t struct_size;
    uint32_t count;   /* grown so far */
    uint32_t retired; /* of those */
    /* The work done so far; what a step or a sweep is may change. */
    uint64_t growth_steps; /* boxes and pieces looked at, in growing and retiring */
    uint64_t sweeps;       /* given to check_cert2 by cw_certificates_test: the dear part of it */
} cw_certificates_info;

#define CW_CERTIFICATES_INFO_INIT CW_SIZED(cw_certificates_info, 0, 0, 0, 0)

/* Independent tests, each as in cw_certificates_test. Motion i runs from `from + i * stride` to
 * `to + i * stride`. */
typedef struct cw_certificates_batch {
    size_t struct_size;
    size_t count; /* at most CW_MAX_BATCH */
    const double *from;
    const double *to;       /* NULL tests the states `from` */
    size_t stride;          /* in doubles; 0 picks the robot's dof */
    const uint32_t *first;  /* a certificate for each, or CW_NO_INDEX */
    const uint32_t *second; /* optional, likewise */
    uint8_t *verdicts;      /* out: a cw_verdict each */
    cw_memory memory;       /* of all five arrays */
    void *stream;           /* a cudaStream_t; NULL is the default stream */
} cw_certificates_batch;

#define CW_CERTIFICATES_BATCH_INIT                                                                 \
    CW_SIZED(cw_certificates_batch, 0, NULL, NULL, 0, NULL, NULL, NULL, CW_MEMORY_HOST, NULL)

/* Makes an empty set for the checker's robot, world and margin. It borrows the checker: the caller
 * destroys the set first. Fails with CW_ERROR_ARGUMENT, CW_ERROR_MEMORY or, for an arm,
 * CW_ERROR_UNSUPPORTED. */
CW_API cw_status cw_certificates_create(cw_checker *checker, cw_certificates **out,
                                        cw_error *error);

/* Waits for the batches that it has queued on a device. */
CW_API void cw_certificates_destroy(cw_certificates *set);

/* As of the latest other call. It cannot fail. */
CW_API void cw_certificates_get_info(const cw_certificates *set, cw_certificates_info *info);

/* Grows a region round the robot at `state`, by at most the length `extent` along each of the
 * world's axes; 0 picks one from the sizes of the robot and the world. *certificate is CW_NO_INDEX,
 * which is no failure, if the state is not free or there is no room for a box round the robot.
 * Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_certificates_grow(cw_certificates *set, const double *state, double extent,
                                      uint32_t *certificate, cw_error *error);

/* Tests a motion, or the state `from` if `to` is NULL, on the CPU. It may lie in either region, or
 * in the first for its first part and in the second for the rest. Either may be CW_NO_INDEX.
 * Fails with CW_ERROR_ARGUMENT for a bad state or a number that the set has not given out. */
CW_API cw_status cw_certificates_test(cw_certificates *set, uint32_t first, uint32_t second,
                                      const double *from, const double *to, cw_verdict *verdict,
                                      cw_error *error);

/* Host memory is tested on the CPU, and one bad state or number fails the whole batch. In device
 * memory it makes that motion `undecided`, and the arrays must last until the stream has run. The
 * regions stay on the device; the first batch after they change waits for earlier ones, and sends
 * the change. Also fails with CW_ERROR_LIMIT, CW_ERROR_NO_DEVICE or CW_ERROR_DEVICE. */
CW_API cw_status cw_certificates_test_batch(cw_certificates *set,
                                            const cw_certificates_batch *batch, cw_error *error);

/* Writes a region's faces to `rows`, and points `faces` at them. A point inside all of them is more
 * than the margin from the world. They are given in the frame of the pose `frame`: NULL for the
 * world's, as cw_check_cert2 takes them; the body's, for cw_check_cert; or a nearby origin, where
 * the world's is too far off for floats. Fails with CW_ERROR_ARGUMENT, or with CW_ERROR_NOT_FOUND
 * if the certificate is retired. */
CW_API cw_status cw_certificates_get_faces(cw_certificates *set, uint32_t certificate,
                                           const double frame[7],
                                           float rows[4][CW_CERTIFICATE_FACES], cw_window *faces,
                                           cw_error *error);

CW_END_DECLS

#endif
