/* Which objects of a snapshot a robot's links rest on, or may touch. */
#ifndef CW_COLLIDE_TOUCHES_H
#define CW_COLLIDE_TOUCHES_H

#include "collide/query.h"
#include "model/robot/robot.h"
#include "model/world/snapshot.h"

/* Fills in the touches of a query that has none. free() frees them. */
cw_status cw_list_touches(cw_query *query, const cw_definition *robot, const cw_snapshot *snapshot,
                          cw_error *error);

#endif
