/* OpenCV's ICPOdometry with its defaults, frame to frame, on one thread. */
#ifndef BENCHMARKS_TRACKING_PEER_H
#define BENCHMARKS_TRACKING_PEER_H

#include <clearway/base.h>

CW_BEGIN_DECLS

#include "perception/track/sequence.h"

/* Writes a pose for each frame: only its position, or NaN if it failed. Returns the seconds of
 * thread time spent on all frames but the first, which builds tables. */
double peer_track(const sequence *frames, double *poses);

CW_END_DECLS

#endif
