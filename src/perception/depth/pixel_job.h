/* What a pass over a level of a depth frame reads and writes, on any back end.
 *
 * NaN means "none". Every plane has a border of NaN: CW_PLANE_ROWS rows above and below, and
 * CW_PLANE_COLUMNS columns on both sides. So a kernel may read whole lanes past the end of a row,
 * and its neighbours, without a test. Rows start at multiples of 128 bytes into the memory. */
#ifndef CW_PERCEPTION_DEPTH_PIXEL_JOB_H
#define CW_PERCEPTION_DEPTH_PIXEL_JOB_H

#include <clearway/depth.h>

enum {
    CW_PLANE_ROWS = 3,
    CW_PLANE_COLUMNS = 32,
    CW_PLANE_FILL = 0xFF, /* a float of these bytes is a NaN */
    CW_FILTER_SIDE = 2 * CW_PLANE_ROWS + 1
};

/* Pixel (u, v) of a plane is plane[v * pitch + u]. */
typedef struct cw_depth_level {
    int32_t width, height, pitch;
    float fx, fy, cx, cy;
    float *point[3];  /* x, y, z; z is the filtered depth */
    float *normal[3]; /* unit, facing the camera; all NaN where there is none */
    float *flag;      /* a CW_NORMAL_ value; its border is not kept NaN */
} cw_depth_level;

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
    float reach;                   /* depths this far apart do not mix */
    float weights[CW_FILTER_SIDE]; /* the filter's weights along a row or a column */
    float jump, edge;
} cw_stage;

#endif
