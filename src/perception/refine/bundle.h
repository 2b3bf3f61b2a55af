/* Bundle adjustment of key frames and the camera's distortion, on the sums of ICP. Doubles only. */
#ifndef CW_PERCEPTION_REFINE_BUNDLE_H
#define CW_PERCEPTION_REFINE_BUNDLE_H

#include "perception/refine/link.h"
#include "perception/track/drag.h"

/* A good frame of a recording. */
typedef struct cw_node {
    cw_small_frame frame;
    size_t number; /* among all frames */
    double time;
    pose pose;
    cw_pose_error error;
    size_t key;   /* a key frame close by, or its own number among them */
    bool follows; /* its result is not wanted, so it just moves with that key frame */
} cw_node;

typedef struct cw_bundle_key {
    cw_node *node;
    cw_link_end end;
    cw_matrix6 covariance; /* in its own camera's frame */
} cw_bundle_key;

typedef struct cw_bundle {
    const cw_icp *icp;
    cw_small_camera camera;
    double min_agreement;
    double distortion[CW_DISTORTIONS];
    double shutter_deviation; /* how well that distortion is known */
    cw_matrix6 start;         /* the covariance of the first pose, in the world */
    bool seeks_drag;          /* see drag.h; before the speeds are known, a shutter looks like it */
    cw_bundle_key *keys;      /* the first keeps its pose */
    size_t key_count;
    char *views; /* room for one of each key frame */
} cw_bundle;

/* Frames farther apart than this view distance have too little in common to be compared. */
#define CW_LINK_REACH 0.7

/* Moves the key frames' nodes and the distortion, and then sets their views and covariances. */
cw_status cw_bundle_adjust(cw_bundle *bundle, cw_error *error);

/* Writes up to `most` of the first `count` key frames, and returns how many: the nearest to `node`,
 * and then others from ever farther away. */
size_t cw_bundle_neighbours(const cw_bundle *bundle, const cw_node *node, size_t count,
                            double reach, size_t most, size_t *found);

/* `memory` is as for cw_undistort. */
cw_link_end cw_bundle_view(const cw_bundle *bundle, const cw_node *node, void *memory);

/* The sums for a node with this view against a key frame, in step `step` of an alignment. The first
 * steps reach farther; in later ones, frames that disagree give zeros. */
void cw_bundle_compare(const cw_bundle *bundle, const cw_node *node, const cw_link_end *view,
                       const cw_bundle_key *key, int step, cw_link_sums *sums);

/* How the node's background alone would move it, against a key frame. */
cw_drag cw_bundle_drag(const cw_bundle *bundle, const cw_node *node, const cw_link_end *view,
                       const cw_bundle_key *key);

/* Moves a pose by a twist in its own frame, and returns the twist's size. */
double cw_pose_step(pose *at, const double twist[6]);

enum {
    CW_WIDE_STEPS = 2
};

/* Radians plus metres: a hundredth of a small pixel, a metre away. */
#define CW_SETTLED_STEP 2e-4

#endif
