/* A table as it is read: its rows of numbers, and the text that stands round them. */
#ifndef CW_IO_PATH_ROWS_H
#define CW_IO_PATH_ROWS_H

#include "io/text.h"

#include <clearway/path_file.h>

/* A comment, without its '#', or a row of words above the numbers. */
typedef struct cw_text_line {
    char *text;
    size_t line;
    size_t rows_above; /* not counting a row on its own line */
    bool comment;
} cw_text_line;

struct cw_rows {
    char *name;
    size_t width;
    size_t count;
    size_t capacity;
    double *values;
    size_t *lines;
    char separator; /* of the latest row, of numbers or of words; see cw_fields */

    cw_text_line *texts;
    size_t text_count;
    size_t text_capacity;
    size_t last_words; /* the line of the last row of words; 0 if there is none */

    bool assume_order; /* unnamed columns are in the robot's order, as they are once arranged */
    bool named;        /* a header has been applied */
};

/* For CW_FAIL_AT. */
#define CW_ROWS_AT(rows, line) (&(cw_lines){.path = (rows)->name, .number = (line)})

/* A rigid robot, as whose states a camera's poses are checked and interpolated. */
cw_status cw_camera_create(cw_robot **camera, cw_error *error);

#endif
