/* Refining all the poses of a tracked recording together, before it is mapped. It also measures
 * what makes a tracker drift: a rolling shutter, a wrong focal length and bowed depths. */
#ifndef CLEARWAY_REFINER_H
#define CLEARWAY_REFINER_H

#include <clearway/tracker.h>

CW_BEGIN_DECLS

/* For one thread at a time. */
typedef struct cw_refiner cw_refiner;

/* `def` is the tracker's. Whatever its back end, the work is done on the CPU, on images of about
 * 80 x 60 pixels. The caller destroys the refiner. Fails with CW_ERROR_ARGUMENT, CW_ERROR_MEMORY or
 * CW_ERROR_NO_DEVICE. */
CW_API cw_status cw_refiner_create(const cw_tracker_def *def, cw_refiner **out, cw_error *error);

CW_API void cw_refiner_destroy(cw_refiner *refiner);

/* Adds the next frame, with what the tracker made of it, and keeps some 20 kB. The image is in host
 * memory, and is not read for a refused frame. `time` is in any unit; the frame's number will do.
 * The first good frame keeps its pose. Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_refiner_add(cw_refiner *refiner, const cw_depth_image *image, double time,
                                const cw_tracked_frame *frame, cw_error *error);

/* Replaces the poses and errors of the frames added so far. Refused frames stay so, infinite errors
 * stay infinite, and a frame that does not fit the others gets such errors. Fails with
 * CW_ERROR_ARGUMENT or CW_ERROR_MEMORY, and then leaves them as they were. */
CW_API cw_status cw_refiner_solve(cw_refiner *refiner, cw_error *error);

/* Gives frame `index`, from 0. Returns false, and writes nothing, past the last. */
CW_API bool cw_refiner_get_frame(const cw_refiner *refiner, size_t index, cw_tracked_frame *frame);

CW_END_DECLS

#endif
