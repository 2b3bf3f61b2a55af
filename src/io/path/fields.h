/* The fields of one line of a table. */
#ifndef CW_IO_PATH_FIELDS_H
#define CW_IO_PATH_FIELDS_H

#include "io/text.h"

typedef struct cw_fields {
    cw_span rest;
    char separator; /* ';', ',', '\t' or ' ', which stands for any run of blanks */
} cw_fields;

/* A line has one separator: the first that it holds of semicolon, comma and blank. So a decimal
 * comma stays inside its field, and is not read as two numbers. Empty fields at the end of the
 * line do not count. */
cw_fields cw_fields_of(cw_span line);

/* cw_fields_of for a line of words, whose cells may hold blanks: so a tab is a separator too, and
 * so is a mark that only ends the line, as it does after a spreadsheet's title. */
cw_fields cw_fields_of_words(cw_span line);

/* Gives the next field, without blanks or quotes round it; false at the end of the line. */
bool cw_fields_next(cw_fields *fields, cw_span *field);

size_t cw_fields_count(cw_fields fields);

#endif
