/* Projective point-to-plane ICP: the motion between two depth frames. It reports how well they fit
 * but passes no judgement; tracker.h follows a camera and refuses what it cannot track.
 * Lengths are in metres, and camera axes are those of depth.h. */
#ifndef CLEARWAY_ICP_H
#define CLEARWAY_ICP_H

#include <clearway/depth.h>

CW_BEGIN_DECLS

#define CW_ICP_MAX_LEVELS 5
#define CW_ICP_MAX_ITERATIONS 1000 /* on one level */
#define CW_ICP_TERMS 27            /* in cw_icp_report.sums */

/* Settings and reusable buffers, for one thread at a time. */
typedef struct cw_icp cw_icp;

typedef struct cw_icp_def {
    size_t struct_size;
    cw_backend backend;  /* CUDA takes images in device memory; the others, in host memory */
    uint32_t threads;    /* on the CPU; 0 picks one per core. It changes no result */
    double distance;     /* matched points are at most this far apart on level 0 */
    double angle;        /* and their normals at most this angle, on every level */
    double noise;        /* a depth z has the deviation noise + noise_growth z^2 */
    double noise_growth; /* per metre */
    double robust;       /* the residual, in deviations, at which a weight halves on level 0.
                            With 0, every match has the weight 1 */
    double widening;     /* `distance` and `robust` grow by this factor with each level */
} cw_icp_def;

#define CW_ICP_DEF_INIT                                                                            \
    CW_SIZED(cw_icp_def, CW_BACKEND_AUTO, 0, 0.1, 0.5235987755982988, 0.002, 0.002, 2.0, 2.0)

/* One frame on one level, as depths or as points: the other is NULL. Points have a stride of 16.
 * Each image is under 2 GiB; points and normals in device memory are aligned to 16. */
typedef struct cw_icp_view {
    const cw_depth_image *depth;
    const cw_organized_cloud *points;
    const float *normals; /* four floats a pixel, in the same kind of memory; unit, or no normal */
    size_t normal_pitch;  /* bytes from one row to the next; 0: packed */
} cw_icp_view;

/* Two frames of one size. */
typedef struct cw_icp_level {
    cw_icp_view current, previous;
    uint32_t iterations; /* the most steps; with 0, the frames are only matched and summed */
} cw_icp_level;

/* Why a pixel of the current frame has no match: the first of these that applies. */
typedef enum cw_icp_rejection {
    CW_MATCH_NO_SOURCE = -1, /* it has no point or no normal */
    CW_MATCH_OUTSIDE = -2,   /* it is behind the previous camera, or outside its image */
    CW_MATCH_NO_TARGET = -3, /* the pixel nearest its projection has no point or no normal */
    CW_MATCH_TOO_FAR = -4,
    CW_MATCH_TOO_TURNED = -5 /* the normals differ too much; opposite ones do */
} cw_icp_rejection;

typedef struct cw_icp_task {
    size_t struct_size;
    cw_intrinsics intrinsics;   /* of level 0 */
    const cw_icp_level *levels; /* the finest first; worked on from the last to the first */
    uint32_t level_count;
    uint32_t first_level; /* the number of levels[0]; plus level_count, at most CW_ICP_MAX_LEVELS */
    double guess[7];      /* the current camera's pose in the previous one's frame */
    /* NULL, or packed room beside the images for a number for each pixel of levels[0]: at the final
     * pose, row * width + column of its match, or a cw_icp_rejection. */
    int32_t *matches;
    void *stream; /* a cudaStream_t; NULL is the default stream */
} cw_icp_task;

#define CW_ICP_TASK_INIT                                                                           \
    CW_SIZED(cw_icp_task, {0, 0, 0, 0}, NULL, 1, 0, CW_POSE_IDENTITY, NULL, NULL)

/* How two frames fit at a pose. A pixel agrees if it is matched with a residual of at most three
 * deviations of noise. */
typedef struct cw_icp_fit {
    uint32_t valid;      /* pixels of the current frame's finest level with a point and a normal */
    uint32_t inliers;    /* those that are matched */
    uint32_t iterations; /* steps taken on all levels */
    double residual;     /* root mean square of the inliers' distances from their planes */
    double step;         /* radians plus metres of one more step; infinite if there is none */
    /* The rest is of the coarsest level, where normals are least noisy. Each is from 0 to 1. */
    double overlap;      /* the share of valid pixels that agree */
    double agreement;    /* the same, among those that project onto a valid pixel */
    double conditioning; /* roughly, the share of agreeing pixels that resist the motion which is
                            resisted least. Free of scale and pixel count; near 0 for a plane */
} cw_icp_fit;

typedef struct cw_icp_report {
    size_t struct_size;
    double pose[7]; /* takes the current camera's frame to the previous one's */
    cw_icp_fit fit;
    /* On the finest level at `pose`, a point s matched to d with normal n gives the row
     * r = (s x n, n, n . (d - s)). These are the weighted sums of r[i] r[j], for i from 0 to 5 and
     * j from i to 6. */
    double sums[CW_ICP_TERMS];
} cw_icp_report;

#define CW_ICP_REPORT_INIT CW_SIZED(cw_icp_report, CW_POSE_IDENTITY, {0, 0, 0, 0, 0, 0, 0, 0}, {0})

/* `def` may be NULL for defaults. With CW_BACKEND_AUTO, each task runs where its images lie.
 * The caller destroys the cw_icp. Fails with CW_ERROR_ARGUMENT, CW_ERROR_MEMORY or
 * CW_ERROR_NO_DEVICE. */
CW_API cw_status cw_icp_create(const cw_icp_def *def, cw_icp **out, cw_error *error);

/* Waits for queued work. */
CW_API void cw_icp_destroy(cw_icp *icp);

/* Aligns the frames. On the device, all steps are queued on the stream as one kernel and the call
 * returns: keep the pixels until it has run, and keep to one device. Only the first such call
 * allocates. Fails with CW_ERROR_ARGUMENT, CW_ERROR_LIMIT, CW_ERROR_MEMORY, CW_ERROR_NO_DEVICE or
 * CW_ERROR_DEVICE. */
CW_API cw_status cw_icp_start(cw_icp *icp, const cw_icp_task *task, cw_error *error);

/* Waits for the latest task, whose result the device writes to pinned memory, and reports on it.
 * Fails with CW_ERROR_DEVICE, or CW_ERROR_ARGUMENT if that task did not start. */
CW_API cw_status cw_icp_finish(cw_icp *icp, cw_icp_report *report, cw_error *error);

CW_END_DECLS

#endif
