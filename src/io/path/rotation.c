#include "io/path/rotation.h"

#include "io/multi_dof.h"

#include <math.h>
#include <string.h>

/* A turn this near to half a circle, in radians, may have been rounded from either side. */
#define HALF_TURN_ROUNDING 1e-9

enum {
    COMPONENTS = 4
};

static cw_link_def link_of(const cw_layout *layout, size_t coordinate)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    (void)cw_robot_get_link(layout->arm, cw_robot_coordinate_link(layout->arm, coordinate), &link,
                            NULL);
    return link;
}

/* The component that `name` gives, with the joint's name in any case; or -1. */
static int component_of(cw_span name, const char *joint)
{
    for (; *joint; joint++, name.at++)
        if (name.at == name.end || cw_lower_case(*name.at) != cw_lower_case(*joint))
            return -1;
    return cw_multi_dof_component(name, "");
}

/* As with other columns, the case counts only where two joints differ by nothing else. */
bool cw_rotation_column(const cw_layout *layout, cw_span name, cw_column *column)
{
    cw_column found = *column;
    size_t alike = 0;
    for (size_t i = 0; layout->arm && cw_span_holds(name, '/') && i < layout->dof; i++) {
        const cw_link_def link = link_of(layout, i);
        if (cw_multi_dof_index(&link) != CW_FLOATING_YAW ||
            component_of(name, link.multi_dof_joint) < 0)
            continue;
        found.kind = CW_COLUMN_ROTATION;
        found.coordinate = i;
        found.component = component_of(name, link.multi_dof_joint);
        alike++;
        if (cw_multi_dof_component(name, link.multi_dof_joint) >= 0) {
            alike = 1;
            break;
        }
    }
    if (alike == 1)
        *column = found;
    return alike == 1;
}

/* The pitch or the roll of the joint whose yaw is `yaw`. Unless it has one, it is not `held`. */
static cw_link_def tilt_of(const cw_layout *layout, const cw_link_def *yaw, int variable)
{
    cw_link_def link = CW_LINK_DEF_INIT;
    for (size_t i = 0; cw_robot_get_link(layout->arm, i, &link, NULL) == CW_OK; i++)
        if (cw_multi_dof_index(&link) == variable &&
            strcmp(link.multi_dof_joint, yaw->multi_dof_joint) == 0)
            return link;
    return (cw_link_def)CW_LINK_DEF_INIT;
}

static cw_status require_whole(const cw_layout *layout, const cw_column *columns, size_t count,
                               size_t coordinate, cw_error *error)
{
    const cw_link_def yaw = link_of(layout, coordinate);
    size_t components = 0;
    bool timed = false, has_yaw = false;
    for (const cw_column *column = columns; column < columns + count; column++) {
        components += column->kind == CW_COLUMN_ROTATION && column->coordinate == coordinate;
        has_yaw |= column->kind == CW_COLUMN_COORDINATE && column->coordinate == coordinate;
        timed |= column->kind == CW_COLUMN_TIME;
    }
    if (!tilt_of(layout, &yaw, CW_FLOATING_PITCH).held ||
        !tilt_of(layout, &yaw, CW_FLOATING_ROLL).held)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "joint '%s' is given as a quaternion, but its pitch or roll moves, and "
                       "angles do not follow a slerp: hold both, or give the three angles",
                       yaw.multi_dof_joint);
    if (timed)
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "a trajectory cannot give joint '%s' as a quaternion: give '%s'",
                       yaw.multi_dof_joint, yaw.joint);
    if (has_yaw || components != COMPONENTS * layout->per_row)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "joint '%s' needs either its yaw, or all of rot_x, rot_y, rot_z and rot_w",
                       yaw.multi_dof_joint);
    return CW_OK;
}

cw_status cw_rotations_require(const cw_layout *layout, const cw_column *columns, size_t count,
                               cw_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].kind == CW_COLUMN_ROTATION)
            CW_TRY(require_whole(layout, columns, count, columns[i].coordinate, error));
    return CW_OK;
}

static cw_status read_yaw(const cw_reading *r, size_t row, const cw_column *first, double *value,
                          cw_error *error)
{
    const cw_link_def yaw = link_of(r->layout, first->coordinate);
    double quaternion[COMPONENTS] = {0}, angles[3];
    for (size_t i = 0; i < r->rows->width; i++) {
        const cw_column *column = &r->columns[i];
        if (column->kind == CW_COLUMN_ROTATION && column->coordinate == first->coordinate &&
            column->state == first->state)
            quaternion[column->component] = r->rows->values[row * r->rows->width + i];
    }
    if (!cw_multi_dof_angles(quaternion, angles))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the quaternion of joint '%s' is not of unit length",
                       yaw.multi_dof_joint);
    for (int k = 1; k < 3; k++) {
        const cw_link_def tilt = tilt_of(r->layout, &yaw, CW_FLOATING_YAW + k);
        if (fabs(remainder(angles[k] - tilt.offset, 2 * M_PI)) > CW_LIMIT_ROUNDING)
            return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                           "this quaternion has '%s' at %.10g, but that is held at %.10g: --hold "
                           "it where it stays. A slerp that changes the tilt cannot be proved",
                           tilt.joint, angles[k], tilt.offset);
    }
    *value = angles[0];
    return CW_OK;
}

static bool begins_quaternion(const cw_column *column)
{
    return column->kind == CW_COLUMN_ROTATION && column->component == 0;
}

cw_status cw_rotations_arrange(const cw_reading *r, size_t row, double *states, cw_error *error)
{
    for (const cw_column *column = r->columns; column < r->columns + r->rows->width; column++)
        if (begins_quaternion(column))
            CW_TRY(read_yaw(r, row, column,
                            &states[column->state * r->layout->dof + column->coordinate], error));
    return CW_OK;
}

cw_status cw_rotations_unwind(const cw_reading *r, const double *before, double *state,
                              cw_error *error)
{
    for (const cw_column *column = r->columns; column < r->columns + r->rows->width; column++) {
        if (!begins_quaternion(column))
            continue;
        const size_t i = column->coordinate;
        state[i] -= 2 * M_PI * round((state[i] - before[i]) / (2 * M_PI));
        if (fabs(state[i] - before[i]) > M_PI - HALF_TURN_ROUNDING)
            return CW_FAIL(error, CW_ERROR_FORMAT,
                           "joint '%s' turns by half a circle, which has no shorter side: add a "
                           "row between",
                           link_of(r->layout, i).multi_dof_joint);
    }
    return CW_OK;
}
