/* Parting a table's lines into rows of numbers and text. */
#include "io/path/rows.h"

#include "io/path/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400 /* with a decimal comma, in bytes; %f of any double is shorter */
};

typedef struct reader {
    cw_rows *rows;
    cw_lines lines;
    size_t numbers;    /* in all rows so far */
    bool quoted;       /* the table has quotes, inside which a comma may be a decimal mark */
    size_t comma_line; /* the latest with a decimal comma */
    size_t point_line; /* the latest with a decimal point, or with commas between bare numbers */
    bool decimal;      /* some comma cannot be one that parts thousands */
} reader;

/* Makes room for one more item in the array at `address`, which doubles at each power of two. */
static cw_status make_room(void *address, size_t count, size_t size, cw_error *error)
{
    if (count & (count - 1))
        return CW_OK;
    void *items;
    memcpy(&items, address, sizeof items);
    items = reallocarray(items, count ? count : 1, 2 * size);
    if (!items)
        return CW_OUT_OF_MEMORY(error, "reading states");
    memcpy(address, &items, sizeof items);
    return CW_OK;
}

static cw_status add_text(reader *r, cw_span text, bool comment, cw_error *error)
{
    cw_rows *rows = r->rows;
    CW_TRY(make_room(&rows->texts, rows->text_count, sizeof *rows->texts, error));
    char *copy = strndup(text.at, (size_t)(text.end - text.at));
    if (!copy)
        return CW_OUT_OF_MEMORY(error, "reading states");
    rows->texts[rows->text_count++] = (cw_text_line){copy, r->lines.number, comment};
    return CW_OK;
}

/* A comma that is left inside a field is a decimal mark. */
static bool is_number(cw_span field, double *value)
{
    const size_t length = (size_t)(field.end - field.at);
    if (!cw_span_holds(field, ',') || length >= LONGEST_NUMBER)
        return cw_span_double(field, value);
    char text[LONGEST_NUMBER];
    memcpy(text, field.at, length);
    text[length] = '\0';
    text[cw_span_before(field, ',').end - field.at] = '.';
    return cw_span_double(cw_span_of(text), value);
}

static cw_status add_number(reader *r, cw_span field, char separator, cw_error *error)
{
    double value;
    if (!is_number(field, &value) || !isfinite(value))
        return separator == ',' && cw_span_holds(field, ' ')
                   ? CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                                "'%.*s' is not a number: write decimals with a point, or part the "
                                "numbers with semicolons",
                                CW_SPAN_QUOTE(field))
                   : cw_lines_number(&r->lines, field, &value, error);
    const char *comma = cw_span_before(field, ',').end;
    if (comma < field.end) {
        r->comma_line = r->lines.number;
        r->decimal |= separator == ';' || field.end - comma != sizeof "000" || fabs(value) < 1;
    }
    if (cw_span_holds(field, '.') || (separator == ',' && !r->quoted))
        r->point_line = r->lines.number;
    CW_TRY(make_room(&r->rows->values, r->numbers, sizeof value, error));
    r->rows->values[r->numbers++] = value;
    return CW_OK;
}

static cw_status end_row(reader *r, cw_error *error)
{
    cw_rows *rows = r->rows;
    const size_t count = r->numbers - rows->count * rows->width;
    if (rows->count > 0 && count != rows->width)
        return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                          "this row has %zu numbers, but line %zu has %zu columns", count,
                          rows->lines[0], rows->width);
    /* Beside "2.5", the comma of "1,250" may part thousands; beside "2,5", a point may. */
    if (r->comma_line && r->point_line)
        return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                          "line %zu has a decimal comma, but line %zu has a point, or commas "
                          "between its numbers: use one decimal mark, and none for thousands",
                          r->comma_line, r->point_line);
    CW_TRY(make_room(&rows->lines, rows->count, sizeof *rows->lines, error));
    rows->lines[rows->count++] = r->lines.number;
    rows->width = count;
    return CW_OK;
}

/* Words are counted, and not fields, so that a row with mixed separators is no title. */
static bool is_mostly_numbers(cw_fields fields)
{
    size_t count = 0, numbers = 0;
    double value;
    for (cw_span field, word; cw_fields_next(&fields, &field);)
        for (; cw_span_word(&field, &word); count++)
            numbers += is_number(word, &value);
    return 2 * numbers > count;
}

/* Whether the fields are "0", "1" and so on, after an empty one if `indexed`. */
static bool counts_columns(cw_fields fields, bool indexed)
{
    int64_t count = -indexed, value;
    for (cw_span field; cw_fields_next(&fields, &field); count++)
        if (count < 0 ? field.at < field.end : !cw_span_integer(field, &value) || value != count)
            return false;
    return count > 1;
}

/* A row that begins with #N/A or #DIV/0!, in any language, must not vanish as a comment. */
static bool is_spreadsheet_error(cw_span line)
{
    cw_fields fields = cw_fields_of(line, false);
    cw_span field;
    if (!cw_fields_next(&fields, &field) || field.end - field.at < 2 || field.at[0] != '#' ||
        field.at[1] < 'A' || field.at[1] > 'Z')
        return false;
    for (; field.at < field.end; field.at++)
        if (*field.at >= 'a' && *field.at <= 'z')
            return false;
    size_t cells = 1;
    for (double value; cw_fields_next(&fields, &field); cells++)
        if (!is_number(field, &value) && *field.at != '#')
            return false;
    return cells > (fields.separator == ' ' ? 2 : 1);
}

