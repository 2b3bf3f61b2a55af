/* One launch's share of a batch. It passes through four kernels:
 *
 *   prepare   a thread a motion, in double: checks the states and makes the course
 *   quick     the walk in float
 *   conclude  a thread a motion, in double: confirms witnesses and tests containment
 *   finish    a warp a motion, in double: walks what is still open, which is rare */
#ifndef CW_CUDA_JOB_CUH
#define CW_CUDA_JOB_CUH

#include "kernel/model.h"

#include <cuda_runtime.h>

enum {
    WARP = 32
};

enum cw_stage : uint32_t {
    CW_STAGE_INVALID,  /* a state is bad */
    CW_STAGE_TOO_FINE, /* not for the walk in float */
    CW_STAGE_QUICK,    /* for it, and then walked by it */
    CW_STAGE_EXHAUSTED /* it reached the work limit */
};

/* cw_findings, in a form that several threads can add to. Times are never negative, so the bits of
 * their floats are ordered as integers. */
struct cw_record {
    cw_stage stage;
    int open_from, open_to;
    uint32_t object; /* whoever changes this from CW_NO_INDEX writes the rest of the hit */
    uint32_t robot_piece, other_piece;
    float time;
};

struct cw_counters {
    uint32_t taken;  /* by the quick walk */
    uint32_t queued; /* for finishing */
    uint32_t finished;
};

struct cw_job {
    cw_query query;
    cw_batch batch; /* in device memory */
    cw_course *courses;
    cw_record *records;
    uint32_t *queue;
    cw_counters *counters;
    int processors;
};

void cw_launch_prepare(const cw_job &job, cudaStream_t stream);
void cw_launch_quick(const cw_job &job, cudaStream_t stream);
void cw_launch_conclude(const cw_job &job, cudaStream_t stream);
void cw_launch_finish(const cw_job &job, cudaStream_t stream);

#endif
