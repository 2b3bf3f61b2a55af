/* Defines the cw_float_pass for the including file's CW_ARM, CW_SIMD and CW_STRAIGHT. */
#include "collide/cpu/float_pass.h"
#include "collide/traversal.h"

#if defined(CW_ARM) && defined(CW_SIMD)
#include "collide/cpu/hull_phase.h"
#include "collide/cpu/suspect.h"
#elif defined(CW_SIMD)
#include "collide/cpu/refute.h"
#endif

#ifdef CW_STRAIGHT
#define FLOAT_PASS CW_FOR_ROBOT(cw_float_pass_straight)
#elif defined(CW_SIMD)
#define FLOAT_PASS CW_FOR_ROBOT(cw_float_pass_simd)
#else
#define FLOAT_PASS CW_FOR_ROBOT(cw_float_pass_scalar)
#endif

cw_outcome FLOAT_PASS(const cw_query *query, cw_segment *segment, cw_goal goal, cw_work *work)
{
#ifdef CW_STRAIGHT
    if (segment->curves.bulges || query->robot.frames.has_tracking)
        return CW_FOR_ROBOT(cw_float_pass_simd)(query, segment, goal, work);
#endif
    const task *first = NULL;
#if defined(CW_ARM) && defined(CW_SIMD)
    task likeliest;
    segment->culled = query->arm.has_broad_phase;
    if (segment->culled) {
        ball balls[CW_BROAD_PHASE_PARTS];
        broad_phase_segment(query, segment, balls);
        cw_outcome guess = {.open_from = 0, .open_to = 1, .margin = query->margin};
        if (query->arm.hulls && hull_phase_segment(&guess.hit, query, segment, goal, balls, work))
            return guess;
        if (goal == CW_GOAL_ANY && find_suspect(&likeliest, query, segment, balls))
            first = &likeliest;
    }
    return traverse_on_cpu(query, segment, goal, 0, 1, first, work);
#else
#ifdef CW_SIMD
    cw_outcome guess = {.open_from = 0, .open_to = 1, .margin = query->margin};
    if (goal == CW_GOAL_ANY && guess_hit(&guess.hit, query, segment))
        return guess;
#endif
    task stack[CW_CPU_STACK];
    return traverse_segment(query, segment, goal, 0, 1, first, stack, CW_CPU_STACK, work);
#endif
}
