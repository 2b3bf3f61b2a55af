/* The traversal for many motions, in float: a thread a motion.
 *
 * Each thread goes depth first through a stack of its own, since a blocked motion ends at its first
 * contact and any breadth is wasted. The threads of a block vote on whether to open boxes or to
 * test leaves, so that they run one kind of step together, and fetch its instructions once. One
 * that runs out of tasks takes a new motion, or the oldest task of a neighbour whose motion is
 * proving hard.
 *
 * After an arm's broad phase, a thread takes one open pair of a motion in place of all of them. The
 * list goes through the motions for one pair after another, so the threads of a block follow the
 * same joints and read the same trees. */
#ifndef CW_CUDA_COLLIDE_THREAD_PER_MOTION_CUH
#define CW_CUDA_COLLIDE_THREAD_PER_MOTION_CUH

#include "cuda/collide/child_batch.cuh"

enum {
#ifdef CW_ARM
    RESIDENT_BLOCKS = 3, /* on each processor, as registers allow */
#else
    RESIDENT_BLOCKS = 4,
#endif
    REFILL = 16,       /* motions that a warp takes from the queue at a time */
    HARD_STEPS = 128,  /* past this, a motion's tasks are shared before new ones are taken */
    MOST_DEFERRED = 4, /* leaves of a motion that go to the bottom of the stack */
    WARPS = BLOCK / WARP,
    STACK = 64 /* a power of two: the stack is a ring, so that it can lose its oldest task */
};

static_assert(RESIDENT_BLOCKS * BLOCK * STACK <= TASKS_A_PROCESSOR, "the stacks need room");

/* How many pairs a motion has if they are taken one by one, from `open_pairs`; otherwise 0. */
static inline __host__ __device__ uint32_t listed_pairs(const cw_job &job)
{
#ifdef CW_ARM
    return (uint32_t)cw_slices_size(job.query.arm);
#else
    (void)job;
    return 0;
#endif
}

/* What a thread is working on. */
struct traverser {
    uint32_t motion; /* CW_NO_INDEX if nothing */
    task next;
    uint32_t bottom, top;
    uint32_t unclear, deferred; /* of its leaves */
    bool shared;                /* other threads of the warp may have tasks of this motion */
    uint64_t steps;             /* spent on the motion, by all threads */
    uint32_t cursor; /* of the pairs that are left; only the thread that took the motion has any */
    task paired;     /* one of those that `pair` is for */
    pairing pair;
};

static __device__ bool is_busy(const traverser &w)
{
    return w.motion != CW_NO_INDEX;
}

static __device__ void push(const cw_job &job, traverser &w, cw_task_slot *stack, const task &c)
{
    if (w.top - w.bottom < STACK)
        task_store(stack + w.top++ % STACK, c);
    else
        leave_open(&job.records[w.motion], c.from, c.to);
}

static __device__ void pop(const cw_job &job, traverser &w, const cw_task_slot *stack)
{
    if (w.top != w.bottom)
        w.next = task_load(stack + --w.top % STACK);
    else if (w.cursor == 0 ||
             !task_next_pair(&w.next, &job.query, &job.segments[w.motion], &w.cursor, 0, 1))
        w.motion = CW_NO_INDEX;
}

static __device__ void begin(traverser &w, uint32_t motion, const task &c, uint64_t steps)
{
    w.motion = motion;
    w.next = c;
    w.bottom = w.top = w.unclear = w.deferred = 0;
    w.steps = steps;
    w.cursor = 0;
    w.shared = false;
    w.paired.object = CW_NO_INDEX;
}

/* Gives idle threads the oldest tasks of those that are `offering`. */
static __device__ void share_tasks(traverser &w, const cw_task_slot *stack, bool offering)
{
    const unsigned idle = __ballot_sync(ALL, !is_busy(w));
    const unsigned offers = __ballot_sync(ALL, offering);
    if (!idle || !offers)
        return;
    task c = w.next;
    if (offering && __popc(offers & lower_lanes()) < __popc(idle))
        c = task_load(stack + w.bottom++ % STACK);
    const int turn = __popc(idle & lower_lanes());
    const bool taking = !is_busy(w) && turn < __popc(offers);
    const int giver = taking ? __fns(offers, 0, turn + 1) : 0;
    const task given = {__shfl_sync(ALL, c.from, giver),      __shfl_sync(ALL, c.to, giver),
                        __shfl_sync(ALL, c.robot_box, giver), __shfl_sync(ALL, c.other_box, giver),
                        __shfl_sync(ALL, c.object, giver),    __shfl_sync(ALL, c.pair, giver)};
    const uint32_t motion = __shfl_sync(ALL, w.motion, giver);
    const uint64_t steps = __shfl_sync(ALL, w.steps, giver);
    if (taking)
        begin(w, motion, given, steps);
    w.shared |= taking || offering;
}

