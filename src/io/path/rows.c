/* Parting a table's lines into rows of numbers and text. */
#include "io/path/rows.h"

#include "io/path/fields.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400 /* with a decimal comma, in bytes; %f of any double is shorter */
};

typedef struct reader {
    cw_rows *rows;
    cw_lines lines;
    cw_span words;     /* the last row of words */
    size_t comma_line; /* the latest with a decimal comma */
    size_t point_line; /* the latest with a decimal point, or with commas between its numbers */
} reader;

static cw_status add_text(reader *r, cw_span text, bool comment, cw_error *error)
{
    cw_rows *rows = r->rows;
    if (rows->text_count == rows->text_capacity) {
        const size_t capacity = 2 * rows->text_capacity + 1;
        cw_text_line *texts = reallocarray(rows->texts, capacity, sizeof *texts);
        if (!texts)
            return CW_OUT_OF_MEMORY(error, "reading states");
        rows->texts = texts;
        rows->text_capacity = capacity;
    }
    char *copy = strndup(text.at, (size_t)(text.end - text.at));
    if (!copy)
        return CW_OUT_OF_MEMORY(error, "reading states");
    rows->texts[rows->text_count++] = (cw_text_line){copy, r->lines.number, rows->count, comment};
    return CW_OK;
}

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

/* Between semicolons, a comma is a decimal mark. */
static bool is_number(cw_span field, char separator, double *value)
{
    const size_t length = (size_t)(field.end - field.at);
    if (separator != ';' || !cw_span_holds(field, ',') || length >= LONGEST_NUMBER)
        return cw_span_double(field, value);
    char text[LONGEST_NUMBER];
    memcpy(text, field.at, length);
    text[length] = '\0';
    text[cw_span_before(field, ',').end - field.at] = '.';
    return cw_span_double(cw_span_of(text), value);
}

static cw_status read_number(const cw_lines *lines, char separator, cw_span field, double *value,
                             cw_error *error)
{
    if (is_number(field, separator, value) && isfinite(*value))
        return CW_OK;
    if (separator == ',' && (cw_span_holds(field, ' ') || cw_span_holds(field, '\t')))
        return CW_FAIL_AT(lines, error, CW_ERROR_FORMAT,
                          "'%.*s' is not a number: write decimals with a point, or part the "
                          "numbers with semicolons",
                          CW_SPAN_QUOTE(field));
    return cw_lines_number(lines, field, value, error);
}

/* Beside "2.5", the comma of "1,250" may part thousands; beside "2,5", the point of "1.250" may. */
static cw_status require_one_decimal_mark(reader *r, cw_fields fields, cw_error *error)
{
    if (fields.separator == ';' && cw_span_holds(fields.rest, ','))
        r->comma_line = r->lines.number;
    if (fields.separator == ',' || cw_span_holds(fields.rest, '.'))
        r->point_line = r->lines.number;
    if (r->comma_line && r->point_line)
        return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                          "line %zu has a decimal comma, but line %zu has a point, or commas "
                          "between its numbers: use one decimal mark, and none for thousands",
                          r->comma_line, r->point_line);
    return CW_OK;
}

static cw_status add_row(reader *r, cw_fields fields, cw_error *error)
{
    cw_rows *rows = r->rows;
    CW_TRY(make_room(rows, error));
    size_t count = 0;
    cw_fields rest = fields;
    for (cw_span field; cw_fields_next(&rest, &field); count++) {
        double value;
        CW_TRY(read_number(&r->lines, fields.separator, field, &value, error));
        if (count < rows->width)
            rows->values[rows->count * rows->width + count] = value;
    }
    rows->lines[rows->count] = r->lines.number;
    if (count != rows->width)
        return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                          "this row has %zu numbers, but line %zu has %zu columns", count,
                          rows->lines[0], rows->width);
    rows->count++;
    rows->separator = fields.separator;
    return require_one_decimal_mark(r, fields, error);
}

static bool is_mostly_numbers(cw_fields fields)
{
    size_t count = 0, numbers = 0;
    double value;
    for (cw_span field; cw_fields_next(&fields, &field); count++)
        numbers += is_number(field, fields.separator, &value);
    return 2 * numbers > count;
}

/* A first row with slips in it must not vanish as a title. So the row of words next above the
 * numbers is a row of numbers if it has their shape, and any of its fields begins as a number. */
static cw_status refuse_damaged_row(const reader *r, char separator, cw_error *error)
{
    cw_fields fields = cw_fields_of(r->words);
    if (r->rows->width > 0 &&
        (fields.separator != separator || cw_fields_count(fields) != r->rows->width))
        return CW_OK;
    bool damaged = false;
    for (cw_span field; cw_fields_next(&fields, &field);)
        damaged |= field.at < field.end && strchr("+-.0123456789", *field.at);
    fields = cw_fields_of(r->words);
    double value;
    for (cw_span field; damaged && cw_fields_next(&fields, &field);)
        CW_TRY(read_number(CW_ROWS_AT(r->rows, r->rows->last_words), fields.separator, field,
                           &value, error));
    return CW_OK;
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
        if (!is_number(field, fields.separator, &value) && *field.at != '#')
            return false;
    return cells > (fields.separator == ' ' ? 2 : 1);
}

