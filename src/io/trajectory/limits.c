/* MoveIt's joint_limits.yaml. */
#include "base/sized.h"
#include "io/moveit/moveit.h"

#include <clearway/trajectory_file.h>

#include <math.h>
#include <string.h>

/* ros2_control and Pilz keep their own limits in the same file. */
static const char *const joint_keys[] = {"max_velocity",
                                         "has_velocity_limits",
                                         "max_acceleration",
                                         "has_acceleration_limits",
                                         "max_jerk",
                                         "has_jerk_limits",
                                         "min_position",
                                         "max_position",
                                         "has_position_limits",
                                         "max_effort",
                                         "has_effort_limits",
                                         "max_deceleration",
                                         "has_deceleration_limits",
                                         "angle_wraparound",
                                         "has_soft_limits",
                                         "soft_lower_limit",
                                         "soft_upper_limit",
                                         "k_position",
                                         "k_velocity",
                                         NULL};

/* Steps into wrappers of one key each, such as a node's name and then ros__parameters. */
static cw_status find_joints(const cw_yaml *yaml, cw_node *joints, cw_limits_file_info *info)
{
    cw_node map = yaml->root;
    while (!cw_yaml_get(yaml, map, "joint_limits") && cw_yaml_size(map) == 1)
        map = cw_yaml_value(yaml, map, 0);
    *joints = cw_yaml_get(yaml, map, "joint_limits");
    if (cw_yaml_size(*joints) == 0)
        return CW_YAML_FAIL(yaml, *joints ? *joints : yaml->root, CW_ERROR_FORMAT,
                            "expected 'joint_limits', with an entry for each joint");
    CW_TRY(cw_moveit_read_scaling(yaml, map, "default_velocity_scaling_factor",
                                  &info->velocity_scaling));
    CW_TRY(cw_moveit_read_scaling(yaml, map, "default_acceleration_scaling_factor",
                                  &info->acceleration_scaling));
    return cw_yaml_expect(yaml, map,
                          CW_WORDS("joint_limits", "default_velocity_scaling_factor",
                                   "default_acceleration_scaling_factor", "cartesian_limits"));
}

/* A number without its flag counts in ROS 1 and not in ROS 2, so it can only lower a limit. */
static cw_status read_rate(const cw_yaml *yaml, cw_node entry, const char *key,
                           const char *flag_key, double *limit)
{
    cw_node flag = cw_yaml_get(yaml, entry, flag_key), number = cw_yaml_get(yaml, entry, key);
    bool on;
    CW_TRY(cw_yaml_flag(yaml, flag, &on));
    if (flag && !on) {
        *limit = 0;
        return CW_OK;
    }
    if (!number)
        return on && *limit == 0 ? CW_YAML_FAIL(yaml, flag, CW_ERROR_FORMAT,
                                                "%s is true, but there is no %s", flag_key, key)
                                 : CW_OK;
    double value;
    CW_TRY(cw_yaml_number(yaml, entry, number, &value));
    if (value <= 0)
        return CW_YAML_FAIL(yaml, number, CW_ERROR_FORMAT,
                            "%s must be above 0; for no limit, write '%s: false'", key, flag_key);
    *limit = flag || *limit == 0 ? value : fmin(value, *limit);
    return CW_OK;
}

/* One limit serves for speeding up and for braking, so the lower of the two holds. */
static cw_status read_deceleration(const cw_yaml *yaml, cw_node entry, double *limit)
{
    bool on;
    double value;
    CW_TRY(cw_yaml_flag(yaml, cw_yaml_get(yaml, entry, "has_deceleration_limits"), &on));
    if (!on)
        return CW_OK;
    CW_TRY(cw_yaml_number(yaml, entry, cw_yaml_get(yaml, entry, "max_deceleration"), &value));
    if (value != 0 && (*limit == 0 || fabs(value) < *limit))
        *limit = fabs(value);
    return CW_OK;
}

