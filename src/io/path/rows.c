#include "io/path/columns.h"
#include "io/path/fields.h"

#include <clearway/path_file.h>

#include <stdlib.h>
#include <string.h>

struct cw_rows {
    char *name;
    char *heading; /* the text before the first row of numbers; NULL once it has been applied */
    size_t width;
    size_t width_line; /* the line that set the width: the header, or else the first row */
    size_t count;
    size_t capacity;
    double *values;
    size_t *lines;
};

static cw_status make_room(cw_rows *rows, cw_error *error)
{
    if (rows->count < rows->capacity)
        return CW_OK;
    const size_t capacity = 2 * rows->capacity + 1;
    double *values = reallocarray(rows->values, capacity, rows->width * sizeof *values);
    if (values)
        rows->values = values;
    size_t *lines = reallocarray(rows->lines, capacity, sizeof *lines);
    if (lines)
        rows->lines = lines;
    if (!values || !lines)
        return CW_OUT_OF_MEMORY(error, "reading states");
    rows->capacity = capacity;
    return CW_OK;
}

/* A first row with a slip in it still holds numbers, so it is not taken for a header. */
static bool is_header(cw_fields fields)
{
    double value;
    for (cw_span field; cw_fields_next(&fields, &field);)
        if (cw_span_double(field, &value) ||
            (field.at < field.end && strchr("+-.0123456789", *field.at)))
            return false;
    return true;
}

/* A row that begins with #N/A or #DIV/0!, in any language, must not vanish as a comment. */
static bool is_spreadsheet_error(cw_span line)
{
    cw_fields fields = cw_fields_of(line);
    cw_span field;
    if (!cw_fields_next(&fields, &field) || field.end - field.at < 2 || field.at[0] != '#' ||
        field.at[1] < 'A' || field.at[1] > 'Z')
        return false;
    for (; field.at < field.end; field.at++)
        if (*field.at >= 'a' && *field.at <= 'z')
            return false;
    size_t cells = 1;
    for (double value; cw_fields_next(&fields, &field); cells++)
        if (!cw_span_double(field, &value) && *field.at != '#')
            return false;
    return cells > 2;
}

static cw_status read_number(const cw_lines *lines, cw_fields fields, cw_span field, double *value,
                             cw_error *error)
{
    const cw_status status = cw_lines_number(lines, field, value, error);
    cw_span word, rest = field;
    const bool two_words = cw_span_word(&rest, &word) && word.end != field.end;
    if (status != CW_OK && fields.separator != ' ' &&
        (two_words || cw_span_before(field, ',').end != field.end))
        return CW_FAIL_AT(lines, error, status,
                          "'%.*s' is not a number: write decimals with a point, and part all the "
                          "numbers of a row in the same way",
                          CW_SPAN_QUOTE(field));
    return status;
}

static cw_status add_row(cw_rows *rows, const cw_lines *lines, cw_fields fields, cw_error *error)
{
    CW_TRY(make_room(rows, error));
    size_t count = 0;
    for (cw_span field; cw_fields_next(&fields, &field); count++) {
        double value;
        CW_TRY(read_number(lines, fields, field, &value, error));
        if (count < rows->width)
            rows->values[rows->count * rows->width + count] = value;
    }
    if (count != rows->width)
        return CW_FAIL_AT(lines, error, CW_ERROR_FORMAT,
                          "this row has %zu numbers, but line %zu has %zu columns", count,
                          rows->width_line, rows->width);
    rows->lines[rows->count++] = lines->number;
    return CW_OK;
}

static cw_status fill_rows(cw_rows *rows, cw_lines lines, cw_error *error)
{
    const char *beginning = lines.rest.at;
    for (cw_span line; cw_lines_next(&lines, &line);) {
        const cw_fields fields = cw_fields_of(cw_span_before(line, '#'));
        const bool empty = fields.rest.at == fields.rest.end;
        if (empty && is_spreadsheet_error(line))
            return CW_FAIL_AT(&lines, error, CW_ERROR_FORMAT,
                              "'%.*s' looks like a row with a spreadsheet's error in it; if it is "
                              "a comment, put a space after the '#'",
                              CW_SPAN_QUOTE(line));
        if (empty)
            continue;
        if (rows->width == 0) {
            rows->width = cw_fields_count(fields);
            rows->width_line = lines.number;
            if (is_header(fields))
                continue;
        }
        if (rows->count == 0) {
            if (is_header(fields))
                return CW_FAIL_AT(&lines, error, CW_ERROR_FORMAT,
                                  "a second row of words, after line %zu: only one row may name "
                                  "the columns, so start titles with '#'",
                                  rows->width_line);
            rows->heading = strndup(beginning, (size_t)(line.at - beginning));
            if (!rows->heading)
                return CW_OUT_OF_MEMORY(error, "reading states");
        }
        CW_TRY(add_row(rows, &lines, fields, error));
    }
    if (rows->count == 0)
        return CW_FAIL(error, CW_ERROR_FORMAT, "%s: there are no numbers in it", rows->name);
    return CW_OK;
}

