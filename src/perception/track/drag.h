/* Near pixels weigh most in ICP, so something near that moves can drag an alignment along, and
 * still leave a good fit. The background, which is all beyond the view's mean depth, is therefore
 * aligned again on its own, and the two results are compared. Doubles only. */
#ifndef CW_PERCEPTION_TRACK_DRAG_H
#define CW_PERCEPTION_TRACK_DRAG_H

#include "perception/track/covariance.h"

/* With this agreement, too little of a view is left to be moving another way. */
#define CW_FULL_AGREEMENT 0.97

/* The share of the pixels below which there is no background to speak of. */
#define CW_LEAST_BACKGROUND 0.05

/* As a share of the total weight. It leaves alone what a bare background does not fix. */
#define CW_BACKGROUND_DAMPING 1e-3

typedef struct cw_drag {
    pose motion;       /* from the whole view's pose to the background's, in the other camera */
    double deviations; /* its size, by the background's own covariance */
    bool suspect;      /* noise and distortion do not explain the difference */
} cw_drag;

/* The size of a small motion, by the covariance whose inverse is given. */
double cw_deviations(const cw_matrix6 *information, pose motion);

/* `information` is the inverse of the covariance of `background`. */
cw_drag cw_drag_of(pose whole, pose background, const cw_matrix6 *information, double agreement);

/* A covariance, in the other camera's frame, that allows for either result of a suspect drag. */
cw_matrix6 cw_drag_widen(const cw_drag *drag, const cw_matrix6 *covariance);

#endif
