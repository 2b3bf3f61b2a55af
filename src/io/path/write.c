#include "io/path/write.h"

#include "base/fail.h"
#include "base/output.h"
#include "io/path/names.h"

#include <clearway/frames_file.h>
#include <clearway/path_file.h>

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

typedef struct table {
    const double *values;
    size_t count;
    size_t width;
    const cw_robot *arm; /* whose joints name the columns; NULL for no header */
} table;

typedef struct text_job {
    void (*write)(FILE *, const void *);
    const void *context;
} text_job;

cw_number_text cw_number_spell(double value)
{
    cw_number_text number;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

static cw_status write_in_plain_locale(FILE *stream, const void *context, cw_error *error)
{
    const text_job *job = context;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return CW_OUT_OF_MEMORY(error, "writing a path");
    locale_t callers = uselocale(plain);
    job->write(stream, job->context);
    uselocale(callers);
    freelocale(plain);
    return CW_OK;
}

cw_status cw_text_write(const char *file, void (*write)(FILE *, const void *), const void *context,
                        cw_error *error)
{
    return cw_output_write(file, write_in_plain_locale, &(text_job){write, context}, error);
}

static void write_header(FILE *stream, const cw_robot *arm)
{
    cw_layout layout;
    cw_layout_of_robot(&layout, arm, 1);
    (void)fputc('#', stream);
    for (size_t i = 0; i < layout.dof; i++) {
        (void)fputc(' ', stream);
        cw_name_write(stream, layout.names[i]);
    }
    (void)fputc('\n', stream);
}

static void write_table(FILE *stream, const void *context)
{
    const table *rows = context;
    if (rows->arm)
        write_header(stream, rows->arm);
    for (size_t i = 0; i < rows->count * rows->width && !ferror(stream); i++) {
        (void)fputs(cw_number_spell(rows->values[i]).text, stream);
        (void)fputc((i + 1) % rows->width ? ' ' : '\n', stream);
    }
}

cw_status cw_path_write(const char *file, const cw_robot *robot, const double *states, size_t count,
                        cw_error *error)
{
    if (!robot || !states || count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a path needs a robot and at least one state");
    const table rows = {states, count, cw_robot_dof(robot),
                        cw_robot_motion(robot) == CW_MOTION_JOINTS ? robot : NULL};
    for (size_t i = 0; i < count; i++) {
        cw_error cause;
        if (cw_robot_validate_state(robot, states + i * rows.width, &cause) != CW_OK)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "state %zu: %s", i, cause.message);
    }
    return cw_text_write(file, write_table, &rows, error);
}

cw_status cw_trajectory_write(const char *file, const double *rows, size_t count, cw_error *error)
{
    if (!rows || count == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "a trajectory needs at least one pose");
    const table poses = {rows, count, 8, NULL};
    for (size_t i = 0; i < count * poses.width; i++)
        if (!isfinite(rows[i]))
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "pose %zu is not finite", i / poses.width);
    return cw_text_write(file, write_table, &poses, error);
}
