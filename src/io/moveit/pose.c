/* Poses: reading them, and taking them from one frame to another. */
#define CW_DOUBLE
#include "math/pose.h"

#include "io/moveit/moveit.h"

#include <string.h>

/* Poses that agree this closely in each number are one pose, but for rounding. */
#define SAME_POSE 1e-12

static const double identity[7] = CW_POSE_IDENTITY;

static bool all_zero(const double *values, int count)
{
    for (int k = 0; k < count; k++)
        if (values[k] != 0)
            return false;
    return true;
}

bool cw_moveit_is_identity(const double at[7])
{
    return all_zero(at, 6);
}

bool cw_moveit_is_near_identity(const double at[7])
{
    for (int k = 0; k < 6; k++)
        if (fabs(at[k]) > SAME_POSE)
            return false;
    return true;
}

cw_status cw_moveit_settle_pose(const cw_lines *line, double at[7], cw_error *error)
{
    if (all_zero(at + 3, 4)) /* as ROS 1 leaves a quaternion that was never set */
        at[6] = 1;
    if (!is_pose(at))
        return CW_FAIL_AT(line, error, CW_ERROR_FORMAT,
                          "a pose needs a position in range, and a quaternion of unit length");
    return CW_OK;
}

static cw_status read_quaternion(const cw_yaml *yaml, cw_node node, double out[4])
{
    CW_TRY(cw_yaml_vector(yaml, node, node, 4, out));
    if (node->type == YAML_MAPPING_NODE && !cw_yaml_get(yaml, node, "w") && !all_zero(out, 3))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "the quaternion leaves out w, which is 0 in ROS 1 but 1 in ROS 2: "
                            "write it out");
    return CW_OK;
}

/* What is absent is 0. */
static cw_status read_numbers(const cw_yaml *yaml, cw_node node, const char *shift_key,
                              const char *turn_key, double out[7])
{
    memset(out, 0, sizeof identity);
    CW_TRY(cw_yaml_expect(yaml, node, CW_WORDS(shift_key, turn_key)));
    cw_node shift = cw_yaml_get(yaml, node, shift_key);
    cw_node turn = cw_yaml_get(yaml, node, turn_key);
    if (shift)
        CW_TRY(cw_yaml_vector(yaml, node, shift, 3, out));
    return turn ? read_quaternion(yaml, turn, out + 3) : CW_OK;
}

cw_status cw_moveit_read_pose(const cw_yaml *yaml, cw_node node, double out[7])
{
    const cw_lines line = cw_yaml_line(yaml, node);
    CW_TRY(read_numbers(yaml, node, "position", "orientation", out));
    return cw_moveit_settle_pose(&line, out, yaml->error);
}

cw_status cw_moveit_read_orientation(const cw_yaml *yaml, cw_node message, double out[7])
{
    const cw_lines line = cw_yaml_line(yaml, message);
    cw_node turn = cw_yaml_get(yaml, message, "orientation");
    memset(out, 0, sizeof identity);
    if (turn)
        CW_TRY(read_quaternion(yaml, turn, out + 3));
    return cw_moveit_settle_pose(&line, out, yaml->error);
}

cw_status cw_moveit_read_transform(const cw_yaml *yaml, cw_node node, double out[7])
{
    const cw_lines line = cw_yaml_line(yaml, node);
    CW_TRY(read_numbers(yaml, node, "translation", "rotation", out));
    return cw_moveit_settle_pose(&line, out, yaml->error);
}

bool cw_moveit_pose_is_unset(const cw_yaml *yaml, cw_node node)
{
    double at[7];
    return read_numbers(yaml, node, "position", "orientation", at) == CW_OK && all_zero(at, 7);
}

void cw_moveit_compose(const double outer[7], double inner[7])
{
    if (cw_moveit_is_identity(outer))
        return;
    if (cw_moveit_is_identity(inner))
        memcpy(inner, outer, sizeof identity);
    else
        pose_store(inner, pose_compose(pose_from_doubles(outer), pose_from_doubles(inner)));
}

void cw_moveit_relate(const double outer[7], double inner[7])
{
    const double turn_back[7] = {0, 0, 0, -outer[3], -outer[4], -outer[5], outer[6]};
    for (int k = 0; k < 3; k++)
        inner[k] -= outer[k];
    cw_moveit_compose(turn_back, inner);
}
