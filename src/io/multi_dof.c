#include "io/multi_dof.h"

#include <math.h>
#include <string.h>

static const cw_variable planar[] = {
    {"x", CW_JOINT_PRISMATIC, 0}, {"y", CW_JOINT_PRISMATIC, 1}, {"theta", CW_JOINT_CONTINUOUS, 2}};

static const cw_variable floating[CW_MOST_VARIABLES] = {
    {"trans_x", CW_JOINT_PRISMATIC, 0}, {"trans_y", CW_JOINT_PRISMATIC, 1},
    {"trans_z", CW_JOINT_PRISMATIC, 2}, {"yaw", CW_JOINT_CONTINUOUS, 2},
    {"pitch", CW_JOINT_CONTINUOUS, 1},  {"roll", CW_JOINT_CONTINUOUS, 0}};

const cw_variable *cw_multi_dof_variable(cw_multi_dof_kind kind, int index)
{
    if (kind == CW_MULTI_DOF_PLANAR)
        return index < (int)(sizeof planar / sizeof *planar) ? &planar[index] : NULL;
    return index < CW_MOST_VARIABLES ? &floating[index] : NULL;
}

cw_span cw_multi_dof_suffix(cw_span name, const char *joint)
{
    const size_t length = strlen(joint);
    const bool starts = (size_t)(name.end - name.at) > length &&
                        memcmp(name.at, joint, length) == 0 && name.at[length] == '/';
    return starts ? (cw_span){name.at + length + 1, name.end} : (cw_span){NULL, NULL};
}

int cw_multi_dof_index(const cw_link_def *link)
{
    if (!link->multi_dof_joint || link->kind == CW_JOINT_FIXED)
        return -1;
    const cw_span suffix = cw_multi_dof_suffix(cw_span_of(link->joint), link->multi_dof_joint);
    const cw_variable *variable;
    for (int i = 0; suffix.at && (variable = cw_multi_dof_variable(link->multi_dof_kind, i)); i++)
        if (cw_span_is(suffix, variable->name))
            return i;
    return -1;
}

const char *cw_multi_dof_held_joint(const cw_robot *arm, cw_span name)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; arm && cw_robot_get_link(arm, i, &link, NULL) == CW_OK; i++)
        if (cw_multi_dof_holds_root(&link) && cw_multi_dof_suffix(name, link.multi_dof_joint).at)
            return link.multi_dof_joint;
    return NULL;
}

int cw_multi_dof_component(cw_span name, const char *joint)
{
    const cw_span suffix = cw_multi_dof_suffix(name, joint);
    return suffix.at ? cw_span_find(suffix, CW_WORDS("rot_x", "rot_y", "rot_z", "rot_w")) : -1;
}

/* With c and s the cosine and sine of half the pitch, (w + y, z - x) is c + s times the direction
 * of (yaw - roll) / 2, and (w - y, z + x) is c - s times that of (yaw + roll) / 2. Where one of
 * these angles is uncertain its factor is small, so the rotation is right to rounding even at a
 * pitch of a quarter turn. */
bool cw_multi_dof_angles(const double quaternion[4], double angles[3])
{
    const double x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
    const double plus = hypot(w + y, z - x), minus = hypot(w - y, z + x);
    const double half_difference = atan2(z - x, w + y), half_sum = atan2(z + x, w - y);
    angles[0] = remainder(half_sum + half_difference, 2 * M_PI);
    angles[1] = 2 * atan2(plus - minus, plus + minus);
    angles[2] = remainder(half_sum - half_difference, 2 * M_PI);
    return fabs(hypot(plus, minus) * M_SQRT1_2 - 1) <= 0.01;
}

bool cw_multi_dof_values(cw_multi_dof_kind kind, const double at[7],
                         double values[CW_MOST_VARIABLES])
{
    memcpy(values, at, 3 * sizeof *values);
    (void)cw_multi_dof_angles(at + 3, values + CW_FLOATING_YAW);
    if (kind != CW_MULTI_DOF_PLANAR)
        return true;
    values[2] = values[CW_FLOATING_YAW];
    return fmax(fabs(at[2]), hypot(values[CW_FLOATING_PITCH], values[CW_FLOATING_ROLL])) <=
           CW_LIMIT_ROUNDING;
}
