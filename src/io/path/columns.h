/* Which coordinate each column of a path or motion file holds. */
#ifndef CW_IO_PATH_COLUMNS_H
#define CW_IO_PATH_COLUMNS_H

#include "io/text.h"

#include <clearway/robot.h>

/* Reads `heading`, the lines before the first row of numbers: comments and at most one header row.
 * For each of the per_row * dof columns, `order` gets its place in a row of packed states.
 * A header row decides; failing that, the last comment that lists the columns; failing that, they
 * are in the robot's order, unless a comment speaks against it. */
cw_status cw_columns_order(cw_lines heading, const cw_robot *robot, size_t per_row, size_t *order,
                           cw_error *error);

/* Fails, naming it, if an arm's header row has a name that is no moving joint's, or lacks one. */
cw_status cw_columns_require_joints(cw_lines heading, const cw_robot *robot, cw_error *error);

/* The robot's coordinates, such as "x y yaw", cut short if there is no room. */
void cw_columns_describe(const cw_robot *robot, char *text, size_t size);

#endif
