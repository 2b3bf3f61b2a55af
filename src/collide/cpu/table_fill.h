/* Proving the tables of pair_table.h. */
#ifndef CW_COLLIDE_CPU_TABLE_FILL_H
#define CW_COLLIDE_CPU_TABLE_FILL_H

#include "collide/query.h"

/* Gives `arm`, the robot's with its hulls, its tables, which are to be freed. The first call for a
 * pair of shapes proves its table, with a bounded amount of work. The shapes keep it, for every
 * robot that is made of them. It needs the processor's lanes. */
cw_status cw_pair_tables_make(const cw_robot *robot, cw_arm *arm, cw_error *error);

#endif
