/* Making and running the passes over a depth frame. */
#ifndef CW_PERCEPTION_DEPTH_STAGE_H
#define CW_PERCEPTION_DEPTH_STAGE_H

#include "perception/depth/frame.h"

CW_BEGIN_DECLS

/* Reads an image into `plane`, which is laid out as `level`. */
cw_stage cw_stage_read(const cw_depth_image *image, const cw_depth_level *level, float *plane);

/* A stage from FILTER to NORMALS. `source` is laid out as `level`. */
cw_stage cw_stage_of(cw_stage_kind kind, const cw_depth_level *level, const float *source,
                     const cw_depth_options *options);

/* Runs stages in order; with CUDA, queues them. */
cw_status cw_stages_run(const cw_stage *stages, size_t count, const cw_depth_options *options,
                        cw_error *error);

/* Rows [begin, end) of a cw_stage. */
void cw_stage_rows_scalar(void *stage, size_t begin, size_t end);
void cw_stage_rows_simd(void *stage, size_t begin, size_t end);

CW_END_DECLS

#endif
