/* The traversal in float, once for each kind of robot and instruction set. */
#ifndef CW_COLLIDE_CPU_FLOAT_PASS_H
#define CW_COLLIDE_CPU_FLOAT_PASS_H

#include "collide/query.h"

/* Each level of the three trees leaves at most seven tasks behind, and each halving one. */
enum {
    CW_CPU_STACK = 1024
};

/* May run the broad phase first. */
typedef cw_outcome cw_float_pass(const cw_query *query, cw_segment *segment, cw_goal goal,
                                 cw_work *work);

cw_float_pass cw_float_pass_scalar_rigid, cw_float_pass_simd_rigid, cw_float_pass_scalar_arm,
    cw_float_pass_simd_arm;

/* These are quicker for straight motions, and hand any other to the two above. */
cw_float_pass cw_float_pass_straight_rigid, cw_float_pass_straight_arm;

#endif
