/* One pass over a level of a depth frame, on any back end. */
#ifndef CW_DEPTH_STAGE_H
#define CW_DEPTH_STAGE_H

#include "depth/frame.h"

CW_BEGIN_DECLS

enum {
    CW_FILTER_SIDE = 2 * CW_PLANE_ROWS + 1
};

typedef enum cw_stage_kind {
    CW_STAGE_READ_UINT16, /* from `rows` to the level's z */
    CW_STAGE_READ_FLOAT,
    CW_STAGE_READ_POINTS, /* from `rows` to its points */
    CW_STAGE_FILTER,      /* from `source` to its z */
    CW_STAGE_HALVE,
    CW_STAGE_POINTS,       /* from its z to its x and y */
    CW_STAGE_NORMALS,      /* from its points to its normals and flags */
    CW_STAGE_WRITE_DEPTHS, /* from the level to `rows` */
    CW_STAGE_WRITE_POINTS,
    CW_STAGE_WRITE_NORMALS
} cw_stage_kind;

typedef struct cw_stage {
    cw_depth_level level;
    cw_stage_kind kind;

    float scale;              /* the rows' values per metre */
    char *rows;               /* the caller's */
    size_t row_pitch, stride; /* bytes between rows, and between pixels */

    const float *source; /* a plane */
    ptrdiff_t source_pitch;
    float reach;                  /* depths this far apart do not mix */
    float spread[CW_FILTER_SIDE]; /* the filter's weights along a row or a column */
    float jump, edge;
} cw_stage;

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
void cw_stage_rows_avx2(void *stage, size_t begin, size_t end);

CW_END_DECLS

#endif
