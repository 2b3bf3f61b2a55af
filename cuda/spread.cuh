/* Many motions' walks, spread over a device's threads, in the including file's number type.
 *
 * Each thread goes depth first through a stack of its own, since a blocked motion ends at its first
 * contact and any breadth is wasted. The threads of a block vote on whether to open boxes or to
 * test leaves, so that they run one kind of step together, and fetch its instructions once. One
 * that runs out of claims takes a new motion, or the oldest claim of a neighbour whose motion is
 * proving hard. */
#ifndef CW_CUDA_SPREAD_CUH
#define CW_CUDA_SPREAD_CUH

#include "job.cuh"
#include "kernel/step.h"

enum {
    BLOCK = 128,
    BLOCKS_A_PROCESSOR = sizeof(real) == sizeof(float) ? 3 : 2, /* as registers allow */
    HARD_STEPS = 128, /* past this, a motion's claims are shared before new ones are taken */
    STACK = 128 /* a power of two: the stack is a ring, so that it can lose its oldest claim */
};

static const unsigned ALL = ~0U;
static const cw_pass PASS = sizeof(real) == sizeof(float) ? CW_PASS_FLOAT : CW_PASS_DOUBLE;

/* What a thread is working on. */
struct walker {
    uint32_t motion; /* CW_NO_INDEX if nothing */
    claim next;
    uint32_t bottom, top;
    uint32_t unclear;
    uint64_t steps;  /* spent on the motion, by all threads */
    uint32_t cursor; /* of the pairs that are left; only the thread that took the motion has any */
    claim paired;    /* one of those that `pair` is for */
    pairing pair;
};

static __device__ unsigned lower_lanes()
{
    return (1U << (threadIdx.x % WARP)) - 1;
}

static __device__ bool is_busy(const walker &w)
{
    return w.motion != CW_NO_INDEX;
}

static __device__ void leave_open(const cw_job &job, const walker &w, real from, real to)
{
    atomicMin(&job.records[w.motion].open_from, cw_time_bits(from));
    atomicMax(&job.records[w.motion].open_to, cw_time_bits(to));
}

static __device__ void push(const cw_job &job, walker &w, claim *stack, const claim &c)
{
    if (w.top - w.bottom < STACK)
        stack[w.top++ % STACK] = c;
    else
        leave_open(job, w, c.from, c.to);
}

static __device__ void pop(const cw_job &job, walker &w, const claim *stack)
{
    const cw_record *record = &job.records[w.motion];
    if (w.top != w.bottom)
        w.next = stack[--w.top % STACK];
    else if (w.cursor == 0 || !claim_next_pair(&w.next, &job.query, &job.courses[w.motion],
                                               &w.cursor, record->from, record->to))
        w.motion = CW_NO_INDEX;
}

static __device__ void begin(walker &w, uint32_t motion, const claim &c, uint64_t steps)
{
    w.motion = motion;
    w.next = c;
    w.bottom = w.top = w.unclear = 0;
    w.steps = steps;
    w.cursor = 0;
    w.paired.object = CW_NO_INDEX;
}

/* Gives idle threads the oldest claims of those that are `offering`. */
static __device__ void share_claims(walker &w, const claim *stack, bool offering)
{
    const unsigned idle = __ballot_sync(ALL, !is_busy(w));
    const unsigned offers = __ballot_sync(ALL, offering);
    if (!idle || !offers)
        return;
    claim c = w.next;
    if (offering && __popc(offers & lower_lanes()) < __popc(idle))
        c = stack[w.bottom++ % STACK];
    const int turn = __popc(idle & lower_lanes());
    const bool taking = !is_busy(w) && turn < __popc(offers);
    const int giver = taking ? __fns(offers, 0, turn + 1) : 0;
    const claim given = {__shfl_sync(ALL, c.from, giver),      __shfl_sync(ALL, c.to, giver),
                         __shfl_sync(ALL, c.robot_box, giver), __shfl_sync(ALL, c.other_box, giver),
                         __shfl_sync(ALL, c.object, giver),    __shfl_sync(ALL, c.pair, giver)};
    const uint32_t motion = __shfl_sync(ALL, w.motion, giver);
    const uint64_t steps = __shfl_sync(ALL, w.steps, giver);
    if (taking)
        begin(w, motion, given, steps);
}

/* Gives idle threads new motions, until `quota` threads are busy. Returns false if none are left.
 */
static __device__ bool take_motions(const cw_job &job, walker &w, uint32_t count, int quota)
{
    const unsigned idle = __ballot_sync(ALL, !is_busy(w));
    const int wanted = __popc(idle) - (WARP - quota);
    if (wanted <= 0)
        return true;
    uint32_t first = 0;
    if (threadIdx.x % WARP == 0)
        first = atomicAdd(&job.counters->taken[PASS], wanted);
    first = __shfl_sync(ALL, first, 0);
    const int turn = __popc(idle & lower_lanes());
    if (!is_busy(w) && turn < wanted && first + turn < count) {
        begin(w, job.queues[PASS][first + turn], w.next, 0);
        w.cursor = pair_count(&job.query);
        pop(job, w, NULL);
    }
    return first + wanted < count;
}

/* Takes the cheap steps, and returns the costly one that comes next, unless the thread is then
 * idle. */
