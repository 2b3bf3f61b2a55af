/* An alignment, validated and in the form that the kernels of every back end take. */
#ifndef CW_PERCEPTION_TRACK_ICP_JOB_H
#define CW_PERCEPTION_TRACK_ICP_JOB_H

#include <clearway/icp.h>

/* What a pass over an image adds up: the entries of the normal equations, then these. */
enum {
    CW_SUM_SQUARES = CW_ICP_TERMS, /* of the inliers' residuals */
    CW_SUM_INLIERS,
    CW_SUM_LANDED, /* pixels that project onto a valid one */
    CW_SUM_VALID,
    CW_SUM_AGREEING, /* inliers whose residual the sensor's noise explains */
    CW_SUMS
};

/* The place of an entry, for row <= column; column 6 is the right-hand side. An audit has none, and
 * sums there its points' x, y, z, squared length, number and squared residual. An audit of
 * scale has, in place of each residual, the distance of its plane from the camera. */
#define CW_SUM_AT(row, column) ((row) * (13 - (row)) / 2 + (column))

typedef enum cw_icp_form {
    CW_FORM_PLANES, /* of a cw_depth_level; the others have four floats for each normal */
    CW_FORM_POINTS,
    CW_FORM_U16,
    CW_FORM_FLOAT
} cw_icp_form;

typedef struct cw_icp_maps {
    const char *places[3], *normals[3]; /* only planes have more than the first */
    int32_t place_pitch, normal_pitch;
    cw_icp_form form; /* of `places` */
    float metres;     /* in a unit of depth */
} cw_icp_maps;

typedef struct cw_icp_stage {
    cw_icp_maps current, previous;
    uint32_t width, height, iterations;
    bool even_rows; /* only those of the current frame are matched */
    float fx, fy, cx, cy;
    float distance_squared;
    float softness;       /* the inverse of the residual, in deviations, at which a weight halves */
    float shift_damping;  /* damps shifts, as a share of the total weight, so that turns go first */
    float converged_step; /* a step that ends the level */
} cw_icp_stage;

typedef struct cw_icp_job {
    cw_icp_stage stages[CW_ICP_MAX_LEVELS]; /* the finest first */
    uint32_t stage_count;
    float cosine, noise, noise_growth;
    float least_depth; /* nearer pixels of the current frame are left out */
    bool weighted;
    bool audits_scale;
    float guess[7];
    int32_t *matches;
} cw_icp_job;

typedef struct cw_icp_outcome {
    double sums[CW_SUMS];  /* of the finest level, at `pose` */
    double audit[CW_SUMS]; /* of the coarsest */
    float pose[7];
    float step; /* that the finest level would take next */
    uint32_t iterations;
} cw_icp_outcome;

#endif
