#include "io/path/columns.h"

#include "io/multi_dof.h"
#include "io/path/fields.h"
#include "io/path/rotation.h"

#include <string.h>

/* A line of text, taken as a list of names: "label: [name, name] (a remark)". */
typedef struct list {
    cw_span label, remark;
    cw_fields names;
    size_t count;
    size_t unnamed; /* 1 if the first column, which is a time or an index, has no field */
    size_t known, coordinates, numbers, units; /* counts of fields */
} list;

static const cw_unit *unit_in(cw_span cell)
{
    const cw_unit *bare = cw_unit_find(cell);
    const cw_unit *unit = bare ? bare : cw_unit_take(&cell);
    return bare || cell.at == cell.end ? unit : NULL;
}

static bool is_rate_unit(cw_span cell)
{
    return cw_rate_unit(cell, CW_COLUMN_VELOCITY) || cw_rate_unit(cell, CW_COLUMN_ACCELERATION);
}

/* Whether the header has no field for an index, as with pandas' tabs or blanks and R's quotes. */
static bool omits_index(const cw_rows *rows, const cw_text_line *line)
{
    if (line->comment || !strchr(" \t\"", *line->text))
        return false;
    bool counts = rows->count > 1;
    for (size_t i = 1; counts && i < rows->count; i++)
        counts = rows->values[i * rows->width] == rows->values[0] + (double)i;
    return counts || *line->text == '\t';
}

static list list_between(const cw_reading *r, const cw_text_line *line, cw_span names)
{
    const cw_span all = cw_span_of(line->text);
    list l = {.label = {all.at, names.at},
              .remark = {names.end, all.end},
              .names = cw_fields_of(names, true)};
    cw_fields rest = l.names;
    bool timed = false;
    double value;
    for (cw_span name; cw_fields_next(&rest, &name); l.count++) {
        const cw_column_kind kind = cw_column_named(r->layout, name).kind;
        l.known += kind != CW_COLUMN_UNKNOWN;
        l.coordinates += kind == CW_COLUMN_COORDINATE;
        l.numbers += cw_span_double(name, &value);
        l.units += unit_in(name) || is_rate_unit(name) || CW_IS_ONE_OF(name, "", "-");
        timed |= kind == CW_COLUMN_TIME;
    }
    l.unnamed =
        l.count + 1 == r->rows->width &&
        ((r->layout->timed && !timed) || (l.known == l.count && omits_index(r->rows, line)));
    return l;
}

static bool fits(const cw_reading *r, list l)
{
    return l.unnamed + l.count == r->rows->width;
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

static bool is_header(const cw_reading *r, const cw_text_line *line, list *l)
{
    *l = list_between(r, line, cw_span_of(line->text));
    if (!is_known(*l))
        *l = list_between(r, line, names_in(line->text));
    return is_known(*l) && (fits(r, *l) || (!line->comment && l->count > 1));
}

/* Whether a line that is no header may have been meant as one, or is a first row with a slip. */
static bool must_be_header(const cw_reading *r, const cw_text_line *line, bool named, list *l)
{
    const cw_rows *rows = r->rows;
    const list whole = list_between(r, line, cw_span_of(line->text));
    const bool prose = (cw_comment_is_prose(l->names.rest) && 2 * l->coordinates <= l->count) ||
                       CW_IS_ONE_OF(cw_span_trim(l->label), "unit:", "units:");
    if (!line->comment && line->line == rows->last_words &&
        (strchr(" \t", rows->separator)
             ? whole.count == rows->width && (named || !prose)
             : whole.names.separator == rows->separator && (whole.count > 1 || rows->width == 1))) {
        *l = whole;
        return true;
    }
    return !named && line->line < rows->lines[0] && l->count > 1 && !prose && !l->numbers &&
           l->units < l->count && (fits(r, *l) || l->count == r->layout->dof);
}

static cw_status refuse_joint(const cw_link_def *link, cw_error *error)
{
    if (link->held)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the header names joint '%s', but it is held at %.10g: remove its column, "
                       "or let it move (see --hold, --group, --move-passive)",
                       link->joint, link->offset);
    return CW_FAIL(error, CW_ERROR_FORMAT,
                   "the header names joint '%s', but it mimics '%s': remove its column",
                   link->joint, link->mimics);
}

static bool is_rate(cw_column column)
{
    return column.kind == CW_COLUMN_VELOCITY || column.kind == CW_COLUMN_ACCELERATION;
}

