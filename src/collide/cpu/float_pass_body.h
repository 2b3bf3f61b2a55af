/* Defines the cw_quick_walk for the including file's CW_ARM and CW_AVX2. */
#include "collide/cpu/float_pass.h"
#include "collide/traversal.h"

#if defined(CW_ARM) && defined(CW_AVX2)
#include "collide/broad_phase.h"
#endif

#ifdef CW_AVX2
#define QUICK_WALK CW_FOR_ROBOT(cw_quick_avx2)
#else
#define QUICK_WALK CW_FOR_ROBOT(cw_quick_scalar)
#endif

cw_findings QUICK_WALK(const cw_query *query, cw_course *course, cw_goal goal, cw_work *work)
{
#if defined(CW_ARM) && defined(CW_AVX2)
    course->sieved = query->arm.sievable;
    if (course->sieved)
        sieve_course(query, course);
#endif
    claim stack[CW_CPU_STACK];
    return walk_course(query, course, goal, 0, 1, stack, CW_CPU_STACK, work);
}
