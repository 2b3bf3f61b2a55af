/* Defines the cw_float_pass for the including file's CW_ARM, CW_AVX2 and CW_STRAIGHT. */
#include "collide/cpu/float_pass.h"
#include "collide/traversal.h"

#if defined(CW_ARM) && defined(CW_AVX2)
#include "collide/cpu/suspect.h"
#endif

#ifdef CW_STRAIGHT
#define FLOAT_PASS CW_FOR_ROBOT(cw_float_pass_straight)
#elif defined(CW_AVX2)
#define FLOAT_PASS CW_FOR_ROBOT(cw_float_pass_avx2)
#else
#define FLOAT_PASS CW_FOR_ROBOT(cw_float_pass_scalar)
#endif

cw_outcome FLOAT_PASS(const cw_query *query, cw_segment *segment, cw_goal goal, cw_work *work)
{
#ifdef CW_STRAIGHT
    if (segment->curves.bulges || query->robot.frames.has_tracking)
        return CW_FOR_ROBOT(cw_float_pass_avx2)(query, segment, goal, work);
#endif
    const task *first = NULL;
#if defined(CW_ARM) && defined(CW_AVX2)
    task likeliest;
    segment->culled = query->arm.has_broad_phase;
    if (segment->culled) {
        ball balls[CW_BROAD_PHASE_PARTS];
        broad_phase_segment(query, segment, balls);
        if (goal == CW_GOAL_ANY && find_suspect(&likeliest, query, segment, balls))
            first = &likeliest;
    }
#endif
    task stack[CW_CPU_STACK];
    return traverse_segment(query, segment, goal, 0, 1, first, stack, CW_CPU_STACK, work);
}
