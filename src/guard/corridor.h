/* A straight line in joint space that is proved ahead of time. Near a fine mesh, a step's proofs
 * can cost more than a tick has. Steps and stops that keep to a corridor need none. */
#ifndef CW_GUARD_CORRIDOR_H
#define CW_GUARD_CORRIDOR_H

#include "guard/stop.h"

#include <clearway/robot.h>

/* Lengths along it are travel: the sum of each joint's change times its lever. */
typedef struct cw_corridor {
    size_t dof;
    const cw_coordinate *coordinates;
    double origin[CW_MAX_JOINTS], direction[CW_MAX_JOINTS];
    double length; /* what is proved; 0 if there is no corridor */
    double width;  /* how far beside it rounding may put a setpoint */
} cw_corridor;

/* Lays it from a state towards another, with no length yet. False if the two are the same. */
bool cw_corridor_aim(cw_corridor *corridor, const double *from, const double *towards);

void cw_corridor_point(const cw_corridor *corridor, double length, double *state);

/* Writes the part of a command that runs along it. False unless the command lies ahead of `last`,
 * within 45 degrees. */
bool cw_corridor_project(const cw_corridor *corridor, const cw_setpoint *last,
                         const cw_setpoint *command, cw_setpoint *along);

/* Whether all of a stop is in it, from tick -1 on. */
bool cw_corridor_holds(const cw_corridor *corridor, const cw_stop *stop);

#endif
