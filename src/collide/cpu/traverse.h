/* The traversal in float, compiled once however many places call it. */
#ifndef CW_COLLIDE_CPU_TRAVERSE_H
#define CW_COLLIDE_CPU_TRAVERSE_H

#include "collide/cpu/float_pass.h"
#include "collide/traversal.h"

/* As traverse_segment. If `from` is after `to`, only `first` is tried. */
CW_OUTLINE cw_outcome traverse_on_cpu(const cw_query *query, const cw_segment *segment,
                                      cw_goal goal, real from, real to, const task *first,
                                      cw_work *work)
{
    task stack[CW_CPU_STACK];
    return traverse_segment(query, segment, goal, from, to, first, stack, CW_CPU_STACK, work);
}

#endif
