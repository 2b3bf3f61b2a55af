/* Checks a constraint, fills in what it leaves to the start, and restates it as a goal. */
#define CW_DOUBLE
#include "planners/tool/region.h"
#include "planners/tool/turn.h"

#include "base/sized.h"
#include "planners/tool/tool_pose.h"

#include <string.h>

static cw_status require_positive(const cw_constraint *def, const char *what, double value,
                                  cw_error *error)
{
    if (value > 0)
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_ARGUMENT,
                   "the %s that link '%s' keeps within is %g; it must be above 0", what, def->link,
                   value);
}

static cw_status make_unit(const cw_constraint *def, const char *what, vec v, double out[3],
                           cw_error *error)
{
    const double length = vec_length(v);
    if (!(length > 1e-100 && is_coordinate(length)))
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the %s for link '%s' has a length of %g", what,
                       def->link, length);
    vec_store(out, vec_scale(v, 1 / length));
    return CW_OK;
}

static cw_status settle_axis(cw_constraint *def, quat start, cw_error *error)
{
    vec axis = vec_from_doubles(def->axis), direction = vec_from_doubles(def->direction);
    if (vec_size(axis) == 0)
        axis = quat_rotate(quat_conjugate(start), direction);
    else if (vec_size(direction) == 0)
        direction = quat_rotate(start, axis);
    CW_TRY(make_unit(def, "axis", axis, def->axis, error));
    CW_TRY(make_unit(def, "direction", direction, def->direction, error));
    return require_positive(def, "angle", def->angle, error);
}

static cw_status settle_orientation(cw_constraint *def, quat start, cw_error *error)
{
    const quat given = quat_from_doubles(def->orientation);
    const bool is_left_out = vec_size(given.v) == 0 && given.w == 0;
    if (!is_left_out && !is_attitude(def->orientation))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the orientation for link '%s' needs a quaternion of unit length",
                       def->link);
    quat_store(def->orientation, is_left_out ? start : quat_direction(given));
    if (def->kind == CW_CONSTRAINT_ORIENTATION)
        return require_positive(def, "angle", def->angle, error);
    for (int k = 0; k < 3; k++)
        CW_TRY(require_positive(def, "tolerance", def->tolerances[k], error));
    return CW_OK;
}

static cw_status settle_line(cw_region *region, cw_error *error)
{
    cw_constraint *def = &region->def;
    if (!is_pose(def->from) || !is_pose(def->to) || !is_coordinate(def->distance))
        return CW_FAIL(error, CW_ERROR_ARGUMENT,
                       "the line for link '%s' needs lengths in range, and quaternions of unit "
                       "length",
                       def->link);
    const pose from = pose_from_doubles(def->from), to = pose_from_doubles(def->to);
    pose_store(def->from, from);
    pose_store(def->to, to);
    vec_store(region->turn, turn_between(from.turn, to.turn));
    CW_TRY(require_positive(def, "distance", def->distance, error));
    return require_positive(def, "angle", def->angle, error);
}

cw_status cw_region_init(cw_region *region, const cw_robot *arm, const cw_constraint *def,
                         const double *start, cw_error *error)
{
    CW_REQUIRE_STRUCT(cw_constraint, def, error);
    if (cw_robot_motion(arm) != CW_MOTION_JOINTS)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "only an arm's link can be constrained");
    if (!def->link)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a constraint names no link");
    *region = (cw_region){.def = *def, .link = cw_robot_find_link(arm, def->link)};
    if (region->link == CW_NO_INDEX)
        return CW_FAIL(error, CW_ERROR_NOT_FOUND, "the robot has no link named '%s'", def->link);
    if (!is_pose(def->tool))
        return CW_FAIL(
            error, CW_ERROR_ARGUMENT,
            "the tool for '%s' needs a position in range, and a quaternion of unit length",
            def->link);
    region->def.link = cw_robot_link_name(arm, region->link);
    cw_chain_init(&region->chain, arm, region->link, vec_length(vec_from_doubles(def->tool)));
    const pose tool = tool_pose_at(arm, start, region->link, def->tool);
    switch (def->kind) {
    case CW_CONSTRAINT_AXIS:
        return settle_axis(&region->def, tool.turn, error);
    case CW_CONSTRAINT_ORIENTATION:
    case CW_CONSTRAINT_EULER_ANGLES:
    case CW_CONSTRAINT_ROTATION_VECTOR:
        return settle_orientation(&region->def, tool.turn, error);
    case CW_CONSTRAINT_LINE:
        return settle_line(region, error);
    }
    return CW_FAIL(error, CW_ERROR_ARGUMENT, "%d is no kind of constraint", (int)def->kind);
}

/* An orientation whose z is a unit vector. */
static quat facing(const double z[3])
{
    const double across = hypot(z[0], z[1]);
    const vec normal = across > 0 ? vec_of(-z[1] / across, z[0] / across, 0) : vec_of(1, 0, 0);
    return quat_of_turn(vec_scale(normal, atan2(across, z[2])));
}

/* Two Euler angles a and b tilt z by acos(cos a cos b), which is at most their hypotenuse. */
cw_pose_goal cw_region_goal(const cw_region *region)
{
    const cw_constraint *def = &region->def;
    const bool is_axis = def->kind == CW_CONSTRAINT_AXIS;
    cw_pose_goal goal = CW_POSE_GOAL_INIT;
    goal.link = def->link;
    const quat tool = pose_from_doubles(def->tool).turn;
    quat_store(goal.tool + 3, is_axis ? quat_multiply(tool, facing(def->axis)) : tool);
    quat_store(goal.pose + 3,
               is_axis ? facing(def->direction) : quat_from_doubles(def->orientation));
    if (is_axis || def->kind == CW_CONSTRAINT_EULER_ANGLES)
        goal.angles = CW_GOAL_EULER_XYZ;
    for (int k = 0; k < 3; k++) {
        const double each = def->angle < M_PI ? def->angle / sqrt(is_axis ? 2 : 3) : INFINITY;
        goal.position_tolerance[k] = INFINITY;
        goal.orientation_tolerance[k] =
            is_axis || def->kind == CW_CONSTRAINT_ORIENTATION ? each : def->tolerances[k];
    }
    if (is_axis)
        goal.orientation_tolerance[2] = INFINITY;
    return goal;
}