static cw_status check_name(const cw_layout *layout, cw_span name, cw_column column,
                            cw_error *error)
{
    cw_link_def link;
    cw_span bare = name;
    (void)cw_unit_take(&bare);
    if (column.kind == CW_COLUMN_UNKNOWN && cw_layout_find_joint(layout, bare, &link) &&
        (link.held || link.mimics))
        return refuse_joint(&link, error);
    const char *held = cw_multi_dof_held_joint(layout->arm, bare);
    if (column.kind == CW_COLUMN_UNKNOWN && held)
        return CW_FAIL(error, CW_ERROR_FORMAT, CW_VIRTUAL_JOINT_ADVICE, held, held);
    if (column.kind == CW_COLUMN_UNKNOWN)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "the header names a column '%.*s', but a state is %s, in any order, each "
                       "with any unit such as (deg) or (mm) after it: name the columns so, on this "
                       "line or, if it is a title, in a header below it",
                       CW_SPAN_QUOTE(name), CW_LAYOUT_NAMES(layout));
    if ((column.kind == CW_COLUMN_TIME || is_rate(column)) && !layout->timed && !layout->trajectory)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "column '%.*s' holds %s, and a path has none: this table must be read as a "
                       "trajectory",
                       CW_SPAN_QUOTE(name), is_rate(column) ? "rates" : "times");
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
        column->state += other->kind == column->kind && other->coordinate == column->coordinate &&
                         other->component == column->component;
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
        } else if (columns[i].kind == CW_COLUMN_ROTATION) {
            found[columns[i].coordinate] = layout->per_row;
        }
    for (size_t i = 0; i < layout->dof; i++)
        if (found[i] < layout->per_row && (turns || layout->quantities[i] != CW_QUANTITY_NONE))
            return CW_FAIL(error, CW_ERROR_FORMAT, "the header lacks the %s '%s'%s",
                           layout->joints ? "joint" : "column", layout->names[i],
                           found[i] ? " of the later state" : "");
    return CW_OK;
}

static bool has_column(const cw_column *columns, size_t count, cw_column_kind kind,
                       size_t coordinate)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].kind == kind && columns[i].coordinate == coordinate)
            return true;
    return false;
}

/* A rate needs a time, and its like and any lower rate for every coordinate that follows a curve.
 */
static cw_status require_rates(const cw_layout *layout, const cw_column *columns, size_t count,
                               cw_error *error)
{
    cw_column_kind highest = CW_COLUMN_COORDINATE;
    for (size_t i = 0; i < count; i++)
        if (is_rate(columns[i]) && columns[i].kind > highest)
            highest = columns[i].kind;
    if (highest != CW_COLUMN_COORDINATE && !has_column(columns, count, CW_COLUMN_TIME, 0))
        return CW_FAIL(error, CW_ERROR_FORMAT, "the header has rates, but lacks the column 'time'");
    for (cw_column_kind kind = CW_COLUMN_VELOCITY; kind <= highest; kind++)
        for (size_t i = 0; i < layout->dof; i++)
            if (cw_layout_is_curved(layout, i) && !has_column(columns, count, kind, i))
                return CW_FAIL(error, CW_ERROR_FORMAT, "the header lacks the column '%s_%s'",
                               layout->names[i], kind == CW_COLUMN_VELOCITY ? "vel" : "acc");
    return CW_OK;
}

/* `cell` is the column's field in a line of units. */
static cw_status give_unit(cw_span name, cw_span cell, cw_column *column, cw_error *error)
{
    if (!is_rate_unit(cell)) {
        column->unit = unit_in(cell);
        return CW_OK;
    }
    column->unit = is_rate(*column) ? cw_rate_unit(cell, column->kind) : NULL;
    if (column->unit || column->kind == CW_COLUMN_UNKNOWN)
        return CW_OK;
    return CW_FAIL(error, CW_ERROR_FORMAT, "column '%.*s' cannot have the unit '%.*s'",
                   CW_SPAN_QUOTE(name), CW_SPAN_QUOTE(cell));
}

/* `units` has a field for each of the names', or none. */
static cw_status read_header(const cw_reading *r, list l, cw_fields units, cw_column *columns,
                             cw_error *error)
{
    const cw_rows *rows = r->rows;
    const cw_layout *layout = r->layout;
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
        cw_span unit;
        if (cw_fields_next(&units, &unit))
            CW_TRY(give_unit(name, unit, &column, error));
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
    CW_TRY(cw_rotations_require(layout, columns, count, error));
    CW_TRY(require_coordinates(layout, columns, count, error));
    return require_rates(layout, columns, count, error);
}

