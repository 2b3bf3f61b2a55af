/* Looks for the witnesses of a large batch of rigid motions, before any proof is tried. See
 * collide/chord_cast.h.
 *
 * A thread has one motion at a time, and takes its block's next as soon as it is done. The threads
 * of a warp vote on whether to take motions, to open boxes or to cast at pieces. */
#ifndef CW_CUDA_COLLIDE_REFUTE_CUH
#define CW_CUDA_COLLIDE_REFUTE_CUH

#include "collide/chord_cast.h"
#include "cuda/collide/traversal.cuh"

enum {
    CAST_BLOCKS = 5, /* on each processor */
    CAST_STACK = 16, /* what does not fit is not looked into */
    CAST_STEPS = 24, /* a search gives up after this many boxes */
    CAST_REFILL = 8, /* idle threads of a warp that take new motions together */
    CAST_CORRECTIONS = 3
};

struct caster {
    uint32_t motion;
    uint32_t object; /* WHOLE_SCENE while the search is in the scene's tree */
    uint32_t height; /* of the stack, */
    uint32_t floor;  /* whose entries from here up are the object's */
    uint32_t steps;
    const cw_box *boxes;
    vec start, shift; /* of the origin's line, in the frame of those boxes */
    transform ends[2];
};

/* An entry is a box's `below`, but a leaf's has its own place for its item. */
typedef uint32_t cast_stack[CAST_STACK][BLOCK];

static __device__ uint32_t cast_entry(const cw_box &box, uint32_t place)
{
    return box_count(&box) > 0 ? box.below : place << CW_COUNT_BITS;
}

static __device__ bool is_leaf_entry(uint32_t entry)
{
    return entry % (1U << CW_COUNT_BITS) == 0;
}

static __device__ void cast_push(caster &c, cast_stack &stack, uint32_t entry)
{
    if (c.height < CAST_STACK)
        stack[c.height++][threadIdx.x] = entry;
}

static __device__ void cast_begin(const cw_job &job, caster &c, cast_stack &stack, uint32_t motion)
{
    const free_joint base = free_joint_of(&job.segments[motion]);
    c.motion = motion;
    c.steps = c.height = 0;
    c.floor = CAST_STACK;
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        const lane_transform at = free_joint_transform(&base, &job.query.robot.frames, (real)end);
        c.ends[end] = transform_in_lane(&at, 0);
    }
    if (is_worth_casting(&base, &job.query))
        cast_push(c, stack, cast_entry(box_read(job.query.scene.boxes), 0));
}

/* Goes back to the scene's tree if an object is done, and into the next object if one is on top. */
static __device__ void cast_change_tree(const cw_job &job, caster &c, cast_stack &stack)
{
    const cw_segment &segment = job.segments[c.motion];
    c.start = vec_from_doubles(segment.start);
    c.shift = vec_from_doubles(segment.shift);
    c.boxes = job.query.scene.boxes;
    c.object = WHOLE_SCENE;
    c.floor = CAST_STACK;
    const uint32_t top = stack[c.height - 1][threadIdx.x];
    if (!is_leaf_entry(top))
        return;
    c.object = box_first(c.boxes + (top >> CW_COUNT_BITS));
    const cw_object *object = &job.query.scene.objects[c.object];
    const transform pose = object_pose(object);
    c.start = unplace_point(&pose, c.start);
    c.shift = unplace_direction(&pose, c.shift);
    c.boxes = object->tree.boxes;
    c.floor = --c.height;
    if (!pair_may_meet(&job.query, 0, c.object))
        cast_push(c, stack, cast_entry(box_read(c.boxes), 0));
}

static __device__ void cast_open(const cw_job &job, caster &c, cast_stack &stack)
{
    const uint32_t entry = stack[--c.height][threadIdx.x];
    const uint32_t first = entry >> CW_COUNT_BITS;
#pragma unroll 2
    for (uint32_t i = first; i < first + entry % (1U << CW_COUNT_BITS); i++) {
        const lane_box b = lane_box_load(c.boxes + i);
        const passage p = line_near_boxes(&b, c.start, c.shift, (real)job.query.robot.frames.reach);
        if (p.enter < p.leave)
            cast_push(c, stack, cast_entry(box_read(c.boxes + i), i));
    }
}

static __device__ void cast_at_box(const cw_job &job, caster &c, cast_stack &stack)
{
    c.steps++;
    if (c.height <= c.floor)
        cast_change_tree(job, c, stack);
    const bool in_tree = c.object == WHOLE_SCENE || c.height > c.floor;
    if (in_tree && !is_leaf_entry(stack[c.height - 1][threadIdx.x]))
        cast_open(job, c, stack);
}

static __device__ target target_at(const cw_job &job, uint32_t object, uint32_t leaf)
{
    const cw_object *o = &job.query.scene.objects[object];
    const transform pose = object_pose(o);
    const cw_box box = box_read(o->tree.boxes + leaf);
    return target_make(&box, o->tree.pieces, &pose);
}

