/* Rendered scenes to track in, and the comparing of poses. */
#ifndef TESTS_PERCEPTION_TRACK_SCENES_H
#define TESTS_PERCEPTION_TRACK_SCENES_H

#include "support/render.h"

enum {
    ROOM_SOLIDS = 25
};

/* A room 6 x 5 x 2.6 m about the z axis, with boxes and balls at random along its walls. */
void furnish_room(uint64_t seed, test_solid solids[ROOM_SOLIDS]);

/* An upright camera 1.2 m above (x, y). Angles are in degrees; a positive pitch looks up. */
void stand_at(double x, double y, double yaw, double pitch, double pose[7]);

/* As render_depth, but the rows are taken one after another, while the camera moves from pose
 * `top` to pose `bottom`. */
cw_depth_image render_rolling(test_camera *camera, const double top[7], const double bottom[7],
                              const test_solid *solids, size_t count, float *depths);

/* Fails unless two poses are within so many metres and radians. */
void assert_near(const double a[7], const double b[7], double shift, double turn);

#endif
