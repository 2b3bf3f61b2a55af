/* A goal for an arm that says where a link is to be, and leaves the joints open. The planners
 * (<clearway/planner.h>) and inverse kinematics (<clearway/ik.h>) take arrays of them. */
#ifndef CLEARWAY_POSE_GOAL_H
#define CLEARWAY_POSE_GOAL_H

#include <clearway/base.h>

CW_BEGIN_DECLS

#define CW_MAX_POSE_GOALS 65536 /* in one array */
#define CW_MAX_JOINED_GOALS 16  /* that must be met together */

/* The shape that three position tolerances span. */
typedef enum cw_goal_region {
    CW_GOAL_ELLIPSOID = 0, /* they are its half axes, so equal ones are a distance */
    CW_GOAL_BOX,           /* they are half its sides */
    CW_GOAL_CYLINDER       /* they are its radii along x and y, and half its length along z */
} cw_goal_region;

/* How the turn from the goal's orientation to the tool's is split into three angles. */
typedef enum cw_goal_angles {
    CW_GOAL_ROTATION_VECTOR = 0, /* its axis times its angle */
    CW_GOAL_EULER_XYZ /* about x, then the new y by at most a quarter turn, then the new z */
} cw_goal_angles;

/* Tolerances are along and about the axes of `pose`. One of INFINITY, or an angle of pi or more,
 * leaves its axis free, and one below 1e-7 counts as that. The pose is met exactly if that is found
 * to be possible, and otherwise anywhere within the tolerances.
 *
 * The goals in an array are alternatives, of which any one will do, unless `with_next` joins them.
 * Start each from CW_POSE_GOAL_INIT. */
typedef struct cw_pose_goal {
    size_t struct_size;
    const char *link;
    double pose[7];                  /* of the tool, in the world */
    double tool[7];                  /* in the link's frame; default the link's own */
    double position_tolerance[3];    /* default 1e-4 each */
    double orientation_tolerance[3]; /* default 1e-3 each; all INFINITY for a position alone */
    cw_goal_region region;
    cw_goal_angles angles;
    bool with_next; /* the next goal must be met in the same state, as by a second hand */
} cw_pose_goal;

#define CW_POSE_GOAL_INIT                                                                          \
    CW_SIZED(cw_pose_goal, NULL, CW_POSE_IDENTITY, CW_POSE_IDENTITY, {1e-4, 1e-4, 1e-4},           \
             {1e-3, 1e-3, 1e-3}, CW_GOAL_ELLIPSOID, CW_GOAL_ROTATION_VECTOR, false)

CW_END_DECLS

#endif
