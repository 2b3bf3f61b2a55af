/* Robots: links that carry shapes, and the rule for moving between two states.
 * A state is cw_robot_dof() doubles, for every kind of robot.
 * A robot never changes, is reference counted, and may be shared between threads. */
#ifndef CLEARWAY_ROBOT_H
#define CLEARWAY_ROBOT_H

#include <clearway/shape.h>

CW_BEGIN_DECLS

typedef struct cw_robot cw_robot;

/* A rigid robot's origin moves in a straight line, and its body turns the shorter way. A half turn,
 * to within rounding, is free only if both ways round are. */
typedef enum cw_motion {
    CW_MOTION_SLERP = 0, /* x y z qx qy qz qw; turns at a constant rate */
    CW_MOTION_RATIONAL,  /* the same state; has turned 2 atan(gamma s) at time s. The motion from
                            b to a is not the reverse of that from a to b */
    CW_MOTION_PLANAR,    /* x y yaw; slides at z = 0 and turns about z at a constant rate */
    CW_MOTION_JOINTS     /* an arm's, and no rigid robot's: see arm.h */
} cw_motion;

/* A robot of one link. A point v of the shape is at R (v - origin) + position. */
typedef struct cw_rigid_def {
    size_t struct_size;
    cw_shape *shape; /* retained */
    cw_motion motion;
    double origin[3]; /* in the shape's frame */
} cw_rigid_def;

#define CW_RIGID_DEF_INIT CW_SIZED(cw_rigid_def, NULL, CW_MOTION_SLERP, {0, 0, 0})

typedef enum cw_coordinate_kind {
    CW_COORDINATE_POSITION = 0, /* x, y or z in the world, in that order; it has no limits */
    CW_COORDINATE_QUATERNION,   /* one of four in a row, qx qy qz qw */
    CW_COORDINATE_CIRCULAR,     /* an angle without limits, which goes the short way round */
    CW_COORDINATE_LIMITED       /* a joint value, which goes straight, between its limits */
} cw_coordinate_kind;

/* One number of a state: all that a planner needs to sample and measure any robot's states. */
typedef struct cw_coordinate {
    size_t struct_size;
    const char *name; /* lives as long as the robot */
    cw_coordinate_kind kind;
    double lower; /* the range to sample; infinite for a position */
    double upper;
    double lever; /* the farthest that a point of the robot moves per unit, or per radian turned */
} cw_coordinate;

#define CW_COORDINATE_INIT CW_SIZED(cw_coordinate, NULL, CW_COORDINATE_POSITION, 0.0, 0.0, 0.0)

/* The caller releases the robot. Fails with CW_ERROR_ARGUMENT (a map for a shape, say) or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_robot_create_rigid(const cw_rigid_def *def, cw_robot **out, cw_error *error);

/* Gives up the caller's reference. Checkers hold their own. */
CW_API void cw_robot_release(cw_robot *robot);

/* The number of doubles in a state. */
CW_API size_t cw_robot_dof(const cw_robot *robot);

/* CW_MOTION_JOINTS for an arm. */
CW_API cw_motion cw_robot_motion(const cw_robot *robot);

/* Describes one number of a state. Fails with CW_ERROR_ARGUMENT unless index < cw_robot_dof(). */
CW_API cw_status cw_robot_get_coordinate(const cw_robot *robot, size_t index,
                                         cw_coordinate *coordinate, cw_error *error);

/* CW_OK if queries accept `state`, else CW_ERROR_ARGUMENT with the reason. */
CW_API cw_status cw_robot_validate_state(const cw_robot *robot, const double *state,
                                         cw_error *error);

/* Writes the state at `time` in [0, 1] of the motion between two valid states; `out` may be either
 * of them. Times 0 and 1 give the ends unchanged. Any other state is rounded, and part of a
 * rational motion is not itself one, so a motion to or from it needs its own proof. */
CW_API void cw_robot_interpolate(const cw_robot *robot, const double *from, const double *to,
                                 double time, double *out);

CW_END_DECLS

#endif
