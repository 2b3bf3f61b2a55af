/* Where a frame on a link is in the world. Include it under CW_DOUBLE. */
#ifndef CW_PLANNERS_TOOL_TOOL_POSE_H
#define CW_PLANNERS_TOOL_TOOL_POSE_H

#include "math/pose.h"

#include <clearway/arm.h>

static inline pose tool_pose_at(const cw_robot *arm, const double *state, uint32_t link,
                                const double tool[7])
{
    double numbers[7];
    cw_robot_jacobian(arm, state, link, NULL, numbers, NULL);
    return pose_compose(pose_from_doubles(numbers), pose_from_doubles(tool));
}

#endif