/* Motions that a warp has taken from the queue, a thread's each, and whose segments are on their
 * way to the cache. */
struct motion_buffer {
    uint32_t motion, pair;
    uint32_t used, count;
    bool more; /* are in the queue */
};

static __device__ void refill(const cw_job &job, motion_buffer &s, uint32_t queued, uint32_t wanted)
{
    uint32_t first = 0;
    if (threadIdx.x % WARP == 0)
        first = atomicAdd(&job.counters->taken[PASS], wanted);
    first = min(__shfl_sync(ALL, first, 0), queued);
    s.used = 0;
    s.count = min(wanted, queued - first);
    s.more = first + wanted < queued;
    if (threadIdx.x % WARP < s.count) {
        const uint32_t pairs = listed_pairs(job);
        const uint32_t entry =
            (pairs ? job.open_pairs : job.queues[PASS])[first + threadIdx.x % WARP];
        s.motion = pairs ? entry / pairs : entry;
        s.pair = entry - s.motion * pairs;
        if (pairs) {
            prefetch(job.slices + entry);
            prefetch(&job.records[s.motion].hit);
            prefetch(job.curves.lines + (size_t)s.motion * job.query.robot.frames.joint_count);
        }
        prefetch(&job.segments[s.motion]);
        prefetch(&job.segments[s.motion].half_turns);
    }
}

/* Gives idle threads new motions, until `quota` threads are busy. */
static __device__ void take_motions(const cw_job &job, traverser &w, motion_buffer &s,
                                    uint32_t queued, int quota)
{
    const unsigned idle = __ballot_sync(ALL, !is_busy(w));
    const int given = min(max(__popc(idle) - (WARP - quota), 0), (int)(s.count - s.used));
    const int turn = __popc(idle & lower_lanes());
    const uint32_t motion = __shfl_sync(ALL, s.motion, s.used + turn);
    const uint32_t pair = listed_pairs(job) ? __shfl_sync(ALL, s.pair, s.used + turn) : 0;
    /* Whoever records a hit leaves all of the motion open, so its other pairs need no proof. */
    if (!is_busy(w) && turn < given &&
        !(listed_pairs(job) && job.records[motion].hit.object != CW_NO_INDEX)) {
        begin(w, motion, w.next, 0);
        w.cursor = listed_pairs(job) ? pair + 1 : pair_count(&job.query);
        pop(job, w, NULL);
        w.cursor = listed_pairs(job) ? 0 : w.cursor;
    }
    s.used += given;
    if (s.used == s.count && s.more)
        refill(job, s, queued, min(quota, REFILL));
}

/* Returns the costly step that comes next, unless the thread is then idle. */
static __device__ step_kind next_step(const cw_job &job, traverser &w, cw_task_slot *stack,
                                      deviations &strays)
{
    const auto pair_up = [&] {
        if (tasks_share_pairing(&w.paired, &w.next))
            return;
        const cw_segment *segment = &job.segments[w.motion];
        const scene_motion in_scene = scene_motion_make(segment, &job.query, job.query.margin);
        pairing_make(&w.pair, &job.query, segment, &in_scene, w.next.pair, w.next.object);
        w.paired = w.next;
    };
    const auto push_half = [&](const task &half) { push(job, w, stack, half); };
    for (; is_busy(w); pop(job, w, stack)) {
        const step_kind kind = advance(&job.query, w.next, &w.pair, strays, pair_up, push_half);
        if (kind != STEP_ENTER)
            return kind;
    }
    return STEP_ENTER;
}

/* The whole warp calls this, whatever each thread's step. The child that is likeliest to collide is
 * visited next. */
static __device__ void step_at_boxes(const cw_job &job, traverser &w, cw_task_slot *stack,
                                     warp_children &n, step_kind kind, const deviations &strays)
{
    const uint32_t lane = threadIdx.x % WARP;
    const bool open_ours = kind == STEP_OPEN_ROBOT;
    const task c = w.next;
    child_batch children = {NULL, 0, 0, false};
    if (open_ours || kind == STEP_OPEN_OTHER) {
        opened_box o;
        children = open_box(&o.v, job, c, &w.pair, open_ours, strays);
        n.opened[lane].v = o.v;
        n.opened[lane].children = children.boxes;
        n.opened[lane].from = c.from;
        n.opened[lane].to = c.to;
        n.opened[lane].radius = box_radius(o.v.half);
    }
    const uint32_t unproved = clip_child_batches(n, children.count);
    if (children.count > 0 && !unproved)
        pop(job, w, stack);
    if (!unproved)
        return;

    const auto task_on = [&](uint32_t i) {
        task child = task_on_child(c, open_ours, children.first + i);
        child.from = n.times[i * WARP + lane].x;
        child.to = n.times[i * WARP + lane].y;
        return child;
    };
    uint32_t best = lowest_bit(unproved);
    for (uint32_t left = unproved; left &= left - 1;) {
        const uint32_t i = lowest_bit(left);
        const bool better = n.rank[i * WARP + lane] < n.rank[best * WARP + lane];
        push(job, w, stack, task_on(better ? best : i));
        best = better ? i : best;
    }
    w.next = task_on(best);
}

