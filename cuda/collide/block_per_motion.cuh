/* The traversal for few motions, in the including file's number type: a processor for a handful.
 *
 * A small batch takes as long as its hardest motion, which may have hundreds of steps. So in each
 * round a block takes many tasks at once, shared fairly among its motions, and the last of them to
 * finish has the whole block. A team of eight threads opens a box, with a thread for each child.
 * The last warp tests leaves. */
#ifndef CW_CUDA_COLLIDE_BLOCK_PER_MOTION_CUH
#define CW_CUDA_COLLIDE_BLOCK_PER_MOTION_CUH

#include "cuda/collide/traversal.cuh"

enum {
    BLOCK_PER_MOTION = sizeof(real) == sizeof(float) ? 384 : 256, /* threads, as registers allow */
    TEAMS = (BLOCK_PER_MOTION - WARP) / CW_TREE_WIDTH,
    SLOTS = 8,          /* motions at a time */
    STACKS = 2 * SLOTS, /* a stack of tasks on boxes for each, and then one on leaves */
    STACK_ROOM = TASKS_A_BLOCK / STACKS,
    MOST_DEFERRED_IN_BLOCK = 32 /* leaves of a motion that are deferred, or a few more */
};

struct motion_slot {
    scene_motion in_scene;
    real from, to;
    uint32_t motion;            /* CW_NO_INDEX if there is none */
    uint32_t cursor;            /* of the pairs that are left */
    uint32_t unclear, deferred; /* of its leaves */
    bool may_defer;             /* in this round, its leaves may be deferred */
    bool given_up;
    uint64_t steps;
};

/* A block's shared memory. */
struct block_state {
    motion_slot slots[SLOTS];
    uint32_t height[STACKS];
    /* In this round, stack p serves the workers of its kind that are before end[p] and that no
     * earlier stack serves. Worker i has the task at top[p] - i. */
    alignas(16) uint32_t end[STACKS];
    uint32_t top[STACKS];
};

static __device__ cw_task_slot *stack_of(const cw_job &job, uint32_t stack)
{
    return job.stacks + (blockIdx.x * STACKS + stack) * STACK_ROOM;
}

static __device__ void stack_put(const cw_job &job, const block_state &h, uint32_t stack,
                                 uint32_t place, const task &c)
{
    if (place < STACK_ROOM)
        task_store(stack_of(job, stack) + place, c);
    else
        leave_open(&job.records[h.slots[stack % SLOTS].motion], c.from, c.to);
}

static __device__ void stack_push(const cw_job &job, block_state &h, uint32_t stack, const task &c)
{
    stack_put(job, h, stack, atomicAdd(&h.height[stack], 1), c);
}

static __device__ void fill_slot(const cw_job &job, motion_slot &s, uint32_t motion)
{
    s.in_scene = scene_motion_make(&job.segments[motion], &job.query, job.query.margin);
    s.from = (real)job.records[motion].from;
    s.to = (real)job.records[motion].to;
    s.motion = motion;
    s.cursor = pair_count(&job.query);
    s.unclear = s.deferred = 0;
    s.given_up = false;
    s.steps = 0;
}

/* Leaves a slot with tasks to take, unless no motion is left for it. Its next is at `place`. */
static __device__ void refill_slot(const cw_job &job, block_state &h, uint32_t own, uint32_t &place,
                                   uint32_t queued)
{
    motion_slot &s = h.slots[own];
    for (;; place += SLOTS * gridDim.x) {
        if (s.motion != CW_NO_INDEX) {
            task roots;
            while (s.cursor > 0 && h.height[own] < TEAMS / SLOTS &&
                   task_next_pair(&roots, &job.query, &job.segments[s.motion], &s.cursor, s.from,
                                  s.to))
                task_store(stack_of(job, own) + h.height[own]++, roots);
            s.may_defer =
                s.deferred == 0 || (s.deferred < MOST_DEFERRED_IN_BLOCK && h.height[own] > 0);
            const bool unfinished = h.height[own] + h.height[SLOTS + own] > 0;
            const bool exhausted = unfinished && !s.given_up && s.steps >= job.query.work_limit;
            if (exhausted)
                job.records[s.motion].exhausted = true;
            if (exhausted || s.given_up)
                leave_open(&job.records[s.motion], 0, 1);
            else if (unfinished)
                return;
        }
        h.height[own] = h.height[SLOTS + own] = 0;
        s.motion = CW_NO_INDEX;
        if (place >= queued)
            return;
        fill_slot(job, s, job.queues[PASS][place]);
    }
}

