/* Whether an arm's unnamed columns can be read in two ways. */
#ifndef CW_IO_PATH_JOINT_ORDER_H
#define CW_IO_PATH_JOINT_ORDER_H

#include "io/path/names.h"

/* Fails, giving both headers, unless the arm's state is in the order that MoveIt and Pinocchio give
 * its joints: depth first from the root, with the joints of one link sorted by name, as urdfdom
 * hands them over. `layout` is the arm's. */
cw_status cw_require_root_first(const cw_robot *arm, const cw_layout *layout, cw_error *error);

#endif