/* Returns false if the traversal of this motion is over. */
static __device__ bool step_at_leaves(const cw_job &job, traverser &w, cw_task_slot *stack)
{
    const uint32_t height = w.top - w.bottom;
    const leaf_outcome out = test_leaves(
        job, w.motion, w.next, &w.pair, w.deferred < MOST_DEFERRED && height > 0 && height < STACK);
    if (out.kind == LEAF_DEFERRED) {
        task_store(stack + --w.bottom % STACK, w.next);
        w.deferred++;
    }
    if (out.kind == LEAF_CONTACT || (out.kind == LEAF_UNCLEAR && ++w.unclear >= UNCLEAR_LIMIT))
        return false;
    const bool split = out.kind == LEAF_SPLIT;
    if (split && out.has_before && out.has_after)
        push(job, w, stack, out.after);
    if (split && (out.has_before || out.has_after))
        w.next = out.has_before ? out.before : out.after;
    else
        pop(job, w, stack);
    return true;
}

/* One step for the threads that win the vote. Returns false if the block has none left to take. */
static __device__ bool step_together(const cw_job &job, traverser &w, cw_task_slot *stack,
                                     warp_children &n, bool more)
{
    deviations strays;
    const step_kind kind = next_step(job, w, stack, strays);
    const bool busy = is_busy(w);
    const bool at_leaves = kind == STEP_LEAVES;
    const bool at_box = busy && !at_leaves;
    const int for_leaves = __syncthreads_count(at_leaves);
    const int for_boxes = __syncthreads_count(at_box);
    if (for_leaves + for_boxes == 0)
        return __syncthreads_or(more);
    const bool leaves = for_leaves > for_boxes;
    const unsigned peers =
        __any_sync(ALL, busy && w.shared) ? __match_any_sync(ALL, w.motion) : lower_lanes() + 1;
    w.steps += __popc(peers & __ballot_sync(ALL, leaves ? at_leaves : at_box));

    bool over = busy && w.steps > job.query.work_limit;
    if (over)
        job.records[w.motion].exhausted = true;
    if (!leaves)
        step_at_boxes(job, w, stack, n, over ? STEP_ENTER : kind, strays);
    else if (at_leaves && !over)
        over = !step_at_leaves(job, w, stack);

    if (over)
        leave_open(&job.records[w.motion], 0, 1);
    __syncwarp();
    if (__ballot_sync(ALL, over) & peers)
        w.motion = CW_NO_INDEX;
    return true;
}

static __global__ void __launch_bounds__(BLOCK, RESIDENT_BLOCKS)
    thread_per_motion(const __grid_constant__ cw_job job)
{
    __shared__ warp_children per_warp[WARPS];
    /* A short queue is spread thinly, so that its motions have threads to share tasks with. */
    const uint32_t count =
        listed_pairs(job) ? job.counters->open_pairs : job.counters->queued[PASS];
    const uint32_t warps = gridDim.x * WARPS;
    const int quota = (int)min((uint32_t)WARP, (count + warps - 1) / warps);
    cw_task_slot *stack = job.stacks + (blockIdx.x * BLOCK + threadIdx.x) * STACK;
    traverser w = {};
    w.motion = CW_NO_INDEX;
    motion_buffer s = {0, 0, 0, 0, count > 0};
    bool more = s.more;
    do {
        share_tasks(w, stack,
                    is_busy(w) && w.top != w.bottom &&
                        (quota < WARP || !more || w.steps > HARD_STEPS));
        take_motions(job, w, s, count, quota);
        more = s.more || s.used < s.count;
    } while (step_together(job, w, stack, per_warp[threadIdx.x / WARP], more));
}

static void launch_thread_per_motion(const cw_job &job, cudaStream_t stream)
{
    CW_LAUNCH(thread_per_motion,
              min((size_t)job.processors * RESIDENT_BLOCKS, blocks_for(job, WARP)), BLOCK, job);
}

#endif
