/* The probabilistic roadmap planners. */
#ifndef CW_PLANNERS_PRM_H
#define CW_PLANNERS_PRM_H

#include "network.h"

extern const cw_planner_def cw_prm;
extern const cw_planner_def cw_prm_star;
extern const cw_planner_def cw_lazy_prm;

/* A PRM works on this network, not on a new one, if the request has the loan as its context and
 * cw_loan_relay as its callback. */
typedef struct cw_loan {
    cw_network *network;
    cw_random *random;         /* continued, so that no two plans draw the same nodes */
    cw_plan_callback callback; /* the caller's own, with its context */
    void *context;
} cw_loan;

bool cw_loan_relay(void *loan, const cw_plan_info *progress);

#endif
