/* A table with a time column. */
#include "io/path/columns.h"
#include "io/trajectory/points.h"

#include <stdlib.h>
#include <string.h>

/* The caller frees the reading's columns, even if this fails. */
static cw_status read_columns(const cw_rows *rows, const cw_robot *robot, cw_layout *layout,
                              cw_reading *reading, cw_error *error)
{
    cw_layout_of_robot(layout, robot, 1);
    layout->trajectory = true;
    *reading = (cw_reading){rows, layout, calloc(rows->width, 2 * sizeof *reading->columns)};
    if (!reading->columns)
        return CW_OUT_OF_MEMORY(error, "ordering columns");
    bool named;
    return cw_columns_read(reading, &named, error);
}

static bool has_column(const cw_reading *reading, cw_column_kind kind)
{
    for (size_t i = 0; i < reading->rows->width; i++)
        if (reading->columns[i].kind == kind)
            return true;
    return false;
}

bool cw_table_is_path(const cw_rows *rows, const cw_robot *robot)
{
    cw_layout layout;
    cw_reading reading;
    cw_error ignored;
    const bool is_path = read_columns(rows, robot, &layout, &reading, &ignored) == CW_OK &&
                         !has_column(&reading, CW_COLUMN_TIME);
    free(reading.columns);
    return is_path;
}

static cw_status read_points(const cw_reading *reading, const cw_robot *robot, cw_points *points,
                             cw_error *error)
{
    const cw_rows *rows = reading->rows;
    const size_t dof = reading->layout->dof;
    if (!has_column(reading, CW_COLUMN_TIME))
        return CW_FAIL_AT(CW_ROWS_AT(rows, rows->lines[0]), error, CW_ERROR_FORMAT,
                          "this is a path, and no trajectory: no header names a column 'time'");
    CW_TRY(cw_points_allocate(points, rows->count, dof, error));
    memset(points->derivatives,
           has_column(reading, CW_COLUMN_VELOCITY) + has_column(reading, CW_COLUMN_ACCELERATION),
           rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        const cw_row_parts parts = {&points->times[i], points->values[0] + i * dof,
                                    points->values[1] + i * dof, points->values[2] + i * dof};
        points->lines[i] = rows->lines[i];
        CW_TRY(cw_rows_locate(rows, rows->lines[i], cw_row_arrange(reading, robot, i, parts, error),
                              error));
    }
    return CW_OK;
}

cw_status cw_table_read(const cw_rows *rows, const cw_robot *robot, cw_points *points,
                        cw_error *error)
{
    cw_layout layout;
    cw_reading reading;
    cw_status status = read_columns(rows, robot, &layout, &reading, error);
    if (status == CW_OK)
        status = read_points(&reading, robot, points, error);
    free(reading.columns);
    return status;
}
