/* Constraints: what a link of an arm keeps to at every instant of a motion, such as staying upright
 * or on a line. Planning and timing take them, and these functions prove them of any motion. They
 * hold for the joints as commanded, without tracking errors. Link clearway_planners. Any thread may
 * call these. */
#ifndef CLEARWAY_CONSTRAINT_H
#define CLEARWAY_CONSTRAINT_H

#include <clearway/trajectory.h>

CW_BEGIN_DECLS

typedef enum cw_constraint_kind {
    /* The link's `axis` stays within `angle` of `direction`. The link may turn about it. */
    CW_CONSTRAINT_AXIS = 0,
    /* The link stays within a turn by `angle` of `orientation`. */
    CW_CONSTRAINT_ORIENTATION,
    /* The turn from `orientation` to the link, in that orientation's frame, has its intrinsic XYZ
     * Euler angles, or its rotation vector, within `tolerances`, as in MoveIt. */
    CW_CONSTRAINT_EULER_ANGLES,
    CW_CONSTRAINT_ROTATION_VECTOR,
    /* The link stays within both `distance` and `angle` of one pose of the line from
     * `from` to `to`. Along that, the origin goes straight while the frame turns evenly, the short
     * way. */
    CW_CONSTRAINT_LINE
} cw_constraint_kind;

/* Each kind reads only the fields that it names. "The start" is a motion's first state. By default,
 * whatever is upright at the start stays within 0.05 rad of that. */
typedef struct cw_constraint {
    size_t struct_size;
    const char *link;
    cw_constraint_kind kind;
    double angle;   /* above 0; from pi on, it is no limit */
    double axis[3]; /* in the link's frame; zeros pick what is along `direction` at the start */
    double direction[3];   /* in the world; zeros pick where `axis` points at the start */
    double orientation[4]; /* qx qy qz qw, in the world; zeros pick the link's at the start */
    double tolerances[3];  /* each as `angle` */
    double from[7], to[7]; /* in the world */
    double distance;       /* above 0 */
    double tool[7];        /* for every kind: a frame on the link that stands for the link's own */
} cw_constraint;

#define CW_CONSTRAINT_INIT                                                                         \
    CW_SIZED(cw_constraint, NULL, CW_CONSTRAINT_AXIS, 0.05, {0, 0, 0}, {0, 0, 1}, {0, 0, 0, 0},    \
             {0, 0, 0}, CW_POSE_IDENTITY, CW_POSE_IDENTITY, 0.001, CW_POSE_IDENTITY)

typedef struct cw_constraint_result {
    size_t struct_size;
    /* `free`: all are proved at every instant, rounding included. `blocked`: one is broken at
     * `time`. `undecided`: the motion runs too near the edge of one to prove it. */
    cw_verdict verdict;
    size_t constraint; /* which; these three apply unless the verdict is `free` */
    size_t segment;
    double time; /* in [0, 1], or a trajectory's seconds */
} cw_constraint_result;

#define CW_CONSTRAINT_RESULT_INIT CW_SIZED(cw_constraint_result, CW_VERDICT_UNDECIDED, 0, 0, 0.0)

/* Proves that a path of `state_count` >= 1 packed states keeps to each constraint. A continuous
 * joint's step of over half a turn must do so both the short way and as written. Collisions and
 * limits play no part. Fails with CW_ERROR_ARGUMENT, CW_ERROR_NOT_FOUND (a link) or
 * CW_ERROR_MEMORY. */
CW_API cw_status cw_check_path_constraints(const cw_robot *arm, const double *states,
                                           size_t state_count, const cw_constraint *constraints,
                                           size_t count, cw_constraint_result *result,
                                           cw_error *error);

/* The same on the curves of a trajectory, for the robot that it was made with. */
CW_API cw_status cw_check_trajectory_constraints(const cw_trajectory *trajectory,
                                                 const cw_constraint *constraints, size_t count,
                                                 cw_constraint_result *result, cw_error *error);

CW_END_DECLS

#endif
