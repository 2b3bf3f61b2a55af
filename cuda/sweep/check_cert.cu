/* A block owns a few sweeps, and passes the vertices through shared memory a tile at a time.
 * A thread takes two faces under one sweep, holds their planes in registers, and screens a run of
 * vertices, which the threads of a warp mostly read together. Sweeps that have a second piece then
 * go through it all again. */
#include "sweep/gpu.h"

#include "base/device.h"
#include "cuda/base/runtime.cuh"
#include "sweep/cubic_roots.h"
#include "sweep/cubic_screen.h"

enum : uint32_t {
    WARP = 32,
    THREADS = 128,
    FEW_ITEMS = 8,
    BLOCKS_PER_SM = 4,    /* caps the registers: if anything spills, it is cw_cert_solve */
    FACES = 2,            /* that a thread takes together */
    MAX_SWEEPS = THREADS, /* in a block */
    MIN_BLOCKS = 2048,    /* to fill a large device, before a block takes a second sweep */
    TILE = 8 * CW_CERT_RUN,
    STEP = 8 /* vertices in the unrolled loop */
};

struct block_state {
    cw_cert_table tables[MAX_SWEEPS]; /* of one piece of the sweeps that have it */
    uint8_t sweeps[MAX_SWEEPS];       /* which those are */
    uint32_t table_counts[CW_CERT_MAX_PIECES];
    alignas(16) float tile[3 * TILE];
    cw_cert_key least[MAX_SWEEPS];
    float reach[TILE / CW_CERT_RUN];
};

/* Loads `count` vertices from `first` on, repeating the last one to fill a whole STEP. */
static __device__ void load_tile(const cw_cert_rows &vertices, uint32_t first, uint32_t count,
                                 block_state &block)
{
    if (threadIdx.x < TILE / CW_CERT_RUN)
        block.reach[threadIdx.x] = 0;
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < (count + STEP - 1) / STEP * STEP; i += THREADS) {
        const float *at = vertices.data + first + min(i, count - 1);
        for (uint32_t row = 0; row < 3; row++)
            block.tile[row * TILE + i] = at[row * vertices.pitch];
        /* Lengths are never negative or NaN, so their bits sort as they do. */
        atomicMax(reinterpret_cast<int *>(&block.reach[i / CW_CERT_RUN]),
                  __float_as_int((float)cw_cert_length(at, vertices.pitch)));
    }
    __syncthreads();
}

/* Returns a bit for each face that is proved. */
static __device__ __forceinline__ uint32_t screen_run(const cw_cert_planes planes[FACES],
                                                      const float *run, uint32_t count)
{
    lanes proved[FACES];
    CW_UNROLL
    for (uint32_t f = 0; f < FACES; f++)
        proved[f] = -1;
#pragma unroll 2
    for (uint32_t v = 0; v < count; v += STEP) {
        CW_UNROLL
        for (uint32_t i = 0; i < STEP; i++) {
            CW_UNROLL
            for (uint32_t f = 0; f < FACES; f++)
                proved[f] = cw_cert_screen(&planes[f], run + v + i, TILE, proved[f]);
        }
    }
    uint32_t all = 0;
    CW_UNROLL
    for (uint32_t f = 0; f < FACES; f++)
        all |= (lanes_signs(proved[f]) & planes[f].valid) << f;
    return all;
}

/* Vertices [begin, end) of a tile, against one face under one of the block's tables. */
struct item {
    uint32_t table, face, begin, end;
};

/* Screens an item, and those of the next FACES - 1 faces. Returns a bit for each that is not
 * proved. */
static __device__ __forceinline__ uint32_t screen_items(const cw_cert_job &job, const item &it,
                                                        const block_state &block)
{
    cw_cert_planes planes[FACES];
    CW_UNROLL
    for (uint32_t f = 0; f < FACES; f++)
        planes[f] = cw_cert_planes_of(&block.tables[it.table],
                                      job.faces.data + min(it.face + f, job.faces.count - 1),
                                      job.faces.pitch, block.reach[it.begin / CW_CERT_RUN]);
    const uint32_t all = (1U << min((uint32_t)FACES, job.faces.count - it.face)) - 1;
    return all & ~screen_run(planes, block.tile + it.begin, it.end - it.begin);
}

/* Runs cw_cert_solve on the items of a warp's `unproved` threads. The whole block waits for that,
 * so if they are few, the warp shares out the vertices of each. */
