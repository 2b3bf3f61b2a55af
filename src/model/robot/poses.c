/* Where a robot is, at a state or between two. */
#define CW_DOUBLE
#include "model/robot/robot.h"
#include "motion/base_motion.h"
#include "motion/link_pose.h"
#include "motion/segment.h"

#include <string.h>

static void interpolate_joints(const cw_robot *robot, const double *from, const double *to,
                               double time, double *out)
{
    for (size_t i = 0; i < robot->dof; i++)
        if (robot->coordinates[i].kind == CW_COORDINATE_CIRCULAR)
            out[i] = short_way(0, from[i] + time * short_way(from[i], to[i]));
        else
            out[i] = from[i] + time * (to[i] - from[i]);
}

static void interpolate_rigid(cw_motion motion, const double *from, const double *to, double time,
                              double *out)
{
    cw_segment segment = {.rational = motion == CW_MOTION_RATIONAL};
    segment_set_turn(&segment, state_attitude(motion, from), state_attitude(motion, to), false);
    for (int k = 0; k < (motion == CW_MOTION_PLANAR ? 2 : 3); k++)
        out[k] = from[k] + time * (to[k] - from[k]);

    const glide turn = {.base = quat_from_doubles(segment.base),
                        .swing = quat_from_doubles(segment.swing),
                        .rate = segment.rate,
                        .rational = segment.rational};
    double w;
    const lane_vec v = glide_attitude(&turn, time, &w);
    const quat attitude = quat_direction(quat_of(vec_in_lane(&v, 0), w));
    if (motion == CW_MOTION_PLANAR)
        out[2] = 2 * atan(attitude.v.z / attitude.w);
    else
        quat_store(out + 3, attitude);
}

void cw_robot_interpolate(const cw_robot *robot, const double *from, const double *to, double time,
                          double *out)
{
    if (time <= 0 || time >= 1)
        memmove(out, time <= 0 ? from : to, robot->dof * sizeof *out);
    else if (robot->body.motion == CW_MOTION_JOINTS)
        interpolate_joints(robot, from, to, time, out);
    else
        interpolate_rigid(robot->body.motion, from, to, time, out);
}

void cw_robot_link_poses(const cw_robot *robot, const double *state, double *poses)
{
    const cw_motion motion = robot->body.motion;
    if (motion != CW_MOTION_JOINTS) {
        pose_store(poses, (pose){state_position(motion, state), state_attitude(motion, state)});
        return;
    }
    for (size_t n = 0; n < robot->definition.link_count; n++) {
        const size_t i = robot->order[n];
        const cw_limb *limb = &robot->limbs[i];
        const double own = limb->coordinate == CW_NO_INDEX ? 0 : state[limb->coordinate];
        pose p = link_pose(&robot->definition.links[i], limb->multiplier * own + limb->offset);
        if (limb->parent != CW_NO_INDEX)
            p = pose_compose(pose_from_doubles(poses + 7 * (size_t)limb->parent), p);
        pose_store(poses + 7 * i, p);
    }
}
