/* A RobotState: the values of joints, and attached objects. */
#include "io/moveit/moveit.h"

#include <math.h>

static cw_status read_position(const cw_yaml *yaml, cw_node name, cw_node value, double *position)
{
    if (!isnan(*position))
        return CW_YAML_FAIL(yaml, name, CW_ERROR_FORMAT, "the state gives joint '%s' twice",
                            cw_yaml_text(name));
    CW_TRY(cw_yaml_number(yaml, name, value, position));
    if (fabs(*position) > CW_MAX_COORDINATE)
        return CW_YAML_FAIL(yaml, value, CW_ERROR_FORMAT, "joint '%s' cannot be at %g",
                            cw_yaml_text(name), *position);
    return CW_OK;
}

cw_status cw_moveit_read_positions(const cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                                   double positions[CW_MAX_LINKS])
{
    for (size_t i = 0; i < scene->link_count; i++)
        positions[i] = NAN;
    CW_TRY(cw_yaml_expect(
        yaml, state,
        CW_WORDS("joint_state", "multi_dof_joint_state", "attached_collision_objects", "is_diff")));
    CW_TRY(cw_moveit_read_variables(scene, yaml, state, positions));
    cw_node joints = cw_yaml_get(yaml, state, "joint_state");
    cw_yaml_list names;
    cw_yaml_list values;
    CW_TRY(
        cw_yaml_expect(yaml, joints, CW_WORDS("name", "position", "header", "velocity", "effort")));
    CW_TRY(cw_yaml_list_at(yaml, joints, "name", &names));
    CW_TRY(cw_yaml_list_at(yaml, joints, "position", &values));
    if (names.count != values.count)
        return CW_YAML_FAIL(yaml, joints, CW_ERROR_FORMAT,
                            "the state has %zu names but %zu positions", names.count, values.count);
    for (size_t i = 0; i < names.count; i++) {
        cw_node name = cw_yaml_item(yaml, names, i);
        const size_t link = cw_moveit_find_joint(scene, cw_yaml_text(name));
        if (link != CW_MOVEIT_WORLD)
            CW_TRY(read_position(yaml, name, cw_yaml_item(yaml, values, i), &positions[link]));
    }
    return CW_OK;
}

cw_status cw_moveit_apply_state(cw_moveit_scene *scene, const cw_yaml *yaml, cw_node state,
                                cw_moveit_changes changes)
{
    double positions[CW_MAX_LINKS];
    CW_TRY(cw_moveit_read_positions(scene, yaml, state, positions));
    for (size_t i = 0; i < scene->link_count; i++)
        if (!isnan(positions[i]))
            scene->links[i].position = positions[i];
    CW_TRY(cw_moveit_place_roots(scene, yaml, state));
    cw_yaml_list attached;
    CW_TRY(cw_yaml_list_at(yaml, state, "attached_collision_objects", &attached));
    for (size_t i = 0; i < attached.count; i++)
        CW_TRY(cw_moveit_apply_attached(scene, yaml, cw_yaml_item(yaml, attached, i), changes));
    return CW_OK;
}
