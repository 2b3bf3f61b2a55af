/* Comments and titles that speak against the way in which a table is read. They can only have it
 * refused: nothing here decides what a column holds. */
#ifndef CW_IO_PATH_COMMENTS_H
#define CW_IO_PATH_COMMENTS_H

#include "io/path/names.h"
#include "io/path/rows.h"

#define CW_MESH_UNIT_ADVICE                                                                        \
    "but the meshes' unit is unknown, so lengths cannot be converted: give them in the meshes' "   \
    "unit, and name none"

typedef struct cw_reading {
    const cw_rows *rows;
    const cw_layout *layout;
    cw_column *columns; /* one for each of the rows' own, then as many again as scratch */
} cw_reading;

/* Whether `text` has a word that is common in sentences and titles, and is no column's name. */
bool cw_comment_is_prose(cw_span text);

/* Fails if `unit`, which may be NULL, would change a column that has no unit of its own. */
cw_status cw_comment_check_unit(const cw_reading *reading, const cw_unit *unit, cw_error *error);

/* cw_comment_check_unit for each unit in `text`, but that of an amount, as in "5 mm". After a label
 * "units:", metres or radians must be named for each such column. */
cw_status cw_comment_check_units(const cw_reading *reading, cw_span text, cw_error *error);

/* Fails if the text of a table without a header speaks of an order that may not be the layout's. */
cw_status cw_comments_check_order(const cw_reading *reading, cw_error *error);

#endif
