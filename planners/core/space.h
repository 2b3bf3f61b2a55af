/* The states that a planner may use: their bounds, their metric, and how to draw them.
 * It knows a robot by its coordinates alone, so it serves every kind. */
#ifndef CW_PLANNERS_CORE_SPACE_H
#define CW_PLANNERS_CORE_SPACE_H

#include "base/random.h"
#include "planners/core/states.h"

#include <clearway/plugin.h>

struct cw_space {
    const cw_robot *robot;
    size_t dof;
    cw_coordinate *coordinates; /* positions have the volume's bounds */
    double extent;              /* the greatest distance between two states */
};

/* How many numbers of a state belong together, starting at this one. */
static inline size_t cw_coordinate_width(const cw_coordinate *coordinate)
{
    return coordinate->kind == CW_COORDINATE_QUATERNION ? 4 : 1;
}

/* Reads the robot's coordinates. The space is ready once its positions have finite bounds and
 * cw_space_measure has run. Free it even if this fails. */
cw_status cw_space_init(cw_space *space, const cw_robot *robot, cw_error *error);

/* Bounds each joint that has no limit, a whole turn or `travel` beyond two states. If they are
 * NULL, it is beyond 0. */
void cw_space_bound_joints(cw_space *space, const double *start, const double *goal, double travel);

/* Works out the extent. */
void cw_space_measure(cw_space *space);

void cw_space_free(cw_space *space);

double cw_space_path_length(const cw_space *space, const cw_states *path);

/* The first coordinate of `state` that is outside its bounds, a joint's by more than rounding, or
 * NULL. */
const cw_coordinate *cw_space_breach(const cw_space *space, const double *state);

/* Draws a state uniformly. */
void cw_space_sample(const cw_space *space, cw_random *random, double *out);

/* Gives each coordinate of `to`, or each whole rotation, an even chance of taking the value in
 * `from`, but never all of them. */
void cw_space_hold_some(const cw_space *space, cw_random *random, const double *from, double *to);

#endif