static cw_status add_line(reader *r, cw_span line, cw_error *error)
{
    cw_rows *rows = r->rows;
    const cw_span row = cw_span_before(line, '#');
    cw_fields fields = cw_fields_of(row, false);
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
    if (r->lines.number == 1 && counts_columns(fields, true)) {
        rows->indexed = true;
        return CW_OK;
    }
    if (rows->count == 0 && !is_mostly_numbers(fields)) {
        rows->last_words = r->lines.number;
        rows->separator = cw_fields_of(row, true).separator;
        return add_text(r, row, false, error);
    }
    if (rows->count == 0 && !rows->indexed && cw_fields_of(row, true).separator != ' ')
        rows->numbered = counts_columns(fields, false);
    rows->separator = fields.separator;
    for (cw_span field; cw_fields_next(&fields, &field);)
        CW_TRY(add_number(r, field, fields.separator, error));
    return end_row(r, error);
}

static cw_status read_table(reader *r, cw_error *error)
{
    r->quoted = cw_span_holds(r->lines.rest, '"') && !cw_span_holds(r->lines.rest, ';');
    for (cw_span line; cw_lines_next(&r->lines, &line);)
        CW_TRY(add_line(r, line, error));
    if (r->comma_line && !r->decimal)
        return CW_FAIL_AT(CW_ROWS_AT(r->rows, r->comma_line), error, CW_ERROR_FORMAT,
                          "a comma here may mark decimals or thousands: write decimals with a "
                          "point, and no mark for thousands");
    if (r->rows->count > 0)
        return CW_OK;
    const char *last = r->rows->last_words ? r->rows->texts[r->rows->text_count - 1].text : NULL;
    if (last)
        return CW_FAIL_AT(CW_ROWS_AT(r->rows, r->rows->last_words), error, CW_ERROR_FORMAT,
                          "'%.40s' is not a row of numbers, and none follows it", last);
    return CW_FAIL(error, CW_ERROR_FORMAT, "%s: there are no numbers in it", r->rows->name);
}

/* "NAME=VALUE NAME=VALUE" becomes a row of numbers, and its text the header "NAME; NAME;". */
static cw_status read_pairs(reader *r, cw_error *error)
{
    r->rows->last_words = r->lines.number = 1;
    r->rows->separator = ';';
    CW_TRY(add_text(r, r->lines.rest, false, error));
    for (char *at = r->rows->texts[0].text; at[strspn(at, " \t,;")];) {
        char *equals = strchr(at, '=');
        if (!equals)
            return CW_FAIL_AT(&r->lines, error, CW_ERROR_FORMAT,
                              "'%.40s' has no name: give every number as NAME=VALUE, or none", at);
        char *value = equals + 1 + strspn(equals + 1, " \t"),
             *end = value + strcspn(value, " \t,;");
        CW_TRY(add_number(r, (cw_span){value, end}, ';', error));
        at = end + strspn(end, " \t,;");
        memset(equals, ' ', (size_t)(at - equals));
        *equals = ';';
    }
    return end_row(r, error);
}

static cw_status create_rows(cw_lines lines, cw_status (*read)(reader *, cw_error *), cw_rows **out,
                             cw_error *error)
{
    reader r = {.rows = calloc(1, sizeof *r.rows), .lines = lines};
    if (r.rows) {
        r.rows->name = strdup(lines.path);
        r.rows->texts = calloc(1, sizeof *r.rows->texts); /* C may not add even 0 to NULL */
    }
    const cw_status status = r.rows && r.rows->name && r.rows->texts
                                 ? read(&r, error)
                                 : CW_OUT_OF_MEMORY(error, "reading states");
    if (status == CW_OK)
        *out = r.rows;
    else
        cw_rows_destroy(r.rows);
    return status;
}

cw_status cw_rows_of_file(const cw_file *file, cw_rows **out, cw_error *error)
{
    CW_TRY(cw_file_require_text(file, error));
    return create_rows(cw_lines_of(file), read_table, out, error);
}

cw_status cw_rows_read(const char *file, cw_rows **out, cw_error *error)
{
    if (!out)
        return CW_FAIL(error, CW_ERROR_ARGUMENT, "the place for the rows is NULL");
    *out = NULL;
    cw_file content;
    CW_TRY(cw_file_read(file, &content, error));
    const cw_status status = cw_rows_of_file(&content, out, error);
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

/* As Python and YAML print a list. */
static cw_span without_brackets(const char *text)
{
    cw_span inside = cw_span_of(text + strspn(text, " "));
    while (inside.end > inside.at && inside.end[-1] == ' ')
        inside.end--;
    if (inside.end - inside.at < 2 || inside.at[0] != '[' || inside.end[-1] != ']')
        return cw_span_of(text);
    inside.at++;
    inside.end--;
    return inside;
}

cw_status cw_rows_parse_state(const char *name, const char *text, cw_rows **out, cw_error *error)
{
    if (!name || !text || !out)
        return cw_rows_parse(name, text, out, error);
    *out = NULL;
    return create_rows((cw_lines){name, without_brackets(text), 0},
                       text[strcspn(text, "=#\n")] == '=' ? read_pairs : read_table, out, error);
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
