#define CW_DOUBLE
#include "planners/ik/joints.h"

#include "math/pose.h"

#include <stdlib.h>
#include <string.h>

#define TURN (2 * M_PI)

static const double least_wrapping_range = 0.95 * TURN;
static const double same_pose = 1e-9;   /* relative rounding in a link's pose */
static const double length_share = 0.5; /* of the longest lever */

static cw_ik_joint read_joint(const cw_robot *robot, size_t index)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    cw_link_def link = CW_LINK_DEF_INIT;
    (void)cw_robot_get_coordinate(robot, index, &coordinate, NULL);
    (void)cw_robot_get_link(robot, cw_robot_coordinate_link(robot, index), &link, NULL);
    const bool limited = coordinate.kind == CW_COORDINATE_LIMITED;
    return (cw_ik_joint){.lower = limited ? coordinate.lower : -INFINITY,
                         .upper = limited ? coordinate.upper : INFINITY,
                         .unit = 1,
                         .span = limited ? TURN : M_PI,
                         .slides = link.kind == CW_JOINT_PRISMATIC};
}

static vec column_of(const double *rows, size_t dof)
{
    return vec_of(rows[0], rows[dof], rows[2 * dof]);
}

/* A slide may have no limits to speak of, so its size comes from how far the tools have to go. */
void cw_ik_joints_init(cw_ik_joints *joints, const cw_robot *robot, const cw_ik_target *targets,
                       size_t count, const double *near)
{
    const size_t dof = joints->dof = cw_robot_dof(robot);
    joints->robot = robot;
    for (size_t k = 0; k < dof; k++)
        joints->items[k] = read_joint(robot, k);
    double lever = 0, travel = 0;
    for (const cw_ik_target *target = targets; target < targets + count; target++) {
        double link[7], jacobian[6 * CW_MAX_JOINTS];
        cw_robot_jacobian(robot, near, target->link, target->goal.tool, link, jacobian);
        if (isfinite(vec_size(vec_from_doubles(target->goal.position_tolerance))))
            travel = fmax(travel, vec_length(vec_between(link, target->goal.pose)));
        for (size_t k = 0; k < dof; k++)
            if (!joints->items[k].slides)
                lever = fmax(lever, vec_length(column_of(jacobian + k, dof)));
    }
    joints->length = lever > same_pose ? length_share * lever : 1;
    for (cw_ik_joint *joint = joints->items; joint < joints->items + dof; joint++)
        if (joint->slides) {
            joint->span = travel + 4 * joints->length;
            joint->unit = fmax(joints->length, fmin(travel, joint->upper - joint->lower) / M_PI);
        }
}

static bool are_same_poses(const double *a, const double *b, size_t count)
{
    for (; count > 0; count--, a += 7, b += 7) {
        const quat between =
            quat_multiply(quat_conjugate(quat_from_doubles(a + 3)), quat_from_doubles(b + 3));
        if (vec_size(vec_between(a, b)) > same_pose * (1 + vec_size(vec_from_doubles(a))) ||
            vec_size(between.v) > same_pose)
            return false;
    }
    return true;
}

/* A joint that is mimicked may not come back to the same posture, so each is tried. */
bool cw_ik_find_wraps(cw_ik_joints *joints, const double *state)
{
    const size_t links = cw_robot_link_count(joints->robot);
    double turned[CW_MAX_JOINTS], *poses = calloc(links, 14 * sizeof *poses);
    if (!poses)
        return false;
    cw_robot_link_poses(joints->robot, state, poses);
    for (size_t k = 0; k < joints->dof; k++) {
        cw_ik_joint *joint = &joints->items[k];
        if (joint->slides || joint->upper - joint->lower < least_wrapping_range)
            continue;
        memcpy(turned, state, joints->dof * sizeof *state);
        turned[k] += TURN;
        cw_robot_link_poses(joints->robot, turned, poses + 7 * links);
        joint->wraps = are_same_poses(poses, poses + 7 * links, links);
    }
    free(poses);
    return true;
}

void cw_ik_mark_moving(const cw_ik_joints *joints, const cw_ik_target *target, const double *state,
                       bool *moves)
{
    double jacobian[6 * CW_MAX_JOINTS];
    cw_robot_jacobian(joints->robot, state, target->link, NULL, NULL, jacobian);
    for (size_t i = 0; i < 6 * joints->dof; i++)
        moves[i % joints->dof] |= jacobian[i] != 0;
}

double cw_ik_within_limits(const cw_ik_joint *joint, double value)
{
    if (value >= joint->lower && value <= joint->upper)
        return value;
    const double limit = value < joint->lower ? joint->lower : joint->upper;
    const double turned = value + copysign(TURN * ceil(fabs(limit - value) / TURN), limit - value);
    return joint->wraps && turned >= joint->lower && turned <= joint->upper ? turned : limit;
}

double cw_ik_nearest_turn(const cw_ik_joint *joint, double value, double near)
{
    if (!joint->wraps)
        return value;
    const double turns =
        fmin(fmax(round((near - value) / TURN), ceil((joint->lower - value) / TURN)),
             floor((joint->upper - value) / TURN));
    return fmin(fmax(value + TURN * turns, joint->lower), joint->upper);
}
