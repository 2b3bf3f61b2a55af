/* A table as it is read: its rows of numbers, and the text that stands round them. */
#ifndef CW_IO_PATH_ROWS_H
#define CW_IO_PATH_ROWS_H

#include "io/text.h"

#include <clearway/path_file.h>

/* A comment, without its '#', or a row of words above the numbers. */
typedef struct cw_text_line {
    char *text;
    size_t line;
    bool comment;
} cw_text_line;

struct cw_rows {
    char *name;
    size_t width;
    size_t count;
    double *values;
    size_t *lines;
    char separator; /* of the latest row, of numbers or of words; see cw_fields */

    cw_text_line *texts;
    size_t text_count;
    size_t last_words; /* the line of the last row of words; 0 if there is none */
    bool numbered; /* the first row is "0,1,2", which is also how pandas heads unnamed columns */
    bool indexed;  /* a first line ",0,1,2" has said that the first column is an index */

    bool assume_order; /* unnamed columns are in the robot's order, as they are once arranged */
    bool named;        /* a header has been applied */
};

/* For CW_FAIL_AT. */
#define CW_ROWS_AT(rows, line) (&(cw_lines){.path = (rows)->name, .number = (line)})

/* Passes `status` on; if it is a failure, the message gains the table's name and the line. */
static inline cw_status cw_rows_locate(const cw_rows *rows, size_t line, cw_status status,
                                       cw_error *error)
{
    if (status != CW_OK)
        cw_lines_locate(CW_ROWS_AT(rows, line), error);
    return status;
}

/* cw_rows_read for a file that has been read. */
cw_status cw_rows_of_file(const cw_file *file, cw_rows **out, cw_error *error);

/* A rigid robot, as whose states a camera's poses are checked and interpolated. */
cw_status cw_camera_create(cw_robot **camera, cw_error *error);

#endif
