/* One launch's share of a batch. It passes through these kernels:
 *
 *   prepare            a thread a motion: checks the states and makes the segment
 *   cast               a thread a motion, for a rigid body's large batch: guesses at witnesses
 *   conclude
 *   broad_phase        eight threads a motion, for an arm
 *   list_open_pairs    for an arm's large batch
 *   thread_per_motion  the traversal in float; or block_per_motion, if the batch is small
 *   conclude           a thread a motion: confirms witnesses and tests containment
 *   block_per_motion   the traversal in double, of the few times that are still open
 *   conclude
 *   finish             a warp a motion, for what the serial traversal does best: prefixes and
 *                      half turns
 */
#ifndef CW_CUDA_COLLIDE_JOB_CUH
#define CW_CUDA_COLLIDE_JOB_CUH

#include "collide/query.h"

#include <cuda_runtime.h>

enum {
    WARP = 32,
    BLOCK = 128,
    TASKS_A_PROCESSOR = 1 << 15, /* for the traversals' stacks */
    TASKS_A_BLOCK = 1 << 13,
    SMALL_BATCH = 32 /* motions for each processor: up to here, block_per_motion is sooner done */
};

/* A motion is queued for the first of these that suits it, and then for later ones until decided.
 */
enum cw_pass {
    CW_PASS_CAST,
    CW_PASS_FLOAT,
    CW_PASS_DOUBLE,
    CW_PASS_FINISH,
    CW_PASSES
};

/* The times to traverse, and cw_outcome in a form that several threads can add to. */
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
struct alignas(32) cw_task_slot {
    uint4 rows[2];
};

struct cw_counters {
    uint32_t queued[CW_PASSES];
    uint32_t taken[CW_PASSES];
    uint32_t open_pairs;
};

struct cw_job {
    cw_query query;
    cw_batch batch; /* in device memory */
    cw_segment *segments;
    cw_curves curves; /* of all segments */
    uint8_t *slices;
    uint32_t *open_pairs; /* the places in `slices` that the broad phase left open, pair by pair */
    cw_record *records;
    cw_task_slot *stacks;
    uint32_t *queues[CW_PASSES];
    cw_counters *counters; /* zero at first */
    cw_pass first_pass;    /* for a motion that suits floats */
    int processors;
};

typedef void cw_launch(const cw_job &job, cudaStream_t stream);

/* In the order of their launches. */
cw_launch cw_launch_prepare_rigid, cw_launch_cast, cw_launch_conclude_cast, cw_launch_float_rigid,
    cw_launch_conclude_rigid, cw_launch_double_pass_rigid;
cw_launch cw_launch_prepare_arm, cw_launch_float_arm, cw_launch_conclude_arm,
    cw_launch_double_pass_arm;

/* In place of the traversal in float, for straight motions without tracking errors. */
cw_launch cw_launch_straight_rigid, cw_launch_straight_arm;

/* How many bulges a segment may need. */
static inline __host__ __device__ size_t cw_bulge_count(const cw_query &query)
{
    const cw_spline &spline = query.timed.spline;
    if (spline.degree <= 1 && !spline.velocities)
        return 0;
    return query.robot.frames.joint_count > 0 ? query.robot.frames.joint_count : 3;
}

/* The bytes of a segment's slices. */
static inline __host__ __device__ size_t cw_slices_size(const cw_arm &arm)
{
    return arm.has_broad_phase ? arm.pair_count : 0;
}

static inline bool cw_suits_block_per_motion(size_t count, int processors)
{
    return count <= (size_t)processors * SMALL_BATCH;
}

static inline size_t cw_task_slots_needed(size_t count, int processors)
{
    return cw_suits_block_per_motion(count, processors)
               ? min(count, (size_t)processors) * TASKS_A_BLOCK
               : (size_t)processors * TASKS_A_PROCESSOR;
}

static inline size_t blocks_for(const cw_job &job, size_t threads_a_motion)
{
    return (job.batch.count * threads_a_motion + BLOCK - 1) / BLOCK;
}

/* Launches a kernel, unless one before it did not start: that one has proved nothing. */
#define CW_LAUNCH(kernel, blocks, threads, ...)                                                    \
    do {                                                                                           \
        if (cudaPeekAtLastError() == cudaSuccess)                                                  \
            kernel<<<dim3(blocks), threads, 0, stream>>>(__VA_ARGS__);                             \
    } while (0)

#endif