static cw_status read_unnamed(const cw_reading *r, cw_error *error)
{
    const cw_rows *rows = r->rows;
    const cw_layout *layout = r->layout;
    const size_t dof = layout->dof, per_row = layout->per_row;
    const size_t times = layout->timed && rows->width > rows->indexed + dof;
    const size_t first = rows->indexed + times, width = rows->width - first;
    if (rows->numbered && rows->count > 1 && !rows->assume_order)
        return CW_FAIL_AT(
            CW_ROWS_AT(rows, rows->lines[0]), error, CW_ERROR_FORMAT,
            "this row may be a state, or the columns' numbers, which pandas writes as a "
            "header: put the columns' names above it if it is a state, or else in its place");
    if (width % per_row != 0 || width / per_row != dof) {
        const bool ambiguous = !layout->joints && !layout->timed && width == 3 * per_row;
        return CW_FAIL_AT(CW_ROWS_AT(rows, rows->lines[0]), error, CW_ERROR_FORMAT,
                          "this row has %zu numbers, but needs %zu: %zu state%s of %s%s%s",
                          rows->width, per_row * dof, per_row, per_row == 1 ? "" : "s",
                          CW_LAYOUT_NAMES(layout), layout->timed ? ", after any time" : "",
                          ambiguous ? ". Three unnamed columns may be 'x y z' or 'x y yaw': name "
                                      "them in a header or as NAME=VALUE, or give --motion planar"
                                    : "");
    }
    r->columns[0] = (cw_column){.kind = CW_COLUMN_INDEX};
    r->columns[rows->indexed] = (cw_column){.kind = CW_COLUMN_TIME, .quantity = CW_QUANTITY_TIME};
    for (size_t i = 0; i < width; i++)
        r->columns[first + i] = (cw_column){.kind = CW_COLUMN_COORDINATE,
                                            .coordinate = i % dof,
                                            .state = i / dof,
                                            .quantity = layout->quantities[i % dof]};
    return CW_OK;
}

static bool agree(const cw_column *a, const cw_column *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].kind != b[i].kind || a[i].coordinate != b[i].coordinate ||
            a[i].component != b[i].component ||
            (a[i].unit != b[i].unit && !(cw_unit_is_si(a[i].unit) && cw_unit_is_si(b[i].unit))))
            return false;
    return true;
}

/* The fields of the line under a header that gives no units, if they are a unit for each name. */
static cw_fields units_under(const cw_reading *r, const cw_text_line *line, list header)
{
    cw_fields none = {0};
    if (line + 1 == r->rows->texts + r->rows->text_count || line[1].line >= r->rows->lines[0])
        return none;
    for (cw_span name; cw_fields_next(&header.names, &name);)
        if (cw_column_named(r->layout, name).unit)
            return none;
    const list l = list_between(r, line + 1, cw_span_of(line[1].text));
    return l.units == l.count && l.count == header.count ? l.names : none;
}

/* A header below the first row leaves the rows above it unnamed, so it must agree with that. */
static cw_status read_headers(const cw_reading *r, cw_column *scratch, bool *named, cw_error *error)
{
    const cw_rows *rows = r->rows;
    list l;
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++)
        *named |= line->line <= rows->lines[0] && is_header(r, line, &l);
    bool filled = false;
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++) {
        if (!is_header(r, line, &l) && !must_be_header(r, line, *named, &l))
            continue;
        const bool first = !filled && line->line <= rows->lines[0];
        if (!filled && !first)
            CW_TRY(read_unnamed(r, error));
        cw_column *own = first ? r->columns : scratch;
        const cw_fields units = units_under(r, line, l);
        CW_TRY(cw_rows_locate(rows, line->line, read_header(r, l, units, own, error), error));
        if (!agree(r->columns, own, rows->width))
            return CW_FAIL_AT(CW_ROWS_AT(rows, line->line), error, CW_ERROR_FORMAT,
                              "this line gives the columns another order or unit than the lines "
                              "above it: keep one header, above the numbers");
        *named = filled = true;
        line += units.rest.at != NULL;
    }
    return CW_OK;
}

/* In "pan lift (deg)" the unit may be meant for both, so a header is held to its own units too. */
static cw_status check_units(const cw_reading *r, const cw_text_line *line, cw_error *error)
{
    list l;
    if (!is_header(r, line, &l))
        return cw_comment_check_units(r, cw_span_of(line->text), error);
    CW_TRY(cw_comment_check_units(r, l.label, error));
    for (size_t i = 0; i < r->rows->width; i++)
        CW_TRY(cw_comment_check_unit(r, r->columns[i].unit, error));
    return cw_comment_check_units(r, l.remark, error);
}

cw_status cw_columns_read(const cw_reading *r, bool *named, cw_error *error)
{
    const cw_rows *rows = r->rows;
    *named = false;
    CW_TRY(read_headers(r, r->columns + rows->width, named, error));
    if (!*named)
        CW_TRY(read_unnamed(r, error));
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++)
        CW_TRY(cw_rows_locate(rows, line->line, check_units(r, line, error), error));
    return *named ? CW_OK : cw_comments_check_order(r, error);
}

bool cw_columns_name(const cw_rows *rows, const cw_layout *layout, size_t coordinate)
{
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++) {
        list l;
        if (!is_header(&(cw_reading){rows, layout, NULL}, line, &l))
            continue;
        for (cw_span name; cw_fields_next(&l.names, &name);)
            if (cw_column_named(layout, name).coordinate == coordinate)
                return true;
    }
    return false;
}