/* If a chord meets the piece, this notes the landmark and the leaf in place of a hit's pieces. */
static __device__ void cast_at_piece(const cw_job &job, caster &c, cast_stack &stack)
{
    const uint32_t leaf = stack[--c.height][threadIdx.x] >> CW_COUNT_BITS;
    const target t = target_at(job, c.object, leaf);
    c.steps++;
    lane_plane planes[2][3];
    CW_UNROLL
    for (int end = 0; end < 2; end++) {
        const lane_transform at = lane_transform_of(&c.ends[end]);
        CW_UNROLL
        for (int i = 0; i < 3; i++)
            planes[end][i] = cert_plane(&at, lane_vec_of(t.axis[i]), t.offset[i]);
    }
    uint32_t met = CW_NO_INDEX;
    real time = 0;
#pragma unroll 4
    for (uint32_t k = 0; k < CW_LANDMARKS; k++) {
        const lane_vec point = landmarks_load(&job.query.robot.landmarks, k);
        lanes from[3], to[3], share;
        CW_UNROLL
        for (int i = 0; i < 3; i++) {
            from[i] = cert_coefficient(&planes[0][i], point);
            to[i] = cert_coefficient(&planes[1][i], point);
        }
        if (offsets_meet(&t, from, to, &share)) {
            met = k;
            time = share;
        }
    }
    if (met == CW_NO_INDEX)
        return;
    job.records[c.motion].hit = cw_hit{time, c.object, met, leaf, 0};
    c.height = 0;
}

/* Turns such a note into a hit. The chord is moved onto the landmark's true path, a few times. */
static __device__ void follow_landmark(const cw_job &job, uint32_t motion)
{
    cw_hit &hit = job.records[motion].hit;
    if (hit.object == CW_NO_INDEX)
        return;
    const cw_body &robot = job.query.robot;
    const free_joint base = free_joint_of(&job.segments[motion]);
    const target t = target_at(job, hit.object, hit.other_piece);
    const lane_vec point = lane_vec_of(landmark_at(&robot.landmarks, hit.robot_piece));
    const auto place = [&](real time) {
        const lane_transform at = free_joint_transform(&base, &robot.frames, time);
        return lane_place_point(&at, point);
    };
    real time = (real)hit.time;
    bool meets = true;
#pragma unroll 1
    for (int i = 0; i < CAST_CORRECTIONS; i++) {
        const lane_vec here = place(time);
        const lane_vec way = lane_scale(lane_sub(place(time + 0x1p-6F), here), 0x1p6F);
        meets = chords_meet(&t, lane_step(here, -time, way), lane_step(here, 1 - time, way), &time);
        time = __saturatef(time);
    }
    hit = cw_hit{time, meets ? hit.object : CW_NO_INDEX, robot.landmarks.pieces[hit.robot_piece],
                 t.piece, 0};
}

static __global__ void __launch_bounds__(BLOCK, CAST_BLOCKS)
    cast(const __grid_constant__ cw_job job)
{
    __shared__ cast_stack stack;
    __shared__ uint32_t next;
    const uint32_t *queue = job.queues[CW_PASS_CAST];
    const uint32_t queued = job.counters->queued[CW_PASS_CAST];
    const uint32_t each = (queued + gridDim.x - 1) / gridDim.x;
    const uint32_t end = min((blockIdx.x + 1) * each, queued);
    if (threadIdx.x == 0)
        next = blockIdx.x * each;
    __syncthreads();

    caster c = {};
    for (bool more = true;;) {
        const bool idle = c.height == 0 || c.steps >= CAST_STEPS;
        const bool at_piece =
            !idle && c.height > c.floor && is_leaf_entry(stack[c.height - 1][threadIdx.x]);
        const bool at_box = !idle && !at_piece;
        const int for_motions = __popc(__ballot_sync(ALL, idle && more));
        const int for_pieces = __popc(__ballot_sync(ALL, at_piece));
        const int for_boxes = __popc(__ballot_sync(ALL, at_box));
        if (for_motions + for_pieces + for_boxes == 0)
            break;
        if (for_motions >= CAST_REFILL || for_pieces + for_boxes == 0) {
            if (idle && more) {
                const uint32_t place = atomicAdd(&next, 1);
                more = place < end;
                if (more)
                    cast_begin(job, c, stack, queue[place]);
            }
        } else if (for_pieces > for_boxes) {
            if (at_piece)
                cast_at_piece(job, c, stack);
        } else if (at_box) {
            cast_at_box(job, c, stack);
        }
    }
    __syncthreads();
    for (uint32_t place = blockIdx.x * each + threadIdx.x; place < end; place += BLOCK)
        follow_landmark(job, queue[place]);
}

void cw_launch_cast(const cw_job &job, cudaStream_t stream)
{
    CW_LAUNCH(cast, min((size_t)job.processors * CAST_BLOCKS, blocks_for(job, 1)), BLOCK, job);
}

#endif
