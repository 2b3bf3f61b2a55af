#define CW_AVX2
#include "cpu/quick.h"
#include "kernel/walk.h"

cw_findings cw_quick_walk_avx2(const cw_query *query, const cw_course *course, cw_goal goal,
                               cw_work *work)
{
    claim stack[CW_CPU_STACK];
    return walk_course(query, course, goal, 0, 1, stack, CW_CPU_STACK, work);
}
