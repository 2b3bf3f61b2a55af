/* The probabilistic roadmap planners. */
#ifndef CW_PLANNERS_PRM_PRM_H
#define CW_PLANNERS_PRM_PRM_H

#include <clearway/plugin.h>

extern const cw_planner_def cw_prm;
extern const cw_planner_def cw_prm_star;
extern const cw_planner_def cw_lazy_prm;

#endif
