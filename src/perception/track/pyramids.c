#include "perception/track/pyramids.h"

#include "base/fail.h"
#include "perception/depth/arguments.h"
#include "perception/track/gpu.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PIXELS = 1 << 26, /* keeps a plane, with its border, well under 2 GiB */
    ALIGNMENT = 128,
    COARSEST_PIXELS = 3000, /* a level has at least these, unless it is the only one */
    FINEST_PIXELS = 160000 /* more add nothing: a camera's distortion outweighs its noise by then */
};

static cw_status allocate(cw_pyramids *pyramids, size_t bytes, size_t image_bytes, cw_error *error)
{
#ifdef CW_WITH_CUDA
    if (pyramids->memory == CW_MEMORY_DEVICE) {
        CW_TRY(cw_gpu_frames_allocate(&pyramids->block, bytes + image_bytes, CW_PLANE_FILL, error));
        pyramids->upload = pyramids->block + bytes;
        pyramids->cleared = CW_PYRAMIDS;
        return CW_OK;
    }
#endif
    (void)image_bytes;
    pyramids->block = aligned_alloc(ALIGNMENT, bytes);
    if (!pyramids->block)
        return CW_OUT_OF_MEMORY(error, "for a tracker's frames");
    memset(pyramids->block, CW_PLANE_FILL, pyramids->shared_bytes);
    return CW_OK;
}

static char *own_memory(const cw_pyramids *pyramids, int which)
{
    return pyramids->block + pyramids->shared_bytes + (size_t)which * pyramids->own_bytes;
}

static cw_status lay_out(cw_pyramids *pyramids, uint32_t width, uint32_t height,
                         const cw_intrinsics *camera, cw_error *error)
{
    const size_t pixels = (size_t)width * height;
    uint32_t levels = 1, first = 0;
    while (levels < CW_MAX_LEVELS && pixels >> 2 * levels >= COARSEST_PIXELS)
        levels++;
    while (first + 1 < levels && pixels >> 2 * first > FINEST_PIXELS)
        first++;
    const uint32_t own_width = ((width - 1) >> first) + 1, own_height = ((height - 1) >> first) + 1;
    const cw_intrinsics own_camera = cw_intrinsics_at_level(camera, first);
    pyramids->shared_bytes = cw_depth_frame_bytes(width, height, first);
    pyramids->own_bytes = cw_depth_frame_bytes(own_width, own_height, levels - first);
    CW_TRY(allocate(pyramids, pyramids->shared_bytes + CW_PYRAMIDS * pyramids->own_bytes,
                    pixels * sizeof(float), error));
    for (int i = 0; i < CW_PYRAMIDS; i++) {
        const cw_depth_frame own = cw_depth_frame_at(own_memory(pyramids, i), own_width, own_height,
                                                     levels - first, &own_camera);
        cw_depth_frame *frame = &pyramids->frames[i];
        *frame = cw_depth_frame_at(pyramids->block, width, height, first, camera);
        memcpy(frame->levels + first, own.levels, own.level_count * sizeof *own.levels);
        frame->level_count = levels;
        frame->first_level = first;
    }
    return CW_OK;
}

cw_status cw_pyramids_init(cw_pyramids *pyramids, uint32_t width, uint32_t height,
                           const cw_intrinsics *camera, const cw_depth_options *filter,
                           cw_error *error)
{
    const size_t pixels = (size_t)width * height;
    if (pixels > MAX_PIXELS)
        return CW_FAIL(error, CW_ERROR_LIMIT, "a tracked frame has at most %d pixels", MAX_PIXELS);
    pyramids->memory = filter->backend == CW_BACKEND_CUDA ? CW_MEMORY_DEVICE : CW_MEMORY_HOST;
    CW_TRY(cw_depth_options_read(filter, pyramids->memory, &pyramids->filter, error));
    return lay_out(pyramids, width, height, camera, error);
}

void cw_pyramids_free(cw_pyramids *pyramids)
{
#ifdef CW_WITH_CUDA
    if (pyramids->memory == CW_MEMORY_DEVICE) {
        cw_gpu_frames_free(pyramids->block);
        return;
    }
#endif
    free(pyramids->block);
}

cw_status cw_pyramids_fill(cw_pyramids *pyramids, int which, const cw_depth_image *image,
                           void *stream, cw_error *error)
{
    const cw_depth_level *finest = &pyramids->frames[which].levels[0];
    cw_depth_image ours = CW_DEPTH_IMAGE_INIT;
    CW_TRY(cw_depth_image_read(image, &ours, error));
    if (ours.width != (uint32_t)finest->width || ours.height != (uint32_t)finest->height)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the frame is %u x %u, but the tracker's size is %d x %d", ours.width,
                       ours.height, finest->width, finest->height);
    if (ours.memory == CW_MEMORY_DEVICE && pyramids->memory == CW_MEMORY_HOST)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a tracker on the CPU cannot use device memory");
#ifdef CW_WITH_CUDA
    if (pyramids->memory == CW_MEMORY_DEVICE)
        CW_TRY(cw_gpu_frames_reach(&ours, pyramids->upload, stream, error));
#endif
    if (which == pyramids->cleared)
        memset(own_memory(pyramids, pyramids->cleared++), CW_PLANE_FILL, pyramids->own_bytes);
    pyramids->filter.stream = stream;
    return cw_depth_frame_fill(&pyramids->frames[which], &ours, &pyramids->filter, error);
}
