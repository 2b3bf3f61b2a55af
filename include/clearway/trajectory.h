/* Trajectories: paths with times, proved on the curves that a controller runs.
 *
 * Between two points a joint follows the polynomial of ros2_control's trajectory controller: the
 * line if they give positions, the cubic if both also give velocities, and the quintic if both also
 * give accelerations. A continuous joint goes as it is written. A rigid body's position follows the
 * same curves, while it turns from each point's attitude to the next as in a path.
 *
 * A trajectory is free only if it also keeps to the limits in cw_link_def at every instant. A step
 * in velocity or acceleration at an inner point breaks any limit on a higher derivative.
 * A trajectory never changes, and may be shared between threads. */
#ifndef CLEARWAY_TRAJECTORY_H
#define CLEARWAY_TRAJECTORY_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

#define CW_MAX_DEGREE 7

typedef struct cw_trajectory cw_trajectory;

/* Each row of the arrays is cw_robot_dof() doubles. In a rigid body's velocities and accelerations,
 * all but those of its position must be 0. */
typedef struct cw_trajectory_def {
    size_t struct_size;
    size_t point_count;
    const double *times;         /* seconds, from 0 or later, and rising */
    const double *positions;     /* a state for each point */
    const double *velocities;    /* optional: a row for each point */
    const double *accelerations; /* optional, if there are velocities */
    /* Optional: how many derivatives each point gives, from 0 to 2, if not all that there are. */
    const uint8_t *derivatives;
    /* From 2 to CW_MAX_DEGREE for Bezier curves, in place of velocities. Then `positions` also has
     * degree - 1 control points between each two points, of which a rigid body's attitudes are not
     * read. Otherwise 0 or 1. */
    uint32_t degree;
} cw_trajectory_def;

#define CW_TRAJECTORY_DEF_INIT CW_SIZED(cw_trajectory_def, 0, NULL, NULL, NULL, NULL, NULL, 0)

/* Copies the arrays and retains `robot`. The trajectory suits any robot with the same coordinates.
 * The caller destroys it. Fails with CW_ERROR_ARGUMENT, which names the point at fault,
 * CW_ERROR_LIMIT (over CW_MAX_BATCH points) or CW_ERROR_MEMORY. */
CW_API cw_status cw_trajectory_create(cw_robot *robot, const cw_trajectory_def *def,
                                      cw_trajectory **out, cw_error *error);

/* Makes a trajectory that begins with the controller's own first segment: from rest at `start`, at
 * time 0, to the first point. A continuous joint goes there the short way. If the first point is at
 * time 0 already, it makes a copy, and fails with CW_ERROR_ARGUMENT unless that point is `start`,
 * to within CW_LIMIT_ROUNDING. */
CW_API cw_status cw_trajectory_from_start(const cw_trajectory *trajectory, const double *start,
                                          cw_trajectory **out, cw_error *error);

CW_API void cw_trajectory_destroy(cw_trajectory *trajectory);

/* Reads a trajectory back. The arrays live as long as it does. */
CW_API void cw_trajectory_get_def(const cw_trajectory *trajectory, cw_trajectory_def *def);

/* Borrowed: it lives at least as long as the trajectory. */
CW_API cw_robot *cw_trajectory_robot(const cw_trajectory *trajectory);

/* One fewer than its points; but a single point is one segment, which stands still. */
CW_API size_t cw_trajectory_segment_count(const cw_trajectory *trajectory);

/* Writes a segment's Bezier control points, rounded, and returns their degree: one fewer than the
 * rows written, for which `points` needs room. There is no such segment if it returns 0. */
CW_API uint32_t cw_trajectory_control_points(const cw_trajectory *trajectory, size_t segment,
                                             double *points);

/* Writes the state at a time in seconds, and its derivatives, to those that are not NULL. A time
 * outside the trajectory gives its nearer end. A rigid body's turning is left out of the
 * derivatives. */
CW_API void cw_trajectory_sample(const cw_trajectory *trajectory, double time, double *position,
                                 double *velocity, double *acceleration);

/* Whether a trajectory keeps to the position, velocity, acceleration and jerk limits of a robot
 * that it suits. It may pass one by CW_LIMIT_ROUNDING, or by that share of a limit on a derivative.
 * If it does not, `breach` gets the first breach of the lowest derivative, unless it is NULL. */
CW_API bool cw_check_trajectory_limits(const cw_robot *robot, const cw_trajectory *trajectory,
                                       cw_result *breach);

/* Proves every instant of a trajectory free and within the limits. In `result`, `time` is in
 * seconds. It tells of a breach of position limits if there is one, or else the first contact, or
 * else another breach. `verdicts`, if not NULL, gets a cw_verdict for each segment. Fails with
 * CW_ERROR_ARGUMENT if the trajectory does not suit the checker's robot. */
CW_API cw_status cw_check_trajectory(cw_checker *checker, const cw_trajectory *trajectory,
                                     uint8_t *verdicts, cw_result *result, cw_error *error);

/* As cw_check_clearance, over a whole trajectory. */
CW_API cw_status cw_check_trajectory_clearance(cw_checker *checker, const cw_trajectory *trajectory,
                                               double limit, double *lower, cw_error *error);

/* Trajectories that share their times, as the rollouts of a controller do. */
typedef struct cw_trajectory_batch {
    size_t struct_size;
    size_t count;
    /* Its positions, velocities and accelerations hold one trajectory after another. */
    const cw_trajectory_def *def;
    uint8_t *verdicts;  /* out: a cw_verdict for each segment of each trajectory */
    cw_result *results; /* out, optional: as many. A breach of any limit comes before a contact */
    cw_memory memory;   /* of these two arrays, and of those in `def` */
    void *stream;       /* a cudaStream_t; NULL is the default stream */
} cw_trajectory_batch;

#define CW_TRAJECTORY_BATCH_INIT                                                                   \
    CW_SIZED(cw_trajectory_batch, 0, NULL, NULL, NULL, CW_MEMORY_HOST, NULL)

/* Proves many trajectories at once, as cw_check_batch does motions. A segment with a number that is
 * not valid, or whose times do not rise, is `undecided` for CW_REASON_BAD_STATE. */
CW_API cw_status cw_check_trajectories(cw_checker *checker, const cw_trajectory_batch *batch,
                                       cw_error *error);

CW_END_DECLS

#endif
