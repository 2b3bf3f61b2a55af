/* Columns that give a floating joint's rotation as MoveIt does: JOINT/rot_x to JOINT/rot_w. They
 * stand for its yaw, which moves as a slerp does so long as the pitch and the roll are held. */
#ifndef CW_IO_PATH_ROTATION_H
#define CW_IO_PATH_ROTATION_H

#include "io/path/comments.h"

/* Whether `name` is such a column, of a joint whose yaw is in the state. */
bool cw_rotation_column(const cw_layout *layout, cw_span name, cw_column *column);

/* Fails unless each quaternion is whole, and can stand for its joint's angles. */
cw_status cw_rotations_require(const cw_layout *layout, const cw_column *columns, size_t count,
                               cw_error *error);

/* Writes the yaws of a row's states. Fails if a quaternion has another tilt than the held one. */
cw_status cw_rotations_arrange(const cw_reading *reading, size_t row, double *states,
                               cw_error *error);

/* Adds whole turns to those yaws of a path's state, to go the short way from the state before. */
cw_status cw_rotations_unwind(const cw_reading *reading, const double *before, double *state,
                              cw_error *error);

#endif
