/* Many queries in one scene. */
#ifndef CW_PLANNERS_CORE_BATCH_H
#define CW_PLANNERS_CORE_BATCH_H

#include "planners/core/plan.h"

enum {
    /* Fewer queries leave a device waiting for the hardest, which a core finishes far sooner. It
     * does not depend on the cores, or on what ran before, so that a seed fixes the paths. */
    CW_LEAST_FOR_DEVICE = 1024
};

typedef struct cw_queries {
    cw_checker *checker;
    const cw_planner_def *planner;
    cw_plan_request request; /* valid for each, with all the starts and goals */
    size_t count, dof;
    cw_plan **plans; /* NULL for each that is still open */
} cw_queries;

/* Answers those that a GPU can. Sets `cancelled` if the callback says so. */
cw_status cw_plan_on_device(const cw_queries *queries, bool *cancelled, cw_error *error);

#endif
