/* A request's path_constraints. An orientation is read just as it is in a goal. */
#include "io/moveit/moveit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static cw_node constraints_of(const cw_yaml *yaml)
{
    return cw_yaml_get(yaml, yaml->root, "path_constraints");
}

cw_status cw_moveit_check_path_constraints(const cw_yaml *yaml, bool takes_orientations)
{
    static const char *const keys[] = {"name",
                                       "orientation_constraints",
                                       "joint_constraints",
                                       "position_constraints",
                                       "visibility_constraints",
                                       NULL};
    cw_node node = constraints_of(yaml);
    if (cw_yaml_expect(yaml, node, keys) != CW_OK || cw_yaml_refuse(yaml, node, keys + 2) != CW_OK)
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "path_constraints cannot be honoured, but for orientation_constraints");
    if (!takes_orientations && !cw_yaml_is_empty(cw_yaml_get(yaml, node, keys[1])))
        return CW_YAML_FAIL(yaml, node, CW_ERROR_UNSUPPORTED,
                            "path_constraints would be lost: use cw_scene_load, with "
                            "`takes_constraints`");
    return CW_OK;
}

/* Takes over the names of the poses' links. */
static cw_status convert(const cw_yaml *yaml, cw_moveit_goals *read, cw_moveit_goals *goals)
{
    goals->constraints = calloc(read->pose_count, sizeof *goals->constraints);
    if (!goals->constraints)
        return CW_OUT_OF_MEMORY(yaml->error, "reading a request");
    for (cw_pose_goal *pose = read->poses; pose < read->poses + read->pose_count; pose++) {
        const double *each = pose->orientation_tolerance;
        if (!(fmin(fmin(each[0], each[1]), each[2]) > 0))
            return CW_YAML_FAIL(yaml, constraints_of(yaml), CW_ERROR_FORMAT,
                                "path_constraints need a tolerance above 0 about each axis of '%s'",
                                pose->link);
        cw_constraint *added = &goals->constraints[goals->constraint_count++];
        *added = (cw_constraint)CW_CONSTRAINT_INIT;
        added->link = pose->link;
        pose->link = NULL;
        added->kind = pose->angles == CW_GOAL_EULER_XYZ ? CW_CONSTRAINT_EULER_ANGLES
                                                        : CW_CONSTRAINT_ROTATION_VECTOR;
        memcpy(added->orientation, pose->pose + 3, sizeof added->orientation);
        memcpy(added->tolerances, each, sizeof added->tolerances);
        memcpy(added->tool, pose->tool, sizeof added->tool);
    }
    return CW_OK;
}

cw_status cw_moveit_read_path_constraints(const cw_moveit_scene *scene, const cw_yaml *yaml,
                                          cw_moveit_goals *goals)
{
    cw_node node = constraints_of(yaml);
    if (cw_yaml_is_empty(cw_yaml_get(yaml, node, "orientation_constraints")))
        return CW_OK;
    cw_moveit_goals read = {0};
    cw_status status = cw_moveit_read_pose_goals(scene, yaml, node, &read);
    if (status == CW_OK && read.pose_count > 0)
        status = convert(yaml, &read, goals);
    cw_moveit_goals_free(&read);
    return status;
}
