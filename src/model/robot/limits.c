/* What a machine's joints ask of a path: limits, and steps that go only one way round. */
#include "model/robot/robot.h"

#include "base/sized.h"

#include "base/fail.h"

#include <float.h>
#include <math.h>

static bool has_limits(const cw_robot *robot, size_t index)
{
    const cw_link_def *link = &robot->definition.links[index];
    return (link->kind == CW_JOINT_REVOLUTE || link->kind == CW_JOINT_PRISMATIC) &&
           (link->lower < link->upper || (!link->held && !link->mimics)) &&
           !robot->nodes[index].assumed;
}

/* The definition changes too, as the verifier and the planners read that. */
static void slow_leader(cw_robot *robot, const cw_link_def *mimic, const cw_link_node *node)
{
    cw_joint_limits *limits = (cw_joint_limits *)&robot->body.frames.limits[node->coordinate];
    cw_link_def *leader = &robot->definition.links[limits->link];
    const double own[] = {mimic->max_velocity, mimic->max_acceleration, mimic->max_jerk};
    double *const rates[] = {&leader->max_velocity, &leader->max_acceleration, &leader->max_jerk};
    for (size_t d = 0; d < sizeof own / sizeof *own; d++) {
        const double most = fmax(own[d] / fabs(node->multiplier), DBL_MIN); /* 0 is no limit */
        if (own[d] > 0 && most < limits->rates[d])
            *rates[d] = limits->rates[d] = most;
    }
}

cw_status cw_arm_narrow_limits(cw_robot *robot, cw_error *error)
{
    for (size_t i = 0; i < robot->definition.link_count; i++) {
        const cw_link_def *link = &robot->definition.links[i];
        const cw_link_node *node = &robot->nodes[i];
        if (link->mimics && node->coordinate != CW_NO_INDEX && node->multiplier != 0)
            slow_leader(robot, link, node);
        if (!has_limits(robot, i))
            continue;
        cw_frame_tree *frames = &robot->body.frames;
        if (node->coordinate == CW_NO_INDEX || node->multiplier == 0) {
            const double excess = fmax(link->lower - node->offset, node->offset - link->upper);
            frames->held_link = excess > frames->held_excess ? (uint32_t)i : frames->held_link;
            frames->held_excess = fmax(frames->held_excess, excess);
            continue;
        }
        cw_joint_limits *limits = (cw_joint_limits *)&frames->limits[node->coordinate];
        const double one = (link->lower - node->offset) / node->multiplier;
        const double other = (link->upper - node->offset) / node->multiplier;
        limits->lower = fmax(limits->lower, fmin(one, other));
        limits->upper = fmin(limits->upper, fmax(one, other));
        cw_coordinate *leader = &robot->coordinates[node->coordinate];
        if (leader->kind != CW_COORDINATE_LIMITED)
            continue;
        leader->lower = fmax(leader->lower, limits->lower);
        leader->upper = fmin(leader->upper, limits->upper);
        if (leader->lower > leader->upper)
            return CW_FAIL(
                error, CW_ERROR_ARGUMENT,
                "no value of joint '%s' keeps it and its mimics, such as '%s', within their limits",
                leader->name, link->joint);
    }
    return CW_OK;
}

bool cw_check_limits(const cw_robot *robot, const double *state, cw_result *breach)
{
    for (uint32_t i = 0; i < robot->definition.link_count; i++) {
        if (!has_limits(robot, i))
            continue;
        const cw_link_def *link = &robot->definition.links[i];
        const cw_link_node *node = &robot->nodes[i];
        const double driver = node->coordinate == CW_NO_INDEX ? 0 : state[node->coordinate];
        const double value = node->multiplier * driver + node->offset;
        const double excess = fmax(link->lower - value, value - link->upper);
        if (excess <= CW_LIMIT_ROUNDING)
            continue;
        cw_result found = CW_RESULT_INIT;
        found.verdict = CW_VERDICT_BLOCKED;
        found.reason = CW_REASON_JOINT_LIMIT;
        found.link = i;
        found.distance = excess;
        if (breach)
            CW_FILL_STRUCT(breach, found);
        return false;
    }
    return true;
}

static bool is_long_step(const cw_robot *robot, const double *from, const double *to, size_t i)
{
    return is_articulated(&robot->body.frames) &&
           robot->coordinates[i].kind == CW_COORDINATE_CIRCULAR && fabs(to[i] - from[i]) > M_PI;
}

uint32_t cw_robot_long_step(const cw_robot *robot, const double *from, const double *to)
{
    for (uint32_t i = 0; i < robot->dof; i++)
        if (is_long_step(robot, from, to, i))
            return i;
    return CW_NO_INDEX;
}

void cw_robot_unwind(const cw_robot *robot, double *states, size_t count)
{
    for (size_t row = 1; row < count; row++) {
        double *to = states + row * robot->dof;
        const double *from = to - robot->dof;
        for (size_t i = 0; i < robot->dof; i++)
            if (is_long_step(robot, from, to, i))
                to[i] -= 2 * M_PI * round((to[i] - from[i]) / (2 * M_PI));
    }
}
