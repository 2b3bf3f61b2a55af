/* The fields of one line of a table. */
#ifndef CW_IO_PATH_FIELDS_H
#define CW_IO_PATH_FIELDS_H

#include "io/text.h"

typedef struct cw_fields {
    cw_span rest;
    char separator; /* ';', ',', '\t' or ' ', which stands for any run of blanks */
} cw_fields;

/* A line has one separator: the first that it holds of semicolon, tab, comma and blank. So a
 * decimal comma stays inside its field, and is not read as two numbers. A tab beside a comma is a
 * blank, and so is any in a line of numbers with no comma. Empty fields at the end do not count. */
cw_fields cw_fields_of(cw_span line, bool words);

/* Gives the next field, without blanks or quotes round it; false at the end of the line. */
bool cw_fields_next(cw_fields *fields, cw_span *field);

#endif
