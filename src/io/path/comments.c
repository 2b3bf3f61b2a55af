#include "io/path/comments.h"

#include <string.h>

/* Takes the next run of the bytes that names are made of off `rest`, without any full stop. */
static bool next_token(const cw_layout *layout, cw_span *rest, cw_span *token)
{
    for (token->at = rest->at; rest->at < rest->end; rest->at++) {
        const unsigned char c = (unsigned char)*rest->at;
        if (c > 127 ? layout->joints : c > ' ' && !strchr("!\"#&'()*,/:;<=>?[\\]`{|}", c))
            continue;
        if (token->at < rest->at)
            break;
        token->at++;
    }
    for (token->end = rest->at; token->end - token->at > 1 && token->end[-1] == '.';)
        token->end--;
    return token->at < token->end;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_name(char c)
{
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

cw_status cw_comment_check_unit(const cw_reading *reading, const cw_unit *unit, cw_error *error)
{
    if (cw_unit_is_si(unit) || unit->quantity == CW_QUANTITY_TIME)
        return CW_OK;
    const char *symbol = unit->spellings[0];
    for (const cw_column *c = reading->columns; c < reading->columns + reading->width; c++) {
        if (c->quantity != unit->quantity || c->unit)
            continue;
        const char *name = reading->layout->names[c->coordinate];
        if (unit->quantity == CW_QUANTITY_LENGTH && !reading->layout->metres)
            return CW_FAIL(error, CW_ERROR_FORMAT,
                           "this line suggests that the columns are in %s, " CW_MESH_UNIT_ADVICE,
                           symbol);
        const bool angle = unit->quantity == CW_QUANTITY_ANGLE;
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "this line names the unit %s, but column '%s' has none: in a header, give "
                       "each its own, as in '%s (%s)' for %s or '%s (%s)' for %s",
                       symbol, name, name, angle ? "deg" : "mm", angle ? "degrees" : "millimetres",
                       name, angle ? "rad" : "m", angle ? "radians" : "metres");
    }
    return CW_OK;
}

/* Some units are plain words too: "in", "feet", "rev 2", "degrees of freedom". */
static bool is_plain_word(cw_span text, cw_span word)
{
    cw_span rest = {word.end, text.end}, next;
    if (cw_name_next_word(&rest, &next) && cw_span_is(next, "of") &&
        cw_name_next_word(&rest, &next) && cw_span_is(next, "freedom"))
        return true;
    return cw_span_find(word, CW_WORDS("in", "ft", "rev")) >= 0 && *word.end != ')' &&
           *word.end != ']';
}

/* Whether a number, and not the end of a name such as "j1", comes just before `word`. */
static bool follows_number(cw_span text, cw_span word)
{
    const char *at = word.at - (word.at > text.at && strchr(" -", word.at[-1])), *end = at;
    while (at > text.at && is_digit(at[-1]))
        at--;
    return at < end && (at == text.at || !is_in_name(at[-1]));
}

static bool is_part_of_joint(const cw_layout *layout, cw_span text, cw_span word)
{
    while (word.at > text.at && is_in_name(word.at[-1]))
        word.at--;
    while (word.end < text.end && is_in_name(*word.end))
        word.end++;
    const cw_column column = cw_column_named(layout, word);
    return column.kind == CW_COLUMN_COORDINATE && !column.unit;
}

cw_status cw_comment_check_units(const cw_reading *reading, cw_span text, cw_error *error)
{
    for (cw_span rest = text, word; cw_name_next_word(&rest, &word);) {
        const cw_unit *unit = cw_unit_find(word);
        if (unit && !is_plain_word(text, word) && !follows_number(text, word) &&
            !is_part_of_joint(reading->layout, text, word))
            CW_TRY(cw_comment_check_unit(reading, unit, error));
    }
    return CW_OK;
}

/* What a run of lines, with no numbers between them, has said so far. */
typedef struct passage {
    bool named[CW_MAX_JOINTS];
    size_t count; /* of coordinates named */
    size_t latest;
    bool out_of_order;
    bool about_columns;
    size_t line; /* the latest that names a coordinate */
} passage;

/* Words that stand for another order: "wxyz", "scalar first", "q2 q3". */
static bool has_other_order(const cw_layout *layout, cw_span text)
{
    const bool quaternion = !layout->joints && layout->dof == cw_layout_rigid.dof;
    const char *const *alone =
        layout->joints ? CW_WORDS("alphabetical", "alphabetically") : CW_WORDS("wxyz", "qwxyz");
    const char *const *first =
        layout->joints ? CW_WORDS("tip") : CW_WORDS("scalar", "real", "w", "qw", "quaternion");
    cw_span previous = cw_span_of("");
    for (cw_span word; cw_name_next_word(&text, &word); previous = word)
        if (cw_span_find(word, alone) >= 0 ||
            (cw_span_is(word, "first") && cw_span_find(previous, first) >= 0) ||
            (cw_span_is(word, "order") &&
             cw_span_find(previous, CW_WORDS("reverse", "reversed")) >= 0) ||
            (quaternion && cw_span_is(previous, "q") && cw_span_is(word, "3")))
            return true;
    return false;
}

/* Whether two names side by side, as in a list, are not as the layout has them. */
static bool is_misplaced(const cw_layout *layout, cw_column before, cw_span before_name,
                         cw_column after)
{
    if (!cw_column_names_coordinate(before) || !cw_column_names_coordinate(after))
        return false;
    if (before.kind == CW_COLUMN_FOREIGN || after.kind == CW_COLUMN_FOREIGN)
        return !layout->joints;
    const bool next_state = layout->per_row > 1 && before.coordinate + 1 == layout->dof &&
                            after.coordinate == 0 && !cw_span_is(before_name, "w");
    return after.coordinate < before.coordinate && !next_state;
}

/* Adds a line to the passage. True if the line alone speaks against the layout's order. */
static bool add_line(passage *p, const cw_layout *layout, const cw_text_line *line)
{
    cw_span rest = cw_span_of(line->text), previous = cw_span_of("");
    cw_column before = {.kind = CW_COLUMN_UNKNOWN};
    for (cw_span token; next_token(layout, &rest, &token); previous = token) {
        const cw_column column =
            is_digit(*token.at) ? (cw_column){0} : cw_column_named(layout, token);
        if (is_misplaced(layout, before, previous, column) ||
            (before.coordinate > 0 && cw_span_is(token, "first")))
            return true;
        before = column;
        p->about_columns |= cw_span_find(token, CW_WORDS("column", "columns", "swapped")) >= 0 ||
                            (cw_span_is(token, "order") && !cw_span_is(previous, "in"));
        if (!cw_column_names_coordinate(column) || column.kind == CW_COLUMN_FOREIGN ||
            p->named[column.coordinate])
            continue;
        if (column.quantity == CW_QUANTITY_NONE && column.coordinate < p->latest)
            return true; /* within the quaternion */
        p->out_of_order |= column.coordinate < p->latest;
        p->named[column.coordinate] = true;
        p->latest = column.coordinate;
        p->line = line->line;
        p->count++;
    }
    return has_other_order(layout, cw_span_of(line->text));
}

/* A passage gives an order if it names every coordinate. One about columns must give the order. */
static bool is_doubtful(const passage *p, const cw_layout *layout)
{
    if (p->count == layout->dof)
        return p->out_of_order;
    return p->about_columns && (layout->joints ? p->count > 0 : p->out_of_order);
}

static cw_status refuse_order(const cw_rows *rows, const cw_layout *layout, size_t line,
                              cw_error *error)
{
    char names[400];
    cw_layout_describe(layout, names, sizeof names);
    return CW_FAIL_AT(
        CW_ROWS_AT(rows, line), error, CW_ERROR_FORMAT,
        "this comment or title suggests that the columns are not '%s'%s: name them "
        "in a header, on a line of its own",
        names,
        !layout->joints && layout->dof == cw_layout_rigid.dof ? ", or that qw comes first" : "");
}

cw_status cw_comments_check_order(const cw_rows *rows, const cw_layout *layout, cw_error *error)
{
    passage p = {0};
    for (size_t i = 0; i < rows->text_count; i++) {
        const cw_text_line *line = &rows->texts[i];
        if (add_line(&p, layout, line))
            return refuse_order(rows, layout, line->line, error);
        if (i + 1 < rows->text_count && line[1].rows_above == line->rows_above)
            continue;
        if (is_doubtful(&p, layout))
            return refuse_order(rows, layout, p.line, error);
        p = (passage){0};
    }
    return CW_OK;
}