/* As in MoveIt, has_position_limits is not read, and a continuous joint takes no range. A scene's
 * planes are only as large as the arm's reach needs, so a slide may not grow. */
static cw_status read_range(const cw_yaml *yaml, cw_node entry, cw_link_def *link)
{
    cw_node least = cw_yaml_get(yaml, entry, "min_position");
    cw_node most = cw_yaml_get(yaml, entry, "max_position");
    double lower = link->lower, upper = link->upper;
    if (least)
        CW_TRY(cw_yaml_number(yaml, entry, least, &lower));
    if (most)
        CW_TRY(cw_yaml_number(yaml, entry, most, &upper));
    if (link->kind == CW_JOINT_CONTINUOUS) {
        link->limits_left_out |= least || most;
        return CW_OK;
    }
    if (lower > upper)
        return CW_YAML_FAIL(yaml, entry, CW_ERROR_FORMAT,
                            "joint '%s' cannot have the limits %g and %g", link->joint, lower,
                            upper);
    if (link->kind == CW_JOINT_PRISMATIC && (lower < link->lower || upper > link->upper))
        return CW_YAML_FAIL(yaml, entry, CW_ERROR_UNSUPPORTED,
                            "this lets joint '%s' slide past its limits of %g and %g: widen them "
                            "in the URDF",
                            link->joint, link->lower, link->upper);
    link->lower = lower;
    link->upper = upper;
    return CW_OK;
}

static bool moves_by_itself(const cw_link_def *link)
{
    return link->kind != CW_JOINT_FIXED && !link->held && !link->mimics;
}

static cw_status read_rates(const cw_yaml *yaml, cw_node entry, cw_link_def *link)
{
    CW_TRY(read_rate(yaml, entry, "max_velocity", "has_velocity_limits", &link->max_velocity));
    CW_TRY(read_rate(yaml, entry, "max_acceleration", "has_acceleration_limits",
                     &link->max_acceleration));
    CW_TRY(read_deceleration(yaml, entry, &link->max_acceleration));
    return read_rate(yaml, entry, "max_jerk", "has_jerk_limits", &link->max_jerk);
}

static cw_status read_joint(const cw_yaml *yaml, cw_node entry, cw_link_def *link)
{
    if (link->kind != CW_JOINT_FIXED && !link->held)
        CW_TRY(read_rates(yaml, entry, link));
    if (!moves_by_itself(link))
        return link->lower < link->upper ? read_range(yaml, entry, link) : CW_OK;
    bool soft;
    CW_TRY(cw_yaml_flag(yaml, cw_yaml_get(yaml, entry, "has_soft_limits"), &soft));
    link->limits_left_out |= soft;
    return read_range(yaml, entry, link);
}

/* The file's entries, and the prefix of the joints that they are for. */
typedef struct entries {
    const cw_yaml *yaml;
    cw_node joints;
    const char *prefix;
} entries;

/* What follows the prefix; NULL for a joint of another robot. */
static const char *own_name(const entries *e, const char *joint)
{
    const size_t length = strlen(e->prefix);
    return strncmp(joint, e->prefix, length) == 0 ? joint + length : NULL;
}

static bool is_entry_of(const entries *e, const char *name, const char *joint)
{
    const char *own = own_name(e, joint);
    return own && (strcmp(name, own) == 0 || strcmp(name, joint) == 0);
}

static cw_node entry_of(const entries *e, const char *joint)
{
    const char *own = own_name(e, joint);
    cw_node entry = own ? cw_yaml_get(e->yaml, e->joints, own) : NULL;
    return own && !entry ? cw_yaml_get(e->yaml, e->joints, joint) : entry;
}

static size_t find_joint(const cw_moveit_scene *scene, const entries *e, const char *name)
{
    for (size_t i = 0; i < scene->link_count; i++)
        if (is_entry_of(e, name, scene->defs[i].joint))
            return cw_moveit_find_joint(scene, scene->defs[i].joint);
    return CW_MOVEIT_WORLD;
}

