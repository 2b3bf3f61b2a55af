#include "io/path/columns.h"

#include "io/path/comments.h"
#include "io/path/fields.h"

#include <stdlib.h>
#include <string.h>

/* A line of text, taken as a list of names: "label: [name, name] (a remark)". */
typedef struct list {
    cw_span label, remark;
    cw_fields names;
    size_t count;
    size_t unnamed;     /* 1 if the first column, which is a time or an index, has no field */
    size_t known;       /* names that are understood */
    size_t coordinates; /* names of coordinates, understood or not */
} list;

static list list_between(const cw_rows *rows, const cw_layout *layout, const cw_text_line *line,
                         cw_span names)
{
    const cw_span all = cw_span_of(line->text);
    list l = {.label = {all.at, names.at},
              .remark = {names.end, all.end},
              .names = cw_fields_of_words(names)};
    cw_fields rest = l.names;
    bool timed = false;
    for (cw_span name; cw_fields_next(&rest, &name); l.count++) {
        const cw_column column = cw_column_named(layout, name);
        l.known += column.kind >= CW_COLUMN_COORDINATE;
        l.coordinates += cw_column_names_coordinate(column);
        timed |= column.kind == CW_COLUMN_TIME;
    }
    const bool empty_cell = !line->comment && *all.at == '\t';
    l.unnamed = l.count + 1 == rows->width && (empty_cell || (layout->timed && !timed));
    return l;
}

static bool fits(const cw_rows *rows, list l)
{
    return l.unnamed + l.count == rows->width;
}

static bool is_known(list l)
{
    return l.known == l.count && l.coordinates > 0;
}

/* The part of a line after any label, and inside any brackets or before any remark. A remark is
 * in round brackets, and has several words, which a unit has not. */
static cw_span names_in(const char *text)
{
    cw_span names = cw_span_of(text);
    for (const char *at = text; *at && *at != '(' && *at != '['; at++)
        if (*at == ':' || *at == '=')
            names.at = at + 1;
    names = cw_span_trim(names);
    if (names.end - names.at < 2 || !strchr(")]", names.end[-1]))
        return names;
    if (strchr("([", *names.at))
        return (cw_span){names.at + 1, names.end - 1};
    const char *remark = memrchr(names.at, '(', (size_t)(names.end - names.at));
    if (remark && names.end[-1] == ')' && cw_span_holds((cw_span){remark, names.end}, ' '))
        names.end = remark;
    return names;
}

/* Whether a row of words stands where a header would, and has cells as the numbers do. */
static bool must_be_header(const cw_rows *rows, const cw_text_line *line, list l)
{
    if (line->comment || line->line != rows->last_words)
        return false;
    if (rows->separator == ' ')
        return strchr(" \t", l.names.separator) && l.count == rows->width;
    return l.names.separator == rows->separator && (l.count > 1 || rows->width == 1);
}

static bool is_header(const cw_rows *rows, const cw_layout *layout, const cw_text_line *line,
                      list *l)
{
    const list whole = list_between(rows, layout, line, cw_span_of(line->text));
    *l = is_known(whole) ? whole : list_between(rows, layout, line, names_in(line->text));
    if (is_known(*l) && (fits(rows, *l) || (!line->comment && l->count > 1)))
        return true;
    if (!must_be_header(rows, line, whole))
        return false;
    *l = whole;
    return true;
}

/* Whether `name` is unlike prose, as "j1", "joint 1" and "left_wheel" are, and as is any one word
 * that commas set apart. */
static bool is_identifier(cw_span name, char separator)
{
    (void)cw_unit_take(&name);
    cw_span rest = name, word;
    if (cw_span_word(&rest, &word) && cw_span_is(word, "joint") && rest.at < rest.end)
        return true;
    bool marked = separator != ' ';
    for (const char *at = name.at; at < name.end; at++)
        marked |= strchr("_0123456789", *at) != NULL;
    return marked && name.at < name.end && !strchr("+-.0123456789", *name.at) &&
           !cw_span_holds(name, ' ');
}

/* Whether a line that is no header was still meant as one: it has a field for each column, and
 * they are names, or half of them are and one is out of place, or its label says that they are. */
static bool is_meant_as_header(const cw_rows *rows, const cw_layout *layout, list l)
{
    cw_span label = cw_span_of("");
    for (cw_span word; cw_name_next_word(&l.label, &word);)
        label = word;
    size_t identifiers = 0, place = 0;
    bool misplaced = false;
    for (cw_span name; cw_fields_next(&l.names, &name); place++) {
        const cw_column column = cw_column_named(layout, name);
        identifiers += column.kind != CW_COLUMN_UNKNOWN || is_identifier(name, l.names.separator);
        misplaced |=
            column.kind == CW_COLUMN_COORDINATE && column.coordinate != place % layout->dof;
    }
    return fits(rows, l) &&
           (cw_span_find(label, CW_WORDS("columns", "joints", "names", "header")) >= 0 ||
            (l.count > 1 && identifiers == l.count) || 2 * l.coordinates > l.count ||
            (2 * l.coordinates == l.count && misplaced));
}

