#include "io/path/fields.h"

#include <string.h>

static bool holds(cw_span line, const char *text)
{
    return memmem(line.at, (size_t)(line.end - line.at), text, strlen(text)) != NULL;
}

cw_fields cw_fields_of(cw_span line, bool words)
{
    const cw_span whole = line = cw_span_trim(line);
    while (line.at < line.end && strchr(",; \t", line.end[-1]))
        line.end--;
    /* A mark that only ends the line makes one cell of a spreadsheet's title. */
    const cw_span marked = words ? whole : line;
    const bool commas = holds(marked, ",");
    const bool tabs = holds(line, "\t") && (words || commas) && !holds(line, ",\t") &&
                      !holds(line, "\t,") && !holds(line, ", ");
    return (cw_fields){line, holds(marked, ";") ? ';' : tabs ? '\t' : commas ? ',' : ' '};
}

bool cw_fields_next(cw_fields *fields, cw_span *field)
{
    cw_span *rest = &fields->rest, after = *rest, word;
    if (rest->at == rest->end)
        return false;
    if (fields->separator == ' ') {
        (void)cw_span_word(&after, field);
        /* A unit in brackets belongs to the name before it, as in "yaw (rad)". */
        if (cw_span_word(&after, &word) && (*word.at == '(' || *word.at == '['))
            field->end = word.end;
        rest->at = field->end;
    } else {
        if (*after.at == '"')
            after.at = cw_span_before((cw_span){after.at + 1, after.end}, '"').end;
        *field = (cw_span){rest->at, cw_span_before(after, fields->separator).end};
        rest->at = field->end + (field->end < rest->end);
    }
    while (fields->separator == '\t' && rest->at < rest->end && *rest->at == '\t')
        rest->at++;
    *field = cw_span_unquote(*field);
    return true;
}
