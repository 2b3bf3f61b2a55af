/* The values that the page plots: an arm's joints, or a rigid body's position in a trajectory. */
#include "cli/view/view.h"

#include "cli/arm.h"

#include <math.h>

size_t view_plotted_count(const view_motion *motion)
{
    if (motion->count < 2)
        return 0;
    if (cli_is_arm(motion->robot))
        return cw_robot_dof(motion->robot);
    if (!motion->trajectory)
        return 0;
    return cw_robot_motion(motion->robot) == CW_MOTION_PLANAR ? 2 : 3;
}

static json_t *joint_json(const cw_robot *robot, size_t index)
{
    cw_coordinate coordinate = CW_COORDINATE_INIT;
    (void)cw_robot_get_coordinate(robot, index, &coordinate, NULL);
    json_t *json = json_pack("{so}", "name", cli_json_text(coordinate.name));
    if (!cli_is_arm(robot))
        return json;
    const cw_link_def link = cli_arm_link(robot, cw_robot_coordinate_link(robot, index));
    cli_json_set(json, "unit", json_string(link.kind == CW_JOINT_PRISMATIC ? "m" : "rad"));
    if (link.kind != CW_JOINT_CONTINUOUS && fabs(link.lower) < CW_MAX_COORDINATE &&
        fabs(link.upper) < CW_MAX_COORDINATE)
        cli_json_set(json, "limits", cli_json_numbers((const double[]){link.lower, link.upper}, 2));
    if (link.max_velocity > 0 && isfinite(link.max_velocity))
        cli_json_set(json, "speedLimits",
                     cli_json_numbers((const double[]){-link.max_velocity, link.max_velocity}, 2));
    return json;
}

void view_add_joints(json_t *data, const view_motion *motion)
{
    json_t *joints = json_array();
    for (size_t i = 0; i < view_plotted_count(motion); i++)
        (void)json_array_append_new(joints, joint_json(motion->robot, i));
    cli_json_set(data, "joints", joints);
    if (cli_is_arm(motion->robot)) /* a URDF is in metres, and a mesh in any unit */
        cli_json_set(data, "unit", json_string("m"));
}
