#include "chain.h"

#include <math.h>

cw_link_def *chain_add(chain *arm, cw_joint_kind kind, const double origin[3], const double axis[3],
                       double limit)
{
    static const char names[CHAIN_ROOM][2] = {"a", "b", "c", "d", "e", "f",
                                              "g", "h", "i", "j", "k", "l"};
    cw_link_def *link = &arm->links[arm->count];
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    link->name = names[arm->count];
    link->parent = arm->count > 0 ? names[arm->count - 1] : NULL;
    link->kind = kind;
    memcpy(link->origin, origin, 3 * sizeof *origin);
    memcpy(link->axis, axis, sizeof link->axis);
    link->lower = -limit;
    link->upper = limit;
    arm->count++;
    return link;
}

chain chain_of_six(double limit)
{
    chain arm = {0};
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, 0, 0.1), XYZ(0, 0, 1), limit);
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, 0.1, 0), XYZ(0, 1, 0), limit);
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0.4, -0.1, 0), XYZ(0, 1, 0), limit);
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0.4, 0, 0), XYZ(0, 1, 0), limit);
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, 0.1, 0), XYZ(0, 0, 1), limit);
    chain_add(&arm, CW_JOINT_REVOLUTE, XYZ(0, 0, -0.1), XYZ(0, 1, 0), limit);
    return arm;
}

static cw_mesh_def cube_at(const double *centre, double half)
{
    static test_mesh mesh;
    memset(&mesh, 0, sizeof mesh);
    mesh_add_cube(&mesh, centre, half);
    return mesh_def(&mesh);
}

cw_checker *chain_checker(const chain *arm, const double *centre, double half)
{
    chain copy = *arm;
    const cw_part part = {shape_of(cube_at(XYZ(0, 0, 0), CHAIN_CUBE)), CW_POSE_IDENTITY};
    copy.links[copy.count - 1].parts = &part;
    copy.links[copy.count - 1].part_count = 1;
    const cw_arm_def def = {sizeof def, copy.links, copy.count, NULL, 0};
    cw_robot *robot;
    cw_world *world;
    ASSERT_OK(cw_robot_create_arm(&def, &robot, &error));
    if (centre)
        world = world_of(cube_at(centre, half));
    else
        ASSERT_OK(cw_world_create(&world, &error));
    cw_checker *checker = checker_for(robot, world, 0, 0);
    cw_shape_release(part.shape);
    cw_robot_release(robot);
    cw_world_release(world);
    return checker;
}

static oracle_frame product(const oracle_frame *outer, const oracle_frame *inner)
{
    oracle_frame out = {0};
    for (int i = 0; i < 3; i++) {
        out.position[i] = outer->position[i];
        for (int k = 0; k < 3; k++) {
            out.position[i] += outer->rotation[i][k] * inner->position[k];
            for (int j = 0; j < 3; j++)
                out.rotation[i][j] += outer->rotation[i][k] * inner->rotation[k][j];
        }
    }
    return out;
}

static oracle_frame tool_frame(const chain *arm, const double *state, const cw_pose_goal *goal)
{
    const cw_arm_def def = {sizeof def, arm->links, arm->count, NULL, 0};
    oracle_arm *oracle = oracle_arm_create(&def, NULL, NULL);
    const oracle_arm_motion still = {state, state, 1};
    const oracle_frame link = oracle_arm_frame(oracle, (size_t)(goal->link[0] - 'a'), &still, 0);
    const oracle_frame tool = oracle_frame_of_pose(goal->tool);
    oracle_arm_destroy(oracle);
    return product(&link, &tool);
}

/* The matrix plus its trace gives 4 q q', whose largest row has q's direction. */
void chain_aim(const chain *arm, const double *state, cw_pose_goal *goal)
{
    const oracle_frame at = tool_frame(arm, state, goal);
    const double trace = at.rotation[0][0] + at.rotation[1][1] + at.rotation[2][2];
    double outer[4][4] = {[3][3] = 1 + trace};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        for (int j = 0; j < 3; j++)
            outer[i][j] = at.rotation[i][j] + at.rotation[j][i] + (i == j ? 1 - trace : 0);
        outer[i][3] = outer[3][i] = at.rotation[last][next] - at.rotation[next][last];
        best = outer[i][i] > outer[best][best] ? i : best;
    }
    memcpy(goal->pose, at.position, sizeof at.position);
    for (int k = 0; k < 4; k++)
        goal->pose[3 + k] = outer[best][k] / (2 * sqrt(outer[best][best]));
}

oracle_frame chain_offset(const chain *arm, const double *state, const cw_pose_goal *goal)
{
    const double *q = goal->pose + 3;
    const oracle_frame back =
        oracle_frame_of_pose((const double[7]){0, 0, 0, q[0], q[1], q[2], -q[3]});
    oracle_frame tool = tool_frame(arm, state, goal);
    for (int k = 0; k < 3; k++)
        tool.position[k] -= goal->pose[k];
    return product(&back, &tool);
}

void assert_at_pose(const chain *arm, const double *state, const cw_pose_goal *goal)
{
    const oracle_frame offset = chain_offset(arm, state, goal);
    double worst = 0;
    for (int i = 0; i < 3; i++) {
        worst = fmax(worst, fabs(offset.position[i]));
        for (int j = 0; j < 3 && isfinite(goal->orientation_tolerance[0]); j++)
            worst = fmax(worst, fabs(offset.rotation[i][j] - (i == j)));
    }
    ck_assert_double_lt(worst, 1e-7);
}
