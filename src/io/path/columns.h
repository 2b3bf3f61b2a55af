/* What each column of a table holds.
 *
 * One rule decides. A line of text, be it a row or a comment, is a header if it has a known name
 * for each column. A line above the numbers that has a field for each column and is not prose must
 * be one. Headers must agree. Other text decides nothing, and the table is refused if that text
 * speaks against the way in which it is read (comments.h). */
#ifndef CW_IO_PATH_COLUMNS_H
#define CW_IO_PATH_COLUMNS_H

#include "io/path/comments.h"

/* Fills in the columns. Without a header, *named is false, and they are in the layout's order,
 * after any time. */
cw_status cw_columns_read(const cw_reading *reading, bool *named, cw_error *error);

/* Where the numbers of a row go. Those for which the table has no columns may be NULL. */
typedef struct cw_row_parts {
    double *time, *states, *velocities, *accelerations;
} cw_row_parts;

/* Converts a row's numbers, and fails unless its states are valid. */
cw_status cw_row_arrange(const cw_reading *reading, const cw_robot *robot, size_t row,
                         cw_row_parts parts, cw_error *error);

/* Whether there is a header, right or wrong, with a name for this coordinate, which is not the
 * first. */
bool cw_columns_name(const cw_rows *rows, const cw_layout *layout, size_t coordinate);

#endif
