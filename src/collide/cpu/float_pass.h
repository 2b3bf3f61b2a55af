/* The traversal in float, once for each kind of robot and instruction set. */
#ifndef CW_COLLIDE_CPU_FLOAT_PASS_H
#define CW_COLLIDE_CPU_FLOAT_PASS_H

#include "collide/query.h"

/* Each level of the three trees leaves at most seven tasks behind, and each halving one. */
enum {
    CW_CPU_STACK = 1024
};

/* May broad phase the segment first. */
typedef cw_findings cw_float_pass(const cw_query *query, cw_segment *segment, cw_goal goal,
                                  cw_work *work);

cw_float_pass cw_quick_scalar_rigid, cw_quick_avx2_rigid, cw_quick_scalar_arm, cw_quick_avx2_arm;

#endif
