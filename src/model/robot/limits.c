/* What a machine's joints ask of a path: limits, and steps that go only one way round. */
#include "model/robot/robot.h"

#include "base/sized.h"

#include <math.h>

/* The link that the joint of a coordinate carries. */
static uint32_t link_of(const cw_robot *robot, size_t coordinate)
{
    uint32_t link = 0;
    while (robot->nodes[link].coordinate != coordinate || robot->definition.links[link].mimics)
        link++;
    return link;
}

bool cw_check_limits(const cw_robot *robot, const double *state, cw_result *breach)
{
    for (size_t i = 0; i < robot->dof; i++) {
        const cw_coordinate *joint = &robot->coordinates[i];
        if (joint->kind != CW_COORDINATE_LIMITED)
            continue;
        const double excess =
            state[i] < joint->lower ? joint->lower - state[i] : state[i] - joint->upper;
        if (excess <= CW_LIMIT_ROUNDING)
            continue;
        cw_result found = CW_RESULT_INIT;
        found.verdict = CW_VERDICT_BLOCKED;
        found.reason = CW_REASON_JOINT_LIMIT;
        found.link = link_of(robot, i);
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
