#ifndef CW_MODEL_ROBOT_TRAJECTORY_H
#define CW_MODEL_ROBOT_TRAJECTORY_H

#include "model/robot/robot.h"
#include "motion/spline.h"

/* Every segment is free of faults. */
struct cw_trajectory {
    cw_robot *robot;
    cw_spline spline;
    double numbers[]; /* its arrays */
};

/* Checks a definition's sizes and pointers, but reads none of its arrays. */
cw_status cw_spline_read(cw_spline *spline, const cw_trajectory_def *def, cw_error *error);

/* Fails unless the robot has the coordinates that the trajectory was made for. */
cw_status cw_trajectory_require_robot(const cw_trajectory *trajectory, const cw_robot *robot,
                                      cw_error *error);

#endif