static cw_status add_line(reader *r, cw_span line, cw_error *error)
{
    cw_rows *rows = r->rows;
    const cw_span row = cw_span_before(line, '#');
    cw_fields fields = cw_fields_of(row);
    const bool empty = fields.rest.at == fields.rest.end;
    if (empty && is_spreadsheet_error(line))
        return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                          "'%.*s' looks like a row with a spreadsheet's error in it; if it is a "
                          "comment, put a space after the '#'",
                          CW_SPAN_QUOTE(line));
    if (row.end != line.end)
        CW_TRY(add_text(r, (cw_span){row.end + 1, line.end}, true, error));
    if (empty)
        return CW_OK;
    if (fields.separator == ',' && rows->separator == ';' && cw_span_holds(row, ';'))
        fields.separator = ';'; /* "0,5;" is one number and an empty cell */
    if (rows->count == 0 && !is_mostly_numbers(fields)) {
        r->words = row;
        rows->last_words = r->lines.number;
        rows->separator = cw_fields_of_words(row).separator;
        return add_text(r, row, false, error);
    }
    if (rows->count == 0) {
        rows->width = cw_fields_count(fields);
        CW_TRY(refuse_damaged_row(r, fields.separator, error));
    }
    return add_row(r, fields, error);
}

static cw_status read_table(reader *r, cw_error *error)
{
    for (cw_span line; cw_lines_next(&r->lines, &line);)
        CW_TRY(add_line(r, line, error));
    if (r->rows->count > 0)
        return CW_OK;
    CW_TRY(refuse_damaged_row(r, '\0', error));
    return CW_FAIL(error, CW_ERROR_FORMAT, "%s: there are no numbers in it", r->rows->name);
}

/* Writes the names of "NAME=VALUE NAME=VALUE" to one line, and the values to another. */
static cw_status part_pairs(reader *r, FILE *names, FILE *values, cw_error *error)
{
    for (const char *at = r->lines.rest.at; *(at += strspn(at, " \t,;"));) {
        const cw_span name = cw_span_before((cw_span){at, r->lines.rest.end}, '=');
        if (name.end == r->lines.rest.end)
            return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                              "'%.*s' has no name: give every number as NAME=VALUE, or none",
                              CW_SPAN_QUOTE(name));
        const char *value = name.end + 1 + strspn(name.end + 1, " \t");
        at = value + strcspn(value, " \t,;");
        double number;
        CW_TRY(cw_lines_number(&r->lines, (cw_span){value, at}, &number, error));
        (void)fprintf(names, "%.*s;", (int)(name.end - name.at), name.at);
        (void)fprintf(values, "%.*s;", (int)(at - value), value);
        r->rows->width++;
    }
    return CW_OK;
}

/* The pairs become a header row and a row of numbers, both on line 1. */
static cw_status read_pairs(reader *r, cw_error *error)
{
    char *header = NULL, *row = NULL;
    size_t header_size, row_size;
    FILE *names = open_memstream(&header, &header_size), *values = open_memstream(&row, &row_size);
    r->rows->last_words = r->lines.number = 1;
    cw_status status = names && values ? part_pairs(r, names, values, error) : CW_OK;
    const bool have_names = names && fclose(names) == 0,
               have_values = values && fclose(values) == 0;
    if (!have_names || !have_values || !header || !row)
        status = CW_OUT_OF_MEMORY(error, "reading states");
    if (status == CW_OK)
        status = add_text(r, cw_span_of(header), false, error);
    if (status == CW_OK)
        status = add_row(r, (cw_fields){cw_span_of(row), ';'}, error);
    free(header);
    free(row);
    return status;
}

static cw_status create_rows(cw_lines lines, cw_status (*read)(reader *, cw_error *), cw_rows **out,
                             cw_error *error)
{
    reader r = {.rows = calloc(1, sizeof *r.rows), .lines = lines, .words = cw_span_of("")};
    if (r.rows)
        r.rows->name = strdup(lines.path);
    const cw_status status =
        r.rows && r.rows->name ? read(&r, error) : CW_OUT_OF_MEMORY(error, "reading states");
    if (status == CW_OK)
        *out = r.rows;
    else
        cw_rows_destroy(r.rows);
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
        status = create_rows(cw_lines_of(&content), read_table, out, error);
    cw_file_free(&content);
    return status;
}

cw_status cw_rows_parse(const char *name, const char *text, cw_rows **out, cw_error *error)
{
    if (out)
        *out = NULL;
    if (!name || !text || !out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the name, text or place for the rows is NULL");
    return create_rows((cw_lines){name, cw_span_of(text), 0}, read_table, out, error);
}

cw_status cw_rows_parse_state(const char *name, const char *text, cw_rows **out, cw_error *error)
{
    if (!name || !text || !out || text[strcspn(text, "=#\n")] != '=')
        return cw_rows_parse(name, text, out, error);
    *out = NULL;
    return create_rows((cw_lines){name, cw_span_of(text), 0}, read_pairs, out, error);
}

void cw_rows_destroy(cw_rows *rows)
{
    if (!rows)
        return;
    for (size_t i = 0; i < rows->text_count; i++)
        free(rows->texts[i].text);
    free(rows->texts);
    free(rows->name);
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
