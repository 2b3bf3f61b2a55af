/* Queries on one motion on the CPU. */
#ifndef CW_COLLIDE_CPU_ANSWER_H
#define CW_COLLIDE_CPU_ANSWER_H

#include "collide/cpu/float_pass.h"

/* Both need a valid definition, and add to `work`. */
typedef struct cw_cpu_queries {
    /* With CW_GOAL_FIRST, returns how far the motion is proved free. */
    double (*answer)(const cw_query *query, cw_float_pass *float_pass, const cw_segment_def *def,
                     cw_goal goal, cw_result *result, cw_work *work);
    /* A lower bound on the clearance, of at most `limit`. */
    double (*clearance)(const cw_query *query, const cw_segment_def *def, double limit,
                        cw_work *work);
} cw_cpu_queries;

extern const cw_cpu_queries cw_cpu_queries_rigid, cw_cpu_queries_arm;

#endif
