/* Each warp takes attempts from a counter, and runs the whole of each: search and shortening. */
#include "guess/gpu.h"

#include "cuda/collide/batch.cuh"
#include "guess/kernels.h"

#include <stdlib.h>
#include <string.h>

enum {
    WARPS_A_BLOCK = 4,
    BLOCKS_A_PROCESSOR = 4
};

struct attempt_record {
    cw_guess_outcome outcome;
    uint64_t work;
    uint32_t first; /* of its states */
};

struct counters {
    uint32_t attempts, states;
};

struct launch {
    cw_query query;
    cw_guess_job job;
    uint32_t count, tries;
    const float *ends;
    unsigned long long *least_work; /* for each query, of an attempt that has found a path */
    counters *taken;
    attempt_record *records;
    float *states, *floats;
};

static __device__ bool is_first_lane()
{
    return threadIdx.x % TEAM_LANES == 0;
}

/* Every thread of the warp gets the count as it was. */
static __device__ uint32_t take_from(uint32_t *counter, uint32_t count)
{
    return team_at(is_first_lane() ? atomicAdd(counter, count) : 0, 0);
}

static __device__ void run_attempt(const launch &l, uint32_t index, float *floats)
{
    const uint32_t query = index % l.count, dof = l.query.robot.frames.dof;
    attempt a;
    attempt_record record = {};
    attempt_begin(&a, &l.query, &l.job);
    attempt_set_ends(&a, l.ends + (size_t)query * (1 + l.job.goal_count) * dof,
                     l.job.seed + ((uint64_t)(index / l.count) << 40), floats);
    connect_ends(&a, &record.outcome, (const uint64_t *)&l.least_work[query]);
    record.work = a.probe.work;
    if (a.count > 0 && team_at(is_first_lane() ? atomicMin(&l.least_work[query], record.work) : 0,
                               0) >= record.work) {
        if (l.job.shorten && a.count > 2)
            shorten_path(&a);
        record.outcome.roomy = l.job.shorten && keeps_clearance(&a);
        record.outcome.count = a.count;
        record.first = take_from(&l.taken->states, a.count);
        copy_states(&a, state_at(&a, l.states, record.first), a.path, a.count);
    }
    if (is_first_lane())
        l.records[index] = record;
}

static __global__ void __launch_bounds__(WARPS_A_BLOCK *TEAM_LANES, BLOCKS_A_PROCESSOR)
    attempts_kernel(const __grid_constant__ launch l)
{
    const size_t warp = (blockIdx.x * blockDim.x + threadIdx.x) / TEAM_LANES;
    float *floats = l.floats + warp * cw_guess_floats(&l.job, l.query.robot.frames.dof);
    for (uint32_t index; (index = take_from(&l.taken->attempts, 1)) < l.count * l.tries;)
        run_attempt(l, index, floats);
}

/* Where each array is in the scratch memory. Those before `sent` go to the device in one copy, and
 * those from `taken` to `states` come back in one. */
struct places {
    size_t spheres, pairs, coordinates, ends, least_work, taken, sent, records, states, floats, end;
};

static places lay_out(const launch &l, size_t warps)
{
    const cw_guess_model &model = l.job.model;
    const size_t dof = l.query.robot.frames.dof, attempts = (size_t)l.count * l.tries;
    buffer_layout layout = {};
    places at;
    at.spheres = layout.take(model.sphere_count * sizeof *model.spheres);
    at.pairs = layout.take(model.pair_count * sizeof *model.pairs);
    at.coordinates = layout.take(dof * sizeof *model.coordinates);
    at.ends = layout.take(l.count * (1 + l.job.goal_count) * dof * sizeof(float));
    at.least_work = layout.take(l.count * sizeof *l.least_work);
    at.taken = layout.take(sizeof *l.taken);
    at.sent = at.records = layout.take(attempts * sizeof *l.records);
    at.states = layout.take(attempts * CW_PATH_ROOM * dof * sizeof(float));
    at.floats = layout.take(warps * cw_guess_floats(&l.job, dof) * sizeof(float));
    at.end = layout.used;
    return at;
}

