/* A recorded freiburg1 sequence of the TUM RGB-D benchmark, and the error of a trajectory. */
#ifndef TESTS_PERCEPTION_TRACK_SEQUENCE_H
#define TESTS_PERCEPTION_TRACK_SEQUENCE_H

#include <clearway/refiner.h>

typedef struct sequence {
    size_t count;
    cw_tracker_def def; /* the defaults, with the camera filled in */
    uint16_t *pixels;
    double *times;
    double (*truth)[7]; /* NaN where there is none */
} sequence;

/* Reads up to `most` frames into zeroed `frames`, which are to be freed even after a failure. */
cw_status sequence_read(const char *folder, size_t most, sequence *frames, cw_error *error);
void sequence_free(sequence *frames);

cw_depth_image sequence_image(const sequence *frames, size_t index);

/* Refines all the tracked frames in place. Fails as the refiner does. */
cw_status sequence_refine(const sequence *frames, const cw_tracker_def *def,
                          cw_tracked_frame *tracked, cw_error *error);

/* The root mean square of the distances from the true positions, after the rigid motion that makes
 * it least. `poses` has seven numbers for each frame; frames with NaN are left out. */
double sequence_error(const sequence *frames, const double *poses);

#endif