static __device__ __noinline__ void solve_items(const cw_cert_job &job, uint32_t first_sweep,
                                                uint32_t first, item own, unsigned unproved,
                                                block_state &block)
{
    const uint32_t lane = threadIdx.x % WARP;
    const auto settle = [&](const item &it) {
        const uint32_t sweep = block.sweeps[it.table];
        cw_cert_key *least = &block.least[sweep];
        const cw_cert_key so_far = atomicMin(least, CW_CERT_KEY_FREE);
        atomicMin(least, cw_cert_solve(&job, first_sweep + sweep, it.face, first + it.begin,
                                       first + it.end, so_far));
    };
    if (__popc(unproved) > FEW_ITEMS) {
        if (unproved >> lane & 1)
            settle(own);
        return;
    }
    for (; unproved; unproved &= unproved - 1) {
        const int owner = lowest_bit(unproved);
        const uint32_t begin = __shfl_sync(~0U, own.begin, owner) + lane * (CW_CERT_RUN / WARP);
        const item share = {__shfl_sync(~0U, own.table, owner), __shfl_sync(~0U, own.face, owner),
                            begin,
                            min(begin + CW_CERT_RUN / WARP, __shfl_sync(~0U, own.end, owner))};
        if (share.begin < share.end)
            settle(share);
    }
}

/* Shares out the items [run][table][face]. */
static __device__ __forceinline__ void test_tile(const cw_cert_job &job, uint32_t first_sweep,
                                                 uint32_t tables, uint32_t first, uint32_t count,
                                                 block_state &block)
{
    const uint32_t faces = (job.faces.count + FACES - 1) / FACES;
    const uint32_t rows = (count + CW_CERT_RUN - 1) / CW_CERT_RUN * tables;
    const uint32_t row_step = THREADS / faces, face_step = THREADS % faces;
    for (uint32_t row = threadIdx.x / faces, face = threadIdx.x % faces;
         __any_sync(~0U, row < rows);) {
        const uint32_t run = row < tables ? 0 : row / tables, begin = run * CW_CERT_RUN;
        const item own = {row - run * tables, FACES * face, begin, min(begin + CW_CERT_RUN, count)};
        const uint32_t left = row < rows ? screen_items(job, own, block) : 0;
#pragma unroll 1
        for (uint32_t f = 0; __any_sync(~0U, left >> f); f++)
            solve_items(job, first_sweep, first, item{own.table, own.face + f, own.begin, own.end},
                        __ballot_sync(~0U, left >> f & 1), block);
        row += row_step;
        face += face_step;
        if (face >= faces) {
            face -= faces;
            row++;
        }
    }
}

static __global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    cert_kernel(const __grid_constant__ cw_cert_job job, uint32_t sweeps_per_block)
{
    __shared__ block_state block;
    const uint32_t first_sweep = blockIdx.x * sweeps_per_block;
    const uint32_t sweeps = min(sweeps_per_block, job.sweep_count - first_sweep);
    const uint32_t own = first_sweep + threadIdx.x;
    const uint32_t pieces = threadIdx.x < sweeps ? cw_cert_piece_count(&job.sweeps[own]) : 0;
    block.least[threadIdx.x] = CW_CERT_KEY_FREE;
    if (threadIdx.x < CW_CERT_MAX_PIECES)
        block.table_counts[threadIdx.x] = 0;
    for (uint32_t piece = 0;; piece++) {
        const uint32_t tables = __syncthreads_count(piece < pieces);
        if (tables == 0)
            break;
        if (piece < pieces) {
            const uint32_t place = atomicAdd(&block.table_counts[piece], 1);
            block.sweeps[place] = (uint8_t)threadIdx.x;
            cw_cert_table_of(&job, own, piece, &block.tables[place]);
        }
        for (uint32_t first = 0; first < job.vertices.count; first += TILE) {
            const uint32_t count = min((uint32_t)TILE, job.vertices.count - first);
            load_tile(job.vertices, first, count, block);
            test_tile(job, first_sweep, tables, first, count, block);
            __syncthreads();
        }
    }
    if (threadIdx.x < sweeps)
        job.results[first_sweep + threadIdx.x] = cw_cert_result_of(&job, block.least[threadIdx.x]);
}

static cw_status launch(cw_cert_job job, cudaStream_t stream, cw_error *error)
{
    if (job.crossings)
        CW_CUDA_TRY(cudaMemsetAsync(job.crossings, 0, cw_cert_pair_count(&job), stream),
                    "clearing the crossings");
    uint32_t per_block = min(job.sweep_count / MIN_BLOCKS + 1, (uint32_t)MAX_SWEEPS);
    void *arguments[] = {&job, &per_block};
    return cw_cuda_status(cudaLaunchKernel((const void *)cert_kernel,
                                           (job.sweep_count + per_block - 1) / per_block, THREADS,
                                           arguments, 0, stream),
                          "launching check_cert", error);
}

/* Looks at both ends of an array, which may be NULL, and at its alignment. */
template <typename T>
static cw_status require_array(const T *array, size_t count, const char *what, cw_error *error)
{
    if (!array)
        return CW_OK;
    if ((uintptr_t)array % alignof(T) != 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "%s is not aligned", what);
    CW_TRY(cw_gpu_require_reachable(array, what, error));
    return cw_gpu_require_reachable((const char *)(array + count) - 1, what, error);
}