/* Packs what the launch points to, and points it to the device's memory. */
static void pack(launch *l, const places &at, char *host, char *device)
{
    cw_guess_model &model = l->job.model;
    const size_t dof = l->query.robot.frames.dof;
    memcpy(host + at.spheres, model.spheres, model.sphere_count * sizeof *model.spheres);
    memcpy(host + at.pairs, model.pairs, model.pair_count * sizeof *model.pairs);
    memcpy(host + at.coordinates, model.coordinates, dof * sizeof *model.coordinates);
    memcpy(host + at.ends, l->ends, l->count * (1 + l->job.goal_count) * dof * sizeof(float));
    for (size_t i = 0; i < l->count; i++)
        ((uint64_t *)(host + at.least_work))[i] = l->job.most_work;
    *(counters *)(host + at.taken) = {};
    model.spheres = (const cw_sphere *)(device + at.spheres);
    model.pairs = (const cw_guess_pair *)(device + at.pairs);
    model.coordinates = (const cw_guess_coordinate *)(device + at.coordinates);
    l->ends = (const float *)(device + at.ends);
    l->least_work = (unsigned long long *)(device + at.least_work);
    l->taken = (counters *)(device + at.taken);
    l->records = (attempt_record *)(device + at.records);
    l->states = (float *)(device + at.states);
    l->floats = (float *)(device + at.floats);
}

static cw_status fetch(cw_gpu *gpu, void *to, const void *from, size_t bytes, cw_error *error)
{
    CW_CUDA_TRY(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, gpu->stream),
                "fetching paths");
    CW_CUDA_TRY(cudaStreamSynchronize(gpu->stream), "guessing paths");
    return CW_OK;
}

static cw_status take_best(const launch &l, const attempt_record *records, const float *states,
                           cw_guess_taker *take, void *context)
{
    for (size_t query = 0; query < l.count; query++) {
        const attempt_record *best = NULL;
        for (size_t i = query; i < (size_t)l.count * l.tries; i += l.count)
            if (records[i].outcome.count > 0 && (!best || records[i].work < best->work))
                best = &records[i];
        if (best)
            CW_TRY(take(context, query, &best->outcome,
                        states + (size_t)best->first * l.query.robot.frames.dof));
    }
    return CW_OK;
}

cw_status cw_gpu_guess(cw_gpu *gpu, const cw_query *query, const cw_guess_job *job,
                       const float *ends, size_t count, uint32_t tries, cw_guess_taker *take,
                       void *context, cw_error *error)
{
    launch l = {*query, *job, (uint32_t)count, tries, ends, NULL, NULL, NULL, NULL, NULL};
    const size_t blocks = min((count * tries + WARPS_A_BLOCK - 1) / WARPS_A_BLOCK,
                              (size_t)gpu->processors * BLOCKS_A_PROCESSOR);
    const places at = lay_out(l, blocks * WARPS_A_BLOCK);
    CW_TRY(cw_gpu_require_current(gpu, error));
    CW_TRY(cw_gpu_wait(gpu, error));
    CW_TRY(cw_gpu_reserve(gpu, &gpu->scratch, at.end, error));
    CW_TRY(cw_gpu_reserve(gpu, &gpu->pinned, at.states, error));
    char *host = gpu->pinned.data, *device = gpu->scratch.data;
    pack(&l, at, host, device);
    CW_CUDA_TRY(cudaMemcpyAsync(device, host, at.sent, cudaMemcpyHostToDevice, gpu->stream),
                "sending queries");
    attempts_kernel<<<(unsigned)blocks, WARPS_A_BLOCK * TEAM_LANES, 0, gpu->stream>>>(l);
    CW_CUDA_TRY(cudaGetLastError(), "guessing paths");
    CW_TRY(fetch(gpu, host + at.taken, l.taken, at.states - at.taken, error));

    const size_t bytes = (size_t)((const counters *)(host + at.taken))->states *
                         query->robot.frames.dof * sizeof(float);
    if (bytes == 0)
        return CW_OK;
    float *states = (float *)malloc(bytes);
    cw_status status = states ? fetch(gpu, states, l.states, bytes, error)
                              : CW_OUT_OF_MEMORY(error, "guessing paths");
    if (status == CW_OK)
        status = take_best(l, (const attempt_record *)(host + at.records), states, take, context);
    free(states);
    return status;
}
