/* Path files (one state a row) and motion files (two). Part of libclearway_io.
 *
 * Reading takes two steps, so that the columns' names can decide which robot to load:
 * cw_rows_read takes in the numbers, and cw_rows_to_states makes them a robot's states.
 * No locale affects reading or writing. Any thread may call these, but none may use rows while
 * another passes them to a function that changes them. */
#ifndef CLEARWAY_PATH_FILE_H
#define CLEARWAY_PATH_FILE_H

#include <clearway/robot.h>

CW_BEGIN_DECLS

typedef struct cw_rows cw_rows;

/* Reads one or more rows of finite numbers, all of one width, parted by blanks, commas or
 * semicolons; between semicolons they may have decimal commas. Titles and a header may stand above
 * them, and `#` starts a comment. The numbers are as the file has them until cw_rows_to_states or
 * cw_rows_to_poses applies that text. The caller destroys the rows. Fails with CW_ERROR_ARGUMENT,
 * CW_ERROR_FILE, CW_ERROR_FORMAT, CW_ERROR_LIMIT or CW_ERROR_MEMORY. */
CW_API cw_status cw_rows_read(const char *file, cw_rows **out, cw_error *error);

/* Reads rows from a string, such as a command's argument. Messages call it `name`.
 * Otherwise like cw_rows_read. */
CW_API cw_status cw_rows_parse(const char *name, const char *text, cw_rows **out, cw_error *error);

/* Like cw_rows_parse, but `text` may also be one row as "NAME=VALUE NAME=VALUE", whose names act as
 * a header's do. */
CW_API cw_status cw_rows_parse_state(const char *name, const char *text, cw_rows **out,
                                     cw_error *error);

CW_API void cw_rows_destroy(cw_rows *rows);

/* At least 1. */
CW_API size_t cw_rows_count(const cw_rows *rows);

/* The count of numbers in each row. */
CW_API size_t cw_rows_width(const cw_rows *rows);

/* All the numbers, row after row. They live as long as `rows`, unless cw_rows_to_states makes the
 * rows wider. */
CW_API const double *cw_rows_values(const cw_rows *rows);

/* The line of the file, from 1, that holds `row`, from 0. It is 0 if there is no such row. */
CW_API size_t cw_rows_line(const cw_rows *rows, size_t row);

/* Whether rows of `per_row` states are for a planar robot: their header names x, y and yaw. Ask
 * before cw_rows_to_states. */
CW_API bool cw_rows_are_planar(const cw_rows *rows, size_t per_row);

/* Makes each row `per_row` valid states of `robot`: 1 in a path, 2 in motions. A header puts the
 * values in the order of the robot's coordinates, and in radians and metres; an index column is
 * dropped, and `x y z` gains a quaternion of no rotation, so the width may change. It is an error
 * if a comment speaks against the way the columns are read, or if an arm's have no names and its
 * joints are not listed root first. Fails with CW_ERROR_ARGUMENT, CW_ERROR_FORMAT or
 * CW_ERROR_MEMORY, and then changes nothing. */
CW_API cw_status cw_rows_to_states(cw_rows *rows, const cw_robot *robot, size_t per_row,
                                   cw_error *error);

/* Like cw_rows_to_states for a camera's poses: each row becomes `x y z qx qy qz qw`, after its time
 * if it has one. */
CW_API cw_status cw_rows_to_poses(cw_rows *rows, cw_error *error);

/* For a caller that knows how unnamed columns are meant, as one with a proof of the path does: an
 * arm's are then in the order of its state, and three to a state are `x y yaw`. */
CW_API void cw_rows_assume_order(cw_rows *rows);

/* Whether cw_rows_to_states or cw_rows_to_poses has found a header. */
CW_API bool cw_rows_were_named(const cw_rows *rows);

/* Writes `count` >= 1 packed states, which read back as the same doubles. An arm's come under a
 * comment that names its joints. A regular file is replaced whole or not at all, through any
 * symbolic link, and keeps its permissions; a device or a pipe is written to. Fails with
 * CW_ERROR_ARGUMENT, CW_ERROR_FILE or CW_ERROR_MEMORY. */
CW_API cw_status cw_path_write(const char *file, const cw_robot *robot, const double *states,
                               size_t count, cw_error *error);

CW_END_DECLS

#endif
