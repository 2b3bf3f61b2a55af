/* From a table's columns to states or poses. */
#include "io/path/columns.h"
#include "io/path/joint_order.h"
#include "io/path/rotation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLANAR_YAW = 2,
    RIGID_Z = 2,
    RIGID_QW = 6
};

cw_status cw_row_arrange(const cw_reading *r, const cw_robot *robot, size_t row, cw_row_parts parts,
                         cw_error *error)
{
    double *states = parts.states;
    const cw_rows *rows = r->rows;
    const size_t dof = r->layout->dof, per_row = r->layout->per_row;
    for (size_t i = 0; i < per_row && !r->layout->joints && dof > RIGID_QW; i++)
        states[i * dof + RIGID_QW] = 1; /* no rotation, unless columns give one */
    for (size_t i = 0; i < rows->width; i++) {
        const cw_column *column = &r->columns[i];
        double value = rows->values[row * rows->width + i];
        if (column->unit)
            value = value * column->unit->multiplier / column->unit->divisor;
        if (column->kind == CW_COLUMN_COORDINATE)
            states[column->state * dof + column->coordinate] = value;
        else if (column->kind == CW_COLUMN_TIME)
            *parts.time = value;
        else if (column->kind == CW_COLUMN_VELOCITY && parts.velocities)
            parts.velocities[column->coordinate] = value;
        else if (column->kind == CW_COLUMN_ACCELERATION && parts.accelerations)
            parts.accelerations[column->coordinate] = value;
        else if (column->kind != CW_COLUMN_ROTATION && value != floor(value))
            return CW_FAIL(
                error, CW_ERROR_FORMAT,
                "column %zu has no name, or that of an index, but holds %g: name it or remove it",
                i + 1, value);
    }
    CW_TRY(cw_rotations_arrange(r, row, states, error));
    cw_error cause;
    for (size_t i = 0; i < per_row; i++)
        if (cw_robot_validate_state(robot, states + i * dof, &cause) != CW_OK)
            return CW_FAIL(error, CW_ERROR_FORMAT, "%s", cause.message);
    return CW_OK;
}

/* The caller frees `*values`, in which the new rows are made before they replace the old. */
static cw_status replace_rows(cw_rows *rows, const cw_reading *r, const cw_robot *robot,
                              double **values, cw_error *error)
{
    bool named;
    CW_TRY(cw_columns_read(r, &named, error));
    if (r->layout->joints && !named && !rows->assume_order)
        CW_TRY(cw_rows_locate(rows, rows->lines[0], cw_require_root_first(robot, r->layout, error),
                              error));
    size_t times = 0;
    for (size_t i = 0; i < rows->width; i++)
        times += r->columns[i].kind == CW_COLUMN_TIME;
    const size_t width = times + r->layout->per_row * r->layout->dof;
    double *at = *values = calloc(rows->count, width * sizeof *at);
    if (!at)
        return CW_OUT_OF_MEMORY(error, "ordering columns");
    for (size_t row = 0; row < rows->count; row++, at += width) {
        const cw_row_parts parts = {.time = at, .states = at + times};
        cw_status status = cw_row_arrange(r, robot, row, parts, error);
        if (status == CW_OK && row > 0 && r->layout->per_row == 1)
            status = cw_rotations_unwind(r, parts.states - width, parts.states, error);
        CW_TRY(cw_rows_locate(rows, rows->lines[row], status, error));
    }
    if (width <= rows->width) { /* the values stay where they are */
        memcpy(rows->values, *values, rows->count * width * sizeof *at);
    } else {
        free(rows->values);
        rows->values = *values;
        *values = NULL;
    }
    for (; rows->text_count > 0; rows->text_count--)
        free(rows->texts[rows->text_count - 1].text);
    rows->width = width;
    rows->named |= named;
    rows->indexed = false;
    rows->assume_order = true;
    return CW_OK;
}

static cw_status arrange(cw_rows *rows, const cw_robot *robot, const cw_layout *layout,
                         cw_error *error)
{
    const cw_reading r = {rows, layout, calloc(rows->width, 2 * sizeof *r.columns)};
    double *values = NULL;
    const cw_status status = r.columns ? replace_rows(rows, &r, robot, &values, error)
                                       : CW_OUT_OF_MEMORY(error, "ordering columns");
    free(r.columns);
    free(values);
    return status;
}

cw_status cw_rows_to_states(cw_rows *rows, const cw_robot *robot, size_t per_row, cw_error *error)
{
    if (!rows || !robot || per_row == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the rows or the robot is NULL, or per_row is 0");
    cw_layout layout;
    cw_layout_of_robot(&layout, robot, per_row);
    return arrange(rows, robot, &layout, error);
}

cw_status cw_camera_create(cw_robot **camera, cw_error *error)
{
    const cw_primitive ball = {CW_PRIMITIVE_SPHERE, {1, 0, 0}, CW_POSE_IDENTITY};
    cw_rigid_def def = CW_RIGID_DEF_INIT;
    CW_TRY(cw_shape_create_primitives(&ball, 1, &def.shape, error));
    const cw_status status = cw_robot_create_rigid(&def, camera, error);
    cw_shape_release(def.shape);
    return status;
}

cw_status cw_rows_to_poses(cw_rows *rows, cw_error *error)
{
    if (!rows)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the rows are NULL");
    cw_layout layout = cw_layout_rigid;
    layout.metres = layout.timed = true;
    cw_robot *camera;
    CW_TRY(cw_camera_create(&camera, error));
    const cw_status status = arrange(rows, camera, &layout, error);
    cw_robot_release(camera);
    return status;
}

bool cw_rows_are_planar(const cw_rows *rows, size_t per_row)
{
    if (cw_columns_name(rows, &cw_layout_planar, PLANAR_YAW))
        return true;
    return rows->assume_order && rows->width == per_row * cw_layout_planar.dof &&
           !cw_columns_name(rows, &cw_layout_rigid, RIGID_Z);
}

void cw_rows_assume_order(cw_rows *rows)
{
    rows->assume_order = true;
}

bool cw_rows_were_named(const cw_rows *rows)
{
    return rows->named;
}
