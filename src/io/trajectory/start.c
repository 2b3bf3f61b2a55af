/* A DisplayTrajectory's trajectory_start, which is a RobotState. */
#include "io/moveit/moveit.h"
#include "io/trajectory/points.h"

#include <math.h>
#include <string.h>

/* In radians or metres a second: an encoder's reading at rest is seldom exactly 0. */
#define RESTING_SPEED 1e-3

cw_node cw_start_of(const cw_yaml *yaml)
{
    return cw_yaml_get(yaml, yaml->root, "trajectory_start");
}

static cw_status read_state(const cw_moveit_scene *scene, const cw_yaml *yaml, double *state)
{
    double positions[CW_MAX_LINKS];
    CW_TRY(cw_moveit_read_positions(scene, yaml, cw_start_of(yaml), positions));
    for (size_t i = 0; i < scene->link_count; i++) {
        const cw_link_def *link = &scene->defs[i];
        if (link->kind != CW_JOINT_FIXED && link->held &&
            fabs(positions[i] - link->offset) > CW_LIMIT_ROUNDING)
            return CW_YAML_FAIL(yaml, cw_start_of(yaml), CW_ERROR_UNSUPPORTED,
                                "trajectory_start has joint '%s' at %.10g, but it is held at "
                                "%.10g: make the two agree",
                                link->joint, positions[i], link->offset);
    }
    for (size_t i = 0; i < cw_robot_dof(scene->arm); i++)
        state[i] = positions[cw_robot_coordinate_link(scene->arm, i)];
    return cw_moveit_check_roots(scene, yaml, cw_start_of(yaml));
}

cw_status cw_start_read(const cw_yaml *yaml, const cw_robot *arm, double *state)
{
    cw_moveit_scene scene;
    cw_status status = cw_moveit_scene_begin(&scene, arm, false, yaml->error);
    if (status == CW_OK)
        status = read_state(&scene, yaml, state);
    cw_moveit_scene_end(&scene);
    return status;
}

cw_status cw_start_require_rest(const cw_yaml *yaml)
{
    cw_node joints = cw_yaml_get(yaml, cw_start_of(yaml), "joint_state");
    cw_yaml_list list;
    CW_TRY(cw_yaml_list_at(yaml, joints, "velocity", &list));
    for (size_t i = 0; i < list.count; i++) {
        cw_node item = cw_yaml_item(yaml, list, i);
        if (CW_IS_ONE_OF(cw_span_of(cw_yaml_text(item)), ".nan", "nan"))
            continue; /* ros2_control's value for a velocity that it does not measure */
        double velocity;
        CW_TRY(cw_yaml_number(yaml, joints, item, &velocity));
        if (fabs(velocity) > RESTING_SPEED)
            return CW_YAML_FAIL(yaml, joints, CW_ERROR_UNSUPPORTED,
                                "trajectory_start is not at rest, and the first point is later "
                                "than 0: make that state a point at time 0");
    }
    return CW_OK;
}

static bool holds(const cw_robot *arm, const char *id)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(arm, i, &link, NULL) == CW_OK; i++)
        if (link.attached && strcmp(link.name, id) == 0)
            return true;
    return false;
}

/* The start's objects replace those of the same names. *bare stays NULL if there are none. */
static cw_status drop_replaced(const cw_yaml *yaml, const cw_robot *arm, cw_robot **bare)
{
    cw_yaml_list list;
    CW_TRY(cw_yaml_list_at(yaml, cw_start_of(yaml), "attached_collision_objects", &list));
    for (size_t i = 0; i < list.count; i++) {
        cw_node object = cw_yaml_get(yaml, cw_yaml_item(yaml, list, i), "object");
        const char *id;
        cw_moveit_operation operation;
        CW_TRY(cw_moveit_read_operation(yaml, object, &id, &operation));
        if (operation != CW_MOVEIT_ADD || !holds(arm, id))
            continue;
        cw_robot *fewer;
        CW_TRY(cw_yaml_locate(yaml, object, cw_robot_detach(arm, id, &fewer, yaml->error)));
        cw_robot_release(*bare);
        arm = *bare = fewer;
    }
    return CW_OK;
}

static cw_status build_arm(cw_moveit_scene *scene, const cw_yaml *yaml, cw_robot **out)
{
    cw_world *world;
    CW_TRY(cw_moveit_apply_state(scene, yaml, cw_start_of(yaml), CW_MOVEIT_REPLACE));
    CW_TRY(cw_world_create(&world, yaml->error));
    const cw_status status = cw_moveit_build(scene, world, out);
    cw_world_release(world);
    return status;
}

static cw_status equip(const cw_yaml *yaml, const cw_robot *arm, cw_robot **out)
{
    cw_moveit_scene scene;
    cw_status status = cw_moveit_scene_begin(&scene, arm, false, yaml->error);
    if (status == CW_OK)
        status = build_arm(&scene, yaml, out);
    cw_moveit_scene_end(&scene);
    return status;
}

cw_status cw_start_equip(const cw_yaml *yaml, const cw_robot *arm, cw_robot **out)
{
    cw_robot *bare = NULL;
    cw_status status = drop_replaced(yaml, arm, &bare);
    if (status == CW_OK)
        status = equip(yaml, bare ? bare : arm, out);
    cw_robot_release(bare);
    return status;
}
