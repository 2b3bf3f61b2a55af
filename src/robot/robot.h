#ifndef CW_ROBOT_ROBOT_H
#define CW_ROBOT_ROBOT_H

#include "geometry/shape.h"

struct cw_robot {
    cw_references references;
    cw_shape *shape;
    cw_body body;
    uint64_t fingerprint;
    double size; /* the length that the default tolerance is a share of */
};

/* Checks a pose, or with CW_MOTION_PLANAR a planar state. `what` names it in the message. */
cw_status cw_validate_pose(cw_motion motion, const double *pose, const char *what, cw_error *error);

#endif
