/* The constraints of one motion, and proofs that curves keep to them. */
#ifndef CW_PLANNERS_TOOL_CONSTRAINTS_H
#define CW_PLANNERS_TOOL_CONSTRAINTS_H

#include "planners/tool/region.h"

/* Zeros are a set of none, which every curve keeps to. */
typedef struct cw_constraints {
    const cw_robot *arm; /* borrowed */
    cw_region *regions;
    size_t count;
    double reserve; /* that proofs keep: see cw_standing */
} cw_constraints;

/* Fails as cw_region_init does, or with CW_ERROR_MEMORY. Free the set either way. */
cw_status cw_constraints_init(cw_constraints *set, const cw_robot *arm, const cw_constraint *defs,
                              size_t count, const double *start, cw_error *error);

void cw_constraints_free(cw_constraints *set);

/* The least slack of any at a state, and at most 1. */
double cw_constraints_slack(const cw_constraints *set, const double *state);

/* For the Bezier curve with these packed states as control points. */
cw_constraint_result cw_constraints_prove_curve(const cw_constraints *set, const double *points,
                                                uint32_t degree);

/* Whether a motion is proved, with its continuous joints going the short way. */
bool cw_constraints_allow_motion(const cw_constraints *set, const double *from, const double *to);

/* As the public functions. */
cw_constraint_result cw_constraints_prove_path(const cw_constraints *set, const double *states,
                                               size_t count);
cw_constraint_result cw_constraints_prove_trajectory(const cw_constraints *set,
                                                     const cw_trajectory *trajectory);

#endif