static cw_status check_name(const cw_layout *layout, cw_span name, cw_column column,
                            cw_error *error)
{
    if (column.kind < CW_COLUMN_COORDINATE) {
        char expected[400];
        cw_layout_describe(layout, expected, sizeof expected);
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the header names a column '%.*s', but a state is %s, in any order, each "
                       "with any unit such as (deg) or (mm) after it",
                       CW_SPAN_QUOTE(name), expected);
    }
    if (column.kind == CW_COLUMN_TIME && !layout->timed)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "column '%.*s' holds times, and a path has none: remove it to check the "
                       "straight motions between the rows",
                       CW_SPAN_QUOTE(name));
    if (column.unit && (column.unit->quantity != column.quantity || column.unit->multiplier == 0))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the unit of column '%.*s' cannot be converted: %s",
                       CW_SPAN_QUOTE(name),
                       (const char *[]){"it should have none", "give a length, such as (m)",
                                        "give (rad) or (deg)", "give (s)"}[column.quantity]);
    if (column.quantity == CW_QUANTITY_LENGTH && !layout->metres && !cw_unit_is_si(column.unit))
        return CW_FAIL(error, CW_ERROR_FORMAT, "column '%.*s' has a unit, " CW_MESH_UNIT_ADVICE,
                       CW_SPAN_QUOTE(name));
    return CW_OK;
}

/* A coordinate's first column is of the row's first state, its second of the second. */
static cw_status give_state(const cw_layout *layout, cw_span name, cw_column *columns, size_t index,
                            cw_error *error)
{
    cw_column *column = &columns[index];
    for (const cw_column *other = columns; other < column; other++)
        column->state += other->kind == column->kind && other->coordinate == column->coordinate;
    if (column->state >= layout->per_row)
        return CW_FAIL(error, CW_ERROR_FORMAT, "the header names '%.*s' twice in one state",
                       CW_SPAN_QUOTE(name));
    for (const cw_column *other = columns; other < column; other++)
        if (other->kind == column->kind &&
            (other->state == column->state
                 ? other->mark != column->mark
                 : other->state < column->state && other->mark > column->mark))
            return CW_FAIL(error, CW_ERROR_FORMAT,
                           "column '%.*s' is out of place: a row holds all of the earlier state, "
                           "then all of the later one",
                           CW_SPAN_QUOTE(name));
    return CW_OK;
}

/* Every coordinate needs a column in each state, but a path may leave out all of the quaternion. */
static cw_status require_coordinates(const cw_layout *layout, const cw_column *columns,
                                     size_t count, cw_error *error)
{
    size_t found[CW_MAX_JOINTS] = {0};
    bool turns = layout->timed;
    for (size_t i = 0; i < count; i++)
        if (columns[i].kind == CW_COLUMN_COORDINATE) {
            found[columns[i].coordinate]++;
            turns |= columns[i].quantity == CW_QUANTITY_NONE;
        }
    for (size_t i = 0; i < layout->dof; i++)
        if (found[i] < layout->per_row && (turns || layout->quantities[i] != CW_QUANTITY_NONE))
            return CW_FAIL(error, CW_ERROR_FORMAT, "the header lacks the %s '%s'%s",
                           layout->joints ? "joint" : "column", layout->names[i],
                           found[i] ? " of the later state" : "");
    return CW_OK;
}

static cw_status read_header(const cw_rows *rows, const cw_layout *layout, list l,
                             cw_column *columns, cw_error *error)
{
    /* Of a camera's poses, the first column is the time, whatever its name. */
    const bool time_first =
        layout->timed && rows->width == layout->dof + 1 && l.coordinates == layout->dof;
    const cw_column time = {.kind = CW_COLUMN_TIME, .quantity = CW_QUANTITY_TIME};
    columns[0] = time_first ? time : (cw_column){.kind = CW_COLUMN_INDEX};
    size_t count = l.unnamed;
    for (cw_span name; cw_fields_next(&l.names, &name); count++) {
        cw_column column = cw_column_named(layout, name);
        if (count == 0 && time_first &&
            (column.kind == CW_COLUMN_UNKNOWN || column.kind == CW_COLUMN_INDEX))
            column = time;
        CW_TRY(check_name(layout, name, column, error));
        if (count >= rows->width)
            continue;
        columns[count] = column;
        if (column.kind != CW_COLUMN_INDEX)
            CW_TRY(give_state(layout, name, columns, count, error));
    }
    if (count != rows->width)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the header names %zu columns, but line %zu has %zu numbers", count,
                       rows->lines[0], rows->width);
    return require_coordinates(layout, columns, count, error);
}

