/* A warp's threads each open a box, and then share out the tests of all the children.
 *
 * A cheap test proves over half of the children. Only the rest are packed together for the full
 * one, so no thread waits for a neighbour that has more. Siblings go to neighbouring threads, which
 * read them in few cache lines. */
#ifndef CW_CUDA_COLLIDE_CHILD_BATCH_CUH
#define CW_CUDA_COLLIDE_CHILD_BATCH_CUH

#include "cuda/collide/traversal.cuh"

enum {
    MOST_CHILDREN = WARP * CW_TREE_WIDTH
};

/* An odd number of rows long, so that neighbours' are in different banks. */
struct alignas(16) opened_box {
    moving_box v;
    const cw_box *children;
    float radius;
    float from, to;
    float spare[3];
};
static_assert(sizeof(opened_box) / 16 % 2 == 1, "opened boxes would share banks");

/* A warp's shared memory. A child's number is its place in its child batch times WARP, plus the
 * lane that opened it. */
struct warp_children {
    opened_box opened[WARP];
    float2 times[MOST_CHILDREN];
    float rank[MOST_CHILDREN];
    uint32_t unproved[WARP]; /* a bit for each child */
    uint8_t queue[MOST_CHILDREN];
};

/* Queues each thread's `count` children, and returns how many there are in all. */
static __device__ uint32_t queue_children(warp_children &n, uint32_t count)
{
    const uint32_t lane = threadIdx.x % WARP;
    uint32_t place = 0;
    uint32_t total = 0;
    CW_UNROLL
    for (uint32_t bit = 1; bit <= CW_TREE_WIDTH; bit *= 2) {
        const unsigned have = __ballot_sync(ALL, count & bit);
        place += bit * __popc(have & lower_lanes());
        total += bit * __popc(have);
    }
    CW_UNROLL
    for (uint32_t i = 0; i < CW_TREE_WIDTH; i++)
        if (i < count)
            n.queue[place + i] = (uint8_t)(i * WARP + lane);
    n.unproved[lane] = 0;
    __syncwarp();
    return total;
}

/* Shortens the queue to the children that the cheap test leaves. */
static __device__ uint32_t cull_children(warp_children &n, uint32_t total)
{
    uint32_t kept = 0;
    for (uint32_t start = 0; start < total; start += WARP) {
        const uint32_t place = start + threadIdx.x % WARP;
        const uint32_t child = n.queue[min(place, total - 1)];
        const opened_box &o = n.opened[child % WARP];
        const lane_box box = lane_box_load(o.children + child / WARP);
        __syncwarp();
        const bool stays = !balls_prove(&o.v, o.radius, &box) && place < total;
        const unsigned staying = __ballot_sync(ALL, stays);
        if (stays)
            n.queue[kept + __popc(staying & lower_lanes())] = (uint8_t)child;
        kept += __popc(staying);
    }
    __syncwarp();
    return kept;
}

/* Tests the `count` children of this thread's opened box, along with those of the whole warp.
 * Returns a bit for each that is not proved, whose times and rank are then in the warp's shared
 * memory. */
static __device__ uint32_t clip_child_batches(warp_children &n, uint32_t count)
{
    const uint32_t total = cull_children(n, queue_children(n, count));
    for (uint32_t place = threadIdx.x % WARP; place < total; place += WARP) {
        const uint32_t child = n.queue[place];
        const opened_box &o = n.opened[child % WARP];
        const lane_box box = lane_box_load(o.children + child / WARP);
        const clipping clip = clip_boxes(&o.v, &box, 1);
        if (clipping_proved(&clip))
            continue;
        const task left = task_clipped(task{o.from, o.to, 0, 0, 0, 0}, clip.early, clip.late);
        n.times[child] = make_float2(left.from, left.to);
        n.rank[child] = clip.rank;
        atomicOr(&n.unproved[child % WARP], 1U << child / WARP);
    }
    __syncwarp();
    return n.unproved[threadIdx.x % WARP];
}

#endif
