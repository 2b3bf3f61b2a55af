#include "io/path/comments.h"

#include <stdlib.h>
#include <string.h>

bool cw_comment_is_prose(cw_span text)
{
    for (cw_span word; cw_span_word(&text, &word);)
        if (CW_IS_ONE_OF(word, "the", "an", "my", "our", "this", "it", "is", "are", "of", "to",
                         "for", "from", "by", "with", "on", "at", "and", "not", "over", "under",
                         "along", "into", "near", "between", "across", "towards", "only", "no",
                         "free", "clear", "approach", "retreat", "grasp", "sweep", "straight",
                         "created", "written", "start", "goal", "round", "around", "through",
                         "past", "path", "paths", "trajectory", "motion", "motions", "move",
                         "moves", "poses", "waypoints", "angles", "values", "plan", "program",
                         "run", "test", "demo", "example", "cell", "robot", "pick", "place", "home",
                         "go", "generated", "recorded", "exported", "saved", "made", "planned",
                         "todo"))
            return true;
    return false;
}

static cw_status refuse_unit(const cw_reading *reading, const cw_column *column, const char *unit,
                             cw_error *error)
{
    if (column->kind == CW_COLUMN_TIME)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "this line names the unit %.40s, but the times have none: in a header, "
                       "write 'time (s)' or 'time (ms)'",
                       unit);
    const char *name = reading->layout->names[column->coordinate];
    const bool angle = column->quantity == CW_QUANTITY_ANGLE;
    if (!angle && !reading->layout->metres)
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "this line names the unit %.40s, " CW_MESH_UNIT_ADVICE, unit);
    if (column->kind != CW_COLUMN_COORDINATE) {
        const bool velocity = column->kind == CW_COLUMN_VELOCITY;
        const char *rate = velocity ? "vel" : "acc";
        return CW_FAIL(error, CW_ERROR_FORMAT,
                       "this line names the unit %.40s, but column '%s_%s' has none: give each "
                       "rate its own, as in '%s_%s (%s/s%s)'",
                       unit, name, rate, name, rate, angle ? "deg" : "mm", velocity ? "" : "^2");
    }
    return CW_FAIL(error, CW_ERROR_FORMAT,
                   "this line names the unit %.40s, but column '%s' has none: in a header, give "
                   "each its own, as in '%s (%s)' for %s or '%s (%s)' for %s",
                   unit, name, name, angle ? "deg" : "mm", angle ? "degrees" : "millimetres", name,
                   angle ? "rad" : "m", angle ? "radians" : "metres");
}

/* The first column of a quantity that has no unit of its own; NULL if there is none. */
static const cw_column *bare_column(const cw_reading *reading, cw_quantity quantity)
{
    for (const cw_column *c = reading->columns; c < reading->columns + reading->rows->width; c++)
        if (c->quantity == quantity && !c->unit &&
            (quantity != CW_QUANTITY_TIME || reading->layout->trajectory))
            return c;
    return NULL;
}

cw_status cw_comment_check_unit(const cw_reading *reading, const cw_unit *unit, cw_error *error)
{
    const cw_column *column = cw_unit_is_si(unit) ? NULL : bare_column(reading, unit->quantity);
    return column ? refuse_unit(reading, column, unit->spellings[0], error) : CW_OK;
}

/* Whether a number of its own comes just before `word`, and cannot be the number of a column. */
static bool is_amount(const cw_reading *reading, cw_span text, cw_span word, bool may_count)
{
    cw_span number = {.end = word.at - (word.at > text.at && strchr(" -", word.at[-1]))};
    for (number.at = number.end; number.at > text.at && strchr("+-.0123456789", number.at[-1]);)
        number.at--;
    double value;
    return cw_span_double(number, &value) &&
           (number.at == text.at || strchr(" \t(=~", number.at[-1])) &&
           (!may_count || cw_span_holds(number, '.') || value < 0 ||
            value > (double)reading->rows->width);
}

/* Some units are plain words too: "in", "rev 2", "degrees of freedom", a joint "feet". */
static bool is_plain_word(const cw_layout *layout, cw_span text, cw_span word)
{
    if (!strncmp(word.end, " of freedom", 11) || !strncmp(word.end, "-of-freedom", 11) ||
        (CW_IS_ONE_OF(word, "in", "ft", "rev") && *word.end != ')' && *word.end != ']'))
        return true;
    while (word.at > text.at && !strchr(" \t,;:", word.at[-1]))
        word.at--;
    word.end += strcspn(word.end, " \t,;:");
    const cw_column column = cw_column_named(layout, word);
    return column.kind == CW_COLUMN_COORDINATE && !column.unit;
}

