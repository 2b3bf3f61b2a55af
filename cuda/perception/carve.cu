/* What a frame shows: a thread for each pixel, then for each tile, then for each cell. */
#include "perception/map/gpu.h"

#include "base/device.h"
#include "cuda/base/runtime.cuh"

#include <stdlib.h>

enum {
    WARP = 32,
    PIXEL_ROWS = 8,
    BRICK_CELLS = CW_BRICK * CW_BRICK * CW_BRICK,
    EVIDENCE_WORDS = sizeof(cw_evidence) / sizeof(uint32_t),
    HEADER_BYTES = 16 /* before the rest of each buffer: the number of updates */
};

struct buffer {
    char *memory;
    size_t bytes;
};

struct cw_gpu_carver {
    int device;
    buffer work;   /* on the device */
    buffer pinned; /* on the host; the last kernel writes the updates straight into it */
};

/* Whether this is the first lane of a warp, or its indices differ from those of the lane before. */
static __device__ bool starts_run(const int indices[3])
{
    bool differs = threadIdx.x == 0;
    for (int k = 0; k < 3; k++)
        differs |= __shfl_up_sync(~0U, indices[k], 1) != indices[k];
    return differs;
}

static __global__ void read_kernel(const __grid_constant__ cw_view view)
{
    const int u = blockIdx.x * WARP + threadIdx.x, v = blockIdx.y * PIXEL_ROWS + threadIdx.y;
    const bool inside = u < view.width && v < view.height;
    const float z = inside ? reading_at(&view, u, v) : 0;
    if (inside)
        view.clear[v * view.width + u] = z - reading_error(&view, z);
    const bool mapped = z > 0 && z <= view.range;
    reading_cells cells = {{-1, -1, -1}, {-1, -1, -1}, {-1, -1, -1}};
    if (mapped)
        cells = cells_of_reading(&view, u, v, z);
    const bool new_hit = starts_run(cells.hit);
    const bool new_low = starts_run(cells.low), new_high = starts_run(cells.high);
    if (mapped && new_hit)
        mark_hit(&view, cells.hit);
    if (mapped && (new_low || new_high))
        mark_doubt(&view, cells.low, cells.high);
}

static __global__ void tile_kernel(const __grid_constant__ cw_view view)
{
    const int x = blockIdx.x * WARP + threadIdx.x;
    if (x < view.tiles_wide)
        summarise_tile(&view, x, blockIdx.y);
}

/* A block takes a brick, and appends it to `out` if the frame shows anything of it. */
static __global__ void __launch_bounds__(BRICK_CELLS)
    look_kernel(const __grid_constant__ cw_view view, unsigned *count, cw_brick_update *out)
{
    __shared__ unsigned place;
    int at[3];
    brick_of_index(view.bricks, blockIdx.x, at);
    const int i = threadIdx.x;
    bool through = false;
    if (may_be_in_view(&view, at)) {
        footprint area;
        const float depth = project_cell(&view, at[0] * CW_BRICK + i % CW_BRICK,
                                         at[1] * CW_BRICK + i / CW_BRICK % CW_BRICK,
                                         at[2] * CW_BRICK + i / (CW_BRICK * CW_BRICK), &area);
        through = is_seen_through(&view, &area, depth);
    }
    cw_evidence *evidence = &view.updates[blockIdx.x].evidence;
    const unsigned bits = __ballot_sync(~0U, through);
    if (i % WARP == 0)
        ((uint32_t *)evidence->through)[i / WARP] = bits;
    __syncthreads();
    const uint32_t word = i < EVIDENCE_WORDS ? ((const uint32_t *)evidence)[i] : 0;
    if (!__syncthreads_or(word != 0))
        return;
    if (i == 0) {
        place = atomicAdd(count, 1);
        for (int k = 0; k < 3; k++)
            out[place].at[k] = view.first[k] + at[k];
    }
    __syncthreads();
    if (i < EVIDENCE_WORDS)
        ((uint32_t *)&out[place].evidence)[i] = word;
}

static void release(cw_gpu_carver *carver)
{
    (void)cw_cuda_status(cudaFree(carver->work.memory), "", NULL);
    (void)cw_cuda_status(cudaFreeHost(carver->pinned.memory), "", NULL);
    carver->work = carver->pinned = buffer{NULL, 0};
}

/* The window's size changes as the camera turns, so there is room to spare. */
static cw_status make_room(cw_gpu_carver *carver, size_t work, size_t pinned, cw_error *error)
{
    int device;
    CW_CUDA_TRY(cudaGetDevice(&device), "finding the current device");
    if (device == carver->device && work <= carver->work.bytes && pinned <= carver->pinned.bytes)
        return CW_OK;
    work = max(work + pinned, carver->work.bytes);
    pinned = max(2 * pinned, carver->pinned.bytes);
    release(carver);
    carver->device = device;
    CW_CUDA_TRY(cudaMalloc(&carver->work.memory, work), "making room for a frame");
    carver->work.bytes = work;
    CW_CUDA_TRY(cudaMallocHost(&carver->pinned.memory, pinned), "making room for a frame");
    carver->pinned.bytes = pinned;
    return CW_OK;
}

