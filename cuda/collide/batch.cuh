/* What batches in device memory and in host memory share. */
#ifndef CW_CUDA_COLLIDE_BATCH_CUH
#define CW_CUDA_COLLIDE_BATCH_CUH

#include "collide/gpu.h"
#include "cuda/base/runtime.cuh"
#include "cuda/collide/job.cuh"

struct buffer {
    char *data;
    size_t size;
};

/* Batches share the scratch memory, so each waits for the one before, whatever its stream. */
struct cw_gpu {
    int device;
    int processors;
    cudaStream_t stream; /* for uploads and host batches */
    cudaEvent_t done;    /* the end of the latest batch in device memory */
    bool queued;         /* that one may not have ended */
    buffer scratch;
    buffer steps;          /* gathered from tensors */
    buffer pinned, staged; /* a host batch's arrays, on either side */
};

/* Hands out the aligned parts of a buffer. */
struct buffer_layout {
    static const size_t UNIT = BLOCK * sizeof(uint4); /* what a block copies */
    size_t used;

    size_t take(size_t bytes)
    {
        const size_t start = used;
        used += (bytes + UNIT - 1) / UNIT * UNIT;
        return start;
    }
};

cw_status cw_gpu_require_current(const cw_gpu *gpu, cw_error *error);

/* Makes one of the device's buffers at least this large, without keeping its content. */
cw_status cw_gpu_reserve(cw_gpu *gpu, buffer *b, size_t size, cw_error *error);

/* Gives scratch memory to a batch in device memory. */
cw_status cw_gpu_make_job(cw_gpu *gpu, const cw_query *query, const cw_batch &batch, cw_job *job,
                          cw_error *error);

/* Follows launches on a caller's stream: later batches wait for them. */
cw_status cw_gpu_note_launches(cw_gpu *gpu, cudaStream_t stream, cw_error *error);

/* The first decides nearly every motion, and the second what that leaves. */
cw_launch cw_launch_float_pass, cw_launch_double_pass;

cw_status cw_gpu_run_from_host(cw_gpu *gpu, const cw_query *query, const cw_batch &batch,
                               size_t dof, cw_error *error);

#endif