static cw_status run_in_device_memory(const cw_cert_job &job, cudaStream_t stream, cw_error *error)
{
    const cw_cert_rows &vertices = job.vertices, &faces = job.faces;
    const size_t pairs = cw_cert_pair_count(&job);
    CW_TRY(require_array(vertices.data, 2 * vertices.pitch + vertices.count, "the vertex array",
                         error));
    CW_TRY(require_array(faces.data, 3 * faces.pitch + faces.count, "the face array", error));
    CW_TRY(require_array(job.sweeps, job.sweep_count, "the sweep array", error));
    CW_TRY(require_array(job.results, job.sweep_count, "the result array", error));
    CW_TRY(require_array(job.crossings, pairs, "the crossing array", error));
    CW_TRY(require_array(job.debug, pairs, "the debug array", error));
    return launch(job, stream, error);
}

template <typename T>
static cw_status copy(const T *to, const T *from, size_t count, cudaStream_t stream,
                      cw_error *error)
{
    if (!from)
        return CW_OK;
    return cw_cuda_status(
        cudaMemcpyAsync(const_cast<T *>(to), from, count * sizeof(T), cudaMemcpyDefault, stream),
        "copying a check_cert array", error);
}

static cw_status copy_rows(const cw_cert_rows &to, const cw_cert_rows &from, size_t rows,
                           cudaStream_t stream, cw_error *error)
{
    for (size_t row = 0; row < rows; row++)
        CW_TRY(copy(to.data + row * to.pitch, from.data + row * from.pitch, from.count, stream,
                    error));
    return CW_OK;
}

static cw_status round_trip(const cw_cert_job &host, const cw_cert_job &device, cudaStream_t stream,
                            cw_error *error)
{
    CW_TRY(copy_rows(device.vertices, host.vertices, 3, stream, error));
    CW_TRY(copy_rows(device.faces, host.faces, 4, stream, error));
    CW_TRY(copy(device.sweeps, host.sweeps, host.sweep_count, stream, error));
    CW_TRY(launch(device, stream, error));
    CW_TRY(copy(host.results, device.results, host.sweep_count, stream, error));
    CW_TRY(copy(host.crossings, device.crossings, cw_cert_pair_count(&host), stream, error));
    return copy(host.debug, device.debug, cw_cert_pair_count(&host), stream, error);
}

/* Points `array`, unless it is NULL, at the next `count` elements from address `at`. */
template <typename T> static void place(T *&array, size_t count, uintptr_t &at)
{
    if (array) {
        array = reinterpret_cast<T *>(at);
        at += count * sizeof(T);
    }
}

/* Packs the job's arrays from address `at`, the most strictly aligned first. Returns their end. */
static uintptr_t lay_out(cw_cert_job &job, uintptr_t at)
{
    job.vertices.pitch = job.vertices.count;
    job.faces.pitch = job.faces.count;
    place(job.debug, cw_cert_pair_count(&job), at);
    place(job.vertices.data, 3 * job.vertices.pitch, at);
    place(job.faces.data, 4 * job.faces.pitch, at);
    place(job.sweeps, job.sweep_count, at);
    place(job.results, job.sweep_count, at);
    place(job.crossings, cw_cert_pair_count(&job), at);
    return at;
}

static cw_status run_in_host_memory(const cw_cert_job &host, cudaStream_t stream, cw_error *error)
{
    cw_cert_job measured = host, device = host;
    void *memory = nullptr;
    CW_CUDA_TRY(cudaMalloc(&memory, lay_out(measured, 0)), "allocating for check_cert");
    lay_out(device, (uintptr_t)memory);
    cw_status status = round_trip(host, device, stream, error);
    /* Wait even after a failure: queued copies still use the caller's arrays. */
    const cw_status waited = cw_cuda_status(cudaStreamSynchronize(stream), "running check_cert",
                                            status == CW_OK ? error : nullptr);
    status = status == CW_OK ? waited : status;
    (void)cw_cuda_status(cudaFree(memory), "freeing", nullptr);
    return status;
}

cw_status cw_gpu_cert_run(const cw_cert_job *job, cw_memory memory, void *stream, cw_error *error)
{
    return memory == CW_MEMORY_DEVICE ? run_in_device_memory(*job, (cudaStream_t)stream, error)
                                      : run_in_host_memory(*job, (cudaStream_t)stream, error);
}

void cw_gpu_cert_clear(cw_cert_result *results, size_t count, void *stream)
{
    if (require_array(results, count, "results", nullptr) == CW_OK)
        (void)cw_cuda_status(
            cudaMemsetAsync(results, 0, count * sizeof *results, (cudaStream_t)stream), "clearing",
            nullptr);
}
