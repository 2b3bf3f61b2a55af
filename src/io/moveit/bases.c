/* Planar and floating joints in MoveIt's messages. */
#include "io/moveit/moveit.h"
#include "io/multi_dof.h"

#include <math.h>
#include <string.h>

/* A RobotState's multi_dof_joint_state. */
typedef struct joint_state {
    cw_node node;
    cw_yaml_list names, transforms;
} joint_state;

static cw_status open_state(const cw_yaml *yaml, cw_node state, joint_state *joints)
{
    cw_node node = joints->node = cw_yaml_get(yaml, state, "multi_dof_joint_state");
    CW_TRY(cw_yaml_expect(yaml, node,
                          CW_WORDS("joint_names", "transforms", "header", "twist", "wrench")));
    CW_TRY(cw_yaml_list_at(yaml, node, "joint_names", &joints->names));
    CW_TRY(cw_yaml_list_at(yaml, node, "transforms", &joints->transforms));
    if (joints->names.count != joints->transforms.count)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_FORMAT,
                            "the state has %zu joint_names but %zu transforms", joints->names.count,
                            joints->transforms.count);
    return CW_OK;
}

static bool belongs_to(const cw_link_def *link, const char *joint)
{
    return link->multi_dof_joint && strcmp(link->multi_dof_joint, joint) == 0;
}

/* MoveIt drops what a planar joint cannot reach, and the user may not mean that. */
static cw_status read_values(const cw_yaml *yaml, cw_node transform, const cw_link_def *link,
                             double at[7], double values[CW_MOST_VARIABLES])
{
    CW_TRY(cw_moveit_read_transform(yaml, transform, at));
    if (cw_multi_dof_values(link->multi_dof_kind, at, values))
        return CW_OK;
    return CW_YAML_FAIL(yaml, transform, CW_ERROR_FORMAT,
                        "joint '%s' is planar, but its transform lifts or tilts it",
                        link->multi_dof_joint);
}

/* The transform that a state gives to a link's planar or floating joint. *given is false if none.
 */
static cw_status read_joint(const cw_yaml *yaml, const joint_state *joints, const cw_link_def *link,
                            double at[7], double values[CW_MOST_VARIABLES], bool *given)
{
    *given = false;
    for (size_t i = 0; link->multi_dof_joint && i < joints->names.count; i++) {
        cw_node name = cw_yaml_item(yaml, joints->names, i);
        if (!belongs_to(link, cw_yaml_text(name)))
            continue;
        if (*given)
            return CW_YAML_FAIL(yaml, name, CW_ERROR_FORMAT, "the state gives joint '%s' twice",
                                link->multi_dof_joint);
        *given = true;
        CW_TRY(read_values(yaml, cw_yaml_item(yaml, joints->transforms, i), link, at, values));
    }
    return CW_OK;
}

/* A transform that is not the identity must move a joint of the robot, in the planning frame. */
static cw_status check_entry(const cw_moveit_scene *scene, const cw_yaml *yaml,
                             const joint_state *joints, size_t index)
{
    const char *name = cw_yaml_text(cw_yaml_item(yaml, joints->names, index));
    double at[7];
    CW_TRY(cw_moveit_read_transform(yaml, cw_yaml_item(yaml, joints->transforms, index), at));
    if (cw_moveit_is_near_identity(at))
        return CW_OK;
    bool known = false;
    for (size_t i = 0; i < scene->link_count; i++)
        known |= belongs_to(&scene->defs[i], name);
    if (!known)
        return CW_YAML_FAIL(yaml, joints->node, CW_ERROR_UNSUPPORTED,
                            "joint '%s' is not at the identity, and the robot has no planar or "
                            "floating joint of that name: give the SRDF that declares it",
                            name);
    return cw_moveit_require_planning_frame(scene, yaml, joints->node);
}

cw_status cw_moveit_read_variables(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                                   double *positions)
{
    joint_state joints;
    CW_TRY(open_state(yaml, state, &joints));
    for (size_t i = 0; i < joints.names.count; i++)
        CW_TRY(check_entry(scene, yaml, &joints, i));
    for (size_t i = 0; i < scene->link_count; i++) {
        const int variable = cw_multi_dof_index(&scene->defs[i]);
        double at[7], values[CW_MOST_VARIABLES];
        bool given;
        CW_TRY(read_joint(yaml, &joints, &scene->defs[i], at, values, &given));
        if (given && variable >= 0)
            positions[i] = values[variable];
    }
    return CW_OK;
}

static bool are_one_pose(const double a[7], const double b[7])
{
    double between[7];
    memcpy(between, b, sizeof between);
    cw_moveit_relate(a, between);
    bool same = true;
    for (int k = 0; k < 6; k++)
        same &= fabs(between[k]) <= (k < 3 ? CW_LIMIT_ROUNDING : CW_LIMIT_ROUNDING / 2);
    return same;
}

