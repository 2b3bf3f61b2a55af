/* One launch's share of a batch. It passes through these kernels:
 *
 *   prepare   a thread a motion: checks the states and makes the segment
 *   broad phase     eight threads a motion, for an arm
 *   spread    the traversal in float; or block-per-motion traversal, if the batch is small
 *   conclude  a thread a motion: confirms witnesses and tests containment
 *   block-per-motion traversal     the traversal in double, of the few times that are still open
 *   conclude
 *   finish    a warp a motion, for what the CPU's own traversal does best: prefixes and half turns
 */
#ifndef CW_CUDA_COLLIDE_JOB_CUH
#define CW_CUDA_COLLIDE_JOB_CUH

#include "collide/query.h"

#include <cuda_runtime.h>

enum {
    WARP = 32,
    BLOCK = 128,
    SHELVES_A_PROCESSOR = 1 << 15, /* for the traversals' stacks */
    SHELVES_A_BLOCK_PER_MOTION = 1 << 13,
    BLOCK_PER_MOTION_MOTIONS =
        32 /* for each processor: up to about here, the block-per-motion traversal is done sooner */
};

/* A motion is queued for the first of these that suits it, and then for later ones until settled.
 */
enum cw_pass {
    CW_PASS_FLOAT,
    CW_PASS_DOUBLE,
    CW_PASS_FINISH,
    CW_PASSES
};

/* The times to traversal, and cw_findings in a form that several threads can add to. */
struct alignas(16) cw_record {
    double from, to;
    long long open_from, open_to; /* from cw_time_bits */
    cw_hit hit;                   /* whoever changes its object from CW_NO_INDEX writes the rest */
    bool exhausted;
};

/* Ordered as the times are. */
static inline __device__ long long cw_time_bits(double time)
{
    return __double_as_longlong(fabs(time));
}

/* Room for a task, in either number type. */
struct alignas(32) cw_shelf {
    uint4 rows[2];
};

struct cw_counters {
    uint32_t queued[CW_PASSES];
    uint32_t taken[CW_PASSES];
};

struct cw_job {
    cw_query query;
    cw_batch batch; /* in device memory */
    cw_segment *segments;
    cw_curve *curves; /* for the segments of an arm */
    uint8_t *slices;
    cw_record *records;
    cw_shelf *shelves;
    uint32_t *queues[CW_PASSES];
    cw_counters *counters; /* zero at first */
    int processors;
};

typedef void cw_launch(const cw_job &job, cudaStream_t stream);

/* In the order of their launches. */
cw_launch cw_launch_prepare_rigid, cw_launch_float_rigid, cw_launch_conclude_rigid,
    cw_launch_rest_rigid;
cw_launch cw_launch_prepare_arm, cw_launch_float_arm, cw_launch_conclude_arm, cw_launch_rest_arm;

/* The bytes of a segment's slices. */
static inline __host__ __device__ size_t cw_slices_size(const cw_arm &arm)
{
    return arm.has_broad_phase ? arm.pair_count : 0;
}

static inline bool cw_suits_block_per_motion(size_t count, int processors)
{
    return count <= (size_t)processors * BLOCK_PER_MOTION_MOTIONS;
}

static inline size_t cw_shelves_needed(size_t count, int processors)
{
    return cw_suits_block_per_motion(count, processors)
               ? min(count, (size_t)processors) * SHELVES_A_BLOCK_PER_MOTION
               : (size_t)processors * SHELVES_A_PROCESSOR;
}

static inline size_t blocks_for(const cw_job &job, size_t threads_a_motion)
{
    return (job.batch.count * threads_a_motion + BLOCK - 1) / BLOCK;
}

/* Launches a kernel, unless one before it did not start: that one has proved nothing. */
#define CW_LAUNCH(kernel, blocks, threads, ...)                                                    \
    do {                                                                                           \
        if (cudaPeekAtLastError() == cudaSuccess)                                                  \
            kernel<<<(unsigned)(blocks), threads, 0, stream>>>(__VA_ARGS__);                       \
    } while (0)

#endif
