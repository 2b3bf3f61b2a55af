#include "io/path/fields.h"

#include <string.h>

cw_fields cw_fields_of(cw_span line)
{
    line = cw_span_trim(line);
    while (line.at < line.end && strchr(",; \t", line.end[-1]))
        line.end--;
    for (const char *mark = ";,"; *mark; mark++)
        if (cw_span_holds(line, *mark))
            return (cw_fields){line, *mark};
    return (cw_fields){line, ' '};
}

cw_fields cw_fields_of_words(cw_span line)
{
    cw_fields fields = cw_fields_of(line);
    line = cw_span_trim(line);
    for (const char *mark = ";,\t"; *mark && fields.separator == ' '; mark++)
        if (cw_span_holds(line, *mark))
            fields.separator = *mark;
    return fields;
}

/* A unit in brackets belongs to the name before it, as in "yaw (rad)". */
static void take_word_and_unit(cw_span *rest, cw_span *field)
{
    (void)cw_span_word(rest, field);
    cw_span after = *rest, unit;
    if (cw_span_word(&after, &unit) && (*unit.at == '(' || *unit.at == '[')) {
        field->end = unit.end;
        *rest = after;
    }
}

bool cw_fields_next(cw_fields *fields, cw_span *field)
{
    cw_span *rest = &fields->rest;
    if (rest->at == rest->end)
        return false;
    if (fields->separator == ' ') {
        take_word_and_unit(rest, field);
    } else {
        *field = cw_span_before(*rest, fields->separator);
        rest->at = field->end + (field->end < rest->end);
    }
    while (fields->separator == '\t' && rest->at < rest->end && *rest->at == '\t')
        rest->at++;
    *field = cw_span_unquote(*field);
    return true;
}

size_t cw_fields_count(cw_fields fields)
{
    size_t count = 0;
    for (cw_span field; cw_fields_next(&fields, &field);)
        count++;
    return count;
}