static cw_status read_unnamed(const cw_rows *rows, const cw_layout *layout, cw_column *columns,
                              cw_error *error)
{
    const size_t dof = layout->dof, per_row = layout->per_row;
    const size_t times = layout->timed && rows->width > dof, width = rows->width - times;
    if (width % per_row != 0 || width / per_row != dof) {
        char names[400];
        cw_layout_describe(layout, names, sizeof names);
        const bool ambiguous = !layout->joints && !layout->timed && width == 3 * per_row;
        return CW_FAIL_AT(CW_ROWS_AT(rows, rows->lines[0]), error, CW_ERROR_FORMAT,
                          "this row has %zu numbers, but needs %zu: %zu state%s of %s%s%s",
                          rows->width, per_row * dof, per_row, per_row == 1 ? "" : "s", names,
                          layout->timed ? ", after any time" : "",
                          ambiguous ? ". Three unnamed columns may be 'x y z' or 'x y yaw': name "
                                      "them in a header or as NAME=VALUE, or give --motion planar"
                                    : "");
    }
    columns[0] = (cw_column){.kind = CW_COLUMN_TIME, .quantity = CW_QUANTITY_TIME};
    for (size_t i = 0; i < width; i++)
        columns[times + i] = (cw_column){.kind = CW_COLUMN_COORDINATE,
                                         .coordinate = i % dof,
                                         .state = i / dof,
                                         .quantity = layout->quantities[i % dof]};
    return CW_OK;
}

static bool agree(const cw_column *a, const cw_column *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].kind != b[i].kind || a[i].coordinate != b[i].coordinate ||
            (a[i].unit != b[i].unit && !(cw_unit_is_si(a[i].unit) && cw_unit_is_si(b[i].unit))))
            return false;
    return true;
}

static cw_status located(const cw_rows *rows, const cw_text_line *line, cw_status status,
                         cw_error *error)
{
    if (status != CW_OK)
        cw_lines_locate(CW_ROWS_AT(rows, line->line), error);
    return status;
}

/* A header below the first row leaves the rows above it unnamed, so it must agree with that. */
static cw_status read_headers(const cw_rows *rows, const cw_layout *layout, cw_column *columns,
                              cw_column *scratch, bool *named, cw_error *error)
{
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++) {
        list l;
        if (!is_header(rows, layout, line, &l))
            continue;
        const bool first = !*named && line->rows_above == 0;
        if (!*named && !first)
            CW_TRY(read_unnamed(rows, layout, columns, error));
        cw_column *own = first ? columns : scratch;
        CW_TRY(located(rows, line, read_header(rows, layout, l, own, error), error));
        if (!agree(columns, own, rows->width))
            return CW_FAIL_AT(CW_ROWS_AT(rows, line->line), error, CW_ERROR_FORMAT,
                              "this line gives the columns another order or unit than the lines "
                              "above it: keep one header, above the numbers");
        *named = true;
    }
    return CW_OK;
}

static cw_status refuse_failed_headers(const cw_rows *rows, const cw_layout *layout,
                                       cw_column *scratch, cw_error *error)
{
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++) {
        const list l = list_between(rows, layout, line, names_in(line->text));
        if (is_meant_as_header(rows, layout, l))
            return located(rows, line, read_header(rows, layout, l, scratch, error), error);
    }
    return CW_OK;
}

/* In "pan lift (deg)" the unit may be meant for both, so a header is held to its own units too. */
static cw_status check_units(const cw_rows *rows, const cw_layout *layout, const cw_text_line *line,
                             const cw_column *columns, cw_error *error)
{
    const cw_reading reading = {layout, columns, rows->width};
    list l;
    if (!is_header(rows, layout, line, &l))
        return cw_comment_check_units(&reading, cw_span_of(line->text), error);
    CW_TRY(cw_comment_check_units(&reading, l.label, error));
    CW_TRY(cw_comment_check_units(&reading, l.remark, error));
    for (size_t i = 0; i < rows->width; i++)
        CW_TRY(cw_comment_check_unit(&reading, columns[i].unit, error));
    return CW_OK;
}

static cw_status read_columns(const cw_rows *rows, const cw_layout *layout, cw_column *columns,
                              cw_column *scratch, bool *named, cw_error *error)
{
    CW_TRY(read_headers(rows, layout, columns, scratch, named, error));
    if (!*named) {
        CW_TRY(refuse_failed_headers(rows, layout, scratch, error));
        CW_TRY(read_unnamed(rows, layout, columns, error));
        CW_TRY(cw_comments_check_order(rows, layout, error));
    }
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++)
        CW_TRY(located(rows, line, check_units(rows, layout, line, columns, error), error));
    return CW_OK;
}

cw_status cw_columns_read(const cw_rows *rows, const cw_layout *layout, cw_column *columns,
                          bool *named, cw_error *error)
{
    *named = false;
    cw_column *scratch = calloc(rows->width, sizeof *scratch);
    const cw_status status = scratch ? read_columns(rows, layout, columns, scratch, named, error)
                                     : CW_OUT_OF_MEMORY(error, "ordering columns");
    free(scratch);
    return status;
}

bool cw_columns_name(const cw_rows *rows, const cw_layout *layout, size_t coordinate)
{
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++) {
        list l;
        if (!is_header(rows, layout, line, &l) || !is_known(l))
            continue;
        for (cw_span name; cw_fields_next(&l.names, &name);) {
            const cw_column column = cw_column_named(layout, name);
            if (column.kind == CW_COLUMN_COORDINATE && column.coordinate == coordinate)
                return true;
        }
    }
    return false;
}
