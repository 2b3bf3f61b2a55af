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
    const cw_layout *layout;
    const cw_column *columns;
    size_t width;
} cw_reading;

/* Fails if `unit`, which may be NULL, would change a column that has no unit of its own. */
cw_status cw_comment_check_unit(const cw_reading *reading, const cw_unit *unit, cw_error *error);

/* cw_comment_check_unit for each unit in `text`, but that of an amount, as in "5 mm". */
cw_status cw_comment_check_units(const cw_reading *reading, cw_span text, cw_error *error);

/* Fails if the text of a table without a header suggests an order other than the layout's. */
cw_status cw_comments_check_order(const cw_rows *rows, const cw_layout *layout, cw_error *error);

#endif