/* The sum of a number over this thread's stack and the earlier ones of its kind. */
static __device__ uint32_t sum_so_far(uint32_t value)
{
    CW_UNROLL
    for (uint32_t reach = 1; reach < SLOTS; reach *= 2) {
        const uint32_t before = __shfl_up_sync(ALL, value, reach, SLOTS);
        value += threadIdx.x % SLOTS >= reach ? before : 0;
    }
    return value;
}

/* The first warp, with a thread for each stack, shares out the workers: first evenly, and then
 * those that are left over. Breadth is what fills a stack, so a high one gets few. */
static __device__ void share_workers(block_state &h)
{
    const uint32_t stack = threadIdx.x % STACKS;
    const uint32_t workers = stack < SLOTS ? TEAMS : WARP;
    const uint32_t height = min(h.height[stack], (uint32_t)STACK_ROOM);
    const uint32_t wanted = min(height, max((STACK_ROOM * 3 / 4 - (int)height) / 4, 1));
    const uint32_t rivals =
        __popc(__ballot_sync(ALL, wanted > 0) >> (stack & SLOTS) & ((1U << SLOTS) - 1));
    const uint32_t even = min(wanted, (uint32_t)__fdividef(workers + 0.5F, (float)max(rivals, 1U)));
    const uint32_t sums = sum_so_far(even << 16 | (wanted - even));
    const uint32_t spare = workers - (__shfl_sync(ALL, sums, SLOTS - 1, SLOTS) >> 16);
    const uint32_t more = sums & 0xffff;
    const uint32_t end = (sums >> 16) + min(more, spare);
    const uint32_t taken = even + min(more, spare) - min(more - (wanted - even), spare);
    const uint32_t steps = taken + __shfl_down_sync(ALL, taken, SLOTS);
    __syncwarp();
    if (threadIdx.x < STACKS) {
        h.end[stack] = end;
        h.top[stack] = height - 1 + (end - taken);
        h.height[stack] = height - taken;
    }
    if (threadIdx.x < SLOTS)
        h.slots[stack].steps += steps;
}

/* How many of a team's `members` have a greater rank. Ranks may be NaN or equal, so they are
 * compared as distinct integers, and no two members get the same answer. */
static __device__ uint32_t ranks_above(real rank, bool member)
{
    const int bits = __float_as_int((float)rank);
    const int ordered = bits < 0 ? bits ^ INT32_MAX : bits;
    const int key =
        member ? (ordered & -CW_TREE_WIDTH) | (int)(threadIdx.x % CW_TREE_WIDTH) : INT32_MIN;
    uint32_t above = 0;
    CW_UNROLL
    for (int i = 1; i < CW_TREE_WIDTH; i++)
        above += __shfl_xor_sync(ALL, key, i) > key;
    return above;
}

static __device__ void pair_in_slot(pairing *p, const cw_job &job, const motion_slot &s,
                                    const task &c)
{
    pairing_make(p, &job.query, &job.segments[s.motion], &s.in_scene, c.pair, c.object);
}

/* Replaces a team's task by that on this thread's child. Returns false if that is proved, or has
 * gone to the stack of leaves. */
static __device__ bool open_as_team(const cw_job &job, block_state &h, uint32_t stack, task &c,
                                    real &rank)
{
    const uint32_t own = threadIdx.x % CW_TREE_WIDTH;
    pairing p;
    deviations strays;
    const auto pair_up = [&] { pair_in_slot(&p, job, h.slots[stack], c); };
    const auto push_half = [&](const task &half) {
        if (own == 0)
            stack_push(job, h, stack, half);
    };
    const step_kind kind = advance(&job.query, c, &p, strays, pair_up, push_half);
    bool at_leaves = kind == STEP_LEAVES;
    bool unproved = at_leaves && own == 0;
    if (kind == STEP_OPEN_ROBOT || kind == STEP_OPEN_OTHER) {
        moving_box v;
        const child_batch children = open_box(&v, job, c, &p, kind == STEP_OPEN_ROBOT, strays);
        const lane_box box = lane_box_load(children.boxes + own);
        const cw_box child = box_read(children.boxes + own);
        const clipping clip = clip_boxes(&v, &box, 1);
        c = task_clipped(task_on_child(c, kind == STEP_OPEN_ROBOT, children.first + own),
                         clip.early, clip.late);
        rank = clip.rank;
        unproved = own < children.count && !clipping_proved(&clip);
        at_leaves = children.meet_leaf && box_count(&child) == 0 && c.object != WHOLE_SCENE;
    }
    if (unproved && at_leaves)
        stack_push(job, h, SLOTS + stack, c);
    return unproved && !at_leaves;
}