static size_t row_bytes(const cw_view *view)
{
    return view->width * (view->floats ? sizeof(float) : sizeof(uint16_t));
}

/* Copies the image and the mask to `to`, packed, and points the view at the copies. */
static cw_status upload(cw_view *view, char *to, cudaStream_t stream, cw_error *error)
{
    const size_t row = row_bytes(view);
    CW_CUDA_TRY(cudaMemcpy2DAsync(to, row, view->pixels, view->pitch, row, view->height,
                                  cudaMemcpyHostToDevice, stream),
                "sending a frame");
    view->pixels = to;
    view->pitch = row;
    if (!view->mask)
        return CW_OK;
    to += row * view->height;
    CW_CUDA_TRY(cudaMemcpy2DAsync(to, view->width, view->mask, view->mask_pitch, view->width,
                                  view->height, cudaMemcpyHostToDevice, stream),
                "sending a mask");
    view->mask = (const uint8_t *)to;
    view->mask_pitch = view->width;
    return CW_OK;
}

static cw_status queue(cw_gpu_carver *carver, cw_view view, cw_memory memory, cudaStream_t stream,
                       cw_error *error)
{
    char *work = carver->work.memory;
    const size_t bricks = cw_view_brick_count(&view);
    cw_view_lay_out(&view, work + HEADER_BYTES);
    CW_CUDA_TRY(cudaMemsetAsync(work, 0, HEADER_BYTES + bricks * sizeof(cw_brick_update), stream),
                "fusing a frame");
    if (memory == CW_MEMORY_HOST)
        CW_TRY(upload(&view, work + HEADER_BYTES + cw_view_bytes(&view), stream, error));
    const dim3 pixels((view.width + WARP - 1) / WARP, (view.height + PIXEL_ROWS - 1) / PIXEL_ROWS);
    read_kernel<<<pixels, dim3(WARP, PIXEL_ROWS), 0, stream>>>(view);
    CW_CUDA_TRY(cudaGetLastError(), "reading a frame");
    const dim3 tiles((view.tiles_wide + WARP - 1) / WARP, view.tiles_high);
    tile_kernel<<<tiles, WARP, 0, stream>>>(view);
    CW_CUDA_TRY(cudaGetLastError(), "reading a frame");
    look_kernel<<<(unsigned)bricks, BRICK_CELLS, 0, stream>>>(
        view, (unsigned *)work, (cw_brick_update *)(carver->pinned.memory + HEADER_BYTES));
    CW_CUDA_TRY(cudaGetLastError(), "fusing a frame");
    return cw_cuda_status(cudaMemcpyAsync(carver->pinned.memory, work, sizeof(unsigned),
                                          cudaMemcpyDeviceToHost, stream),
                          "fusing a frame", error);
}

static cw_status validate(const cw_view *view, cw_memory memory, cudaStream_t stream,
                          cw_error *error)
{
    if (memory == CW_MEMORY_DEVICE) {
        CW_TRY(cw_gpu_require_reachable(view->pixels, "the depth image", error));
        CW_TRY(cw_gpu_require_reachable(view->mask, "the mask", error));
    }
    cudaStreamCaptureStatus capture;
    CW_CUDA_TRY(cudaStreamIsCapturing(stream, &capture), "asking of a stream");
    if (capture != cudaStreamCaptureStatusNone)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "fusing waits, so a graph cannot capture it");
    return CW_OK;
}

cw_status cw_gpu_carve(cw_gpu_carver **carver, const cw_view *view, cw_memory memory, void *stream,
                       cw_brick_update **updates, size_t *count, cw_error *error)
{
    CW_TRY(validate(view, memory, (cudaStream_t)stream, error));
    if (!*carver)
        *carver = (cw_gpu_carver *)calloc(1, sizeof **carver);
    if (!*carver)
        return CW_OUT_OF_MEMORY(error, "fusing a frame");
    const size_t sent =
        memory == CW_MEMORY_HOST ? (row_bytes(view) + view->width) * view->height : 0;
    CW_TRY(make_room(*carver, HEADER_BYTES + cw_view_bytes(view) + sent,
                     HEADER_BYTES + cw_view_brick_count(view) * sizeof(cw_brick_update), error));

    /* Even after a failure, what was queued must end before the buffers are used again. */
    const cw_status queued = queue(*carver, *view, memory, (cudaStream_t)stream, error);
    const cw_status waited = cw_cuda_status(cudaStreamSynchronize((cudaStream_t)stream),
                                            "fusing a frame", queued == CW_OK ? error : NULL);
    CW_TRY(queued);
    CW_TRY(waited);
    *count = *(const unsigned *)(*carver)->pinned.memory;
    *updates = (cw_brick_update *)((*carver)->pinned.memory + HEADER_BYTES);
    return CW_OK;
}

size_t cw_gpu_carver_bytes(const cw_gpu_carver *carver)
{
    return carver ? carver->work.bytes + carver->pinned.bytes : 0;
}

void cw_gpu_carver_destroy(cw_gpu_carver *carver)
{
    if (carver)
        release(carver);
    free(carver);
}
