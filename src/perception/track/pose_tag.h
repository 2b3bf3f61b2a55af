/* A tracked pose carries its error bounds in the last 14 bits of each number of its quaternion. So
 * a map carves with them even if a program hands it nothing but the pose. */
#ifndef CW_PERCEPTION_TRACK_POSE_TAG_H
#define CW_PERCEPTION_TRACK_POSE_TAG_H

#include "perception/track/covariance.h"

#include <clearway/tracker.h>

cw_tracked_frame cw_tracked_frame_without_pose(cw_tracking tracking);

/* The tag rounds the bounds up by a few percent, and turns the pose by under 1e-11 rad. */
void cw_tracked_frame_place(cw_tracked_frame *frame, pose camera, cw_pose_error error);

/* False for a pose without a tag. One in 2^26 other poses seems to have one. */
bool cw_pose_read_tag(const double numbers[7], cw_pose_error *error);

/* The covariance, in the world, that has the errors of a pose's tag. It is zero without one. */
cw_matrix6 cw_tagged_covariance(const double numbers[7]);

#endif