/* A warp's teams push their children in order of rank, but for each one's likeliest to collide:
 * that thread returns true, with the child in `c`. */
static __device__ bool step_at_boxes(const cw_job &job, block_state &h, uint32_t stack,
                                     bool working, task &c)
{
    real rank = 0;
    const bool member = working && open_as_team(job, h, stack, c, rank);
    const uint32_t own = threadIdx.x % CW_TREE_WIDTH;
    const uint32_t members = __popc(__ballot_sync(ALL, member) >> (threadIdx.x % WARP - own) &
                                    ((1U << CW_TREE_WIDTH) - 1));
    const uint32_t room = own == 0 && members > 1 ? atomicAdd(&h.height[stack], members - 1) : 0;
    const uint32_t order = ranks_above(rank, member);
    const uint32_t first = __shfl_sync(ALL, room, 0, CW_TREE_WIDTH);
    if (member && order + 1 < members)
        stack_put(job, h, stack, first + order, c);
    return member && order + 1 == members;
}

static __device__ void step_at_leaves(const cw_job &job, block_state &h, uint32_t stack,
                                      const task &c)
{
    motion_slot &s = h.slots[stack % SLOTS];
    pairing p;
    pair_in_slot(&p, job, s, c);
    const leaf_outcome out = test_leaves(job, s.motion, c, &p, s.may_defer);
    if (out.kind == LEAF_DEFERRED) {
        atomicAdd(&s.deferred, 1);
        stack_push(job, h, stack, c);
    }
    if (out.kind == LEAF_CONTACT ||
        (out.kind == LEAF_UNCLEAR && atomicAdd(&s.unclear, 1) + 1 >= UNCLEAR_LIMIT))
        s.given_up = true;
    if (out.kind == LEAF_SPLIT && out.has_after)
        stack_push(job, h, stack, out.after);
    if (out.kind == LEAF_SPLIT && out.has_before)
        stack_push(job, h, stack, out.before);
}

/* Returns false if there was nothing to do. */
static __device__ bool block_per_motion_round(const cw_job &job, block_state &h)
{
    const bool at_leaves = threadIdx.x >= BLOCK_PER_MOTION - WARP;
    const uint32_t worker = at_leaves ? threadIdx.x % WARP : threadIdx.x / CW_TREE_WIDTH;
    const uint32_t *end = h.end + (at_leaves ? SLOTS : 0);
    uint32_t stack = at_leaves ? SLOTS : 0;
    CW_UNROLL
    for (int i = 0; i < SLOTS - 1; i++)
        stack += worker >= end[i];
    const bool working = worker < end[SLOTS - 1];
    task c = {};
    if (working)
        c = task_load(stack_of(job, stack) + (h.top[stack] - worker));
    if (!__syncthreads_or(working))
        return false;

    bool likeliest = false;
    if (at_leaves && working)
        step_at_leaves(job, h, stack, c);
    else if (!at_leaves && __any_sync(ALL, working))
        likeliest = step_at_boxes(job, h, stack, working, c);
    __syncthreads();
    if (likeliest)
        stack_push(job, h, stack, c);
    return true;
}

static __global__ void __launch_bounds__(BLOCK_PER_MOTION, 1)
    block_per_motion(const __grid_constant__ cw_job job)
{
    __shared__ block_state h;
    const uint32_t queued = job.counters->queued[PASS];
    uint32_t place = threadIdx.x * gridDim.x + blockIdx.x;
    if (threadIdx.x < SLOTS)
        h.slots[threadIdx.x].motion = CW_NO_INDEX;
    do {
        __syncthreads();
        if (threadIdx.x < SLOTS)
            refill_slot(job, h, threadIdx.x, place, queued);
        __syncwarp();
        if (threadIdx.x < WARP)
            share_workers(h);
        __syncthreads();
    } while (block_per_motion_round(job, h));
}

static void launch_block_per_motion(const cw_job &job, cudaStream_t stream)
{
    CW_LAUNCH(block_per_motion, min((size_t)job.processors, job.batch.count), BLOCK_PER_MOTION,
              job);
}

#endif
