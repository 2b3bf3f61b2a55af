/* Following a depth camera through a still scene, by ICP against a key frame.
 * Lengths are in metres, and camera axes are those of depth.h. */
#ifndef CLEARWAY_TRACKER_H
#define CLEARWAY_TRACKER_H

#include <clearway/icp.h>

CW_BEGIN_DECLS

/* For one thread at a time. */
typedef struct cw_tracker cw_tracker;

typedef struct cw_tracker_def {
    size_t struct_size;
    uint32_t width, height; /* of every frame */
    cw_intrinsics intrinsics;
    const cw_icp_def *icp;          /* NULL for defaults. Its back end and threads do all the work;
                                       auto is CUDA if there is a device */
    const cw_depth_options *filter; /* NULL for defaults. Only sigmas, jump and edge are used */
    double max_shift, max_turn;     /* metres and radians from the last good frame */
    double min_overlap, min_agreement, min_conditioning; /* see cw_icp_fit */
    bool off_centre; /* the principal point is right, as in a cropped image: skip
                        cw_intrinsics_check */
} cw_tracker_def;

#define CW_TRACKER_DEF_INIT                                                                        \
    CW_SIZED(cw_tracker_def, 0, 0, {0, 0, 0, 0}, NULL, NULL, 0.3, 0.35, 0.3, 0.7, 0.004, false)

/* Whether a frame was tracked, or why it was refused. */
typedef enum cw_tracking {
    CW_TRACKING_FAILED = 0,    /* the call returned an error */
    CW_TRACKING_GOOD,          /* the only case in which the pose may be used */
    CW_TRACKING_NO_DEPTH,      /* under a twentieth of the pixels have a point and a normal */
    CW_TRACKING_MISMATCH,      /* it does not fit the key frame: a jump, or a changed scene */
    CW_TRACKING_UNCONSTRAINED, /* the camera could slide or turn unnoticed: a wall, a corridor */
    CW_TRACKING_UNSETTLED,     /* the steps did not converge */
    CW_TRACKING_JUMP           /* it fits, but past max_shift or max_turn */
} cw_tracking;

typedef struct cw_tracked_frame {
    size_t struct_size;
    cw_tracking tracking;
    bool key_frame; /* later frames are aligned to this one */
    double pose[7]; /* camera to world; NaN unless the tracking is good */
    cw_icp_fit fit; /* to the key frame, or a first frame's to itself; counts are of even rows */
} cw_tracked_frame;

#define CW_TRACKED_FRAME_INIT                                                                      \
    CW_SIZED(cw_tracked_frame, CW_TRACKING_FAILED, false, {0}, {0, 0, 0, 0, 0, 0, 0, 0})

/* A few words, such as "too little depth". The string is static. */
CW_API const char *cw_tracking_name(cw_tracking tracking);

/* The world's frame is the camera's at the first good frame. Memory does not grow with the frames.
 * The caller destroys the tracker. Fails with CW_ERROR_ARGUMENT (intrinsics for another size, say),
 * CW_ERROR_LIMIT, CW_ERROR_MEMORY, CW_ERROR_NO_DEVICE or CW_ERROR_DEVICE. */
CW_API cw_status cw_tracker_create(const cw_tracker_def *def, cw_tracker **out, cw_error *error);

CW_API void cw_tracker_destroy(cw_tracker *tracker);

/* Finds the pose of the next frame. With CUDA, the image may be in either memory, the work goes on
 * `stream` (a cudaStream_t, or NULL), and the call waits once, at its end.
 *
 * A refused frame is no error: see frame->tracking. Neither changes the tracker, which resumes once
 * the camera is again near its last good pose. Fails with CW_ERROR_ARGUMENT (a frame of another
 * size, say), CW_ERROR_LIMIT, CW_ERROR_MEMORY or CW_ERROR_DEVICE. */
CW_API cw_status cw_tracker_track(cw_tracker *tracker, const cw_depth_image *image, void *stream,
                                  cw_tracked_frame *frame, cw_error *error);

/* Forgets the key frame, and gives the next good frame this pose, camera to world. Use it to place
 * the first frame, or to go on from a pose known by other means. Fails with CW_ERROR_ARGUMENT. */
CW_API cw_status cw_tracker_restart(cw_tracker *tracker, const double start[7], cw_error *error);

CW_END_DECLS

#endif
