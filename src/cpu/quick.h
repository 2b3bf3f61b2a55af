/* The walk in float, once for each instruction set. */
#ifndef CW_CPU_QUICK_H
#define CW_CPU_QUICK_H

#include "kernel/model.h"

/* Each level of the three trees leaves at most seven claims behind, and each halving one. */
enum {
    CW_CPU_STACK = 1024
};

typedef cw_findings cw_quick_walk(const cw_query *query, const cw_course *course, cw_goal goal,
                                  cw_work *work);

cw_quick_walk cw_quick_walk_scalar;
cw_quick_walk cw_quick_walk_avx2;

#endif
