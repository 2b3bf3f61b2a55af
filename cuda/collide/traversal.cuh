/* What the device's two traversals share, in the including file's number type.
 * thread_per_motion.cuh gives each motion a thread, for the most motions a second;
 * block_per_motion.cuh gives each many, for the soonest answer. */
#ifndef CW_CUDA_COLLIDE_TRAVERSAL_CUH
#define CW_CUDA_COLLIDE_TRAVERSAL_CUH

#include "collide/step.h"
#include "cuda/collide/job.cuh"

static const unsigned ALL = ~0U;
static const cw_pass PASS = sizeof(real) == sizeof(float) ? CW_PASS_FLOAT : CW_PASS_DOUBLE;

static __device__ unsigned lower_lanes()
{
    return (1U << (threadIdx.x % WARP)) - 1;
}

static __device__ void leave_open(cw_record *record, real from, real to)
{
    atomicMin(&record->open_from, cw_time_bits(from));
    atomicMax(&record->open_to, cw_time_bits(to));
}

/* Through the read-only cache, in whole rows. */
static __device__ cw_box box_read(const cw_box *box)
{
    const float4 *from = (const float4 *)box;
    const float4 rows[4] = {__ldg(from), __ldg(from + 1), __ldg(from + 2), __ldg(from + 3)};
    cw_box copy;
    memcpy(&copy, rows, sizeof copy);
    return copy;
}

/* Starts to fetch a cache line. */
static __device__ void prefetch(const void *at)
{
    asm volatile("prefetch.global.L1 [%0];" : : "l"(at));
}

/* Stacks are in device memory. A task is read once, so it would only push boxes out of the cache.
 */
static __device__ void task_store(cw_task_slot *to, const task &c)
{
    uint4 rows[2] = {};
    static_assert(sizeof c <= sizeof rows && sizeof rows == sizeof *to, "a task fills a slot");
    memcpy(rows, &c, sizeof c);
    __stcg(to->rows, rows[0]);
    __stcg(to->rows + 1, rows[1]);
}

static __device__ task task_load(const cw_task_slot *from)
{
    const uint4 rows[2] = {__ldcg(from->rows), __ldcg(from->rows + 1)};
    task c;
    memcpy(&c, rows, sizeof c);
    return c;
}

/* Takes a task's cheap steps, and returns the costly one that comes next; or STEP_ENTER, if it is
 * about an object that may be touched. `pair_up` makes `p` the task's pairing, and the halves that
 * must wait go to `push`. */
template <typename PairUp, typename Push>
static __device__ step_kind advance(const cw_query *query, task &c, const pairing *p,
                                    deviations &strays, PairUp pair_up, Push push)
{
    for (;;) {
        pair_up();
        const cw_box ours = box_read(pairing_ours(p, query)->boxes + c.robot_box);
        const cw_box theirs = box_read(p->boxes + c.other_box);
        for (;; push(task_halve(&c, true))) {
            strays = pairing_deviations(p, query, c.from, c.to - c.from);
            const step_kind kind = step_choose(&c, &ours, &theirs, &strays, &p->required, query);
            if (kind == STEP_ENTER && !pair_may_touch(query, c.pair, box_first(&theirs)))
                break;
            if (kind != STEP_HALVE)
                return kind;
        }
        c = task_entered(c, &theirs);
    }
}

/* The children of the box that a step opens. */
struct child_batch {
    const cw_box *boxes; /* from the first child on */
    uint32_t first, count;
    bool meet_leaf; /* the other box is one */
};

/* Makes a moving box of the other box. */
static __device__ child_batch open_box(moving_box *v, const cw_job &job, const task &c, pairing *p,
                                       bool open_ours, const deviations &strays)
{
    const cw_box *ours = pairing_ours(p, &job.query)->boxes;
    const cw_box *opened = open_ours ? ours : p->boxes;
    const cw_box parent = box_read(opened + (open_ours ? c.robot_box : c.other_box));
    const cw_box other = box_read(open_ours ? p->boxes + c.other_box : ours + c.robot_box);
    step_moving_box(v, &c, &other, open_ours, &strays, p, &job.query);
    return child_batch{opened + box_first(&parent), box_first(&parent), box_count(&parent),
                       box_count(&other) == 0};
}

/* Tests two leaves, and records a contact or what is unclear. A search holds up the whole block,
 * and a blocked motion seldom needs one, so the traversals put it off while they have other tasks.
 */
static __device__ leaf_outcome test_leaves(const cw_job &job, uint32_t motion, const task &c,
                                           pairing *p, bool deferred)
{
    cw_record *record = &job.records[motion];
    const cw_hit hit = task_hit(&c, p, &job.query);
    const leaf_outcome out =
        step_leaves(&c, &hit, p, &job.query, deferred ? EFFORT_GUESS : EFFORT_SEARCH);
    if (out.kind == LEAF_CONTACT &&
        atomicCAS(&record->hit.object, CW_NO_INDEX, c.object) == CW_NO_INDEX)
        record->hit = hit;
    if (out.kind == LEAF_UNCLEAR)
        leave_open(record, c.from, c.to);
    return out;
}

#endif