/* A file may cover more than this robot, but not while it leaves one of the robot's joints out. */
static cw_status refuse_slip(const cw_moveit_scene *scene, const entries *e, cw_node stranger)
{
    for (size_t i = 0; i < scene->link_count; i++)
        if (moves_by_itself(&scene->defs[i]) && own_name(e, scene->defs[i].joint) &&
            !entry_of(e, scene->defs[i].joint))
            return CW_YAML_FAIL(e->yaml, stranger, CW_ERROR_FORMAT,
                                "the robot has no joint named '%s', and its joint '%s' has no "
                                "entry here",
                                cw_yaml_text(stranger), scene->defs[i].joint);
    return CW_OK;
}

static cw_status read_wraparounds(const cw_moveit_scene *scene, const entries *e, bool *never_wraps)
{
    const cw_yaml *yaml = e->yaml;
    for (size_t i = 0; i < cw_robot_dof(scene->arm); i++) {
        const char *joint = scene->defs[cw_robot_coordinate_link(scene->arm, i)].joint;
        cw_node flag = cw_yaml_get(yaml, entry_of(e, joint), "angle_wraparound");
        bool wraps;
        CW_TRY(cw_yaml_flag(yaml, flag, &wraps));
        never_wraps[i] = flag && !wraps;
    }
    return CW_OK;
}

static cw_status limit_arm(cw_moveit_scene *scene, const cw_yaml *yaml, const char *prefix,
                           cw_robot **out, cw_limits_file_info *info)
{
    cw_node joints;
    CW_TRY(find_joints(yaml, &joints, info));
    const entries e = {yaml, joints, prefix};
    CW_TRY(read_wraparounds(scene, &e, info->never_wraps));
    for (size_t i = 0; i < cw_yaml_size(joints); i++) {
        cw_node name = cw_yaml_key(yaml, joints, i), entry = cw_yaml_value(yaml, joints, i);
        const size_t link = find_joint(scene, &e, cw_yaml_text(name));
        CW_TRY(cw_yaml_expect(yaml, entry, joint_keys));
        if (link == CW_MOVEIT_WORLD)
            CW_TRY(refuse_slip(scene, &e, name ? name : joints));
        else
            CW_TRY(read_joint(yaml, entry, &scene->defs[link]));
    }
    cw_arm_def def = CW_ARM_DEF_INIT;
    def.links = scene->defs;
    def.link_count = scene->link_count;
    def.allowed = cw_robot_allowed_pairs(scene->arm, &def.allowed_count);
    return cw_yaml_locate(yaml, NULL, cw_robot_create_arm(&def, out, yaml->error));
}

cw_status cw_limits_file_read_prefixed(const char *file, const char *prefix, const cw_robot *arm,
                                       cw_robot **out, cw_limits_file_info *info, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!out || !arm || cw_robot_motion(arm) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "joint limits need a robot that is an arm, and a place for another");
    CW_REQUIRE_STRUCT(cw_limits_file_info, info, error);
    cw_yaml yaml;
    cw_moveit_scene scene;
    CW_TRY(cw_yaml_open(file, &yaml, error));
    cw_status status = cw_moveit_scene_begin(&scene, arm, false, error);
    if (status == CW_OK)
        status = limit_arm(&scene, &yaml, prefix ? prefix : "", out, info);
    cw_moveit_scene_end(&scene);
    cw_yaml_close(&yaml);
    return status;
}

cw_status cw_limits_file_read(const char *file, const cw_robot *arm, cw_robot **out,
                              cw_limits_file_info *info, cw_error *error)
{
    return cw_limits_file_read_prefixed(file, NULL, arm, out, info, error);
}

cw_status cw_limits_file_load(const char *file, const cw_robot *arm, cw_robot **out,
                              cw_error *error)
{
    cw_limits_file_info unused = CW_LIMITS_FILE_INFO_INIT;
    return cw_limits_file_read(file, arm, out, &unused, error);
}
