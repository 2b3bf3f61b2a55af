/* One attempt of inverse kinematics: damped least squares from a state, within the limits. */
#ifndef CW_PLANNERS_IK_DESCENT_H
#define CW_PLANNERS_IK_DESCENT_H

#include "planners/ik/joints.h"

#define CW_IK_MOST_SLACK 0.98 /* so that what converges on it is inside the tolerances */

typedef struct cw_ik_descent {
    const cw_ik_joints *joints;
    const cw_ik_target *targets; /* that are to be met together; the caller sets these two */
    size_t count;
    cw_ik_equations equations;
    double *normal; /* the equations' slopes times their transpose */
    double
        multipliers[6 * CW_MAX_JOINED_GOALS]; /* a step is the slopes, summed with these weights */
} cw_ik_descent;

/* Makes room for up to `most` targets. False if memory runs out. Free it either way. */
bool cw_ik_descent_init(cw_ik_descent *descent, const cw_ik_joints *joints, size_t most);

void cw_ik_descent_free(cw_ik_descent *descent);

/* Moves `state`, which is within the limits, until it is within `slack` times the tolerances, and
 * returns true; or until it comes no nearer. */
bool cw_ik_descend(cw_ik_descent *descent, double slack, double *state);

/* Whether `state` is within the tolerances. The equations then tell by how much it misses. */
bool cw_ik_is_met(cw_ik_descent *descent, const double *state);

/* The sum of the equations' squared errors, in radians. */
double cw_ik_cost(const cw_ik_equations *equations);

#endif
