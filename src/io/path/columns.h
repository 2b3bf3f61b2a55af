/* What each column of a table holds.
 *
 * One rule decides. A line of text, be it a row or a comment, is a header if it has a known name
 * for each column; and the row of words next above the numbers must be one, if it has their shape.
 * Headers must agree. Other text decides nothing, and the table is refused if that text speaks
 * against the way in which it is read (comments.h). */
#ifndef CW_IO_PATH_COLUMNS_H
#define CW_IO_PATH_COLUMNS_H

#include "io/path/names.h"
#include "io/path/rows.h"

/* Fills in a column for each of the rows' own. Without a header, *named is false, and they are in
 * the layout's order, after any time. */
cw_status cw_columns_read(const cw_rows *rows, const cw_layout *layout, cw_column *columns,
                          bool *named, cw_error *error);

/* Whether there is a header, right or wrong, with a name for this coordinate. */
bool cw_columns_name(const cw_rows *rows, const cw_layout *layout, size_t coordinate);

#endif
