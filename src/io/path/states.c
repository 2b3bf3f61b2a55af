/* From a table's columns to states or poses. */
#include "io/path/columns.h"
#include "io/path/joint_order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLANAR_YAW = 2,
    RIGID_Z = 2,
    RIGID_QW = 6
};

/* The rows as they are to be: any time, then the states. */
typedef struct arrangement {
    const cw_layout *layout;
    const cw_robot *robot;
    cw_column *columns;
    bool named;
    size_t times; /* 0 or 1 */
    size_t width;
    double *values;
} arrangement;

static cw_status validate_row(const cw_rows *rows, const arrangement *a, size_t row,
                              const double *states, cw_error *error)
{
    cw_error cause;
    for (size_t i = 0; i < a->layout->per_row; i++)
        if (cw_robot_validate_state(a->robot, states + i * a->layout->dof, &cause) != CW_OK)
            return CW_FAIL_AT(CW_ROWS_AT(rows, rows->lines[row]), error, CW_ERROR_FORMAT, "%s",
                              cause.message);
    return CW_OK;
}

static cw_status arrange_row(const cw_rows *rows, const arrangement *a, size_t row, cw_error *error)
{
    const size_t dof = a->layout->dof;
    double *time = a->values + row * a->width, *states = time + a->times;
    for (size_t i = 0; i < a->layout->per_row && !a->layout->joints && dof > RIGID_QW; i++)
        states[i * dof + RIGID_QW] = 1; /* no rotation, unless columns give one */
    for (size_t i = 0; i < rows->width; i++) {
        const cw_column *column = &a->columns[i];
        double value = rows->values[row * rows->width + i];
        if (column->unit)
            value = value * column->unit->multiplier / column->unit->divisor;
        if (column->kind == CW_COLUMN_COORDINATE)
            states[column->state * dof + column->coordinate] = value;
        else if (column->kind == CW_COLUMN_TIME)
            *time = value;
        else if (value != floor(value))
            return CW_FAIL_AT(CW_ROWS_AT(rows, rows->lines[row]), error, CW_ERROR_FORMAT,
                              "column %zu has no name, or that of an index, but holds %g: name it "
                              "or remove it",
                              i + 1, value);
    }
    return validate_row(rows, a, row, states, error);
}

static cw_status fill(const cw_rows *rows, arrangement *a, cw_error *error)
{
    const cw_layout *layout = a->layout;
    a->columns = calloc(rows->width, sizeof *a->columns);
    if (!a->columns)
        return CW_OUT_OF_MEMORY(error, "ordering columns");
    CW_TRY(cw_columns_read(rows, layout, a->columns, &a->named, error));
    cw_error cause;
    if (layout->joints && !a->named && !rows->assume_order &&
        cw_require_root_first(a->robot, layout, &cause) != CW_OK)
        return CW_FAIL_AT(CW_ROWS_AT(rows, rows->lines[0]), error, cause.status, "%s",
                          cause.message);
    for (size_t i = 0; i < rows->width; i++)
        a->times += a->columns[i].kind == CW_COLUMN_TIME;
    a->width = a->times + layout->per_row * layout->dof;
    a->values = calloc(rows->count, a->width * sizeof *a->values);
    if (!a->values)
        return CW_OUT_OF_MEMORY(error, "ordering columns");
    for (size_t row = 0; row < rows->count; row++)
        CW_TRY(arrange_row(rows, a, row, error));
    return CW_OK;
}

/* The values stay where they are, if there is room. */
static void adopt(cw_rows *rows, arrangement *a)
{
    if (a->width <= rows->width) {
        memcpy(rows->values, a->values, rows->count * a->width * sizeof *a->values);
    } else {
        double *narrow = rows->values;
        rows->values = a->values;
        a->values = narrow;
    }
    rows->width = a->width;
    for (; rows->text_count > 0; rows->text_count--)
        free(rows->texts[rows->text_count - 1].text);
    rows->named |= a->named;
    rows->assume_order = true;
}

static cw_status arrange(cw_rows *rows, const cw_robot *robot, const cw_layout *layout,
                         cw_error *error)
{
    arrangement a = {.layout = layout, .robot = robot};
    const cw_status status = fill(rows, &a, error);
    if (status == CW_OK)
        adopt(rows, &a);
    free(a.columns);
    free(a.values);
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
