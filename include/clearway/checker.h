/* Checkers: proofs that a robot stays clear of a world.
 *
 * `free` is never returned if the least clearance is <= margin, and is always returned if it is
 * > margin + tolerance, unless a limit is reached, which gives `undecided`.
 *
 * A checker serves one thread at a time. Any number may share a robot and a world.
 * Every query fails with CW_ERROR_ARGUMENT for a bad state or a tolerance that doubles cannot
 * resolve in the world as it now is, and may fail with CW_ERROR_MEMORY, CW_ERROR_NO_DEVICE or
 * CW_ERROR_DEVICE. A verdict other than `free` is no failure. */
#ifndef CLEARWAY_CHECKER_H
#define CLEARWAY_CHECKER_H

#include <clearway/robot.h>
#include <clearway/world.h>

CW_BEGIN_DECLS

#define CW_MAX_BATCH 2000000000 /* motions in one batch */
/* Radians or metres: rounding in a limit or an encoder's reading. */
#define CW_LIMIT_ROUNDING 1e-5

#define CW_SAME_MARGIN (-1.0) /* as a self_margin: that of the world */

typedef struct cw_checker cw_checker;

typedef struct cw_checker_def {
    size_t struct_size;
    double margin;      /* length to keep from obstacles; default 0 */
    double tolerance;   /* length; 0 picks 1e-4 of the robot's radius, or an arm's reach */
    cw_backend backend; /* CW_BACKEND_CUDA runs single queries on the device too */
    uint32_t threads;   /* CPU threads for a batch; 0 picks one per core */
    /* Tree and leaf steps for one motion or, in a large batch of an arm on a GPU, for each pair of
     * parts in it. 0 picks 2^24, some seconds. */
    uint64_t work_limit;
    /* Takes the place of `margin` between an arm's own links; default CW_SAME_MARGIN. Two
     * robots of a cell keep both from each other. */
    double self_margin;
} cw_checker_def;

#define CW_CHECKER_DEF_INIT                                                                        \
    CW_SIZED(cw_checker_def, 0.0, 0.0, CW_BACKEND_AUTO, 0, 0, CW_SAME_MARGIN)

typedef struct cw_checker_info {
    size_t struct_size;
    double margin;
    double tolerance;    /* the one in force */
    double uncertainty;  /* the robot's plus the largest object's. Proofs keep this much more
                            clear; past a quarter of the tolerance, it widens the band in which a
                            clear motion may be called blocked */
    cw_backend backend;  /* CW_BACKEND_CPU, _SCALAR or _CUDA: what ran the latest query */
    uint32_t threads;    /* the most that a batch uses on the CPU; never 0 */
    uint64_t motions;    /* states and motions checked so far */
    uint64_t tree_steps; /* work done so far on the CPU; what a step is may change */
    uint64_t leaf_steps;
    uint64_t world_version; /* rises when a query takes up a changed world; while it stays the same,
                               earlier verdicts still stand */
    cw_backend asked_backend; /* these two as in the cw_checker_def */
    uint64_t work_limit;
    double self_margin; /* the one in force */
} cw_checker_info;

#define CW_CHECKER_INFO_INIT                                                                       \
    CW_SIZED(cw_checker_info, 0.0, 0.0, 0.0, CW_BACKEND_AUTO, 0, 0, 0, 0, 0, CW_BACKEND_AUTO, 0,   \
             0.0)

/* Why a verdict is not `free`. */
typedef enum cw_reason {
    CW_REASON_NONE = 0,
    CW_REASON_CONTACT,         /* blocked: two pieces are within margin + tolerance */
    CW_REASON_ROBOT_INSIDE,    /* blocked: part of the robot is inside a solid of the world */
    CW_REASON_OBSTACLE_INSIDE, /* blocked: part of an object is inside a solid of the robot */
    CW_REASON_OCCUPIED,        /* blocked: the robot reaches an occupied cell of a map */
    CW_REASON_UNKNOWN,         /* blocked: the robot reaches space not seen to be free */
    CW_REASON_WORK_LIMIT,      /* undecided */
    CW_REASON_PRECISION_LIMIT, /* undecided: doubles cannot resolve this motion */
    CW_REASON_BAD_STATE,       /* undecided: a state in device memory is not valid */
    CW_REASON_JOINT_LIMIT, /* blocked: the joint that carries `link` is `distance` past a limit */
    /* The same, in a trajectory. `distance` is infinite where a lower derivative steps. */
    CW_REASON_VELOCITY_LIMIT,
    CW_REASON_ACCELERATION_LIMIT,
    CW_REASON_JERK_LIMIT,
    /* Undecided, in a guard: the joint that carries `link` is `distance` past its tracking error.
     */
    CW_REASON_TRACKING
} cw_reason;

/* A verdict and, if it is `blocked`, its witness. Indices that do not apply are CW_NO_INDEX. */
typedef struct cw_result {
    size_t struct_size;
    cw_verdict verdict;
    cw_reason reason;
    size_t segment;  /* of a path: joins rows `segment` and `segment + 1` */
    double time;     /* of a contact, not always the first: in [0, 1], or a trajectory's seconds */
    double distance; /* between the two points */
    double robot_point[3]; /* in the world's frame, at `time` */
    double other_point[3];
    uint32_t link;        /* see cw_robot_link_name; 0 for a rigid robot */
    uint32_t other_link;  /* set where the robot meets itself */
    uint32_t object;      /* see cw_checker_object_name */
    uint32_t robot_piece; /* index of the triangle or primitive, as it was given */
    uint32_t other_piece;
    /* A half turn, or a path's step of more, is blocked on the way round that
     * cw_robot_interpolate does not take. */
    bool long_way;
} cw_result;

