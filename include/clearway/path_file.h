/* Path files (one state a row) and motion files (two). Part of libclearway_io.
 *
 * Reading takes two steps, so that the width of the rows can decide which robot to load:
 * cw_rows_read takes in the numbers, and cw_rows_to_states makes them a robot's states.
 * No locale affects reading or writing. Values are in the robot's units. Any thread may call these,
 * but none may use rows while another passes them to cw_rows_to_states. */
#ifndef CLEARWAY_PATH_FILE_H
#define CLEARWAY_PATH_FILE_H

#include <clearway/robot.h>

CW_BEGIN_DECLS

typedef struct cw_rows cw_rows;

/* Reads one or more rows of finite numbers, all of one width, parted by blanks, commas or
 * semicolons. The first row may name the columns; `#` starts a comment. The caller destroys the
 * rows. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE, CW_ERROR_FORMAT, CW_ERROR_LIMIT or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_rows_read(const char *file, cw_rows **out, cw_error *error);

/* Reads rows from a string, such as a command's argument. Messages call it `name`.
 * Otherwise like cw_rows_read. */
CW_API cw_status cw_rows_parse(const char *name, const char *text, cw_rows **out, cw_error *error);

CW_API void cw_rows_destroy(cw_rows *rows);

/* At least 1. */
CW_API size_t cw_rows_count(const cw_rows *rows);

/* The count of numbers in each row. */
CW_API size_t cw_rows_width(const cw_rows *rows);

/* All the numbers, row after row. They live as long as `rows`. */
CW_API const double *cw_rows_values(const cw_rows *rows);

/* The line of the file, from 1, that holds `row`, from 0. It is 0 if there is no such row. */
CW_API size_t cw_rows_line(const cw_rows *rows, size_t row);

/* Checks that each row is `per_row` valid states of `robot`: 1 in a path, 2 in motions. If the file
 * names its columns, this puts the values in the order of the robot's coordinates. No value is
 * changed. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FORMAT or CW_ERROR_MEMORY. */
CW_API cw_status cw_rows_to_states(cw_rows *rows, const cw_robot *robot, size_t per_row,
                                   cw_error *error);

/* Writes `count` >= 1 packed states, which read back as the same doubles. A regular file is
 * replaced whole or not at all, through any symbolic link, and keeps its permissions; a device or
 * a pipe is written to. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FILE or CW_ERROR_MEMORY. */
CW_API cw_status cw_path_write(const char *file, const cw_robot *robot, const double *states,
                               size_t count, cw_error *error);

CW_END_DECLS

#endif