static cw_status create_rows(cw_lines lines, cw_rows **out, cw_error *error)
{
    cw_rows *rows = calloc(1, sizeof *rows);
    if (rows)
        rows->name = strdup(lines.path);
    const cw_status status = rows && rows->name ? fill_rows(rows, lines, error)
                                                : CW_OUT_OF_MEMORY(error, "reading states");
    if (status == CW_OK)
        *out = rows;
    else
        cw_rows_destroy(rows);
    return status;
}

cw_status cw_rows_read(const char *file, cw_rows **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the rows is NULL");
    *out = NULL;
    cw_file content;
    CW_TRY(cw_file_read(file, &content, error));
    cw_status status = cw_file_require_text(&content, error);
    if (status == CW_OK)
        status = create_rows(cw_lines_of(&content), out, error);
    cw_file_free(&content);
    return status;
}

cw_status cw_rows_parse(const char *name, const char *text, cw_rows **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!name || !text || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the name, text or place for the rows is NULL");
    return create_rows((cw_lines){name, cw_span_of(text), 0}, out, error);
}

void cw_rows_destroy(cw_rows *rows)
{
    if (!rows)
        return;
    free(rows->name);
    free(rows->heading);
    free(rows->values);
    free(rows->lines);
    free(rows);
}

size_t cw_rows_count(const cw_rows *rows)
{
    return rows->count;
}

size_t cw_rows_width(const cw_rows *rows)
{
    return rows->width;
}

const double *cw_rows_values(const cw_rows *rows)
{
    return rows->values;
}

size_t cw_rows_line(const cw_rows *rows, size_t row)
{
    return row < rows->count ? rows->lines[row] : 0;
}

static void reorder(cw_rows *rows, const size_t *order, double *scratch)
{
    for (size_t row = 0; row < rows->count; row++) {
        double *values = rows->values + row * rows->width;
        memcpy(scratch, values, rows->width * sizeof *values);
        for (size_t column = 0; column < rows->width; column++)
            values[order[column]] = scratch[column];
    }
}

static cw_status apply_heading(cw_rows *rows, const cw_robot *robot, size_t per_row,
                               cw_error *error)
{
    size_t *order = calloc(rows->width, sizeof *order);
    double *scratch = calloc(rows->width, sizeof *scratch);
    const cw_lines heading = {rows->name, cw_span_of(rows->heading), 0};
    const cw_status status = order && scratch
                                 ? cw_columns_order(heading, robot, per_row, order, error)
                                 : CW_OUT_OF_MEMORY(error, "ordering columns");
    if (status == CW_OK) {
        reorder(rows, order, scratch);
        free(rows->heading);
        rows->heading = NULL;
    }
    free(order);
    free(scratch);
    return status;
}

cw_status cw_rows_to_states(cw_rows *rows, const cw_robot *robot, size_t per_row, cw_error *error)
{
    if (!rows || !robot || per_row == 0)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the rows or the robot is NULL, or per_row is 0");
    const size_t dof = cw_robot_dof(robot);
    cw_lines place = {.path = rows->name, .number = rows->lines[0]};
    if (rows->heading && cw_robot_motion(robot) == CW_MOTION_JOINTS)
        CW_TRY(cw_columns_require_joints((cw_lines){rows->name, cw_span_of(rows->heading), 0},
                                         robot, error));
    if (rows->width % per_row != 0 || rows->width / per_row != dof) {
        char names[200] = "";
        cw_columns_describe(robot, names, sizeof names);
        return CW_FAIL_AT(&place, error, CW_ERROR_FORMAT,
                          "this row has %zu numbers, but needs %zu: %zu state%s of %s", rows->width,
                          per_row * dof, per_row, per_row == 1 ? "" : "s", names);
    }
    if (rows->heading)
        CW_TRY(apply_heading(rows, robot, per_row, error));
    for (size_t state = 0; state < rows->count * per_row; state++) {
        cw_error cause;
        place.number = rows->lines[state / per_row];
        if (cw_robot_validate_state(robot, rows->values + state * dof, &cause) != CW_OK)
            return CW_FAIL_AT(&place, error, CW_ERROR_FORMAT, "%s", cause.message);
    }
    return CW_OK;
}
