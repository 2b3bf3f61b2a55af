/* Some rows of a batch of tensors. Their steps are gathered into pairs of states, which run as an
 * ordinary batch, and each row is then concluded from its steps. */
#ifndef CW_COLLIDE_TENSORS_JOB_H
#define CW_COLLIDE_TENSORS_JOB_H

#include "motion/frame_tree.h"

#include <clearway/arm.h>
#include <clearway/tensor.h>

typedef struct cw_strided {
    const void *data;
    cw_number_type type;
    int64_t row, step, joint; /* strides */
} cw_strided;

typedef enum cw_step_kind {
    CW_STEP_PLAIN,
    CW_STEP_LONG, /* a continuous joint steps by over half a turn */
    CW_STEP_PAST_LIMIT
} cw_step_kind;

/* An entry for each step. A pair with a NaN costs no traversal. */
typedef struct cw_step_arrays {
    double *pairs;
    double *long_pairs; /* the same where the step is long, and else NaN; NULL if none can be */
    double *times;      /* just 0 and 1, which make trajectories of those */
    double *free_until; /* NULL unless it is asked for */
    uint8_t *kinds, *verdicts, *long_verdicts;
} cw_step_arrays;

typedef struct cw_tensor_job {
    cw_tensor_batch batch; /* all of it */
    size_t first, count;   /* the job's rows */
    cw_strided states, starts;
    cw_frame_tree frames; /* in the batch's memory, as are the arrays */
    cw_step_arrays arrays;
    double current[CW_MAX_JOINTS];
} cw_tensor_job;

#endif
