/* Batches as policies and array libraries hold them: in floats or doubles, with any strides, and
 * with a chunk of several steps in each row. */
#ifndef CLEARWAY_TENSOR_H
#define CLEARWAY_TENSOR_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

typedef enum cw_number_type {
    CW_FLOAT64 = 0,
    CW_FLOAT32
} cw_number_type;

/* An array of several dimensions, whose shape its user states. */
typedef struct cw_tensor {
    const void *data; /* the number whose indices are all 0 */
    cw_number_type type;
    /* In host memory: for each dimension, how many numbers on its next index is. They may be 0 or
     * negative. NULL stands for a packed array, whose last index runs fastest. */
    const int64_t *strides;
} cw_tensor;

/* Independent rows. Step k of a row is the motion to its state k from the one before. The first
 * step sets out from `starts` or `current`; with neither, it checks the first state alone. */
typedef struct cw_tensor_batch {
    size_t struct_size;
    size_t count;          /* of rows */
    size_t steps;          /* in each; default 1 */
    cw_tensor states;      /* count x steps x dof */
    cw_tensor starts;      /* optional: count x dof */
    const double *current; /* optional: one start for all rows, always in host memory */
    uint8_t *verdicts;     /* out: a cw_verdict for each row */
    int32_t *free_steps;   /* out, optional: how many of its first steps are free */
    /* Out, optional, and slower: the share of its next step that is proved free, as in
     * cw_check_prefix, or 1 for a free row. It has the type of `states`, and is rounded down. */
    void *free_until;
    bool short_way;   /* a continuous joint goes only that way, as in cw_check_motion */
    cw_memory memory; /* of the tensors' data and the outputs */
    void *stream;     /* a cudaStream_t; NULL is the default stream */
} cw_tensor_batch;

#define CW_TENSOR_BATCH_INIT                                                                       \
    CW_SIZED(cw_tensor_batch, 0, 1, {NULL, CW_FLOAT64, NULL}, {NULL, CW_FLOAT64, NULL}, NULL,      \
             NULL, NULL, NULL, false, CW_MEMORY_HOST, NULL)

/* Proves each row as cw_check_path does, joint limits included. A row is blocked if any step is,
 * and free if all are. A bad state, such as a NaN, leaves its steps undecided, and is no failure.
 *
 * In device memory, the work runs on the device that holds `states`. A checker stays with the first
 * device that it uses. The data and the outputs must last until the stream has run, but `strides`
 * and `current` only for the call. The stream must not be capturing a graph.
 *
 * Past CW_MAX_BATCH steps in all, it fails with CW_ERROR_LIMIT. A failure zeroes the outputs,
 * unless a size, a type or `memory` is wrong. */
CW_API cw_status cw_check_tensors(cw_checker *checker, const cw_tensor_batch *batch,
                                  cw_error *error);

/* Whether a batch that the checker has queued on a device may not have ended. */
CW_API bool cw_checker_is_busy(const cw_checker *checker);

/* Waits for those batches. Fails with CW_ERROR_DEVICE. */
CW_API cw_status cw_checker_wait(cw_checker *checker, cw_error *error);

CW_END_DECLS

#endif
