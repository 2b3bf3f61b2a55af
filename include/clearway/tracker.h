/* Following a depth camera through a still scene, by ICP against key frames.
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
    /* See cw_icp_fit. A close fit is followed down to a quarter of min_conditioning, but then its
     * errors are infinite. */
    double min_overlap, min_agreement, min_conditioning;
    bool off_centre;    /* the principal point is right, as in a cropped image: skip
                           cw_intrinsics_check */
    bool no_lookalikes; /* your word that no two places in the scene look alike: see
                           cw_tracked_frame.place_in_doubt */
} cw_tracker_def;

#define CW_TRACKER_DEF_INIT                                                                        \
    CW_SIZED(cw_tracker_def, 0, 0, {0, 0, 0, 0}, NULL, NULL, 0.3, 0.35, 0.3, 0.7, 0.004, false,    \
             false)

/* Whether a frame was tracked, or why it was refused. */
typedef enum cw_tracking {
    CW_TRACKING_FAILED = 0,    /* the call returned an error */
    CW_TRACKING_GOOD,          /* the only case in which the pose may be used */
    CW_TRACKING_NO_DEPTH,      /* under a twentieth of the pixels have a point and a normal */
    CW_TRACKING_MISMATCH,      /* it does not fit the key frame: a jump, or a changed scene */
    CW_TRACKING_UNCONSTRAINED, /* the camera could slide or turn unnoticed: a wall, a corridor */
    CW_TRACKING_UNSETTLED,     /* the steps did not converge */
    CW_TRACKING_JUMP,          /* it fits, but past max_shift or max_turn */
    CW_TRACKING_AMBIGUOUS      /* after a loss, it fits, but so might another place */
} cw_tracking;

typedef struct cw_tracked_frame {
    size_t struct_size;
    cw_tracking tracking;
    bool key_frame; /* later frames are aligned to this one */
    /* Since a loss in which the camera could have reached another place that looks the same, poses
     * rest on having recognised this one. Their errors are infinite, so they free nothing in a map.
     * That lasts until cw_tracker_restart, and never happens with no_lookalikes. */
    bool place_in_doubt;
    double pose[7]; /* camera to world; NaN unless the tracking is good */
    /* To the key frame, or a first frame's to itself. Counts are of the even rows of the finest
     * level that is matched. */
    cw_icp_fit fit;
    /* How far the pose may be off, given the first frame's: see cw_map_frame. The quaternion also
     * carries these in its last bits, where cw_map_fuse finds them. Arithmetic loses those bits, so
     * with a pose that you have changed, copy these three into the cw_map_frame. */
    double position_error, rotation_error, error_depth;
} cw_tracked_frame;

#define CW_TRACKED_FRAME_INIT                                                                      \
    CW_SIZED(cw_tracked_frame, CW_TRACKING_FAILED, false, false, {0}, {0, 0, 0, 0, 0, 0, 0, 0}, 0, \
             0, 0)

/* A few words, such as "too little depth". The string is static. */
CW_API const char *cw_tracking_name(cw_tracking tracking);

/* The world's frame is the camera's at the first good frame. Memory does not grow with the frames.
 * The caller destroys the tracker. Fails with CW_ERROR_ARGUMENT (intrinsics for another size, say),
 * CW_ERROR_LIMIT, CW_ERROR_MEMORY, CW_ERROR_NO_DEVICE or CW_ERROR_DEVICE. */
CW_API cw_status cw_tracker_create(const cw_tracker_def *def, cw_tracker **out, cw_error *error);

CW_API void cw_tracker_destroy(cw_tracker *tracker);

/* Finds the pose of the next frame. With CUDA, the image may be in either memory, the work goes on
 * `stream` (a cudaStream_t, or NULL), and the call waits once, at its end. It waits again
 * for the background, unless nearly all agrees, and for each further key frame that it tries.
 *
 * A refused frame is no error: see frame->tracking. Tracking resumes once the camera is again near
 * its last good pose or a key frame. Fails with CW_ERROR_ARGUMENT (a frame of another
 * size, say), CW_ERROR_LIMIT, CW_ERROR_MEMORY or CW_ERROR_DEVICE. */
CW_API cw_status cw_tracker_track(cw_tracker *tracker, const cw_depth_image *image, void *stream,
                                  cw_tracked_frame *frame, cw_error *error);

/* Says that so many frames were dropped before the next. They count as refused ones: the camera may
 * have moved that much farther, even to a place that looks like the last. */
CW_API void cw_tracker_skip(cw_tracker *tracker, uint32_t frames);

/* Forgets the key frames, and gives the next good frame this pose, camera to world. Use it to place
 * the first frame, or to go on from a pose known by other means. Fails with CW_ERROR_ARGUMENT. */
CW_API cw_status cw_tracker_restart(cw_tracker *tracker, const double start[7], cw_error *error);

CW_END_DECLS

#endif
