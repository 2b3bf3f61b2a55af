/* A tracker's key frames: where they are, how sure that is, and which to use or drop. */
#ifndef CW_PERCEPTION_TRACK_KEYS_H
#define CW_PERCEPTION_TRACK_KEYS_H

#include "perception/track/covariance.h"
#include "perception/track/pyramids.h"

enum {
    CW_MAX_KEYS = CW_PYRAMIDS - 1
};

typedef struct cw_key {
    int pyramid;
    pose pose;             /* in the world */
    cw_matrix6 covariance; /* of the pose, in the world */
    double depth;          /* of what it sees, on average */
    double speed;          /* of its image, as a slope per frame */
    double reach;          /* the view distance within which it has served well */
} cw_key;

/* Starts as zeros. */
typedef struct cw_keys {
    cw_key at[CW_MAX_KEYS];
    int count;
    int spare; /* the pyramid that the next frame fills */
} cw_keys;

static inline double cw_key_distance(const cw_key *key, pose camera)
{
    return view_distance(key->pose, camera, key->depth);
}

/* The least uncertain of those that have `camera` within reach, or `otherwise`. */
int cw_keys_best(const cw_keys *keys, pose camera, int otherwise);

/* The nearest to `camera`, other than `except`, within a view distance, or -1. With `bounded`, only
 * one whose errors are. */
int cw_keys_nearest(const cw_keys *keys, pose camera, double within, bool bounded, int except);

/* Makes a key frame of the spare pyramid, and returns its index. If there is no room, it replaces
 * the one that a surer one can best stand in for. */
int cw_keys_add(cw_keys *keys, pose camera, const cw_matrix6 *covariance, double depth,
                double speed);

#endif
