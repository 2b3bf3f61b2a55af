/* Poses, and the frames that they are given in. */
#define CW_DOUBLE
#include "io/moveit/moveit.h"

#include "kernel/link.h"
#include "kernel/state.h"

#include <string.h>

static const double identity[7] = CW_POSE_IDENTITY;

static bool all_zero(const double *values, int count)
{
    for (int k = 0; k < count; k++)
        if (values[k] != 0)
            return false;
    return true;
}

static cw_status read_placement(const cw_yaml *yaml, cw_node node, const char *shift_key,
                                const char *turn_key, double out[7])
{
    memcpy(out, identity, sizeof identity);
    CW_TRY(cw_yaml_expect(yaml, node, CW_WORDS(shift_key, turn_key)));
    cw_node shift = cw_yaml_get(yaml, node, shift_key);
    cw_node turn = cw_yaml_get(yaml, node, turn_key);
    if (shift)
        CW_TRY(cw_yaml_vector(yaml, node, shift, 3, out));
    if (turn)
        CW_TRY(cw_yaml_vector(yaml, node, turn, 4, out + 3));
    if (all_zero(out + 3, 4)) /* as ROS 1 leaves a quaternion that was never set */
        out[6] = 1;
    if (!is_state(CW_MOTION_SLERP, out))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "a pose needs a position in range, and a quaternion of unit length");
    return CW_OK;
}

cw_status cw_moveit_read_pose(const cw_yaml *yaml, cw_node node, double out[7])
{
    return read_placement(yaml, node, "position", "orientation", out);
}

static cw_status read_transform(const cw_yaml *yaml, cw_node node, double out[7])
{
    return read_placement(yaml, node, "translation", "rotation", out);
}

void cw_moveit_compose(const double outer[7], double inner[7])
{
    if (all_zero(outer, 6))
        return;
    if (all_zero(inner, 6)) {
        memcpy(inner, outer, sizeof identity);
        return;
    }
    const pose both = pose_compose(pose_from_doubles(outer), pose_from_doubles(inner));
    vec_store(inner, both.position);
    vec_store(inner + 3, both.turn.v);
    inner[6] = both.turn.w;
}

bool cw_moveit_find_link(const cw_robot *arm, const char *name, cw_link_def *link)
{
    *link = (cw_link_def)CW_LINK_DEF_INIT;
    for (size_t i = 0; arm && i < cw_robot_link_count(arm); i++)
        if (cw_robot_get_link(arm, i, link, NULL) == CW_OK && strcmp(link->name, name) == 0)
            return true;
    return false;
}

static const char *frame_text(cw_node node)
{
    const char *name = cw_yaml_text(node);
    return name + (name[0] == '/');
}

const char *cw_moveit_frame_name(const cw_yaml *yaml, cw_node message)
{
    return frame_text(cw_yaml_get(yaml, cw_yaml_get(yaml, message, "header"), "frame_id"));
}

/* Takes `at` from the named frame to the world, if that frame is the world or a link fixed in it.
 */
static bool place_in_world(const cw_robot *arm, const char *name, double at[7])
{
    cw_link_def link;
    if (!cw_moveit_find_link(arm, name, &link))
        return !name[0] || strcmp(name, "world") == 0;
    while (link.kind == CW_JOINT_FIXED) {
        cw_moveit_compose(link.origin, at);
        if (!link.parent || !cw_moveit_find_link(arm, link.parent, &link))
            return true;
    }
    return false;
}

/* MoveIt writes a fixed frame's name in the header, and the planning frame's as the child. */
static cw_status find_fixed_frame(const cw_yaml *yaml, const cw_robot *arm, const char *name,
                                  double out[7], bool *found)
{
    cw_yaml_list frames;
    CW_TRY(cw_yaml_list_at(yaml, yaml->root, "fixed_frame_transforms", &frames));
    if (frames.count > CW_MAX_LINKS)
        return CW_YAML_FAIL(yaml, NULL, CW_ERROR_LIMIT, "over %d fixed frames", CW_MAX_LINKS);
    for (size_t i = 0; i < frames.count && !*found; i++) {
        cw_node frame = cw_yaml_item(yaml, frames, i);
        const char *child = frame_text(cw_yaml_get(yaml, frame, "child_frame_id"));
        const char *own = cw_moveit_frame_name(yaml, frame);
        if (strcmp(own[0] ? own : child, name) != 0)
            continue;
        CW_TRY(read_transform(yaml, cw_yaml_get(yaml, frame, "transform"), out));
        *found = strcmp(child, name) == 0 ? all_zero(out, 6) : place_in_world(arm, child, out);
    }
    return CW_OK;
}

cw_status cw_moveit_read_frame(const cw_yaml *yaml, const cw_robot *arm, cw_node message,
                               double out[7])
{
    const char *name = cw_moveit_frame_name(yaml, message);
    cw_link_def link;
    bool found = false;
    if (name[0] && !cw_moveit_find_link(arm, name, &link))
        CW_TRY(find_fixed_frame(yaml, arm, name, out, &found));
    if (found)
        return CW_OK;
    memcpy(out, identity, sizeof identity);
    if (!place_in_world(arm, name, out))
        return CW_YAML_FAIL(yaml, message, CW_ERROR_UNSUPPORTED,
                            "the frame '%s' is not known to be fixed in the world", name);
    return CW_OK;
}

cw_status cw_moveit_check_state(const cw_yaml *yaml, cw_node state)
{
    CW_TRY(cw_yaml_expect(
        yaml, state,
        CW_WORDS("joint_state", "multi_dof_joint_state", "attached_collision_objects", "is_diff")));
    cw_node joints = cw_yaml_get(yaml, state, "multi_dof_joint_state");
    cw_yaml_list names;
    cw_yaml_list transforms;
    CW_TRY(cw_yaml_expect(yaml, joints,
                          CW_WORDS("joint_names", "transforms", "header", "twist", "wrench")));
    CW_TRY(cw_yaml_list_at(yaml, joints, "joint_names", &names));
    CW_TRY(cw_yaml_list_at(yaml, joints, "transforms", &transforms));
    for (size_t i = 0; i < transforms.count; i++) {
        double at[7];
        CW_TRY(read_transform(yaml, cw_yaml_item(yaml, transforms, i), at));
        if (!all_zero(at, 6))
            return CW_YAML_FAIL(yaml, joints, CW_ERROR_UNSUPPORTED,
                                "the virtual joint '%s' is not at the identity: place the robot "
                                "with a fixed joint instead",
                                cw_yaml_text(cw_yaml_item(yaml, names, i)));
    }
    return CW_OK;
}