cw_status cw_comment_check_units(const cw_reading *reading, cw_span text, cw_error *error)
{
    const char *labelled = NULL;
    bool si[CW_QUANTITY_TIME + 1] = {false}, columns = false;
    for (cw_span rest = text, word; cw_name_next_word(&rest, &word);) {
        const char *after = word.end + strspn(word.end, " \t\"'");
        if (CW_IS_ONE_OF(word, "unit", "units") && (*after == ':' || *after == '='))
            labelled = after + 1 + strspn(after + 1, " \t");
        columns |= CW_IS_ONE_OF(word, "joint", "joints", "axis", "axes", "column", "columns");
        if (cw_span_is(word, "si"))
            si[CW_QUANTITY_LENGTH] = si[CW_QUANTITY_ANGLE] = true;
        const cw_unit *unit = cw_unit_find(word);
        if (!unit ||
            is_amount(reading, text, word, columns || unit->quantity == CW_QUANTITY_ANGLE) ||
            is_plain_word(reading->layout, text, word))
            continue;
        CW_TRY(cw_comment_check_unit(reading, unit, error));
        si[unit->quantity] = true;
    }
    for (cw_quantity q = CW_QUANTITY_LENGTH; labelled && q <= CW_QUANTITY_ANGLE; q++)
        if (!si[q] && bare_column(reading, q))
            return refuse_unit(reading, bare_column(reading, q), labelled, error);
    return CW_OK;
}

/* The words of `text` in lower case, each between single blanks, cut short if there is no room. */
static char *words_of(const char *text, char *words, size_t size)
{
    char *at = words;
    *at++ = ' ';
    for (cw_span rest = cw_span_of(text), word;
         cw_name_next_word(&rest, &word) && word.end - word.at + 2 <= words + size - at;) {
        if (cw_span_is(word, "\xc2\xa0") || *word.at == '\xef')
            continue; /* blanks and punctuation outside ASCII */
        while (word.at < word.end)
            *at++ = cw_lower_case(*word.at++);
        *at++ = ' ';
    }
    *at = '\0';
    return words;
}

static bool says(const char *words, const char *const *phrases)
{
    while (*phrases && !strstr(words, *phrases))
        phrases++;
    return *phrases != NULL;
}

/* Where `words` names a coordinate, with or without the "joint" that may end its name. */
static cw_span find_mention(const char *words, const char *coordinate)
{
    char name[128];
    size_t length = strlen(words_of(coordinate, name, sizeof name));
    if (length > sizeof " joint " && !strcmp(name + length - strlen(" joint "), " joint "))
        name[length -= strlen("joint ")] = '\0';
    const char *at = length > 1 ? strstr(words, name) : NULL, *end = at ? at + length - 1 : NULL;
    return (cw_span){at, at && !strncmp(end, " joint ", 7) ? end + strlen(" joint") : end};
}

/* `met` has, for each coordinate, where the table's text first names it, counted from 1. */
static bool is_doubtful(const cw_layout *layout, const char *words, size_t offset, size_t *met)
{
    bool lists_all = true, passage_names_all = true, passage_in_order = true;
    const char *previous = NULL;
    for (size_t i = 0; i < layout->dof; i++) {
        const cw_span name = find_mention(words, layout->names[i]);
        const bool early = name.at && previous && name.at < previous;
        if ((early && (name.end == previous || layout->quantities[i] == CW_QUANTITY_NONE)) ||
            (name.at && i > 0 && !strncmp(name.end, " first ", 7)))
            return true;
        if (name.at && !met[i])
            met[i] = offset + (size_t)(name.at - words) + 1;
        lists_all &= name.at && !early;
        passage_names_all &= met[i] > 0;
        passage_in_order &= i == 0 || met[i - 1] <= met[i];
        previous = name.at ? name.at : previous;
    }
    const char *const *other_orders =
        layout->joints ? CW_WORDS(" alphabetical", " tip first ", " joint first ",
                                  " reverse order ", " reversed order ")
        : layout->dof == cw_layout_planar.dof
            ? CW_WORDS(" x y z ", " xyz ")
            : CW_WORDS("wxyz ", " w x ", " w q x ", " w first ", " w then ", " scalar first ",
                       " real first ", " quaternion first ", " q 3 ", " rpy ");
    const bool of_order = says(words, CW_WORDS(" col ", " column ", " columns ", " swapped ")) ||
                          (strstr(words, " order ") && !strstr(words, " in order "));
    const bool of_columns = previous || !strncmp(words, " order ", 7) ||
                            !strncmp(words, " column", 7) ||
                            says(words, CW_WORDS(" joint", " quat"));
    return (passage_names_all && !passage_in_order) || says(words, other_orders) ||
           (of_order && of_columns && !lists_all);
}

cw_status cw_comments_check_order(const cw_reading *reading, cw_error *error)
{
    const cw_rows *rows = reading->rows;
    const cw_layout *layout = reading->layout;
    size_t met[CW_MAX_JOINTS] = {0}, offset = 0;
    for (const cw_text_line *line = rows->texts; line < rows->texts + rows->text_count; line++) {
        if (line->line > rows->lines[0])
            memset(met, 0, sizeof met); /* only the lines above the numbers are read as one */
        const size_t size = 2 * strlen(line->text) + 2;
        char *words = malloc(size);
        if (!words)
            return CW_OUT_OF_MEMORY(error, "reading comments");
        const bool doubtful = is_doubtful(layout, words_of(line->text, words, size), offset, met);
        free(words);
        offset += size;
        if (!doubtful)
            continue;
        return CW_FAIL_AT(CW_ROWS_AT(rows, line->line), error, CW_ERROR_FORMAT,
                          "this comment or title suggests that the columns are not '%s'%s: name "
                          "them in a header, on a line of its own",
                          CW_LAYOUT_NAMES(layout),
                          !layout->joints && layout->dof == cw_layout_rigid.dof
                              ? ", or that qw comes first"
                              : "");
    }
    return CW_OK;
}
