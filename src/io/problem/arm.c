#include "io/problem/arm.h"

#include "base/sized.h"
#include "io/moveit/moveit.h"

#include <stdlib.h>
#include <string.h>

bool cw_is_arm_file(const char *path)
{
    return CW_HAS_EXTENSION(path, ".urdf", ".xml", ".xacro", ".sdf", ".world", ".mjcf");
}

cw_status cw_scene_check_robots(const cw_scene_def *def, cw_error *error)
{
    if (def->robot_count > CW_MAX_ROBOTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a cell has at most %d robots", CW_MAX_ROBOTS);
    for (size_t i = 0; i < def->robot_count; i++) {
        const cw_urdf_def *robot = def->robots ? &def->robots[i] : NULL;
        CW_REQUIRE_STRUCT(cw_urdf_def, robot, error);
        if (!robot->urdf_file || !cw_is_arm_file(robot->urdf_file))
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "%s: only a URDF can have a name, a base or joints to move, or be one "
                           "of several robots",
                           robot->urdf_file ? robot->urdf_file : "a robot without a file");
    }
    return CW_OK;
}

static cw_urdf_def lone_robot(const cw_scene_def *def)
{
    return (cw_urdf_def){.struct_size = sizeof(cw_urdf_def),
                         .urdf_file = def->robot_file,
                         .srdf_file = def->srdf_file,
                         .group = def->group,
                         .package_path = def->package_path,
                         .held = def->held,
                         .held_count = def->held_count,
                         .warn = def->warn,
                         .warn_context = def->warn_context,
                         .ignore_visuals = def->ignore_visuals,
                         .move_passive = def->move_passive,
                         .gltf_up = def->gltf_up};
}

/* Gives a request's group to the robot with the longest prefix that it has, and keeps the others
 * still. A lone robot has it in any case. False if there is no such robot that takes a group. */
static bool give_group(cw_urdf_def *robots, size_t count, const char *group)
{
    cw_urdf_def *owner = count == 1 ? robots : NULL;
    size_t longest = 0;
    for (cw_urdf_def *robot = robots; robot < robots + count; robot++) {
        const size_t length = robot->prefix ? strlen(robot->prefix) : 0;
        if (length > longest && strncmp(group, robot->prefix, length) == 0) {
            owner = robot;
            longest = length;
        }
    }
    if (!owner || !owner->srdf_file || owner->group)
        return false;
    owner->group = group + longest;
    for (cw_urdf_def *robot = robots; robot < robots + count; robot++) {
        robot->still |= robot != owner;
        robot->warn = NULL; /* it has heard all this */
    }
    return true;
}

/* A goal that leaves out joints, or moves the virtual joint, is a goal for the request's group, so
 * the arm is loaded again as that group. A goal that gives every joint moves them all. */
static cw_status narrow_to_group(cw_scene_info *info, cw_urdf_def *robots, size_t count,
                                 const char *request_file, cw_error *error)
{
    char *group;
    CW_TRY(cw_moveit_needed_group(request_file, info->robot, &group, error));
    cw_status status = CW_OK;
    if (group && give_group(robots, count, group)) {
        cw_robot_release(info->robot);
        status = cw_urdf_load_cell(robots, count, &info->robot, error);
    }
    free(group);
    return status;
}

cw_status cw_scene_load_arm(cw_scene_info *info, const cw_scene_def *def, cw_error *error)
{
    cw_urdf_def robots[CW_MAX_ROBOTS];
    const size_t count = def->robot_count > 0 ? def->robot_count : 1;
    bool takes_group = false;
    for (size_t i = 0; i < count; i++) {
        robots[i] = def->robot_count > 0 ? def->robots[i] : lone_robot(def);
        robots[i].surfaces = info->surfaces;
        takes_group |= robots[i].srdf_file && !robots[i].group;
    }
    info->gltf_up = robots->gltf_up;
    CW_TRY(cw_urdf_load_cell(robots, count, &info->robot, error));
    return def->request_file && takes_group
               ? narrow_to_group(info, robots, count, def->request_file, error)
               : CW_OK;
}
