/* Where a robot is, at a state or between two. */
#define CW_DOUBLE
#include "model/robot/robot.h"
#include "motion/build.h"
#include "motion/state.h"

#include <string.h>

void cw_robot_interpolate(const cw_robot *robot, const double *from, const double *to, double time,
                          double *out)
{
    if (time <= 0 || time >= 1)
        memmove(out, time <= 0 ? from : to, robot->dof * sizeof *out);
    else
        cw_frames_interpolate(&robot->body.frames, robot->coordinates, from, to, time, out);
}

void cw_robot_link_poses(const cw_robot *robot, const double *state, double *poses)
{
    const cw_motion motion = robot->body.frames.kind;
    if (!is_articulated(&robot->body.frames)) {
        pose_store(poses, (pose){state_position(motion, state), state_attitude(motion, state)});
        return;
    }
    for (size_t n = 0; n < robot->definition.link_count; n++) {
        const size_t i = robot->order[n];
        const cw_link_node *node = &robot->nodes[i];
        const double own = node->coordinate == CW_NO_INDEX ? 0 : state[node->coordinate];
        pose p = link_pose(&robot->definition.links[i], node->multiplier * own + node->offset);
        if (node->parent != CW_NO_INDEX)
            p = pose_compose(pose_from_doubles(poses + 7 * (size_t)node->parent), p);
        pose_store(poses + 7 * i, p);
    }
}
