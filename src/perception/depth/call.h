/* A public call on a depth image: the stages from the caller's input to the caller's output. */
#ifndef CW_PERCEPTION_DEPTH_CALL_H
#define CW_PERCEPTION_DEPTH_CALL_H

#include "perception/depth/pixel_job.h"

typedef struct cw_depth_call {
    cw_stage_kind goal;   /* from FILTER to NORMALS */
    cw_depth_image image; /* a cloud too is described here, with a stride */
    size_t stride;        /* 0 unless the input is a cloud */
    cw_intrinsics camera;
    cw_depth_options options;
    float *out;
    size_t out_pitch;
    size_t in_row_bytes, out_row_bytes; /* those that are touched */
    uint32_t out_width, out_height;
} cw_depth_call;

#endif