#define CW_RESULT_INIT                                                                             \
    CW_SIZED(cw_result, CW_VERDICT_UNDECIDED, CW_REASON_NONE, 0, 0.0, 0.0, {0, 0, 0}, {0, 0, 0},   \
             CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX, CW_NO_INDEX, false)

/* Independent motions. Motion i runs from `from + i * stride` to `to + i * stride`. */
typedef struct cw_batch {
    size_t struct_size;
    size_t count;
    const double *from;
    const double *to;   /* NULL checks the states `from` */
    size_t stride;      /* in doubles; 0 picks the robot's dof */
    uint8_t *verdicts;  /* out: a cw_verdict each */
    cw_result *results; /* out, optional: they need no initialising */
    size_t result_size; /* sizeof(cw_result) */
    double *free_until; /* out, optional, and slower: as in cw_check_prefix */
    cw_memory memory;   /* of all five arrays */
    void *stream;       /* a cudaStream_t; NULL is the default stream */
} cw_batch;

#define CW_BATCH_INIT                                                                              \
    CW_SIZED(cw_batch, 0, NULL, NULL, 0, NULL, NULL, sizeof(cw_result), NULL, CW_MEMORY_HOST, NULL)

/* A word for a reason, such as "contact" or "robot_inside". The string is static. */
CW_API const char *cw_reason_name(cw_reason reason);

/* Retains `robot` and `world`. A NULL `def` picks the defaults. The caller destroys the checker.
 * Fails with CW_ERROR_ARGUMENT (a negative margin or tolerance, a tolerance that doubles cannot
 * resolve), CW_ERROR_NO_DEVICE or CW_ERROR_MEMORY. */
CW_API cw_status cw_checker_create(cw_robot *robot, cw_world *world, const cw_checker_def *def,
                                   cw_checker **out, cw_error *error);

/* Waits for the batches that it has queued on a device. */
CW_API void cw_checker_destroy(cw_checker *checker);

/* The settings in force, and the work done so far. */
CW_API void cw_checker_get_info(const cw_checker *checker, cw_checker_info *info);

/* The definition that it was made from, to start another checker's from. */
CW_API void cw_checker_get_def(const cw_checker *checker, cw_checker_def *def);

/* Borrowed: they live at least as long as the checker. */
CW_API cw_robot *cw_checker_robot(const cw_checker *checker);
CW_API cw_world *cw_checker_world(const cw_checker *checker);

/* The name of cw_result.object, or NULL for CW_NO_INDEX. That number means nothing to any other
 * call, and both it and the name hold only until the checker's next query. */
CW_API const char *cw_checker_object_name(const cw_checker *checker, uint32_t object);

/* Proves one state, of cw_robot_dof() doubles. */
CW_API cw_status cw_check_state(cw_checker *checker, const double *state, cw_result *result,
                                cw_error *error);

/* Proves every instant of the motion between two states, ends included. */
CW_API cw_status cw_check_motion(cw_checker *checker, const double *from, const double *to,
                                 cw_result *result, cw_error *error);

/* Proves the motions between `count` >= 1 packed states. `result` is that of the first blocked
 * segment, or failing that the first undecided one. `verdicts`, if not NULL, gets a cw_verdict for
 * each of the count - 1 segments, or for the state if there is just one.
 *
 * A path is what a machine will follow, so an arm's must pass two more tests. A segment with an end
 * outside the joint limits is blocked, and comes before any other in `result`. One in which a
 * continuous joint steps by over half a turn is free only if it is both the short way and as
 * written: see cw_robot_unwind. */
CW_API cw_status cw_check_path(cw_checker *checker, const double *states, size_t count,
                               uint8_t *verdicts, cw_result *result, cw_error *error);

/* Whether a valid state is within an arm's joint limits, or at most CW_LIMIT_ROUNDING past one. If
 * it is not, `breach` gets a blocked result, unless it is NULL; otherwise it is left alone. */
CW_API bool cw_check_limits(const cw_robot *robot, const double *state, cw_result *breach);

/* Like cw_check_motion, but finds the first contact. Every time in [0, *free_until] is proved
 * free, unless it is 0, which proves nothing. It is 1 for a free motion; for a blocked one, the
 * robot is then within margin + 2 tolerance of a contact. */
CW_API cw_status cw_check_prefix(cw_checker *checker, const double *from, const double *to,
                                 double *free_until, cw_result *result, cw_error *error);

/* Proves a lower bound on the least clearance over a motion, or at `from` if `to` is NULL. The
 * margins play no part, and a resting pair counts only if it is blocked. *lower is within the
 * tolerance of the truth, or is `limit` if the truth is larger; a smaller `limit` is faster, and
 * INFINITY is allowed. It is 0 if the bodies touch or nothing could be proved. Runs on the CPU,
 * whatever the back end. */
CW_API cw_status cw_check_clearance(cw_checker *checker, const double *from, const double *to,
                                    double limit, double *lower, cw_error *error);

/* Proves many motions at once. Past CW_MAX_BATCH, it fails with CW_ERROR_LIMIT.
 *
 * In host memory, one bad state fails the whole batch, and the message gives its index. In device
 * memory it makes that motion `undecided`, and the arrays must last until the stream has run.
 * Outputs that cannot be trusted to exist, as when a size or `memory` is wrong, are left alone. */
CW_API cw_status cw_check_batch(cw_checker *checker, const cw_batch *batch, cw_error *error);

CW_END_DECLS

#endif