static __device__ step_kind advance(const cw_job &job, walker &w, claim *stack, bends &bent)
{
    for (claim &c = w.next; is_busy(w);) {
        if (!claims_are_akin(&w.paired, &c)) {
            const glide in_scene = glide_make(&job.courses[w.motion], &job.query, job.query.margin);
            pairing_make(&w.pair, &job.query, &job.courses[w.motion], &in_scene, c.pair, c.object);
            w.paired = c;
        }
        const cw_box ours = pairing_ours(&w.pair, &job.query)->boxes[c.robot_box];
        const cw_box theirs = w.pair.boxes[c.other_box];
        bent = pairing_bends(&w.pair, &job.query, c.from, c.to - c.from);
        const step_kind kind = step_choose(&c, &ours, &theirs, &bent, &w.pair, &job.query);
        if (kind == STEP_ENTER && pair_may_touch(&job.query, c.pair, box_first(&theirs)))
            pop(job, w, stack);
        else if (kind == STEP_ENTER)
            c = claim_entered(c, &theirs);
        else if (kind == STEP_HALVE)
            push(job, w, stack, claim_halve(&c));
        else
            return kind;
    }
    return STEP_ENTER;
}

/* The child that is likeliest to collide is walked next. */
static __device__ void open_box(const cw_job &job, walker &w, claim *stack, bool open_ours,
                                const bends &bent)
{
    const claim c = w.next;
    const cw_box *opened = open_ours ? pairing_ours(&w.pair, &job.query)->boxes : w.pair.boxes;
    const cw_box *parent = opened + (open_ours ? c.robot_box : c.other_box);
    const cw_box other = *(open_ours ? w.pair.boxes + c.other_box
                                     : pairing_ours(&w.pair, &job.query)->boxes + c.robot_box);
    visitor v;
    step_visit(&v, &c, &other, open_ours, &bent, &w.pair, &job.query);

    real least = 0;
    bool any = false;
    const uint32_t end = box_first(parent) + box_count(parent);
    for (uint32_t i = box_first(parent); i < end; i++) {
        const lane_box box = lane_box_load(opened + i);
        const clipping clip = clip_boxes(&v, &box, 1);
        if (clipping_proved(&clip))
            continue;
        claim child = claim_child(c, open_ours, i, clip.early, clip.late);
        if (!any || clip.rank < least) {
            const claim former = w.next;
            w.next = child;
            child = former;
            least = clip.rank;
        }
        if (any)
            push(job, w, stack, child);
        any = true;
    }
    if (!any)
        pop(job, w, stack);
}

/* Returns false if the walk of this motion is over. */
static __device__ bool test_leaves(const cw_job &job, walker &w, claim *stack)
{
    const claim c = w.next;
    const cw_hit hit = claim_hit(&c, &w.pair, &job.query);
    const leaf_outcome out = step_leaves(&c, &hit, &w.pair, &job.query, false);
    if (out.kind == LEAF_CONTACT) {
        cw_hit *first = &job.records[w.motion].hit;
        if (atomicCAS(&first->object, CW_NO_INDEX, c.object) == CW_NO_INDEX)
            *first = hit;
        return false;
    }
    if (out.kind == LEAF_UNCLEAR) {
        leave_open(job, w, c.from, c.to);
        if (++w.unclear >= UNCLEAR_LIMIT)
            return false;
    }
    const bool split = out.kind == LEAF_SPLIT;
    if (split && out.has_before && out.has_after)
        push(job, w, stack, out.after);
    if (split && (out.has_before || out.has_after))
        w.next = out.has_before ? out.before : out.after;
    else
        pop(job, w, stack);
    return true;
}

/* One step for the threads that win the vote. */
static __device__ void step_together(const cw_job &job, walker &w, claim *stack)
{
    bends bent;
    const step_kind kind = advance(job, w, stack, bent);
    const bool busy = is_busy(w);
    const bool at_leaves = kind == STEP_LEAVES;
    const bool at_box = busy && !at_leaves;
    const bool leaves = __syncthreads_count(at_leaves) > __syncthreads_count(at_box);
    const unsigned mates = __match_any_sync(ALL, w.motion);
    w.steps += __popc(mates & __ballot_sync(ALL, leaves ? at_leaves : at_box));

    bool over = busy && w.steps > job.query.work_limit;
    if (over)
        job.records[w.motion].exhausted = true;
    else if (leaves && at_leaves)
        over = !test_leaves(job, w, stack);
    else if (!leaves && at_box)
        open_box(job, w, stack, kind == STEP_OPEN_ROBOT, bent);

    if (over)
        leave_open(job, w, 0, 1);
    __syncwarp();
    if (__ballot_sync(ALL, over) & mates)
        w.motion = CW_NO_INDEX;
}

static __global__ void __launch_bounds__(BLOCK, BLOCKS_A_PROCESSOR)
    spread(const __grid_constant__ cw_job job)
{
    /* A short queue is spread thinly, so that its motions have threads to share claims with. */
    const uint32_t count = job.counters->queued[PASS];
    const uint32_t warps = gridDim.x * (BLOCK / WARP);
    const int quota = (int)min((uint32_t)WARP, (count + warps - 1) / warps);
    claim stack[STACK];
    walker w = {};
    w.motion = CW_NO_INDEX;
    for (bool more = count > 0; __syncthreads_or(more || is_busy(w));) {
        share_claims(w, stack,
                     is_busy(w) && w.top != w.bottom &&
                         (quota < WARP || !more || w.steps > HARD_STEPS));
        more = more && take_motions(job, w, count, quota);
        step_together(job, w, stack);
    }
}

static size_t blocks_for(const cw_job &job, size_t threads_a_motion)
{
    return (job.batch.count * threads_a_motion + BLOCK - 1) / BLOCK;
}

static void launch_spread(const cw_job &job, cudaStream_t stream)
{
    CW_LAUNCH(spread, min((size_t)job.processors * BLOCKS_A_PROCESSOR, blocks_for(job, WARP)),
              BLOCK, job);
}

#endif
