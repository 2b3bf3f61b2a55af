/* A robot's parts at one state, and which points are near them. Doubles only. */
#ifndef CW_PERCEPTION_MAP_PLACED_ROBOT_H
#define CW_PERCEPTION_MAP_PLACED_ROBOT_H

#include "math/vector.h"
#include "shape/tree.h"

typedef struct cw_placed_part {
    const cw_tree *tree;
    transform at; /* of the tree's centre */
} cw_placed_part;

typedef struct cw_placed_robot {
    cw_placed_part *parts; /* the caller frees them */
    size_t count;
    double lower[3], upper[3]; /* a box round them */
} cw_placed_robot;

typedef enum cw_links {
    CW_ALL_LINKS,
    CW_MOVING_LINKS
} cw_links;

/* Checks the robot and the state. Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
cw_status cw_place_robot(const cw_robot *robot, const double *state, cw_links links,
                         cw_placed_robot *out, cw_error *error);

/* True only if the point is inside a part, or within `distance` of one. */
bool cw_placed_robot_is_near(const cw_placed_robot *robot, vec point, double distance);

#endif
