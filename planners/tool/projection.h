/* Moving states into their constraints, by inverse kinematics. No proof rests on it. */
#ifndef CW_PLANNERS_TOOL_PROJECTION_H
#define CW_PLANNERS_TOOL_PROJECTION_H

#include "planners/ik/descent.h"
#include "planners/tool/constraints.h"

typedef struct cw_projection {
    cw_constraints constraints;
    cw_ik_target targets[CW_MAX_JOINED_GOALS]; /* one for each constraint, and then a goal's */
    cw_ik_joints joints;
    cw_ik_descent descent;
    bool refused_goal; /* cw_projection_adjust_goal has failed */
} cw_projection;

/* For one constraint or more, of which none may be a line. Fails as cw_constraints_init does, or
 * with CW_ERROR_LIMIT. Destroy *out even so. */
cw_status cw_projection_create(const cw_robot *arm, const cw_constraint *defs, size_t count,
                               const double *start, cw_projection **out, cw_error *error);

void cw_projection_destroy(cw_projection *projection);

/* Moves a state within the joint limits, unless it has that much slack already. False if it does
 * not get there. */
bool cw_project(cw_projection *projection, double slack, double *state);

/* Moves a state that meets some joined goals, if need be, until it keeps to the constraints too. */
bool cw_projection_adjust_goal(cw_projection *projection, const cw_ik_target *goals, size_t count,
                               double *state);

#endif
