/* The walk in float, once for each kind of robot and instruction set. */
#ifndef CW_COLLIDE_CPU_FLOAT_PASS_H
#define CW_COLLIDE_CPU_FLOAT_PASS_H

#include "collide/query.h"

/* Each level of the three trees leaves at most seven claims behind, and each halving one. */
enum {
    CW_CPU_STACK = 1024
};

/* May sieve the course first. */
typedef cw_findings cw_quick_walk(const cw_query *query, cw_course *course, cw_goal goal,
                                  cw_work *work);

cw_quick_walk cw_quick_scalar_rigid, cw_quick_avx2_rigid, cw_quick_scalar_arm, cw_quick_avx2_arm;

#endif
