/* Answering for one motion, between two valid states, on the CPU. Both functions add to `work`. */
#ifndef CW_CPU_ANSWER_H
#define CW_CPU_ANSWER_H

#include "cpu/quick.h"

/* With CW_GOAL_FIRST, returns how far the motion is proved free. */
double cw_cpu_answer(const cw_query *query, cw_quick_walk *quick_walk, const double *from,
                     const double *to, cw_goal goal, cw_result *result, cw_work *work);

/* A lower bound on the clearance, of at most `limit`. */
double cw_cpu_clearance(const cw_query *query, const double *from, const double *to, double limit,
                        cw_work *work);

#endif