static cw_status require_agreement(const cw_yaml *yaml, const joint_state *joints,
                                   const cw_link_def *root, const double at[7])
{
    const double *own = root->origin;
    if (are_one_pose(own, at))
        return CW_OK;
    return CW_YAML_FAIL(yaml, joints->node, CW_ERROR_UNSUPPORTED,
                        "this state has the virtual joint '%s' at %g %g %g %g %g %g %g, but the "
                        "robot's base is at %g %g %g %g %g %g %g: make the two agree",
                        root->multi_dof_joint, at[0], at[1], at[2], at[3], at[4], at[5], at[6],
                        own[0], own[1], own[2], own[3], own[4], own[5], own[6]);
}

static bool may_be_placed(const cw_moveit_scene *scene, size_t index)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    return cw_robot_get_link(scene->arm, index, &link, NULL) == CW_OK &&
           (link.value_assumed || (link.value_from_scene && scene->supersedes));
}

/* `roots` is the scene's links, to be placed, or NULL if the arm cannot change. */
static cw_status visit_roots(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                             cw_link_def *roots)
{
    joint_state joints;
    CW_TRY(open_state(yaml, state, &joints));
    for (size_t i = 0; i < scene->link_count; i++) {
        double at[7], values[CW_MOST_VARIABLES];
        bool given = false;
        if (cw_multi_dof_holds_root(&scene->defs[i]))
            CW_TRY(read_joint(yaml, &joints, &scene->defs[i], at, values, &given));
        if (given && roots && may_be_placed(scene, i)) {
            memcpy(roots[i].origin, at, sizeof at);
            roots[i].value_assumed = false;
            roots[i].value_from_scene = yaml != scene->request;
        } else if (given && !(roots && cw_moveit_is_near_identity(at))) {
            CW_TRY(require_agreement(yaml, &joints, &scene->defs[i], at));
        }
    }
    return CW_OK;
}

cw_status cw_moveit_place_roots(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state)
{
    return visit_roots(scene, yaml, state, scene->defs);
}

cw_status cw_moveit_check_roots(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state)
{
    return visit_roots(scene, yaml, state, NULL);
}

static cw_span name_in(const cw_yaml *yaml, cw_node constraint)
{
    return cw_span_of(cw_yaml_text(cw_yaml_get(yaml, constraint, "joint_name")));
}

bool cw_moveit_is_rotation(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node constraint)
{
    for (const cw_link_def *link = scene->defs; link < scene->defs + scene->link_count; link++)
        if (cw_multi_dof_index(link) == CW_FLOATING_YAW &&
            cw_multi_dof_component(name_in(yaml, constraint), link->multi_dof_joint) >= 0)
            return true;
    return false;
}

/* Writes the position of one angle of a floating joint, if the constraints give its quaternion. */
static cw_status read_angle(const cw_yaml *yaml, cw_yaml_list constraints, const cw_link_def *link,
                            double *position)
{
    double quaternion[4] = {NAN, NAN, NAN, NAN}, angles[3];
    size_t given = 0;
    cw_node last = NULL;
    for (size_t i = 0; i < constraints.count; i++) {
        cw_node node = cw_yaml_item(yaml, constraints, i);
        const int k = cw_multi_dof_component(name_in(yaml, node), link->multi_dof_joint);
        if (k < 0)
            continue;
        CW_TRY(cw_yaml_number(yaml, node, cw_yaml_get(yaml, node, "position"), &quaternion[k]));
        given++;
        last = node;
    }
    if (given == 0)
        return CW_OK;
    if (given != 4 || !isnan(*position) || !cw_multi_dof_angles(quaternion, angles))
        return CW_YAML_FAIL(yaml, last, CW_ERROR_FORMAT,
                            "joint '%s' needs rot_x, rot_y, rot_z and rot_w once each, as a "
                            "quaternion of unit length, and no angle besides",
                            link->multi_dof_joint);
    *position = angles[cw_multi_dof_index(link) - CW_FLOATING_YAW];
    return CW_OK;
}

cw_status cw_moveit_read_rotations(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                   cw_yaml_list constraints, double *positions)
{
    for (size_t i = 0; i < scene->link_count; i++)
        if (cw_multi_dof_index(&scene->defs[i]) >= CW_FLOATING_YAW)
            CW_TRY(read_angle(yaml, constraints, &scene->defs[i], &positions[i]));
    return CW_OK;
}

bool cw_moveit_goal_moves_root(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node goal)
{
    cw_yaml_list joints;
    if (cw_yaml_list_at(yaml, goal, "joint_constraints", &joints) != CW_OK)
        return false;
    for (size_t i = 0; i < joints.count; i++)
        if (cw_multi_dof_held_joint(scene->arm, name_in(yaml, cw_yaml_item(yaml, joints, i))))
            return true;
    return false;
}
