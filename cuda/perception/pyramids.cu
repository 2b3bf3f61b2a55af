#include "base/device.h"
#include "cuda/base/runtime.cuh"
#include "perception/track/gpu.h"

cw_status cw_gpu_frames_allocate(char **memory, size_t bytes, int fill, cw_error *error)
{
    CW_CUDA_TRY(cudaMalloc(memory, bytes), "allocating a tracker's frames");
    CW_CUDA_TRY(cudaMemsetAsync(*memory, fill, bytes, cudaStreamPerThread),
                "clearing a tracker's frames");
    /* The caller's streams need not wait for this one. */
    return cw_cuda_status(cudaStreamSynchronize(cudaStreamPerThread), "clearing a tracker's frames",
                          error);
}

void cw_gpu_frames_free(char *memory)
{
    (void)cw_cuda_status(cudaFree(memory), "freeing", nullptr);
}

cw_status cw_gpu_frames_reach(cw_depth_image *image, void *room, void *stream, cw_error *error)
{
    int device = 0;
    cudaPointerAttributes home;
    CW_CUDA_TRY(cudaGetDevice(&device), "finding the device");
    CW_CUDA_TRY(cudaPointerGetAttributes(&home, room), "looking up a pointer");
    if (home.device != device)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the tracker was made on device %d, not on %d",
                       home.device, device);

    const size_t row =
        image->width * (image->format == CW_DEPTH_FLOAT ? sizeof(float) : sizeof(uint16_t));
    if (image->memory == CW_MEMORY_DEVICE) {
        const char *last =
            (const char *)image->pixels + (image->height - 1) * image->pitch + row - 1;
        CW_TRY(cw_gpu_require_reachable(image->pixels, "the frame", error));
        return cw_gpu_require_reachable(last, "the frame", error);
    }
    CW_CUDA_TRY(cudaMemcpy2DAsync(room, row, image->pixels, image->pitch, row, image->height,
                                  cudaMemcpyDefault, (cudaStream_t)stream),
                "copying a frame");
    image->pixels = room;
    image->pitch = row;
    image->memory = CW_MEMORY_DEVICE;
    return CW_OK;
}
